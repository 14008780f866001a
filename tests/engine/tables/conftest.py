import openpyxl
import pytest

from engine.tables.read import read_table
from engine.tables.reading import Reading


@pytest.fixture
def read_text(tmp_path):
    """Save text as a file and read it."""

    def read(text, saved_as="utf-8", **settings):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(saved_as))
        return read_table(path, Reading(**settings))

    return read


@pytest.fixture
def workbook(tmp_path):
    """Save lists of rows as the sheets of a workbook, with a library that the product does not use."""

    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save
