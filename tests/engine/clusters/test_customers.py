"""The Automatic method on tables like those that analysts bring."""

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.describe.verdict import verdict_text
from engine.pipeline.run import analyse
from engine.tables.read import read_table
from tests.benchmarks import customers, shapes
from tests.samples import (
    PENGUINS,
    adjusted_rand,
    analysis_of,
    frame_of,
    recipe_with,
    same_partition,
    table_of,
)


@pytest.fixture(scope="module")
def planted():
    return analysis_of(customers.customers(np.random.default_rng(1), 1500, 5), "label")


def test_planted_types_are_found_among_rare_flags_and_idle_columns(planted):
    assert verdict_text(planted) == "The rows fall into 5 natural groups."
    assert adjusted_rand(planted.target.categories.codes, planted.membership.labels) > 0.85
    assert not any(cluster.shaky for cluster in planted.model.clusters)


def test_the_facts_of_each_count_are_those_of_its_clusters(planted):
    assert [facts.count for facts in planted.verdict.counts] == list(range(2, 11))
    before = np.zeros(planted.is_train.sum(), int)
    for facts in planted.verdict.counts:
        found = planted.reclustered(Clustering(count=facts.count))
        labels, assessment = found.membership.labels[found.is_train], found.assessment()
        assert found.verdict.counts == planted.verdict.counts and found.verdict.natural == facts.natural
        assert facts.shares == pytest.approx(sorted(np.bincount(labels) / len(labels), reverse=True))
        assert facts.smallest == facts.shares[-1]
        assert facts.explained_variance == pytest.approx(assessment.explained_variance, abs=1e-5)
        assert sorted(facts.stabilities) == sorted(assessment.stability)
        assert facts.shaky == sum(cluster.shaky for cluster in found.model.clusters)
        _, flows = np.unique(labels * 10 + before, return_counts=True)
        assert sorted(share for line in facts.sources for share in line if share) == pytest.approx(
            sorted(flows / len(labels)), abs=1e-4
        )
        assert np.sum(facts.sources, axis=1) == pytest.approx(facts.shares, abs=1e-3)
        before = labels


def test_the_penguins_fall_into_their_species():
    analysis = analyse(read_table(PENGUINS), recipe_with("species"))
    assert verdict_text(analysis) == "The rows fall into 3 natural groups."
    assert adjusted_rand(analysis.target.categories.codes, analysis.membership.labels) > 0.93


@pytest.mark.parametrize("kind", customers.FORMLESS_KINDS)
def test_repeats_rare_flags_skew_and_steps_make_no_groups(kind):
    for seed in range(2):
        verdict = analysis_of(customers.formless(np.random.default_rng(seed), kind)).verdict
        assert not verdict.natural and verdict.groups == 1 and 3 <= verdict.count <= 8


def test_the_verdict_says_how_firm_segments_are():
    long_cloud = analysis_of(shapes.draw(shapes.FORMLESS["line"], 1), "label")
    lowest = min(cluster.stability for cluster in long_cloud.model.clusters)
    assert verdict_text(long_cloud) == (
        "No natural groups were found, so these 3 clusters are useful segments of like rows. They are firm: "
        f"each is found again in resampled rows (stability {lowest:.0%} or more)."
    )
    round_cloud = analysis_of(shapes.draw(shapes.FORMLESS["Gaussian, 8 columns"], 1), "label")
    shaky = sum(cluster.shaky for cluster in round_cloud.model.clusters)
    assert shaky > 1 and f"{shaky} of them are shaky" in verdict_text(round_cloud)


@pytest.mark.parametrize("source", ["penguins", "formless", "ratings"])
def test_the_order_of_rows_and_columns_does_not_matter(source):
    if source == "penguins":
        frame = frame_of(read_table(PENGUINS))
    else:
        frame = customers.formless(np.random.default_rng(3), "flagged" if source == "formless" else "ratings")
    order = np.random.default_rng(0).permutation(len(frame))
    first, second = analysis_of(frame), analysis_of(frame.iloc[order, ::-1])
    assert same_partition(first.membership.labels[order], second.membership.labels)
    assert verdict_text(first) == verdict_text(second)
    assert source == "ratings" or (first.is_test[order] == second.is_test).all()


def test_segments_hardly_change_when_a_tenth_of_the_rows_is_dropped():
    rng = np.random.default_rng(0)
    frame = customers.formless(rng, "flagged")
    wealth = rng.normal(size=len(frame))
    for index in range(5):
        frame[f"spent {index}"] = np.exp(wealth + rng.normal(0, 0.6, len(frame)))
    table, kept = table_of(frame), np.flatnonzero(rng.random(len(frame)) < 0.9)
    whole, most = analyse(table, recipe_with()), analyse(table.take(kept), recipe_with(seed=2))
    assert adjusted_rand(whole.membership.labels[kept], most.membership.labels) > 0.85


def test_a_small_remote_group_beside_all_the_other_rows_does_not_make_the_segments():
    values = np.random.default_rng(0).normal(size=(1000, 5)) * [3, 2, 1, 1, 1]
    values[:25, 2:] += 12
    analysis = analysis_of(pd.DataFrame(values).add_prefix("x"))
    sizes = np.bincount(analysis.membership.labels)
    assert analysis.verdict.groups == 2 and not analysis.verdict.natural
    assert len(sizes) >= 3 and sizes.max() <= 550 and sizes.min() >= 30


@pytest.mark.parametrize("kind", ["categories", "ratings"])
def test_renaming_the_columns_changes_nothing(kind):
    frame = customers.formless(np.random.default_rng(3), kind)
    renamed = frame.set_axis([f"údaj {letter}" for letter in "zyxwvutsrqp"[: frame.shape[1]]], axis=1)
    first, second = analysis_of(frame), analysis_of(renamed)
    assert (first.is_test == second.is_test).all()
    assert (first.placement.cells == second.placement.cells).all()
    assert (first.membership.labels == second.membership.labels).all()
