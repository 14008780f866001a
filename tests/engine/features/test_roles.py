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
        ("zipcode", RNG.choice([10115, 20095, 80331], ROWS), "postcodes"),
        ("Mobile", RNG.integers(601_000_000, 799_000_000, ROWS), "identifier"),
        ("ref", [f"{number:04}" for number in RNG.permutation(ROWS)], "leading zeros"),
        ("ORDERNUMBER", RNG.integers(1, 60, ROWS), "by its name"),
        ("ORDERLINENUMBER", RNG.integers(1, 9, ROWS), "by its name"),
        ("KODZAST", RNG.integers(1, 900, ROWS), "by its name"),
        ("Číslo zákazníka", RNG.integers(1, 900, ROWS), "by its name"),
        ("POSTALCODE", RNG.choice([1002, 51100], ROWS), "postcodes"),
        ("PSČ", RNG.choice(["110 00", "602 00"], ROWS), "postcodes"),
        ("Индекс", RNG.choice([101000, 190000, 630001], ROWS), "by its name"),
        ("Year", RNG.choice([2013, 2014], ROWS), "years"),
        ("Období", RNG.integers(2005, 2024, ROWS), "years"),
        ("KRAJ", RNG.integers(1, 15, ROWS), "numeric codes"),
        ("unit", RNG.choice([2100, 3100, 3200, 4100], ROWS) + RNG.integers(1, 8, ROWS), "numeric codes"),
        ("town", np.sort(RNG.integers(500_000, 599_999, 50)).repeat(4), "numeric codes"),
        ("First Name", RNG.choice(["Ann", "Bo", "Cy"], ROWS), "names"),
        ("Фамилия", RNG.choice(["Иванов", "Петрова", "Ким"], ROWS), "names"),
        ("at", [f"{hour}:{hour + 10}:00" for hour in RNG.integers(8, 22, ROWS)], "times of day"),
        ("note", [f"Called about order {number} again" for number in range(ROWS)], "free text"),
        ("day", pd.date_range("2020-01-01", periods=ROWS), "dates"),
        ("one", [5] * ROWS, "same value"),
        ("country", ["CZ"] * ROWS, "same value"),
        ("nothing", [None] * ROWS, "empty"),
    ],
)
def test_columns_that_measure_nothing_are_information(name, values, reason):
    plan = plan_of(name, values)
    assert plan.role == "info"
    assert reason in str(plan.reason)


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
        ("Farms (number)", RNG.integers(1000, 9000, ROWS)),
        ("Employees Number", RNG.integers(1000, 9000, ROWS)),
        ("Total Number", RNG.integers(1, 900, ROWS)),
        ("Spend on phone", RNG.integers(1000, 9000, ROWS)),
        ("Phone", RNG.integers(0, 90, ROWS)),
        ("ID score", RNG.integers(0, 90, ROWS)),
        ("Число клиентов", RNG.integers(0, 90, ROWS)),
        ("Počet objednávek", RNG.integers(0, 90, ROWS)),
        ("turnover", RNG.integers(1_000_000, 1_090_000, ROWS)),
        ("Year_Birth", RNG.integers(1940, 2000, ROWS)),
        ("Год постройки", RNG.integers(1940, 2000, ROWS)),
        ("Доход за год", RNG.integers(1600, 2200, ROWS)),
        ("Cena", RNG.integers(1900, 2050, ROWS)),
        ("Years at company", RNG.integers(0, 30, ROWS)),
        ("tight groups", RNG.choice([203, 405, 607, 804], ROWS) + RNG.integers(0, 9, ROWS)),
        ("Call length", [f"0:{minutes:02}:10" for minutes in RNG.integers(0, 30, ROWS)]),
        ("Country code", RNG.choice(["CZ", "DE", "RU"], ROWS)),
        ("paid", RNG.integers(0, 2, ROWS)),
        ("plan", RNG.choice(["a", "b", "c"], ROWS)),
    ],
)
def test_measurements_and_categories_are_inputs(name, values):
    assert plan_of(name, values).role == "input"


def roles_of(**columns):
    return [plan.role for plan in suggest_columns(table_of(pd.DataFrame(columns)))]


def test_numbers_made_of_another_columns_codes_are_codes():
    codes = RNG.choice(RNG.integers(1000, 9000, 40), ROWS)
    roles = roles_of(
        code=codes, a=codes // 100 * 100, b=RNG.permutation(codes), c=RNG.integers(1000, 1100, ROWS)
    )
    assert roles == ["info", "info", "info", "input"]


@pytest.mark.parametrize(
    ("statuses", "role"), [(["IP Address", "Spam"], "info"), (["Answered", "Lost"], "input")]
)
def test_status_and_duration_are_information_only_in_a_survey_export(statuses, role):
    columns = {
        "StartDate": pd.date_range("2024-01-01", periods=ROWS),
        "Status": RNG.choice(statuses, ROWS),
        "Duration (in seconds)": RNG.integers(60, 400, ROWS),
        "Q1": RNG.integers(1, 6, ROWS),
    }
    assert roles_of(**columns) == ["info", role, role, "input"]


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
