import json

import numpy as np
import pandas as pd
import pytest

from engine.cli import files
from tests.order_lines import order_lines
from tests.samples import saved


@pytest.fixture
def wide(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_INPUTS", 5)
    monkeypatch.setattr(files, "_GLANCED_COLUMNS", 6)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 9)).round(2)).add_prefix("x")
    return saved(frame, tmp_path / "wide.csv")


def test_too_many_inputs_are_refused_by_the_first_columns(somwizard, wide, tmp_path):
    status, _, message = somwizard("cluster", wide, "-o", tmp_path / "out.csv")
    assert status != 0 and "too many inputs (6 or more); the limit is 5" in message


def test_a_wide_table_is_read_whole_if_its_first_columns_are_few_enough_inputs(somwizard, wide, tmp_path):
    status, text, _ = somwizard("cluster", wide, "-o", tmp_path / "out.csv", "--info", "x0", "--json")
    assert status == 0 and json.loads(text)["rows"] == 30
    assert "x8" in pd.read_csv(tmp_path / "out.csv")


def test_the_limit_is_for_the_customers_and_not_for_their_lines(somwizard, wide, tmp_path):
    lines = order_lines(30)
    figures = pd.DataFrame(np.random.default_rng(0).normal(size=(len(lines), 9)).round(2)).add_prefix("x")
    saved(figures.join(lines), wide)
    status, text, _ = somwizard("cluster", wide, "-o", tmp_path / "out.csv", "--per-customer", "--json")
    assert status == 0 and json.loads(text)["rows"] == 30
