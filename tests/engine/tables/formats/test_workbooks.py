import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt

from engine.core.errors import UserError
from engine.core.progress import Cancelled
from engine.tables.read import read_table, sheet_names
from engine.tables.reading import Reading

ROWS = [["city", "size"], ["Brno", 1.5], ["Praha", 2.25], ["Cheb", 7]]


def test_the_first_sheet_that_holds_a_table_is_read(workbook):
    contents = [["No.", "Table"], [1, "Sizes"], [2, "Prices"], [3, "Rents"]]
    path = workbook(Blank=[], Contents=contents, Sizes=ROWS, More=ROWS)
    table = read_table(path)
    assert table.source.reading.sheet == "Sizes"
    assert table.source.sheets == sheet_names(path) == ("Blank", "Contents", "Sizes", "More")
    assert read_table(path, Reading(sheet="contents")).columns[1].name == "Table"
    with pytest.raises(UserError, match=r"no sheet “Rents”.*Sizes"):
        read_table(path, Reading(sheet="Rents"))


@pytest.mark.parametrize(
    "front",
    [
        [["Setting", "Value"], ["Year", 2024], ["Rows", 15], ["Version", 1.2]],
        [["Table", "Page"], *([f"Table {n}", 3 * n + n % 2] for n in range(1, 15))],
        [["No.", "Name", "Type", "Meaning"], *([n, f"v{n}", "number", f"Item {n}"] for n in range(1, 6))],
    ],
)
def test_front_sheets_with_a_few_numbers_are_passed_over(workbook, front):
    rows = [["city", "size", "price"], *([f"c{n}", n * 1.5, 90 - n] for n in range(5))]
    assert read_table(workbook(Front=front, Data=rows, More=rows + rows[1:])).source.reading.sheet == "Data"


def test_typed_cells_do_not_depend_on_the_spelling_of_text_cells(workbook):
    day = datetime.date(2024, 2, 1)
    rows = [
        ["n", "day", "code"],
        [1.234, day, "007"],
        ["2,5", "13.02.2024", 12345678901234],
        ["#N/A", None, "x1"],
    ]
    table = read_table(workbook(Data=rows))
    np.testing.assert_array_equal(table.column("n").numbers, [1.234, 2.5, np.nan])
    assert table.column("day").categories.levels == ("2024-02-01", "2024-02-13")
    assert table.column("code").texts([0, 1]) == ["007", "12345678901234"]


def test_a_table_away_from_the_corner_keeps_its_row_numbers(workbook):
    table = read_table(workbook(Data=[[], [], [None, None, "Title"], *([None, None, *row] for row in ROWS)]))
    assert table.row_numbers.tolist() == [5, 6, 7]
    assert [column.name for column in table.columns] == ["city", "size"]


def test_the_format_is_told_by_content(workbook, tmp_path):
    assert read_table(workbook(Data=ROWS).rename(tmp_path / "book.xls")).n_rows == 3
    (tmp_path / "text.xls").write_text("a\tb\n1\t2\n")
    assert read_table(tmp_path / "text.xls").n_rows == 1


def test_lines_packed_in_one_column_are_split(workbook):
    table = read_table(workbook(Data=[["city,size"], ["Brno,1.5"], [], ['"Praha, 1",2.25']]))
    assert table.column("size").numbers.tolist() == [1.5, 2.25]
    assert table.row_numbers.tolist() == [2, 4]


def with_stray_cell(path, place):
    book = openpyxl.load_workbook(path)
    book.active[place] = "oops"
    book.save(path)
    return path


def test_a_stray_cell_far_from_the_table(workbook):
    table = read_table(with_stray_cell(workbook(Data=ROWS), "J90000"))
    assert (table.n_rows, len(table.columns)) == (3, 2)
    assert "row 90000" in table.source.sentences[0]
    with pytest.raises(UserError, match="stray value"):
        read_table(with_stray_cell(workbook(Data=ROWS), "XFD1048576"))


def test_cancel_ends_the_reading(workbook):
    def cancel(done):
        if done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(workbook(Data=ROWS), progress=cancel)


@pytest.mark.parametrize("size", ["A0:B4", "", "A:B", "1:4"])
def test_a_sheet_that_misstates_its_size_is_not_damaged(workbook, size):
    path = workbook(Data=ROWS)
    with zipfile.ZipFile(path) as book:
        members = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, data in members.items():
            book.writestr(name, data.replace(b'ref="A1:B4"', f'ref="{size}"'.encode()))
    assert read_table(path).column("size").numbers.tolist() == [1.5, 2.25, 7]


def test_the_types_and_hidden_sheets_of_xls(tmp_path):
    book = xlwt.Workbook()
    old, sheet = book.add_sheet("Old"), book.add_sheet("Data")
    old.visibility = 1
    for y, row in enumerate([["day", "paid", "size"], *([45322 + n, n > 0, 1.5 * n] for n in range(3))]):
        for x, value in enumerate(row):
            sheet.write(y, x, value, xlwt.easyxf(num_format_str="dd.mm.yyyy" if x == 0 else "General"))
            old.write(y, x, value)
    book.save(str(tmp_path / "book.xls"))
    table = read_table(tmp_path / "book.xls")
    assert table.source.reading.sheet == "Data"
    assert [column.texts([1]) for column in table.columns] == [["2024-02-01"], ["TRUE"], ["1.5"]]
