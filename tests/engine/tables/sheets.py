"""Saves rows as a sheet with merged ranges and hidden rows, in each format that has them."""

import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt
from openpyxl.utils.cell import range_boundaries

FORMATS = ["xlsx", "xls", "ods"]


def save_sheet(path, rows, merged="", hidden=()):
    """`merged` lists ranges like "A1:B1 C2:C5", and `hidden` the numbers of rows."""
    ranges = [range_boundaries(place) for place in merged.split()]
    {".xlsx": _save_xlsx, ".xls": _save_xls, ".ods": _save_ods}[path.suffix](path, rows, ranges, hidden)
    return path


def _save_xlsx(path, rows, ranges, hidden):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for left, top, right, bottom in ranges:
        book.active.merge_cells(start_row=top, end_row=bottom, start_column=left, end_column=right)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(path)


def _save_xls(path, rows, ranges, hidden):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            sheet.write(y, x, value)
    for left, top, right, bottom in ranges:
        sheet.merge(top - 1, bottom - 1, left - 1, right - 1)
    for number in hidden:
        sheet.row(number - 1).hidden = True
    book.save(str(path))


def _save_ods(path, rows, ranges, hidden):
    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for left, top, right, bottom in ranges
    }

    def entry(value, span):
        if value is None:
            return f"<table:table-cell{span}/>"
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell{span} office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell{span} office:value-type="float" office:value="{value}"/>'

    lines = [
        ('<table:table-row table:visibility="filter">' if y in hidden else "<table:table-row>")
        + "".join(entry(value, spans.get((y, x), "")) for x, value in enumerate(row, 1))
        + "</table:table-row>"
        for y, row in enumerate(rows, 1)
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="Data">{"".join(lines)}</table:table>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")
