"""A row of sums, or rows that a filter leaves out, change nothing but themselves."""

import json
import sqlite3
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.describe.target.evaluation import evaluate
from engine.features.histogram import histogram
from engine.pipeline.prediction import Predictor, Target
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.tables.read import read_table
from engine.tables.reading import Reading


@pytest.fixture
def files(tmp_path):
    """The same customers without and with their total."""
    rng, rows = np.random.default_rng(3), 120
    kind = rng.integers(0, 3, rows)
    customers = pd.DataFrame(
        {
            "Plan": np.array(["Low", "Medium", "High"])[kind],
            "Spend": (rng.gamma(2, 100, rows) * (1 + 2 * kind)).round(2),
            "Has card": (rng.random(rows) < 0.1 + 0.4 * kind).astype(int),
            "Rating": np.where(rng.random(rows) < 0.08, 99, rng.integers(1, 6, rows)),
            "Year": rng.integers(2018, 2025, rows),
            "Uses chat": np.where(rng.random(rows) < 0.3, 1, np.nan),
            "Town": rng.choice(["Brno", "Tver"], rows),
            "Churn": (rng.random(rows) < 0.1 + 0.2 * kind).astype(int),
        }
    )
    total = pd.DataFrame([{"Plan": "Total", **customers.sum(numeric_only=True)}])
    paths = tmp_path / "plain.csv", tmp_path / "summed.csv"
    for path, table in zip(paths, (customers, pd.concat([customers, total])), strict=True):
        table.to_csv(path, index=False, float_format="%.10g")
    return paths


def test_columns_are_read_alike(files):
    plain, summed = (read_table(path, Reading()) for path in files)
    assert summed.totals.tolist() == [False] * 120 + [True]
    assert summed.column("Rating").notation.no_answer_codes == (99,)
    assert [summed.column(name).notation.measure for name in ("Year", "Uses chat")] == ["year", "tick"]
    for ours, theirs in zip(summed.columns, plain.columns, strict=True):
        assert (ours.categories.levels, ours.data_gaps) == (theirs.categories.levels, theirs.missing)
        assert histogram(ours).tolist() == histogram(theirs).tolist()


def test_the_result_is_the_same_and_the_total_is_exported(files, somwizard, tmp_path):
    results = []
    for path in files:
        options = "-o", tmp_path / "out.xlsx", "--target", "Churn", "--rules", tmp_path / "rules.sql"
        result = json.loads(somwizard("cluster", path, *options, "--json")[1])
        results.append((result["segments"], result["left_out"], (tmp_path / "rules.sql").read_text("utf-8")))
        assert "Churn" in somwizard("inspect", path)[1].partition("looks like an outcome")[0].splitlines()[-1]
    assert results[0] == results[1]
    *_, last = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0].values
    assert last[:8] == tuple(None if pd.isna(value) else value for value in pd.read_csv(files[1]).iloc[-1])


def test_sql_knows_a_category_that_a_subtotal_bears(somwizard, tmp_path):
    rng, lines = np.random.default_rng(0), ["Shop,Region,Sales,Staff"]
    for region in ("North", "South"):
        shops = rng.integers(1000, 9000, (15, 2))
        lines += [f"{region} shop {at},{region},{a},{b}" for at, (a, b) in enumerate(shops)]
        lines.append("Total,{},{},{}".format(region, *shops.sum(axis=0)))
    (tmp_path / "shops.csv").write_text("\n".join(lines))
    (tmp_path / "recipe.json").write_text(
        '{"columns": {"Sales": {"role": "info"}, "Staff": {"role": "info"}}}'
    )
    out, rules = tmp_path / "out.csv", tmp_path / "rules.sql"
    somwizard(
        "cluster", tmp_path / "shops.csv", "-o", out, "--rules", rules, "--recipe", tmp_path / "recipe.json"
    )
    shops, database = pd.read_csv(out).dropna(subset="cluster"), sqlite3.connect(":memory:")
    shops.to_sql("shops", database)
    found = database.execute(f"SELECT {rules.read_text('utf-8-sig')} FROM shops").fetchall()
    database.close()
    assert len(shops) == 30 and [cluster for (cluster,) in found] == shops["cluster"].tolist()


def test_rows_that_a_filter_leaves_out_change_nothing_either(files, somwizard, tmp_path):
    customers = pd.read_csv(files[0])
    trials = customers[:20].assign(Plan="test", Town="Nowhere", Churn=2, **{"Has card": 7})
    customers.loc[5, "Town"] = None
    mixed, recipe, out = tmp_path / "mixed.csv", tmp_path / "recipe.json", tmp_path / "out.csv"
    recipe.write_text('{"prepare": [{"step": "filter", "formula": "[Churn] < 2"}]}')
    results = []
    for table in (customers, pd.concat([customers, trials])):
        table.to_csv(mixed, index=False, float_format="%.10g")
        options = "--target", "Churn", "--recipe", recipe, "--fill-gaps", "--json"
        results.append(json.loads(somwizard("cluster", mixed, "-o", out, *options)[1])["segments"])
    assert results[0] == results[1] and results[1][0]["target_rate"] is not None
    assert pd.read_csv(out).iloc[-1][["Plan", "filled_Town", "flag"]].tolist() == [
        "test",
        "Nowhere",
        "excluded",
    ]


def test_a_model_that_counts_a_total_among_its_classes_still_predicts_rightly(files):
    """As those of project format 1 do."""
    analysis = analyse(read_table(files[1], Reading()), Recipe().with_role("Plan", "target"))
    own = analysis.model.predictor
    older = Predictor(Target("Plan", ("Grand total", *own.target.classes)), own.of_cell + 1)
    placement = replace(analysis.placement, predicted=analysis.placement.predicted + 1)
    opened = replace(analysis, model=replace(analysis.model, predictor=older), placement=placement)
    assert evaluate(opened).fits == evaluate(analysis).fits
