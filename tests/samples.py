"""Small tables and analyses for the tests."""

import numpy as np
import pandas as pd

from engine.clusters.settings import Clustering
from engine.core.paths import RESOURCES
from engine.describe.names import cluster_names
from engine.features.settings import ColumnChoice
from engine.output.export import clustered_rows, scored_rows
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.pipeline.scoring import score
from engine.tables.read import read_pasted

IRISES, PENGUINS, BASKETS = (
    RESOURCES / "examples" / f"{name}.csv" for name in ("irises", "penguins", "baskets")
)


def blobs(sizes=(120, 80, 40), inputs=3, seed=0, apart=12.0):
    """Round groups on the axes, with a `group` column that names each row's."""
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    values = rng.normal(size=(len(groups), inputs)) + apart * np.eye(len(sizes), inputs)[groups]
    frame = pd.DataFrame(values.round(4), columns=[f"x{index}" for index in range(inputs)])
    return frame.assign(group=[f"g{group}" for group in groups])


def customers(rows=300, seed=0):
    """Three kinds of made-up customers, with an identifier, a category and a few gaps."""
    rng = np.random.default_rng(seed)
    kinds = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
    frame = pd.DataFrame(
        {
            "id": [f"C{seed}-{index:05}" for index in range(rows)],
            "income": (np.array([30, 90, 90])[kinds] + rng.normal(0, 4, rows)).round(1),
            "spending": (np.array([50, 15, 85])[kinds] + rng.normal(0, 4, rows)).round(1),
            "plan": np.array(["basic", "plus", "gold"])[kinds],
        }
    )
    frame.loc[7::41, "income"] = np.nan
    return frame


def towns():
    """Sixty made-up towns of two kinds in three years, shuffled. Abton changes kind, and Acton twice."""
    rng = np.random.default_rng(0)
    names = [f"{first}{second}ton" for first in "ABCDEF" for second in "bcdefghijk"]
    kinds = np.repeat(np.arange(60) % 2, 3).reshape(60, 3)
    kinds[0], kinds[1] = (0, 0, 1), (1, 0, 1)
    values = 12.0 * kinds.reshape(-1, 1) + rng.normal(size=(180, 2))
    frame = pd.DataFrame(values.round(3), columns=["x0", "x1"])
    frame = frame.assign(
        code=[f"R{row:04}" for row in range(180)], town=np.repeat(names, 3), year=[2000, 2005, 2010] * 60
    )
    return frame.sample(frac=1, random_state=0, ignore_index=True)


def towns_analysis(frame=None, **settings):
    columns = {name: ColumnChoice("info") for name in ("town", "year")}
    recipe = Recipe(columns=columns, clustering=Clustering(count=2), **settings)
    return analyse(table_of(towns() if frame is None else frame), recipe)


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def table_of(frame):
    return read_pasted(frame.to_csv(index=False, sep="\t"))


def recipe_with(target=None, **settings):
    return Recipe(columns={target: ColumnChoice("target")} if target else {}, **settings)


def analysis_of(frame, target=None, **settings):
    return analyse(table_of(frame), recipe_with(target, **settings))


def frame_of(table):
    """Numbers as floats, and everything else as its text."""
    rows = np.arange(table.n_rows)
    return pd.DataFrame(
        {each.name: each.numbers if each.kind == "number" else each.texts(rows) for each in table.columns}
    )


def exported(analysis):
    return frame_of(clustered_rows(analysis).table)


def same_partition(first, second):
    pairs = set(zip(first, second, strict=True))
    return len(pairs) == len(set(first)) == len(set(second))


def adjusted_rand(first, second):
    """The adjusted Rand index: 1 for the same partition, about 0 for unrelated ones."""
    shared = pd.crosstab(np.asarray(first), np.asarray(second)).to_numpy(float)
    both, ours, theirs, every = (
        np.sum(counts * (counts - 1)) for counts in (shared, shared.sum(1), shared.sum(0), shared.sum())
    )
    chance, most = ours * theirs / every, (ours + theirs) / 2
    return 1.0 if most == chance else float((both - chance) / (most - chance))


def names_of(analysis):
    return cluster_names(analysis.model.partition)


def scored_frame(saved, table):
    """What `score` exports, for anything that has a model and a recipe."""
    return frame_of(scored_rows(saved.model, score(saved.model, saved.recipe, table)).table)
