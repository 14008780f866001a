import json
import sqlite3

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.core.errors import UserError
from engine.rules.excel import SYNTAXES, as_formula, column_letters
from engine.rules.sql import as_sql
from tests.samples import customers, saved, table_of

ODD = ["O'Neil", 'say "hi"', "a*", "=1+1", "x'); DROP TABLE t; --", "Žluťoučký", "two\nlines"]


def messy(seed, rows=600):
    """Clusters that hang on gaps, codes, ticks, truth values and variously spelled categories."""
    rng = np.random.default_rng(seed)
    amount, kind = rng.normal(20, 30, rows).round(1), rng.integers(len(ODD), size=rows)
    answer, truth = rng.choice([1, 2, 3, 4, 5, 99], rows), rng.random(rows) < 0.5
    no_amount, no_kind, tick = rng.random((3, rows)) < [[0.15], [0.15], [0.4]]
    respell = [str, str.upper, "{} ".format]
    columns = {
        'Net "sum"': np.where(no_amount, rng.choice(["", "n/a"], rows), amount.astype(str)),
        "Kind": np.where(
            no_kind, rng.choice(["", "#N/A"], rows), [rng.choice(respell)(ODD[k]) for k in kind]
        ),
        "Answer": answer,
        "Member": np.where(truth, "TRUE", "FALSE"),
        "Mail": np.where(tick, "x", ""),
    }
    signs = [
        np.where(no_amount, rng.random() < 0.5, amount > 9),
        np.where(no_kind, rng.random() < 0.5, rng.permutation(len(ODD))[kind] < 3),
        [answer > 3, truth, tick][seed % 3],
    ]
    labels = np.where(rng.random(rows) < 0.1, rng.integers(4, size=rows), np.sum(signs, axis=0))
    return columns, labels


def run_sql(frame, sql):
    database = sqlite3.connect(":memory:")
    frame.to_sql("t", database, index=False)
    given = [row[0] for row in database.execute(f"SELECT {sql} FROM t")]
    database.close()
    return np.array(given, float)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("types", [None, str])
def test_the_sql_gives_the_stated_figures(rules_for, tmp_path, seed, types):
    columns, labels = messy(seed)
    _, rules = rules_for(columns, labels)
    sql = as_sql(rules, ["*/ 9 /*", "-- a\nb", "/*/", "END;"])
    given = run_sql(pd.read_csv(tmp_path / "table.csv", dtype=types), sql)
    assert rules.agreement == np.mean(given == labels + 1) > 0.8
    assert [found.picked for found in rules.clusters] == [np.sum(given == n) for n in (1, 2, 3, 4)]


@pytest.fixture
def plans(rules_for):
    rows = [
        (0.2, "Gold", 0),
        (0.3, "gold", 0),
        (0.2, 'a "b"', 1),
        (0.3, "", 1),
        (0.7, "Gold", 2),
        ("", "c", 2),
    ]
    rate, plan, labels = zip(
        *[*rows, (0.7, 'a "b"', 2), (0.7, "", 2), (0.2, "c", 1), ("", "gold", 2)] * 9, strict=True
    )
    return rules_for({"Plan": plan, "Same": 1, "Rate": rate}, labels)


def test_the_sql_as_written(plans):
    assert as_sql(plans[1], ["One", "Two", "Three"]).splitlines() == [
        "CASE",
        "  /* 1: One */",
        '  WHEN CAST("Rate" AS FLOAT) < 0.5',
        "   AND \"Plan\" IN ('Gold', 'gold') THEN 1",
        "  /* 2: Two */",
        '  WHEN CAST("Rate" AS FLOAT) < 0.5',
        "   AND (\"Plan\" NOT IN ('Gold', 'gold') OR \"Plan\" IS NULL) THEN 2",
        "  /* 3: Three */",
        '  WHEN (CAST("Rate" AS FLOAT) >= 0.5 OR "Rate" IS NULL) THEN 3',
        "END",
    ]


def test_the_formula_as_written(plans):
    table, rules = plans
    assert as_formula(rules, table, SYNTAXES["en"]) == (
        '=IF(AND(IF(COUNT(C2),C2<0.5),OR(A2="Gold",A2="gold")),1,'
        'IF(AND(IF(COUNT(C2),C2<0.5),NOT(OR(A2="Gold",A2="gold"))),2,IF(IF(COUNT(C2),C2>=0.5,TRUE),3,"")))'
    )
    assert as_formula(rules, table, SYNTAXES["ru"]).endswith('ЕСЛИ(ЕСЛИ(СЧЁТ(C2);C2>=0,5;ИСТИНА);3;"")))')
    assert as_formula(rules, table, SYNTAXES["cs"]).startswith("=KDYŽ(A(KDYŽ(POČET(C2);C2<0,5);NEBO(A2=")


def test_long_texts_and_line_breaks_are_cut_for_excel(rules_for):
    long = "a" * 130
    table, rules = rules_for({"Kind": [f"{long}\nb", "z", "y"] * 9, "Same": 1}, [0, 1, 1] * 9)
    assert f'A2="{long[:120]}"&"{long[120:]}"&CHAR(10)&"b",1' in as_formula(rules, table, SYNTAXES["en"])


def test_a_formula_that_excel_would_refuse_is_refused(rules_for):
    labels = np.repeat(np.arange(60), 3)
    table, rules = rules_for({"x": labels * 10.0 + 0.5, "Same": 1}, labels)
    assert rules.agreement == 1
    with pytest.raises(UserError, match="too long for one Excel formula"):
        as_formula(rules, table, SYNTAXES["en"])


def test_column_letters():
    table = table_of(pd.DataFrame({f"c{number}": [1, 2] for number in range(1, 54)}))
    assert [column_letters(table, f"c{n}") for n in (1, 26, 27, 52, 53)] == ["A", "Z", "AA", "AZ", "BA"]


def test_the_command_writes_the_rules_and_the_workbook_has_them(somwizard, tmp_path):
    source, output = saved(customers(), tmp_path / "in.csv"), tmp_path / "out.xlsx"
    status, printed, _ = somwizard(
        "cluster", source, "-o", output, "--clusters", 3, "--rules", tmp_path / "rules.sql", "--json"
    )
    given = run_sql(pd.read_csv(source), (tmp_path / "rules.sql").read_text("utf-8"))
    clusters = pd.read_excel(output, engine="openpyxl")["cluster"]
    assert status == 0 and json.loads(printed)["rules_agreement"] == np.mean(given == clusters) == 1
    sheet = list(openpyxl.load_workbook(output)["Rules"].values)
    assert [(row[0], *row[3:]) for row in sheet[1:]] == [
        (number, size, size, 1, 1) for number, size in clusters.value_counts().items()
    ]
    status, _, error = somwizard("cluster", source, "-o", output, "--rules", tmp_path / "rules.xlsx")
    assert status != 0 and "should end in .sql" in error
