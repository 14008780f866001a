"""How right and how steady the clusters are: python -m tests.benchmarks.clusters FOLDER [PART...]

FOLDER/business holds CSV files without an answer. FOLDER/planted, real, shapes and labelled hold CSV files
with a `label` column, in which `noise` marks rows that are not scored. The other parts make their own tables.
"""

import argparse
import itertools
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from engine.clusters.find import find_clusters
from engine.clusters.settings import Clustering
from engine.pipeline.run import analyse
from engine.tables.read import read_table
from tests.benchmarks import customers, shapes
from tests.benchmarks.made_up import clustered_table
from tests.samples import recipe_with, table_of

RUNS, KEPT_SHARE = 3, 0.9
FORMLESS_DRAWS = 20
# The method was designed on lower seeds of the generators.
FIRST_DRAW = 1000


def show(*entries):
    print(
        "|", " | ".join(f"{entry:.3f}" if isinstance(entry, float) else str(entry) for entry in entries), "|"
    )


def show_head(*titles):
    print()
    show(*titles)
    print("|---" * len(titles) + "|")


def tables_in(folder):
    return {path.stem: read_table(path) for path in sorted(folder.glob("*.csv"))}


def show_steadiness(title, tables, seed):
    """Each run has its own 90% of the rows and its own seed. Two runs are compared on the rows they share."""
    show_head(title, "Agreement", "Clusters", "Smallest", "Largest", "Usable")
    agreements, usable = [], 0
    for name, table in tables.items():
        runs = np.full((RUNS, table.n_rows), -1)
        for own_seed, labels in enumerate(runs, RUNS * seed):
            order = np.random.default_rng(own_seed).permutation(table.n_rows)
            kept = np.sort(order[: round(KEPT_SHARE * table.n_rows)])
            labels[kept] = analyse(table.take(kept), recipe_with(seed=own_seed)).membership.labels
        pairs = [runs[[*pair]] for pair in itertools.combinations(range(RUNS), 2)]
        agreements.append(np.mean([adjusted_rand_score(*pair[:, (pair >= 0).all(axis=0)]) for pair in pairs]))
        shares = [np.bincount(labels[labels >= 0]) / np.sum(labels >= 0) for labels in runs]
        smallest, largest = min(map(min, shares)), max(map(max, shares))
        is_usable = all(3 <= len(run) <= 8 for run in shares) and smallest >= 0.03 and largest <= 0.55
        usable += is_usable
        counts = ", ".join(str(len(run)) for run in shares)
        show(name, agreements[-1], counts, f"{smallest:.0%}", f"{largest:.0%}", "yes" if is_usable else "no")
    show(f"Mean of {len(tables)}", np.mean(agreements), "", "", "", usable)


def show_accuracy(title, tables, seed):
    """The adjusted Rand index against the labels, when told their count and when left to find it."""
    show_head(title, "Classes", "Found", "ARI, told", "ARI, automatic")
    lines = []
    for name, table in tables.items():
        truth, classes = table.column("label").categories
        scored = np.array([level != "noise" for level in classes])[truth]
        if (count := len(np.unique(truth[scored]))) < 2:
            continue
        automatic = analyse(table, recipe_with("label", seed=seed))
        told = automatic.reclustered(Clustering(count=count))
        lines.append(
            [adjusted_rand_score(truth[scored], run.membership.labels[scored]) for run in (told, automatic)]
        )
        show(name, count, automatic.membership.count, *lines[-1])
    show(f"Mean of {len(lines)}", "", "", *np.mean(lines, axis=0))


def business(folder, seed):
    show_steadiness("business", tables_in(folder / "business"), seed)


def with_labels(name, folder, seed):
    show_accuracy(name, tables_in(folder / name), seed)


def generated(_, seed):
    frames = {
        f"{n_rows} customers of {n_types} types": customers.customers(
            np.random.default_rng([FIRST_DRAW + seed, n_rows, n_types]), n_rows, n_types
        )
        for n_rows, n_types in itertools.product((600, 1500, 5000), range(3, 9))
    }
    show_accuracy("made-up customers", {name: table_of(frame) for name, frame in frames.items()}, seed)
    drawn = {name: table_of(shapes.draw(shape, FIRST_DRAW + seed)) for name, shape in shapes.CHECK.items()}
    show_accuracy("made-up shapes", drawn, seed)


def formless(_, seed):
    show_head("Tables without groups", "Tables", "Said to have some")
    for index, kind in enumerate(customers.FORMLESS_KINDS):
        rngs = (np.random.default_rng([FIRST_DRAW + seed, index, draw]) for draw in range(FORMLESS_DRAWS))
        runs = (analyse(table_of(customers.formless(rng, kind)), recipe_with(seed=seed)) for rng in rngs)
        show(kind, FORMLESS_DRAWS, sum(run.verdict.groups > 1 for run in runs))


def seconds(_, seed):
    show_head("Table", "Clustering, CPU seconds", "A change of count, CPU seconds")
    for n_rows, n_columns in ((1000, 10), (100_000, 2), (100_000, 20), (1_000_000, 16), (20_000, 200)):
        analysis = analyse(clustered_table(n_rows, n_columns), recipe_with(seed=seed))
        start = time.process_time()
        find_clusters(replace(analysis.evidence), Clustering())
        found = time.process_time()
        analysis.reclustered(Clustering(count=5))
        show(f"{n_rows:,} x {n_columns}", found - start, time.process_time() - found)


if __name__ == "__main__":
    parts = {
        "business": business,
        **{name: partial(with_labels, name) for name in ("planted", "real", "shapes", "labelled")},
        **{part.__name__: part for part in (generated, formless, seconds)},
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.folder, arguments.seed)
