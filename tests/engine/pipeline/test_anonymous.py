"""A model saved without its rows gives none of them away."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.core.errors import UserError
from engine.features.coding import Coder
from engine.features.settings import ColumnChoice, Split
from engine.output.project_file import open_model, save_without_rows
from engine.pipeline.anonymous import anonymous_model
from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.run import analyse
from engine.prepare.chosen_rows import leave_out
from engine.prepare.steps import Filter, Group, Merge, Rename
from engine.tables.read import read_table
from tests.order_lines import order_lines
from tests.samples import (
    BASKETS,
    analysis_of,
    blobs,
    customers,
    exported,
    recipe_with,
    scored_frame,
    table_of,
)


def staff():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "age": rng.uniform(20, 60, 150).round(2),
            "salary": rng.lognormal(10.8, 0.3, 150).round(),
            "post": rng.choice(["clerk", "driver"], 150),
            "grade": rng.choice(["junior", "senior"], 150),
        }
    )
    frame.loc[0, ["salary", "post", "grade"]] = 187350, "director", "board"
    frame.loc[3::7, "age"] = np.nan
    return frame


@pytest.mark.parametrize("scaling", [None, "zscore", "range", "log", "robust", "none"])
def test_no_extreme_rare_category_or_single_row_is_stored(scaling, tmp_path):
    frame, path = staff(), tmp_path / "model.somw"
    columns = {"salary": ColumnChoice("input", scaling), "grade": ColumnChoice("target")}
    analysis = analyse(table_of(frame), Recipe(columns=columns, split=Split(0), lvq=Lvq()))
    save_without_rows(analysis, path)
    with zipfile.ZipFile(path) as archive:
        stored = archive.read("project.json").decode()
    low, high = frame.salary.min(), frame.salary.max()
    for secret in ("director", "board", f"{high:.1f}", f"{low:.1f}", f"{high - low:.1f}"):
        assert secret not in stored
    model = open_model(path).model
    assert model.hits.sum() == 150 and model.hits[model.hits > 0].min() >= 5
    assert len(np.unique(model.network.weights, axis=0)) <= 30
    rows = Coder(model.network.coding, analysis.table).encode(np.arange(150)).values
    assert np.abs(rows[:, None] - model.network.weights).max(axis=2).min() > 1e-3
    salary = model.network.coding.inputs[1]
    assert salary.high == pytest.approx(frame.salary.nlargest(5).mean())


@pytest.mark.parametrize("method", ["auto", "ward"])
def test_the_rows_whose_labels_change_are_counted(method):
    analysis = analysis_of(blobs(apart=2), "group", clustering=Clustering(method, 5))
    anonymous = anonymous_model(analysis)
    before, after = exported(analysis), scored_frame(anonymous, analysis.table)
    assert anonymous.changed_clusters == (before.cluster_name != after.cluster_name).sum() < 40
    assert anonymous.changed_predictions == (before.predicted_group != after.predicted_group).sum() > 0


def test_the_steps_single_out_no_row(tmp_path):
    frame = staff().assign(name=[f"Person {number}x" for number in range(150)], badge=np.arange(7001, 7151))
    table = table_of(frame)
    picked, bound = leave_out(table, np.array([5])), Filter("[age] < 59")
    steps = (
        picked,
        Filter('[name] <> "person 1x"'),
        Filter('NOT(ISNUMBER(SEARCH("n 22x", [name])))'),
        Filter("[badge] <> 7010"),
        bound,
        Merge("post", ("driver", "director"), "other"),
    )
    analysis = analyse(table, Recipe(prepare=steps, columns={"grade": ColumnChoice("info")}))
    anonymous = save_without_rows(analysis, tmp_path / "model.somw")
    with zipfile.ZipFile(tmp_path / "model.somw") as archive:
        stored = archive.read("project.json").decode()
    for secret in (str(picked.fingerprints[0]), "1x", "22x", "<> 7010", "director"):
        assert secret not in stored
    saved = open_model(tmp_path / "model.somw")
    assert saved.recipe.prepare == (bound, Merge("post", ("driver",), "other"))
    before, after = exported(analysis).cluster.fillna(0), scored_frame(saved, table).cluster.fillna(0)
    assert anonymous.changed_clusters == (before != after).sum() >= 4


def test_one_customers_many_lines_are_one_row():
    kept = (Filter('[Category] <> "Pots"'), Rename("Customer", "Who"))
    steps = (Filter('[Customer] <> "C0003"'), *kept, Group(("Who",), "Day", "Sum", "Invoice"))
    anonymous = anonymous_model(analyse(table_of(order_lines()), Recipe(prepare=steps)))
    assert anonymous.model.preparation.steps[:2] == kept and anonymous.changed_clusters == 1


def test_a_cluster_of_a_few_rows_is_left_out():
    analysis = analysis_of(customers(), clustering=Clustering(count=3))
    lonely = np.flatnonzero(analysis.hits == 1)[:1]
    anonymous = anonymous_model(analysis.with_edit(analysis.model.partition.moved(lonely, None)))
    assert (len(anonymous.model.clusters), anonymous.changed_clusters) == (3, 1)


@pytest.mark.parametrize("network", [Network("layer", 40), Network("maxnet"), Network("hamming")])
def test_the_other_networks_still_place_their_rows(network):
    analysis = analyse(read_table(BASKETS), recipe_with("Shopper", network=network))
    anonymous = anonymous_model(analysis)
    assert anonymous.model.hits.min() >= 5
    assert anonymous.changed_clusters <= analysis.hits[analysis.model.hits < 5].sum() + 5


def test_a_handful_of_rows_is_refused():
    with pytest.raises(UserError, match="giving them away"):
        anonymous_model(analysis_of(pd.DataFrame({"a": [1.5, 2.5, 9.5, 4.5]})))
