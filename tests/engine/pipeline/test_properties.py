"""Any valid recipe on any small table."""

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.core.errors import UserError
from engine.describe.findings import findings_of
from engine.features.settings import ColumnChoice, Split
from engine.output.pictures.layers import layer_of, layer_titles
from engine.output.project_file import open_project, save_project
from engine.pipeline.project import Project
from engine.pipeline.recipe import Network, Recipe, load_recipe, save_recipe
from engine.pipeline.run import analyse
from engine.som.settings import Interval, MapSize, Stop, Training
from tests.samples import exported, scored_frame, table_of


def random_frame(rng, yes_no):
    rows = int(rng.choice([6, 15, 70]))
    makers = [
        lambda: rng.normal(size=rows),
        lambda: rng.lognormal(0, 4, rows),
        lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-200, 200),
        lambda: rng.integers(0, 3, rows) + 0.5,
        lambda: rng.choice(["red", "green", "blue"], rows),
    ]
    columns = {
        f"c{index}": rng.integers(0, 2, rows) if yes_no else makers[rng.integers(len(makers))]()
        for index in range(rng.integers(1, 6))
    }
    frame = pd.DataFrame(columns)
    frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.2]))
    return frame.assign(kind=rng.choice(["p", "q"], rows), name=[f"row {n}" for n in range(rows)])


def random_recipe(rng, frame, kind):
    def pick(*options):
        return options[rng.integers(len(options))]

    scalings = ("zscore", "range", "log", "robust", "none", None)
    columns = {name: ColumnChoice(None, pick(*scalings), pick(1, 0.01, 50)) for name in frame.columns[:-2]}
    online, unit_rows, method = (
        pick(True, False),
        pick(False, True),
        pick("auto", "ward", "kmeans", "threshold"),
    )
    return Recipe(
        columns={**columns, "kind": ColumnChoice("target"), "name": ColumnChoice("info")},
        unit_rows=unit_rows,
        split=Split(pick(0, 0.05, 0.3), None, pick("random", "ordered", "stratified")),
        network=Network(kind, pick(1, 3, 9)),
        map=MapSize(*pick((None, None), (1, 4), (5, 1), (2, 2), (7, 6)), pick("hex", "rect")),
        stop=Stop(pick(None, 1, 7), movement=pick(None, 0.01)),
        training=Training(
            "online" if online else "batch",
            pick(None, "pca", "rows", "random"),
            pick("gaussian", "step"),
            pick(0, 1, 3),
            pick(None, (Interval(2, 30, 1), Interval(3, 0, 0.01))),
            online and pick(False, True),
            online and unit_rows and pick(False, True),
        ),
        clustering=Clustering(method, None if method == "threshold" else pick(None, 1, 2)),
        lvq=pick(None, Lvq(pick("lvq1", "lvq2", "lvq3"), steps=200)) if kind in ("map", "layer") else None,
        seed=int(rng.integers(1000)),
    )


@pytest.mark.parametrize("seed", range(120))
def test_every_row_comes_back_in_order_and_saving_changes_nothing(seed, tmp_path):
    rng = np.random.default_rng(seed)
    kind = ("map", "map", "map", "layer", "maxnet", "hamming")[seed % 6]
    frame = random_frame(rng, kind in ("maxnet", "hamming"))
    recipe, table = random_recipe(rng, frame, kind), table_of(frame)
    save_recipe(recipe, tmp_path / "recipe.json")
    assert load_recipe(tmp_path / "recipe.json") == recipe
    try:
        analysis = analyse(table, recipe)
    except UserError as error:
        assert any(cause in str(error) for cause in ("is an input", "2 clusters", "No row has a winner"))
        return
    rows = exported(analysis)
    assert np.isfinite(analysis.model.network.weights).all()
    assert rows.name.tolist() == frame.name.tolist()
    assert rows.cluster.isna().equals(rows.flag.isin(["unassigned", "total"]))
    assert np.isfinite(rows.dropna(subset="cluster")[["distance_to_cell", "distance_to_cluster"]]).all(
        axis=None
    )
    assert len(findings_of(analysis).typical_rows) == len(analysis.model.partition)
    assert len(analysis.assessment().stability) == (len(analysis.model.partition) if kind == "map" else 0)
    if kind == "map":
        cells = analysis.model.network.lattice.n_cells
        assert {len(layer_of(analysis, key).values) for key in layer_titles(analysis)} == {cells}
    save_project(Project.of(analysis), tmp_path / "p.somw")
    opened = open_project(tmp_path / "p.somw")
    assert exported(opened.analysis).equals(rows)
    assert scored_frame(opened.analysis, table).equals(rows.drop(columns="sample"))
