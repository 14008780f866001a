import json

import pandas as pd
import pytest

from tests.samples import customers, saved


def test_cluster_says_which_columns_it_left_out_and_why(somwizard, tmp_path):
    source = saved(customers(60).assign(Year=[2023, 2024] * 30), tmp_path / "in.csv")
    command = ("cluster", source, "-o", tmp_path / "out.csv", "--info", "plan")
    assert json.loads(somwizard(*command, "--json")[1])["left_out"] == [
        {"name": "id", "reason": "free text or identifiers"},
        {"name": "plan", "reason": "your choice"},
        {"name": "Year", "reason": "years"},
    ]
    assert "Not clustered on (years): “Year”." in somwizard(*command)[1]


@pytest.mark.parametrize(
    ("locale", "options", "start"),
    [
        ("C", (), "a,1.5,"),
        ("ru_RU.UTF-8", (), "a;1,5;"),
        ("ru_RU.UTF-8", ("--decimal", "."), "a,1.5,"),
        ("C", ("--decimal", ","), "a;1,5;"),
        ("C", ("--separator", "|"), "a|1.5|"),
    ],
)
def test_a_workbook_is_exported_in_the_users_dialect(
    somwizard, tmp_path, monkeypatch, locale, options, start
):
    monkeypatch.setattr("engine.tables.dialect._system_locale", lambda: locale)
    customers(30).assign(id="a", income=1.5).to_parquet(tmp_path / "in.parquet")
    somwizard("cluster", tmp_path / "in.parquet", "-o", tmp_path / "out.csv", *options)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1].startswith(start)


def test_predicted_and_filled_durations_are_exported_as_durations(somwizard, tmp_path):
    frame = customers(60).assign(
        calls=[f"0:{row * 7 % 60:02}:10" if row else None for row in range(60)],
        worked=[f"{row * 5 % 47}:30:00" for row in range(60)],
    )
    source, out = saved(frame, tmp_path / "in.csv"), tmp_path / "out.csv"
    somwizard("cluster", source, "-o", out, "--target", "worked", "--fill-gaps")
    first = pd.read_csv(out).iloc[0]
    assert first.predicted_worked.count(":") == first.filled_calls.count(":") == 2
