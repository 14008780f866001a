import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.samples import IRISES, PENGUINS, blobs, customers, saved

ROOT = Path(__file__).parents[3]


@pytest.fixture
def table(tmp_path):
    return saved(customers(), tmp_path / "Клиенты за год.csv")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def test_inspect_describes_each_column(somwizard):
    status, text, _ = somwizard("inspect", PENGUINS, "--json", "--target", "species")
    result = json.loads(text)
    columns = {each.pop("name"): each for each in result["columns"]}
    assert (status, result["rows"]) == (0, 344)
    assert columns["species"] == {"kind": "category", "role": "target", "missing": 0, "mean": None}
    mass = {"kind": "number", "role": "input", "missing": 2, "mean": pytest.approx(4201.754386)}
    assert columns["body_mass_g"] == mass
    assert "344 rows, 8 columns" in somwizard("inspect", PENGUINS)[1]


def test_a_total_is_in_no_mean_and_no_cluster_but_keeps_its_row(somwizard, out, tmp_path):
    frame = customers(60).dropna()
    total = pd.DataFrame({"id": ["Total"], "income": frame.income.sum(), "spending": frame.spending.sum()})
    source = saved(pd.concat([total, frame]).round(1), tmp_path / "in.csv")
    assert json.loads(somwizard("inspect", source, "--json")[1])["columns"][1]["mean"] == pytest.approx(
        frame.income.mean()
    )
    assert "1 row is flagged “total”" in somwizard("cluster", source, "-o", out)[1]
    rows = pd.read_csv(out)
    assert rows.flag[0] == "total" and rows.cluster.isna().tolist() == [True] + [False] * len(frame)


def test_cluster_obeys_its_options_and_writes_every_output(somwizard, table, tmp_path):
    status, text, _ = somwizard(
        *("cluster", table, "-o", tmp_path / "out.xlsx", "--json", "--target", "plan", "--clusters", 3),
        *("--map", "7x5", "--shape", "rect", "--test-share", 0.1, "--seed", 4, "--mode", "online"),
        *("--epochs", 6, "--save", tmp_path / "p.somw", "--report", tmp_path / "r.html"),
        *("--cells", tmp_path / "cells.csv"),
    )
    result, rows = json.loads(text), pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")
    assert (status, result["rows"], result["clusters"], result["epochs"]) == (0, 300, 3, 6)
    assert result["map"] == {"width": 7, "height": 5, "shape": "rect"}
    assert {"read", "train", "cluster", "write"} <= set(result["seconds"])
    training = rows[rows["sample"] == "train"]
    assert len(training) == 270
    assert result["quantization_error"] == pytest.approx(training.distance_to_cell.mean(), abs=1e-5)
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames == [
        "Data",
        "Clusters",
        "Settings",
        "Profiles",
        "Rules",
    ]
    assert len(pd.read_csv(tmp_path / "cells.csv")) == 35
    assert "<html" in (tmp_path / "r.html").read_text(encoding="utf-8")

    status, text, _ = somwizard("score", tmp_path / "p.somw", table, "-o", tmp_path / "scored.xlsx", "--json")
    assert pd.read_excel(tmp_path / "scored.xlsx", engine="openpyxl").equals(rows.drop(columns="sample"))
    assert all(each["old_share"] == each["new_share"] for each in json.loads(text)["segments"])


def test_one_new_row_can_be_scored(somwizard, table, out, tmp_path):
    somwizard("cluster", table, "-o", out, "--save", tmp_path / "p.somw")
    expected = pd.read_csv(out).cell[0]
    status, *_ = somwizard(
        "score", tmp_path / "p.somw", saved(customers()[:1], tmp_path / "one.csv"), "-o", out
    )
    assert (status, pd.read_csv(out).cell.tolist()) == (0, [expected])


def test_options_override_a_recipe(somwizard, table, out, tmp_path):
    recipe = {"columns": {"id": {"role": "unused"}}, "clustering": {"method": "kmeans", "count": 5}}
    (tmp_path / "r.json").write_text(json.dumps(recipe))
    somwizard("cluster", table, "-o", out, "--recipe", tmp_path / "r.json")
    assert pd.read_csv(out).cluster.max() == 5 and "id" not in pd.read_csv(out)
    somwizard("cluster", table, "-o", out, "--recipe", tmp_path / "r.json", "--clusters", 2)
    assert pd.read_csv(out).cluster.max() == 2


def test_a_new_process_with_other_threads_gives_the_same_export(tmp_path):
    source, exports = saved(blobs((9000, 6000, 3000), 6, apart=3), tmp_path / "in.csv"), []
    for threads in (1, 5):
        script = f"import os, main; os.cpu_count = lambda: {threads}; raise SystemExit(main.main())"
        command = [sys.executable, "-c", script, "cluster", source, "-o", tmp_path / "out.csv"]
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "PYTHONHASHSEED": str(threads)}
        subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True)
        exports.append((tmp_path / "out.csv").read_bytes())
    assert exports[0] == exports[1]


def test_the_default_job_loads_neither_qt_nor_the_compiler(out):
    script = (
        "import sys, main; main.main(); print(*{'PySide6', 'numba', 'matplotlib'} & set(sys.modules), '.')"
    )
    command = [sys.executable, "-c", script, "cluster", IRISES, "-o", out]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).stdout.splitlines()[-1] == b"."


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", (), "empty"),
        ("a,b\n", (), "no rows"),
        ("a,b\n1.5,2.5\n", (), "one row"),
        ("a,b\n" + "1.5,2.5\n" * 20, (), "the same value throughout"),
        ("name\n" + "".join(f"Person number {n}\n" for n in range(80)), (), "free text"),
        ("a,b\n" + "1.5,2\n7.5,9\n" * 20, ("--clusters", 5), "5 clusters"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--target", "c"), "no column “c”"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--map", "200x200"), "the limit is 10,000"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--map", "2x2", "--clusters", 9), "cannot hold 9"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--test-share", 1), "test share"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--test-share", "nan"), "test share"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--epochs", 0), "epoch limit"),
        ("a,b\n1.5,2\n7.5,9\n3,3\n", ("--seed", -1), "seed"),
    ],
)
def test_a_fault_names_its_cause_and_writes_nothing(somwizard, out, tmp_path, text, options, cause):
    (tmp_path / "in.csv").write_text(text)
    status, printed, error = somwizard("cluster", tmp_path / "in.csv", "-o", out, *options)
    assert (status, printed, out.exists()) == (2, "", False)
    assert cause in error


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ('{"clustring": {}}', "clustring"),
        ('{"map": {"widht": 3}}', "widht"),
        ('{"training": {"mode": "fast"}}', "fast"),
        ('{"columns": {"ghost": {"role": "input"}}}', "ghost"),
        ('{"seed": ', "not valid"),
    ],
)
def test_a_wrong_recipe_is_explained(somwizard, table, out, tmp_path, recipe, cause):
    (tmp_path / "r.json").write_text(recipe)
    status, _, error = somwizard("cluster", table, "-o", out, "--recipe", tmp_path / "r.json")
    assert status == 2 and cause in error


def test_no_output_replaces_the_source_or_another_output(somwizard, table, out):
    before = table.read_bytes()
    assert "overwrite the source" in somwizard("cluster", table, "-o", table)[2]
    assert "overwrite the source" in somwizard("cluster", table, "-o", out, "--save", table)[2]
    assert "both named" in somwizard("cluster", table, "-o", out, "--cells", out)[2]
    assert "does not exist" in somwizard("cluster", table, "-o", out, "--report", out / "no" / "r.html")[2]
    assert table.read_bytes() == before and not out.exists()


def test_infinities_and_huge_values_leave_the_other_rows_right(somwizard, out, tmp_path):
    frame = blobs()
    frame.loc[3, "x1"], frame.loc[4, "x1"], frame.loc[5, "x2"] = np.inf, -np.inf, 1e300
    options = ("--target", "group", "--clusters", 3, "--json", "--report", tmp_path / "r.html")
    assert somwizard("cluster", saved(frame, tmp_path / "in.csv"), "-o", out, *options)[0] == 0
    rows = pd.read_csv(out)
    assert rows.drop(5).groupby("group").cluster.unique().map(list).tolist() == [[1], [2], [3]]
    assert rows.flag[5] == "unusual"


def test_a_category_of_fifty_thousand_values_is_carried_along_or_refused(somwizard, out, tmp_path):
    frame = blobs((60_000, 40_000)).assign(shop=[f"s{n % 50_000}" for n in range(100_000)])
    source = saved(frame, tmp_path / "in.csv")
    assert somwizard("cluster", source, "-o", out, "--map", "5x5")[0] == 0
    (tmp_path / "r.json").write_text('{"columns": {"shop": {"role": "input"}}}')
    status, _, error = somwizard("cluster", source, "-o", out, "--recipe", tmp_path / "r.json")
    assert status == 2 and "“shop” has the most categories (50,000)" in error
