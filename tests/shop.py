"""A table of 100 shoppers whose every figure can be worked out by hand, and its three clusters."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from engine.clusters.settings import Clustering
from engine.features.settings import ColumnChoice, Split
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from tests.samples import table_of

SIZES = (50, 30, 20)
OPINIONS = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


def in_turn(*values_by_cluster):
    """A column in which each cluster's rows take its values in turn."""
    return np.concatenate(
        [np.resize(values, size) for values, size in zip(values_by_cluster, SIZES, strict=True)]
    )


def shoppers():
    """Spend has the means 10, 50 and 400, and Left the rates 10%, 20% and 70%."""
    return pd.DataFrame(
        {
            "id": np.arange(7001, 7101),
            "Customer": [f"Person {first}{second}" for first in "ABCDEFGHIJ" for second in "abcdefghij"],
            "Spend": in_turn([9, 11], [48, 52], [390, 410]),
            "Age": in_turn([38, 39, 40, 41, 42], [68, 69, 70, 71, 72], [18, 19, 20, 21, 22]),
            "Card": in_turn([0], [1], [0]),
            "Region": in_turn(["North"] * 4 + ["South"], ["South", "West"], ["West"]),
            "Opinion": in_turn(OPINIONS[:2], OPINIONS, OPINIONS[3:]),
            "Left": in_turn(["Yes"] + ["No"] * 9, ["Yes"] + ["No"] * 4, ["Yes"] * 7 + ["No"] * 3),
        }
    )


@cache
def shop(target="Left"):
    roles = dict.fromkeys(("id", "Customer", "Region", "Opinion", "Left"), "info") | {target: "target"}
    columns = {name: ColumnChoice(role) for name, role in roles.items()}
    recipe = Recipe(columns=columns, clustering=Clustering(count=3), split=Split(0.1, method="ordered"))
    analysis = analyse(table_of(shoppers()), recipe)
    assert analysis.membership.labels.tolist() == np.repeat(range(3), SIZES).tolist()
    return analysis


def named_shop():
    analysis = shop()
    partition = analysis.model.partition.renamed(0, "Thrifty").renamed(1, "Seniors").renamed(2, "Young")
    return analysis.with_edit(partition)


def briefed(analysis, **choices):
    return replace(analysis, briefing=type(analysis.briefing)(**choices))


def texts_of(grid):
    """A grid's rows, each entry as its text and aside."""
    return [[f"{entry.text} {entry.aside}".strip() for entry in row] for row in grid.rows]
