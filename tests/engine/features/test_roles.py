import numpy as np
import pandas as pd
import pytest

from engine.core.errors import UserError
from engine.features.roles import suggest_columns
from engine.features.settings import ColumnChoice
from engine.pipeline.column_plans import pinned, plan_columns
from engine.pipeline.recipe import Recipe
from engine.tables.reading import Reading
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
        ("Client", RNG.permutation(ROWS) + 1, "no value repeats"),
        ("Unnamed: 0", np.cumsum(RNG.integers(1, 9, ROWS)), "no value repeats"),
        ("userid", RNG.integers(0, 10**6, ROWS), "identifier"),
        ("zipcode", RNG.choice([10115, 20095, 80331], ROWS), "identifier"),
        ("Mobile", RNG.integers(601_000_000, 799_000_000, ROWS), "identifier"),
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
        ("Phone calls", RNG.integers(0, 90, ROWS)),
        ("Key accounts", RNG.integers(0, 9, ROWS)),
        ("Lines of code", RNG.integers(0, 9000, ROWS)),
        ("Salary", RNG.integers(100_000, 124_000, ROWS)),
        ("Account", RNG.integers(0, 90_000, ROWS)),
        ("revenue", np.sort(RNG.lognormal(12, 1, ROWS).round())),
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


def test_a_saved_recipe_keeps_the_roles_for_a_table_that_suggests_others():
    frame = blobs().assign(note="same")
    analysis = analysis_of(frame)
    recipe = pinned(analysis.recipe, analysis.table, analysis.plans)
    later = table_of(frame.assign(group=[f"g{n % 60}" for n in range(len(frame))]).drop(columns="note"))
    assert suggest_columns(later)[3].role == "info"
    assert plan_columns(later, suggest_columns(later), recipe)[3].role == "input"


@pytest.mark.parametrize(
    "recipe", [Recipe(columns={"grup": ColumnChoice("unused")}), Recipe(Reading(kinds={"grup": "text"}))]
)
def test_a_misspelt_column_is_not_taken_for_an_absent_one(recipe):
    table = table_of(blobs())
    with pytest.raises(UserError, match="Did you mean “group”"):
        plan_columns(table, suggest_columns(table), recipe)


def test_an_export_read_again_keeps_its_results_and_does_not_train_on_them():
    first = exported(analysis_of(blobs(), "group"))
    again = analysis_of(first, "group")
    assert [plan.name for plan in again.plans if plan.role == "input"] == ["x0", "x1", "x2"]
    second = exported(again)
    assert second.columns.is_unique
    assert second.cluster.equals(first.cluster)
    assert second.cluster_2.equals(first.cluster)
