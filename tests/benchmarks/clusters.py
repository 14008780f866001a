"""How right the clusters are: python -m tests.benchmarks.clusters FOLDER [PART...]

FOLDER/labelled holds CSV files of numbers with a `label` column. FOLDER/tables holds business tables.
FOLDER/baselines.csv, if present, holds other tools' results, with a line for each labelled `set`.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.clusters.find import find_clusters
from engine.clusters.settings import Clustering
from engine.pipeline.analysis import analyse
from engine.som.settings import MapSize
from engine.tables.read import read_table
from tests.benchmarks import shapes
from tests.benchmarks.made_up import clustered_table
from tests.samples import adjusted_rand, recipe_with, table_of

SEEDS = (1, 2, 3)
# The method was designed on draw 1.
DRAW = 2
BUSINESS_TABLES = ("wholesale_customers", "CC GENERAL", "Telco-Customer-Churn", "Mall_Customers", "diamonds")
METHODS = ("auto", "ward", "kmeans")


def show(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def show_head(*titles):
    print()
    show(*titles)
    print("|---" * len(titles) + "|")


def analyses(table, target=None):
    return [analyse(table, recipe_with(target, seed=seed)) for seed in SEEDS]


def agreement(runs):
    pairs = itertools.combinations(runs, 2)
    return np.mean(
        [adjusted_rand(first.membership.labels, second.membership.labels) for first, second in pairs]
    )


def scores(runs, method="auto"):
    """The true count, the counts found, and the figures that are averaged over tables."""
    truth, classes = runs[0].table.column("label").categories
    told = [run.reclustered(Clustering(method, len(classes))) for run in runs]
    free = [run.reclustered(Clustering(method)) for run in runs]
    counts = [len(run.model.partition) for run in free]
    figures = {
        "ARI, told": np.mean([adjusted_rand(truth, run.membership.labels) for run in told]),
        "ARI, automatic": np.mean([adjusted_rand(truth, run.membership.labels) for run in free]),
        "Count right": np.mean(np.equal(counts, len(classes))),
        "Seeds agree": agreement(free),
    }
    return len(classes), counts, figures


def show_scores(runs_by_name, peers):
    lines = {name: scores(runs) for name, runs in runs_by_name.items()}
    figures = pd.DataFrame({name: line[2] for name, line in lines.items()}).T.join(peers)
    show_head("Set", "Classes", "Found", *figures.columns)
    for name, (classes, counts, _) in lines.items():
        show(name, classes, ", ".join(map(str, counts)), *figures.loc[name])
    show(f"Mean of {len(lines)}", "", "", *(f"{mean:.3f}" for mean in figures.mean()))


def show_formless(runs_by_name):
    show_head("Table without groups", "Runs that say so", "Segments")
    for name, runs in runs_by_name.items():
        counts = ", ".join(str(len(run.model.partition)) for run in runs)
        show(name, f"{sum(not run.verdict.natural for run in runs)} of {len(runs)}", counts)


def labelled(folder):
    runs = {path.stem: analyses(read_table(path), "label") for path in sorted(folder.glob("labelled/*.csv"))}
    grouped = {name: each for name, each in runs.items() if len(each[0].target.categories.levels) > 1}
    baselines = folder / "baselines.csv"
    peers = pd.read_csv(baselines, index_col="set").select_dtypes(float) if baselines.exists() else []
    show_scores(grouped, peers)
    show_formless({name: each for name, each in runs.items() if name not in grouped})
    means = {
        method: pd.DataFrame([scores(each, method)[2] for each in grouped.values()]).mean()
        for method in METHODS
    }
    show_head("Method", *means["auto"].index)
    for method, figures in means.items():
        show(method, *figures)


def generated(_):
    def runs_of(family):
        return {name: analyses(table_of(shapes.draw(shape, DRAW)), "label") for name, shape in family.items()}

    show_scores(runs_of(shapes.TUNING), [])
    show_scores(runs_of(shapes.CHECK), [])
    show_formless(runs_of(shapes.FORMLESS))


def business(folder):
    show_head("Table", "Segments", "Largest", "Smallest", "Seeds agree")
    for name in BUSINESS_TABLES:
        runs = analyses(read_table(folder / "tables" / f"{name}.csv"))
        shares = [np.bincount(run.model.partition.of_cell, run.hits) / run.hits.sum() for run in runs]
        counts, every = ", ".join(str(len(each)) for each in shares), np.concatenate(shares)
        show(name, counts, f"{every.max():.0%}", f"{every.min():.1%}", agreement(runs))


def seconds(folder):
    tables = {
        "100,000 x 20": clustered_table(100_000, 20),
        "1,000,000 x 16": clustered_table(1_000_000, 16),
        "20,000 x 200": clustered_table(20_000, 200),
        **{name: read_table(folder / "tables" / f"{name}.csv") for name in ("diamonds", "CC GENERAL")},
    }
    show_head("Table", "Cells", *METHODS)
    for (name, table), side in itertools.product(tables.items(), (20, 50)):
        evidence = analyse(table, recipe_with(map=MapSize(side, side))).evidence
        show(name, f"{side**2:,}", *(min(timed(evidence, method) for _ in range(3)) for method in METHODS))


def timed(evidence, method):
    start = time.perf_counter()
    find_clusters(evidence, Clustering(method))
    return time.perf_counter() - start


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labelled, generated, business, seconds)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.folder)
