import itertools

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.describe.verdict import verdict_text
from engine.features.settings import Split
from engine.pipeline.recipe import Network
from engine.pipeline.run import analyse
from engine.som.settings import MapSize
from engine.tables.read import read_table
from tests.benchmarks import shapes
from tests.samples import IRISES, adjusted_rand, analysis_of, blobs, names_of, recipe_with, same_partition

GROUPED = shapes.TUNING | shapes.CHECK
METHODS = ("auto", "ward", "kmeans")


def shares_of(analysis):
    return np.bincount(analysis.membership.labels) / analysis.table.n_rows


def numbers(values):
    return pd.DataFrame(values).add_prefix("x")


@pytest.mark.parametrize(
    "name",
    [
        *("moons", "three rings", "ring and core", "core in a shell", "stripes", "sheared blobs", "31 blobs"),
        *("long and round", "one column", "30 rows", "60 rows, 300 columns", "noise columns"),
        *("mixed, 15% gaps", "nine to one"),
    ],
)
def test_groups_of_any_shape_are_found_and_counted(name):
    frame = shapes.draw(GROUPED[name], 1)
    analysis = analysis_of(frame, "label")
    count = frame.label.nunique()
    assert verdict_text(analysis) == f"The rows fall into {count} natural groups."
    assert adjusted_rand(frame.label, analysis.membership.labels) > 0.93
    assert analysis.verdict.facts.natural and analysis.verdict.suggested == count


@pytest.mark.parametrize(
    "name", ["Gaussian, 2 columns", "Gaussian, 100 columns", "cube", "ring", "unrelated categories"]
)
def test_rows_without_groups_are_segmented_and_said_to_have_none(name):
    analysis = analysis_of(shapes.draw(shapes.FORMLESS[name], 1), "label")
    for method in METHODS:
        found = analysis.reclustered(Clustering(method))
        assert not found.verdict.natural
        assert "No natural groups" in verdict_text(found) and "useful segments" in verdict_text(found)
        assert 3 <= len(shares_of(found)) <= 10 and shares_of(found).max() <= 0.6


@pytest.mark.parametrize("seed", range(12))
def test_three_clusters_of_irises_are_the_species(seed):
    recipe = recipe_with("Species", clustering=Clustering(count=3), seed=seed)
    analysis = analyse(read_table(IRISES), recipe)
    counts = pd.crosstab(analysis.target.categories.codes, analysis.membership.labels).to_numpy()
    setosa = counts[analysis.target.categories.codes[0]]
    assert setosa.max() == counts[:, setosa.argmax()].sum() == 50
    assert counts.max(axis=0).sum() >= 0.84 * 150


@pytest.mark.parametrize(("method", "apart"), [("auto", 4.8), ("ward", 4.8), ("kmeans", 3.8)])
def test_a_stricter_level_gives_fewer_clusters(method, apart):
    rng = np.random.default_rng(0)
    groups = [shapes.blob(rng, 70, (x, y)) for x, y in [(0, 0), (apart, 0), (40, 0), (0, 40)]]
    analysis = analysis_of(numbers(np.vstack(groups)))
    levels = (0.1, 0.01, 1e-4, 1e-6)
    counts = [len(analysis.reclustered(Clustering(method, None, level)).model.partition) for level in levels]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > counts[-1] >= 3


def test_a_dominant_group_of_customers_is_divided_into_usable_segments():
    rng = np.random.default_rng(0)
    online = rng.random(2000) < 0.8
    services = {
        f"service {n}": np.where(online, rng.choice(["yes", "no"], 2000), "offline") for n in range(6)
    }
    analysis = analysis_of(pd.DataFrame({"spent": np.exp(rng.normal(3, 1.2, 2000)), **services}))
    shares = shares_of(analysis)
    assert 3 <= len(shares) <= 10 and shares.max() <= 0.6 and shares.min() >= 0.01
    assert not set(analysis.membership.labels[online]) & set(analysis.membership.labels[~online])
    assert "useful segments" in verdict_text(analysis)


@pytest.mark.parametrize("extreme", [40, 1e9])
def test_one_extreme_row_is_flagged_and_takes_no_cluster(extreme):
    frame = blobs()
    frame.loc[0, ["x0", "x1", "x2"]] = extreme
    analysis = analysis_of(frame, "group", split=Split(0))
    assert analysis.placement.take(np.array([0])).flag_counts()["unusual"] == 1
    for method in METHODS:
        assert same_partition(
            frame.group[1:], analysis.reclustered(Clustering(method, 3)).membership.labels[1:]
        )
        assert np.bincount(analysis.reclustered(Clustering(method, 4)).membership.labels).min() > 1


def with_remote_rows(count):
    frame = blobs((900, 900, count))
    frame.loc[1800:, ["x0", "x1"]] += 25
    return frame


def test_a_few_remote_rows_are_flagged_and_take_no_cluster():
    analysis = analysis_of(with_remote_rows(5), "group", split=Split(0))
    assert analysis.placement.take(np.arange(1800, 1805)).flag_counts()["unusual"] == 5
    assert verdict_text(analysis) == "The rows fall into 2 natural groups."
    for method, count in itertools.product(METHODS, (3, 5)):
        assert shares_of(analysis.reclustered(Clustering(method, count))).min() > 0.05


def test_remote_rows_that_are_plainly_a_group_get_a_cluster_unless_the_others_need_it():
    frame = with_remote_rows(15)
    analysis = analysis_of(frame, "group", split=Split(0))
    assert same_partition(frame.group, analysis.membership.labels)
    assert [name.startswith("Outliers") for name in names_of(analysis)] == [False, False, True]
    two = analysis.reclustered(Clustering(count=2))
    assert same_partition(frame.group[:1800], two.membership.labels[:1800])


@pytest.mark.parametrize("size", [MapSize(), MapSize(1, 30), MapSize(30, 1), MapSize(40, 40, "rect")])
def test_every_method_makes_the_count_that_is_asked_for_on_any_map(size):
    frame = blobs()
    analysis = analysis_of(frame, "group", map=size)
    for method in METHODS:
        for count in (1, 2, 3, 7):
            found = analysis.reclustered(Clustering(method, count))
            held = np.bincount(found.model.partition.of_cell, found.model.hits)
            assert len(held) == count and held.all()
            assert count != 3 or same_partition(frame.group, found.membership.labels)


def test_a_map_with_more_occupied_cells_than_are_surveyed_singly():
    frame = blobs((3000, 2000, 1000))
    analysis = analysis_of(frame, "group", map=MapSize(40, 40))
    assert np.count_nonzero(analysis.hits) > 1000
    assert same_partition(frame.group, analysis.membership.labels)


def test_repeated_rows_are_a_cluster_each_and_cannot_be_split():
    kinds = np.repeat(np.arange(4), 25)
    analysis = analysis_of(numbers(np.random.default_rng(0).random((4, 3))[kinds]))
    assert same_partition(kinds, analysis.membership.labels)
    assert "only 4 different rows" in verdict_text(analysis)
    with pytest.raises(UserError, match="only 4 cells, and equal rows share a cell"):
        analysis.reclustered(Clustering(count=5))


@pytest.mark.parametrize(("rows", "cause"), [(1, "one row"), (30, "the same value throughout")])
def test_rows_that_do_not_differ_are_refused_with_the_cause(rows, cause):
    with pytest.raises(UserError, match=cause):
        analysis_of(numbers(np.full((rows, 2), 1.5)))


@pytest.mark.parametrize("shape", [(2, 2), (3, 1), (5, 20), (6, 90)])
def test_a_handful_of_rows_is_clustered(shape):
    analysis = analysis_of(numbers(np.random.default_rng(0).random(shape)))
    for method in (*METHODS, "threshold"):
        assert 2 <= len(set(analysis.reclustered(Clustering(method)).membership.labels)) <= shape[0]


def test_the_neurons_of_a_layer_can_be_grouped_too():
    frame = blobs()
    analysis = analysis_of(frame, "group", network=Network("layer", 12))
    assert same_partition(frame.group, analysis.reclustered(Clustering(count=3)).membership.labels)


def usual_count(frame):
    """A chance dent splits a group now and then, so one seed in five may differ."""
    counts = [len(analysis_of(frame, seed=seed).model.partition) for seed in range(1, 6)]
    return next((count for count in counts if counts.count(count) >= 4), None)


def test_many_gaps_seldom_make_false_groups():
    frame = blobs((450, 450), inputs=4).drop(columns="group")
    assert usual_count(frame.mask(np.random.default_rng(0).random(frame.shape) < 0.3)) == 2


def test_unrelated_categories_seldom_split_the_groups():
    assert usual_count(shapes.draw(GROUPED["idle categories"], 1).drop(columns="label")) == 4


@pytest.mark.parametrize("seed", range(4))
def test_no_count_has_an_empty_cluster_where_few_rows_differ(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice(list(name), 120) for name in ("ab", "cd", "efg")})
    counts = analysis_of(frame).verdict.counts
    assert len(counts) == 9 and all(facts.smallest > 0 for facts in counts)


def test_a_cluster_of_one_row_is_shaky():
    clusters = analysis_of(numbers([[0, 0], [5, 1], [1, 9]])).model.clusters
    assert [cluster.shaky for cluster in clusters] == [True] * 3
