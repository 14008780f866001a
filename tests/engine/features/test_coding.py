import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.features.settings import ColumnChoice, Split
from engine.features.split import choose_test_rows
from engine.pipeline.recipe import Recipe
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training
from tests.samples import analysis_of, blobs, exported, same_partition, table_of

RNG = np.random.default_rng(0)


def coded(frame, **settings):
    return Trainer(plan_training(table_of(frame), Recipe(split=Split(0), **settings))).rows.values


@pytest.mark.parametrize("levels", [2, 3, 12])
def test_any_two_levels_of_a_category_are_equally_far_apart(levels):
    values = coded(pd.DataFrame({"x": RNG.normal(size=600), "kind": [f"k{n % levels}" for n in range(600)]}))
    assert values[:, 0].var() == pytest.approx(1, abs=0.01)
    assert np.linalg.norm(values[1:, 1:] - values[:-1, 1:], axis=1) == pytest.approx(1.7)


def test_a_weight_multiplies_a_columns_share_of_the_squared_distance():
    values = coded(blobs().drop(columns="group"), columns={"x1": ColumnChoice(weight=4)})
    assert values.var(axis=0) == pytest.approx([1, 4, 1], rel=0.02)


def test_rows_of_unit_length_differ_only_by_their_proportions():
    frame = pd.DataFrame({"a": [1.5, 15, 4.5], "b": [2.5, 25, 1.5]})
    values = coded(frame, unit_rows=True, columns=dict.fromkeys("ab", ColumnChoice(scaling="none")))
    assert values[0] == pytest.approx(values[1])
    assert values[0] != pytest.approx(values[2])


def test_scaling_is_fitted_on_the_training_rows_only():
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5, 2.5, 1000.5]})
    recipe = Recipe(columns={"x": ColumnChoice(scaling="zscore")}, split=Split(count=1, method="ordered"))
    assert plan_training(table_of(frame), recipe).coding.inputs[0].scale.origin == 2.5


def test_rows_with_gaps_get_their_own_groups_cluster():
    frame = blobs(inputs=3).assign(x3=lambda rows: rows.x0, x4=lambda rows: rows.x1, nothing=np.nan)
    frame.loc[::5, "x0"] = frame.loc[2::7, "x1"] = np.nan
    frame.loc[11, frame.columns != "group"] = np.nan
    rows = exported(analysis_of(frame, "group", clustering=Clustering(count=3)))
    assert rows.group.tolist() == frame.group.tolist()
    assert rows.flag[11] == "unassigned" and np.isnan(rows.cluster[11])
    assert same_partition(rows.cluster.drop(11), rows.group.drop(11))


def test_a_stratified_split_keeps_each_classs_share():
    classes = np.repeat([0, 1, 2], [700, 200, 100])
    is_test = choose_test_rows(1000, Split(0.2, method="stratified"), classes, 1)
    assert np.bincount(classes[is_test]).tolist() == [140, 40, 20]


def test_a_split_by_share_count_and_order():
    assert choose_test_rows(200, Split(), None, 1).sum() == 10
    assert not choose_test_rows(200, Split(0), None, 1).any()
    assert choose_test_rows(5, Split(count=2, method="ordered"), None, 1).tolist() == [0, 0, 0, 1, 1]
    first, same, other = (choose_test_rows(200, Split(0.5), None, seed).tolist() for seed in (1, 1, 2))
    assert first == same != other


@pytest.mark.parametrize(
    ("split", "message"),
    [(Split(count=9), "too few to train on"), (Split(method="stratified"), "needs a target")],
)
def test_an_impossible_split_is_explained(split, message):
    with pytest.raises(UserError, match=message):
        choose_test_rows(10, split, None, 1)
