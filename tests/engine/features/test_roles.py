import numpy as np
import pandas as pd
import pytest

from engine.errors import UserError
from engine.features.roles import plan_columns, suggest_columns
from engine.recipe import ColumnChoice, Recipe
from tests.samples import analysis_of, blobs, exported, table_of

RNG = np.random.default_rng(0)
ROWS = 200


def plan_of(name, values):
    return suggest_columns(table_of(pd.DataFrame({"other": RNG.normal(size=ROWS), name: values})))[1]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(ROWS) + 1, "row counter"),
        ("CustomerID", RNG.permutation(ROWS) * 7, "identifier"),
        ("Код товара", RNG.integers(100, 999, ROWS), "identifier"),
        ("account", 40_000_000 + RNG.permutation(10 * ROWS)[:ROWS], "identifier"),
        ("ref", [f"{each:04}" for each in RNG.permutation(ROWS)], "leading zeros"),
        ("note", [f"Called about order {each} again" for each in range(ROWS)], "free text"),
        ("day", pd.date_range("2020-01-01", periods=ROWS), "dates"),
        ("one", [5] * ROWS, "same value"),
        ("country", ["CZ"] * ROWS, "same value"),
        ("nothing", [None] * ROWS, "empty"),
    ],
)
def test_columns_that_measure_nothing_are_information(name, values, reason):
    plan = plan_of(name, values)
    assert plan.role == "info"
    assert reason in plan.reason


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("number of visits", RNG.integers(0, 500, ROWS)),
        ("income", RNG.integers(20_000, 900_000, ROWS)),
        ("paid", RNG.integers(0, 2, ROWS)),
        ("plan", RNG.choice(["a", "b", "c"], ROWS)),
    ],
)
def test_measurements_and_categories_are_inputs(name, values):
    assert plan_of(name, values).role == "input"


def test_a_misspelt_column_is_named_with_the_likely_one():
    table = table_of(blobs())
    with pytest.raises(UserError, match=r"no column “grup”\. Did you mean “group”"):
        plan_columns(table, suggest_columns(table), Recipe(columns={"grup": ColumnChoice("target")}))


def test_an_export_read_again_keeps_its_results_and_does_not_train_on_them():
    first = exported(analysis_of(blobs(), "group"))
    again = analysis_of(first, "group")
    assert [plan.name for plan in again.plans if plan.role == "input"] == ["x0", "x1", "x2"]
    second = exported(again)
    assert second.columns.is_unique
    assert second.cluster.equals(first.cluster)
    assert second.cluster_2.equals(first.cluster)
