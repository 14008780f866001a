"""Names and descriptions are true and distinct. The clusters are given, so only the wording is tried."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from engine.clusters.partition import Cluster, Partition
from engine.clusters.profiles import Membership, profile_of
from engine.clusters.trait_search import find_traits
from engine.clusters.traits import without_single_values
from engine.describe.names import cluster_names, description
from engine.describe.trait_words import trait_phrase
from tests.samples import table_of
from tests.shop import OPINIONS


def partition_of(frame, sizes):
    membership = Membership(np.repeat(np.arange(len(sizes)), sizes), len(sizes))
    columns = (
        column.ordered(OPINIONS) if column.name == "Trust" else column for column in table_of(frame).columns
    )
    profiles = [profile_of(column, membership) for column in columns]
    clusters = [
        Cluster(rows=size, traits=traits, name_traits=name_traits)
        for size, (traits, name_traits) in zip(sizes, find_traits(profiles, len(sizes)), strict=True)
    ]
    return Partition.of_labels(np.arange(len(sizes)), clusters)


def worded(columns, sizes):
    partition = partition_of(pd.DataFrame(columns), sizes)
    return cluster_names(partition), [description(cluster) for cluster in partition.clusters]


LOW_THEN_HIGH = np.array([9, 11] * 10 + [29, 31] * 10)


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        (["1990", "1991", "1992"], "High in all years"),
        (["Sales_2020", "Sales_2021", "Sales_2022"], "High Sales in all years"),
        (["январь 2006 г.", "февраль 2006 г.", "март 2006 г."], "High in all months"),
        (["Tržby leden", "Tržby únor", "Tržby březen"], "High Tržby in all months"),
        (["Q1", "Q2", "Q3"], "High Q1 to Q3"),
        (["MntWines", "MntFruits", "MntFish"], "High in all Mnt columns"),
    ],
)
def test_a_run_of_like_columns_is_one_trait(columns, name):
    names, _ = worded({"who": ["x"] * 40} | dict.fromkeys(columns, LOW_THEN_HIGH + 0.5), (20, 20))
    assert names[1] == name


def test_a_run_covers_only_the_years_of_which_it_is_true():
    years = {str(year): LOW_THEN_HIGH + year - 1990.5 for year in range(1990, 1994)}
    names, sentences = worded({"who": ["x"] * 40} | years | {"1994": [1.5, 2.5, 3.5, 4.5] * 10}, (20, 20))
    assert names == ("Low 1990 to 1993", "High 1990 to 1993")
    assert sentences[1] == "Stands out by high 1990 to 1993 (1990: mean 29.5, overall 19.5)."


def test_one_borderline_year_does_not_name_a_cluster():
    years = {str(year): np.arange(100.0) + 0.5 for year in range(1990, 1995)}
    years["1992"] = (
        np.concatenate([np.arange(15), np.arange(35, 45), np.arange(15, 35), np.arange(45, 100)]) + 0.5
    )
    names, _ = worded({"who": ["x"] * 100} | years, (25, 20, 55))
    assert all(name.split(" (")[0].endswith("in all years") for name in names)


def test_the_figures_bear_the_word_out_where_one_giant_drags_the_mean():
    output = [*range(100, 160), *range(300, 339), 1_000_000]
    names, sentences = worded({"Output": output}, (60, 30, 10))
    assert names[1] == "High Output"
    assert sentences[1] == "Stands out by high Output (median 314, overall 150)."


def test_a_median_is_not_handed_on():
    frame = pd.DataFrame({"Output": [*range(100, 160), *range(300, 339), 1_000_000]})
    (trait,) = partition_of(frame, (60, 30, 10)).clusters[1].traits
    assert trait_phrase(without_single_values(trait)) == "high Output"


def test_a_medium_trait_quotes_where_most_members_lie_and_does_not_hand_that_on():
    frame = pd.DataFrame({"Orders": [0, 1, 7, 8] * 10 + [3, 4, 5] * 7})
    (trait,) = partition_of(frame, (40, 21)).clusters[1].traits
    assert trait_phrase(trait) == "medium Orders (mostly 3 to 5)"
    assert without_single_values(trait).usual is None


def test_the_mean_of_a_standardised_column_is_zero():
    assert worded({"Score": (LOW_THEN_HIGH - 20) / 10 + 1e-8}, (20, 20))[1][1].endswith(
        "(mean 1, overall 0)."
    )


def test_columns_without_names_are_no_run():
    columns = {f"Column {number}": LOW_THEN_HIGH + 0.5 for number in (1, 2, 3)}
    assert worded({"who": ["x"] * 40} | columns, (20, 20))[0][1] == "High Column 1"


def test_flags_read_as_words():
    names, sentences = worded({"Complain": [0] * 30 + [1] * 10}, (30, 10))
    assert names == ("Complain: no", "Complain: yes")
    assert sentences[1] == "Stands out by Complain “yes” (100% of its rows, overall 25%)."


@pytest.mark.parametrize(
    ("gold", "name"), [(8, "Plan: gold"), (6, "Plan: mostly gold"), (5, "Plan: often gold")]
)
def test_the_word_follows_the_share(gold, name):
    plans = ["basic", "plus"] * 15 + ["gold"] * gold + (["basic", "plus"] * 5)[gold:]
    assert worded({"Plan": plans}, (30, 10))[0][1] == name


def test_an_end_of_a_scale_is_said_in_its_own_words():
    names, _ = worded({"Trust": [*OPINIONS[:3]] * 10 + [*OPINIONS[3:]] * 10}, (30, 20))
    assert names == ("Trust: Neutral or lower", "Trust: Agree or higher")


def test_the_second_trait_is_the_one_that_tells_a_cluster_from_its_like():
    rng = np.random.default_rng(0)
    columns = {
        "Income": np.repeat([10, 50, 50], [200, 50, 50]) + rng.normal(size=300),
        "Savings": np.repeat([10, 11.5, 11.5], [200, 50, 50]) + rng.normal(size=300),
        "Age": np.repeat([40, 39.1, 40.9], [200, 50, 50]) + rng.normal(size=300),
    }
    assert worded(columns, (200, 50, 50))[0][1:] == ("High Income, low Age", "High Income, high Age")


@pytest.mark.parametrize(
    ("sizes", "names"),
    [
        ((60, 20, 20), ("High Births", "Highest Births")),
        ((240, 20, 20, 20), ("High Births (about 1,600)", "High Births (about 3,100)", "Very high Births")),
    ],
)
def test_twins_are_told_apart_by_which_is_highest_or_by_round_figures(sizes, names):
    births = np.repeat([10, 1566, 3146, 9000][: len(sizes)], sizes) + np.resize([0, 1, -1, 0], sum(sizes))
    assert worded({"Births": births}, sizes)[0][1:] == names


def test_a_year_is_earlier_or_later_and_a_rare_count_almost_zero():
    assert worded({"Year of birth": LOW_THEN_HIGH + 1960}, (20, 20))[0][1] == "Later Year of birth"
    names, sentences = worded({"Children": [1, 2, 3] * 20 + [0] * 29 + [1]}, (60, 30))
    assert names[1] == "Almost zero Children" and sentences[1].endswith("(mean 0.03, overall 1.34).")


def test_slight_traits_fill_a_short_description_but_chance_does_not():
    rng, sizes = np.random.default_rng(0), (1500, 1500)
    shifts = {"Income": 5, "Age": 0.3, "Noise": 0}
    columns = {
        name: np.repeat([50, 50 + shift], sizes) + rng.normal(size=3000) for name, shift in shifts.items()
    }
    names, sentences = worded(columns, sizes)
    assert names[1] == "High Income" and "slightly high Age" in sentences[1] and "Noise" not in sentences[1]


def test_a_trait_that_is_notable_only_by_being_central_is_kept():
    names, _ = worded({"Hours": [*range(100), *range(50, 70)]}, (100, 20))
    assert names[1].endswith("Hours")


def test_a_long_column_name_is_cut_between_words_and_given_whole_in_the_description():
    column = "Среднемесячная номинальная начисленная заработная плата"
    names, sentences = worded({column: LOW_THEN_HIGH}, (20, 20))
    assert names[1] == "High Среднемесячная номинальная…заработная плата" and column in sentences[1]


@pytest.mark.parametrize("seed", range(12))
def test_names_are_distinct_and_their_words_are_true(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(5, 80, rng.integers(2, 8))
    labels = np.repeat(np.arange(len(sizes)), sizes)
    frame = pd.DataFrame(
        {name: rng.lognormal(rng.normal(size=len(sizes))[labels], 1.5).round(3) for name in "abcd"}
    )
    partition = partition_of(frame, sizes.tolist())
    assert len(set(cluster_names(partition))) == len(sizes)
    for position, cluster in enumerate(partition.clusters):
        assert cluster.traits[: len(cluster.name_traits)] == cluster.name_traits
        for trait in cluster.traits:
            values = frame[trait.column]
            own, overall = values[labels == position].agg(trait.statistic), values.agg(trait.statistic)
            assert trait.figures == pytest.approx((own, overall))
            assert trait.degree == "medium" or (own > overall) == ("high" in trait.degree)


def test_a_suggested_name_never_repeats_the_users():
    partition = partition_of(pd.DataFrame({"x": LOW_THEN_HIGH}), (20, 20))
    clusters = replace(partition.clusters[0], name="high X"), partition.clusters[1]
    assert cluster_names(partition.with_clusters(clusters)) == ("high X", "High x #2")
