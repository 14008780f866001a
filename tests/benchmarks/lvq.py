"""LVQ beside the named map and 5 nearest neighbours: python -m tests.benchmarks.lvq TABLE...

Each table has numbers and a `label` column.
"""

import sys
from collections import deque
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.describe.labels import LVQ_RULES
from engine.describe.target.evaluation import evaluate
from engine.features.settings import ColumnChoice, Split
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import conclude
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training
from engine.tables.read import read_table

SPLITS = 20


def accuracies(table, seed):
    """On one split, which every classifier shares."""
    target, split = {"label": ColumnChoice("target")}, Split(0.3, method="stratified")
    plan = plan_training(
        table, Recipe(columns=target, split=split, clustering=Clustering("kmeans", 2), seed=seed)
    )
    trainer = Trainer(plan)
    last, refined = deque(trainer.run(), maxlen=1)[0], []
    for rule in LVQ_RULES:
        trainer.plan = replace(plan, recipe=msgspec.structs.replace(plan.recipe, lvq=Lvq(rule)))
        named, after = evaluate(conclude(trainer, last)).fits
        refined.append(after.test)
    values = np.column_stack([each.numbers for each in table.columns if each.name != "label"])
    classes, train, test = table.column("label").categories.codes, plan.train_rows, plan.test_rows
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5)).fit(values[train], classes[train])
    return [named.test, *refined, peer.score(values[test], classes[test])]


def show(name, figures):
    print(f"| {name} |", " | ".join(f"{100 * each:.1f}" for each in figures), "|", flush=True)


def main():
    print("| Table | Named map |", " | ".join(map(str, LVQ_RULES.values())), "| 5 nearest neighbours |")
    print("|---" * 6 + "|")
    means = []
    for path in map(Path, sys.argv[1:]):
        table = read_table(path)
        means.append(np.mean([accuracies(table, seed) for seed in range(SPLITS)], axis=0))
        show(path.stem, means[-1])
    show("Mean", np.mean(means, axis=0))


if __name__ == "__main__":
    main()
