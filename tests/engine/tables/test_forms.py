"""One table, saved in every form, gives the clusters of the clean file."""

import datetime
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.analysis import analyse
from engine.export import clustered_rows
from engine.recipe import Recipe
from engine.tables.read import read_pasted, read_table
from engine.tables.write import write_table

NAMES = ["Город", "День", "Выручка", "Доля", "Прирост"]
CITIES = ["Москва", "Ярославль", "Владимир"]


def make_rows():
    random = np.random.default_rng(0)
    rows = [
        [
            CITIES[row % 3],
            datetime.date(2024, 1, 1) + datetime.timedelta(row * 3),
            round(random.normal(4000 + 3000 * (row % 3), 400), 2),
            int(random.integers(10, 30) + 25 * (row % 3)) / 100,
            round(random.normal(10 * (row % 3 - 1), 2), 1),
        ]
        for row in range(45)
    ]
    rows[7][2] = None
    return rows


ROWS = make_rows()
TOTAL = ["Итого", None, *(round(sum(row[i] or 0 for row in ROWS), 2) for i in (2, 3, 4))]


def text(separator=",", rows=(NAMES, *ROWS), gap="", number=str, day=str, word=str, end="\n"):
    def cell(value):
        if value is None:
            return gap
        spelled = {str: word, float: number, datetime.date: day}[type(value)](value)
        return f'"{spelled}"' if separator in spelled else spelled

    return "".join(separator.join(map(cell, row)) + end for row in rows)


def grouped(thousands, decimal):
    return lambda value: f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def with_column(index, spell):
    return [NAMES, *([*row[:index], row[index] and spell(row[index]), *row[index + 1 :]] for row in ROWS)]


TEXTS = {
    "semicolons and decimal commas": text(";", number=grouped("", ",")),
    "tabs": text("\t"),
    "bars": text("|"),
    "runs of spaces": text("   ", gap="?"),
    "sep line": "sep=:\n" + text(":"),
    "windows line ends": text(end="\r\n"),
    "mac line ends": text(end="\r"),
    "trailing separator": text(end=",\n"),
    "no header": text(rows=ROWS),
    "repeated and blank names": text(rows=[["x", "", "x", " y ", "y"], *ROWS]),
    "titles and notes": "Продажи по городам\n\n" + text() + "\nИсточник: отчёт\n",
    "empty rows and columns": text(rows=[[None, *row] for row in [NAMES, *ROWS]], end="\n\n"),
    "two header rows": text(rows=[["Город", "День", "За день", None, None], [None, None, *NAMES[2:]], *ROWS]),
    "years as the header": text(rows=[[None, None, "2021", "2022", "2023"], *ROWS]),
    "a total above": text(rows=[NAMES, TOTAL, *ROWS]),
    "a total below": text(rows=[NAMES, *ROWS, TOTAL]),
    "thousands commas": text(number=grouped(",", ".")),
    "thousands points": text(";", number=grouped(".", ",")),
    "thousands spaces": text(";", number=grouped("\u00a0", ",")),
    "thousands apostrophes": text(number=grouped("'", ".")),
    "unicode minus": text(number=lambda value: str(value).replace("-", "−")),
    "accounting brackets": text(number=lambda value: f"({-value})" if value < 0 else str(value)),
    "currency": text(rows=with_column(2, "${:,.2f}".format)),
    "percent": text(rows=with_column(3, "{:.0%}".format)),
    "dotted dates": text(day="{:%d.%m.%Y}".format),
    "american dates": text(day="{:%m/%d/%y}".format),
    "stray spaces": text(word=" {} ".format),
    "letter case": text().replace("Москва", "МОСКВА", 4),
    **{f"gap {gap}": text(gap=gap) for gap in ("NA", "null", "-", "…", "н/д", "#DIV/0!", "утеряно")},
}


def clusters(table):
    analysis = analyse(table, Recipe())
    return analysis.groups.labels[~table.totals].tolist()


@pytest.fixture(scope="module")
def clean():
    found = clusters(read_pasted(text()))
    assert len(set(found)) > 1
    return found


@pytest.mark.parametrize("form", TEXTS)
def test_text_forms(read_text, clean, form):
    assert clusters(read_text(TEXTS[form])) == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251", "cp866"])
def test_encodings(read_text, clean, encoding):
    table = read_text(text(), encoding)
    assert [column.name for column in table.columns] == NAMES
    assert clusters(table) == clean


def test_xlsx(workbook, clean):
    assert clusters(read_table(workbook(Cover=[["Отчёт"]], Data=[["Продажи"], [], NAMES, *ROWS]))) == clean
    assert clusters(read_table(workbook(Data=with_column(2, grouped(" ", ","))))) == clean


def test_ods(tmp_path, clean):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [NAMES, *ROWS])
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<r><table:table table:name="Data">{rows}</table:table></r>')
    assert clusters(read_table(tmp_path / "book.ods")) == clean


def test_parquet(tmp_path, clean):
    pq.write_table(pa.table(list(map(list, zip(*ROWS, strict=True))), NAMES), tmp_path / "table.parquet")
    assert clusters(read_table(tmp_path / "table.parquet")) == clean


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_the_products_own_export(read_text, tmp_path, clean, extension):
    analysis = analyse(read_text(text(";", [NAMES, *ROWS, TOTAL], number=grouped(" ", ","))), Recipe())
    write_table(clustered_rows(analysis).table, tmp_path / f"out.{extension}")
    assert clusters(read_table(tmp_path / f"out.{extension}")) == clean
