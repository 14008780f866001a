"""Likely outcomes, and columns that nearly repeat each other."""

import numpy as np
import pandas as pd
import pytest

from engine.features.outcomes import likely_outcome
from engine.features.repeats import repeating_columns
from tests.samples import table_of


def outcome_of(name, values):
    found = likely_outcome(table_of(pd.DataFrame({name: values * 10, "x": 1})).columns)
    return found and found.name


def repeats_of(frame):
    table = table_of(frame)
    return repeating_columns(table.columns, table.totals)


@pytest.mark.parametrize(
    "name",
    [
        "Churn",
        "is_churned",
        "Response",
        "Attrition_Flag",
        "TARGET",
        "Отток",
        "Отклик на акцию",
        "Odchod",
        "Odešel",
    ],
)
@pytest.mark.parametrize("values", [[0, 1], ["Да", "Нет"]])
def test_an_outcome_is_known_by_its_name(name, values):
    assert outcome_of(name, values) == name


def test_an_outcome_is_known_by_its_values_or_called_the_target_outright():
    assert outcome_of("Status", ["Stayed", "Churned", "Joined"]) == "Status"
    assert outcome_of("Целевая переменная", [1.5, 7, 20]) == "Целевая переменная"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Response time", [1.5, 7, 20]),
        ("Sales target", [100, 250, 400]),
        ("Цель", ["авто", "жильё", "учёба"]),
        ("Class", [1, 2, 3]),
        ("Gender", ["F", "M"]),
    ],
)
def test_an_ordinary_column_is_no_outcome(name, values):
    assert outcome_of(name, values) is None


def test_repeats_are_found_through_sign_scale_spelling_and_gaps():
    rng = np.random.default_rng(0)
    age, region = rng.integers(18, 80, 300), rng.integers(4, size=300)
    frame = pd.DataFrame(
        {
            "age": age,
            "region": np.array(list("nesw"))[region],
            "related": age + rng.normal(0, 15, 300),
            "born": np.where(rng.random(300) < 0.1, np.nan, 2026 - age),
            "office": np.array(["Oslo", "Bern", "Rome", "Cork"])[region],
            "age squared": age**2,
        }
    )
    assert repeats_of(frame) == [("age", "born", "age squared"), ("region", "office")]


@pytest.mark.parametrize("rows", [6, 12, 40])
def test_chance_makes_no_repeats_among_many_columns_of_few_rows(rows):
    rng = np.random.default_rng(rows)
    values = np.hstack([rng.normal(size=(rows, 150)).round(3), rng.random((rows, 150)) < 0.05])
    assert repeats_of(pd.DataFrame(values).add_prefix("c")) == []
