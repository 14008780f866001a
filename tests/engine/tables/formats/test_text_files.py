"""One table, saved in every form, gives the clusters of the clean file."""

import datetime
import struct
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.output.export import clustered_rows
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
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
    """Numbered as they are met, since clusters of equal size may come in any order."""
    labels = analyse(table, Recipe()).membership.labels[~table.totals].tolist()
    return list(map(list(dict.fromkeys(labels)).index, labels))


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


def filled_cells():
    rows = enumerate([NAMES, *ROWS])
    return [(y, x, value) for y, row in rows for x, value in enumerate(row) if value is not None]


def test_xlsm(workbook, tmp_path, clean):
    assert clusters(read_table(workbook(Data=[NAMES, *ROWS]).rename(tmp_path / "book.xlsm"))) == clean


def test_xls(tmp_path, clean):
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(y, x, value):
        if isinstance(value, float):
            return record(0x203, struct.pack("<HHHd", y, x, 0, value))
        return record(
            0x204, struct.pack("<HHHHB", y, x, 0, len(str(value)), 1) + str(value).encode("utf-16-le")
        )

    def part(kind, records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + records + record(0x0A)

    def book(sheet_start):
        return part(5, record(0x85, struct.pack("<I2xBx", sheet_start, 4) + b"Data"))

    def entry(name, kind, start, size):
        stored = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBxiii36xiQ", stored, len(stored), kind, -1, -1, kind // 5 or -1, start, size)

    stream = book(len(book(0))) + part(0x10, b"".join(cell(*each) for each in filled_cells()))
    sectors = len(stream) // 512 + 1
    # A compound file: its header, then a sector each for the chain table and the directory, then the stream.
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    chains = struct.pack(f"<{sectors + 2}i", -3, -2, *range(3, sectors + 2), -2)
    directory = entry("Root Entry", 5, -2, 0) + entry("Workbook", 2, 2, len(stream))
    parts = [header.ljust(512, b"\xff"), chains.ljust(512, b"\xff"), directory.ljust(512, b"\0"), stream]
    (tmp_path / "book.xls").write_bytes(b"".join(parts).ljust(512 * (sectors + 3), b"\0"))
    assert clusters(read_table(tmp_path / "book.xls")) == clean


def test_xlsb(tmp_path, clean):
    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def cell(y, x, value):
        kind, data = (5, struct.pack("<d", value)) if isinstance(value, float) else (6, wide(str(value)))
        return record(0, struct.pack("<I13x", y)) + record(kind, struct.pack("<I4x", x) + data)

    size = record(148, struct.pack("<4I", 0, len(ROWS), 0, len(NAMES) - 1))
    cells = b"".join(cell(*each) for each in filled_cells())
    link = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'.format
    types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile(tmp_path / "book.xlsb", "w") as book:
        book.writestr("_rels/.rels", link(types + "officeDocument", "xl/workbook.bin"))
        book.writestr("xl/_rels/workbook.bin.rels", link(types + "worksheet", "worksheets/sheet1.bin"))
        sheets = record(156, bytes(8) + wide("r1") + wide("Data")) + record(144)
        book.writestr("xl/workbook.bin", sheets + record(132))
        book.writestr("xl/worksheets/sheet1.bin", size + record(145) + cells + record(146))
    assert clusters(read_table(tmp_path / "book.xlsb")) == clean


def test_parquet(tmp_path, clean):
    pq.write_table(pa.table(list(map(list, zip(*ROWS, strict=True))), NAMES), tmp_path / "table.parquet")
    assert clusters(read_table(tmp_path / "table.parquet")) == clean


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_the_products_own_export(read_text, tmp_path, clean, extension):
    analysis = analyse(read_text(text(";", [NAMES, *ROWS, TOTAL], number=grouped(" ", ","))), Recipe())
    write_table(clustered_rows(analysis).table, tmp_path / f"out.{extension}")
    assert clusters(read_table(tmp_path / f"out.{extension}")) == clean
