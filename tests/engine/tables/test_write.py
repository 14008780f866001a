import datetime
import decimal
import errno
import io
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.core.atomic import replacing
from engine.core.errors import UserError
from engine.core.progress import Cancelled
from engine.tables.formats.project_table import load_table, save_table
from engine.tables.read import read_pasted, read_table
from engine.tables.table import category_column, new_table, number_column
from engine.tables.write import check_writable, clipboard_text, write_table

TEXT = (
    "id;account;day;sum;share;note\n"
    "0001;1234567890123456789;31.01.2024;1 234,56;5%;=1+1\n"
    '0002;1234567890123456788;01.02.2024;-0,1;7%;"Москва; ""центр"""\n'
    "1000;1234567890123456787;;oops;9%;http://example.com\n"
    "1001;1234567890123456786;02.02.2024;NA;9%;-\n"
)
MIXED_ROWS = [
    ["mixed", "code", "when", "yes", "n"],
    [1.5, "007", datetime.datetime(2024, 1, 31, 10, 30), True, 0.1 + 0.2],
    ["word", "12", datetime.datetime(1999, 2, 1), False, None],
    [datetime.datetime(2024, 1, 31), None, None, None, 123456789012345],
    [True, "x", datetime.datetime(2024, 1, 31), True, -1e-300],
    [datetime.time(10, 30), "y", None, False, 3],
]


def with_results(table):
    distances = number_column("distance", np.array([0.1, np.nan, 2, 3], dtype=np.float32))
    return table.with_columns(
        [*table.columns, distances, category_column("flag", np.array([-1, 0, -1, -1]), ["odd"])]
    )


def values(path):
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[0].values]


def test_csv_comes_back_as_it_came(read_text, tmp_path):
    notes = write_table(with_results(read_text(TEXT)), tmp_path / "out.csv")
    added = [";distance;flag", ";0,1;", ";;odd", ";2;", ";3;"]
    lines = [line + more for line, more in zip(TEXT.replace("=1", "'=1").splitlines(), added, strict=True)]
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == ["\ufeff" + lines[0], *lines[1:]]
    assert notes[0].startswith("1 value ")


def test_only_formulas_get_an_apostrophe():
    cells = ["-5", "+1.5", "-", "-1e3", "-$4", "plain", "@sum", "-a", "+7 (495) 1", "=A1"]
    table = new_table("t", [category_column("=name", np.arange(len(cells)), cells)])
    assert clipboard_text(table).splitlines() == ["'=name", *cells[:6], *(f"'{cell}" for cell in cells[6:])]


def test_plain_output_has_no_byte_order_mark(read_text, tmp_path):
    for name, expected in (("out.csv", b"a,b\n1,x\n"), ("out.TSV", b"a\tb\n1\tx\n")):
        assert write_table(read_text("a  b\n1  x\n"), tmp_path / name) == ()
        assert (tmp_path / name).read_bytes() == expected


def test_text_gets_its_types_in_a_workbook(tmp_path):
    summary = new_table("s", [number_column("rows", np.array([4]))])
    write_table(with_results(read_pasted(TEXT)), tmp_path / "out.xlsx", extra_sheets={"A/B": summary})
    day = datetime.datetime
    assert values(tmp_path / "out.xlsx")[1:] == [
        ["0001", "1234567890123456789", day(2024, 1, 31), 1234.56, 0.05, "=1+1", 0.1, None],
        ["0002", "1234567890123456788", day(2024, 2, 1), -0.1, 0.07, 'Москва; "центр"', None, "odd"],
        ["1000", "1234567890123456787", None, "oops", 0.09, "http://example.com", 2, None],
        ["1001", "1234567890123456786", day(2024, 2, 2), None, 0.09, "-", 3, None],
    ]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheet = book.worksheets[0]
    assert book.sheetnames == ["Data", "A B"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:H5")
    assert (sheet["F2"].data_type, sheet["F4"].hyperlink) == ("s", None)
    assert sheet.column_dimensions["B"].width > 19


def test_a_workbook_comes_back_as_it_came(workbook, tmp_path):
    path = workbook(Data=MIXED_ROWS)
    write_table(read_table(path), tmp_path / "out.xlsx")
    expected = values(path)
    expected[5][0] = "10:30:00"
    assert values(tmp_path / "out.xlsx") == expected


def test_a_large_workbook_is_written_by_a_child_process(tmp_path):
    numbers = np.random.default_rng(0).normal(size=31_000)
    write_table(new_table("t", [number_column("x", numbers)]), tmp_path / "out.xlsx")
    np.testing.assert_array_equal(read_table(tmp_path / "out.xlsx").column("x").numbers, numbers)


def test_text_gets_its_types_in_parquet(tmp_path):
    write_table(with_results(read_pasted(TEXT.replace("oops", "2"))), tmp_path / "out.parquet")
    first = pq.read_table(tmp_path / "out.parquet").to_pylist()[0]
    assert list(first.values())[:4] == ["0001", "1234567890123456789", datetime.date(2024, 1, 31), 1234.56]


@pytest.fixture
def typed_file(tmp_path):
    columns = {
        "id": pa.array([2**62 + 1, 2**62 + 2, None]),
        "small": pa.array([0.1, float("nan"), float("inf")], pa.float32()),
        "money": pa.array([decimal.Decimal("1.10"), None, decimal.Decimal("2.00")]),
        "when": pa.array([0, 10**18, None], pa.timestamp("ns", "Europe/Prague")),
        "list": pa.array([[1], [], None]),
        "took": pa.array([1000, 2000, None], pa.duration("ms")),
        "yes": pa.array([True, False, None]),
    }
    pq.write_table(pa.table(columns), tmp_path / "typed.parquet")
    return tmp_path / "typed.parquet"


def test_parquet_types_survive_every_export(typed_file, tmp_path):
    table = read_table(typed_file)
    assert [column.kind for column in table.columns[1:4]] == ["number", "number", "date"]
    for extension in ("parquet", "csv", "xlsx"):
        write_table(table, tmp_path / f"out.{extension}")
    assert str(pq.read_table(tmp_path / "out.parquet").to_pylist()) == str(
        pq.read_table(typed_file).to_pylist()
    )
    assert values(tmp_path / "out.xlsx")[1][:4] == [
        str(2**62 + 1),
        0.1,
        1.1,
        datetime.datetime(1970, 1, 1, 1),
    ]


def test_the_row_labels_that_pandas_saves_are_not_a_column(tmp_path):
    pq.write_table(pa.table({"x": [1.5, 2.5], "__index_level_0__": [7, 3]}), tmp_path / "frame.parquet")
    assert [column.name for column in read_table(tmp_path / "frame.parquet").columns] == ["x"]


def test_a_stored_table_comes_back_identical(read_text, workbook, typed_file, tmp_path):
    for table in (
        with_results(read_text(TEXT)),
        read_table(workbook(Data=MIXED_ROWS)),
        read_table(typed_file),
    ):
        file = io.BytesIO()
        save_table(table, file)
        loaded = load_table(file.getvalue())
        assert tmp_path.name.encode() not in file.getvalue()
        assert (loaded.name, loaded.source) == (table.name, replace(table.source, path=None))
        assert clipboard_text(loaded) == clipboard_text(table)
        np.testing.assert_equal((loaded.totals, loaded.row_numbers), (table.totals, table.row_numbers))
        for new, old in zip(loaded.columns, table.columns, strict=True):
            assert (new.kind, new.entries.type) == (old.kind, old.entries.type)
            np.testing.assert_equal(
                (new.numbers, new.strays, new.categories), (old.numbers, old.strays, old.categories)
            )


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_cancel_leaves_the_old_file_whole(tmp_path, name):
    def cancel(done):
        if done == 1:
            raise Cancelled

    (tmp_path / name).write_text("old")
    with pytest.raises(Cancelled):
        write_table(read_pasted(TEXT), tmp_path / name, cancel)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "Excel")])
def test_a_failure_is_named_and_leaves_the_old_file_whole(tmp_path, code, cause):
    (tmp_path / "out").write_text("old")
    with pytest.raises(UserError, match=cause), replacing(tmp_path / "out") as temporary:
        temporary.write_text("half")
        raise OSError(code, os.strerror(code))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("rows", [20_000, 40_000])  # in this process, and in a child
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_disk_that_takes_no_more_is_named(tmp_path, name, rows):
    resource = pytest.importorskip("resource")
    table = new_table("t", [number_column("x", np.arange(rows))])
    (tmp_path / name).write_text("old")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, usual[1]))
    try:
        with pytest.raises(UserError, match=f"could not be written: .*{os.strerror(errno.EFBIG)}"):
            write_table(table, tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


KILLED_WRITER = """
import sys, time
from pathlib import Path
import numpy as np
from engine.tables.table import new_table, number_column
from engine.tables.write import write_table

def wait_to_be_killed(done):
    if done > 0.3:
        print("writing", flush=True)
        time.sleep(60)

table = new_table("t", [number_column("x", np.arange(2_500_000))])
write_table(table, Path(sys.argv[1]), wait_to_be_killed)
"""


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_killed_process_leaves_the_old_file_whole(tmp_path, name):
    (tmp_path / name).write_text("old")
    command = [sys.executable, "-c", KILLED_WRITER, tmp_path / name]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE) as writer:
        said = writer.stdout.readline()
        writer.kill()
    assert said.strip() == b"writing"
    assert (tmp_path / name).read_text() == "old"
    assert max(path.stat().st_size for path in tmp_path.iterdir()) > 1000


def test_a_read_only_folder_or_file_is_named(tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_text("old")
    locked = {tmp_path, tmp_path / "old.csv"}
    monkeypatch.setattr(os, "access", lambda path, mode: path not in locked)  # modes do not stop root
    with pytest.raises(UserError, match=r"folder .* is read-only"):
        write_table(read_pasted(TEXT), tmp_path / "new.csv")
    locked.remove(tmp_path)
    with pytest.raises(UserError, match=r"old\.csv .* read-only"):
        write_table(read_pasted(TEXT), tmp_path / "old.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "parquet"])
def test_an_export_reads_like_its_source_under_any_path(tmp_path, extension):
    path = tmp_path / "Мои отчёты (2024)" / f"итог за год.{extension}"
    path.parent.mkdir()
    table = read_pasted(TEXT.replace("=1+1", "plain"))
    write_table(table, path)
    for new, old in zip(read_table(path).columns, table.columns, strict=True):
        assert (new.name, new.kind, new.missing) == (old.name, old.kind, old.missing)
        np.testing.assert_equal(new.categories, old.categories)


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    with replacing(tmp_path / "new"):
        pass
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [("a.doc", 1, "must end in"), ("no/a.csv", 1, "not exist"), ("a.xlsx", 2**20, "Excel")],
)
def test_early_refusals(tmp_path, name, rows, cause):
    with pytest.raises(UserError, match=cause):
        check_writable(tmp_path / name, rows, 3)
