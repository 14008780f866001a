"""Read xlsx, xlsm, xlsb and ods workbooks with calamine. This runs in a child process, and imports little."""

import io
import re
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.tables.formats.sheets.sheet_formats import ods_formats
from engine.tables.formats.sheets.sheet_marks import Marks, MergedRange, ods_marks, sheet_member, xlsx_marks

_SHEET_START = 4096  # bytes, among which a sheet states its size
_FALSE_SIZE = re.compile(rb'<(\w+:)?dimension\s+ref="(?![A-Z]+[1-9]\d*(:[A-Z]+[1-9]\d*)?")[^"]*"\s*/>')


class ZippedBook:
    """A workbook that is a zip archive."""

    def __init__(self, path: Path) -> None:
        self._path, self._archive = path, zipfile.ZipFile(path)

    def sheets(self) -> Iterator[tuple[str, bool]]:
        """Each worksheet's name, and whether it is visible."""
        for sheet in self._open(None).sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                yield sheet.name, sheet.visible == SheetVisibleEnum.Visible

    def read(self, name: str) -> tuple[Marks, Iterator[list[Any]]]:
        """The sheet's marks, and its rows from row 1 and column A on."""
        member = sheet_member(self._archive, name)
        book = self._open(member)
        if member:
            with ThreadPoolExecutor(1) as beside:  # calamine lets go of the GIL
                marks = beside.submit(xlsx_marks, self._archive, member)
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            return marks.result(), _rows(sheet)
        if "content.xml" in self._archive.namelist():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            layout = ods_marks(self._archive, name, sheet.end[0] + 1 if sheet.end else 0)
            return layout._replace(formats=ods_formats(self._archive, name)), _rows(sheet)
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except (CalamineError, OSError):  # in xlsb the ranges follow the values, which may well be whole
            return Marks(), _rows(book.get_sheet_by_name(name, load_merged_cells=False))
        merged = (
            MergedRange(top + 1, bottom + 1, left, right)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        )
        return Marks(tuple(merged)), _rows(sheet)

    def _open(self, member: str | None) -> CalamineWorkbook:
        with self._without_false_size(member) or self._path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)  # by content: the extension may be wrong

    def _without_false_size(self, member: str | None) -> IO[bytes] | None:
        """A mended copy if the sheet states a size like A0:B61: Excel ignores it, calamine refuses it."""
        if member is None:
            return None
        with self._archive.open(member) as file:
            if not _FALSE_SIZE.search(file.read(_SHEET_START)):
                return None
        mended = io.BytesIO()
        with zipfile.ZipFile(mended, "w") as copy:
            for name in self._archive.namelist():
                data = self._archive.read(name)
                copy.writestr(name, _FALSE_SIZE.sub(b"", data, count=1) if name == member else data)
        mended.seek(0)
        return mended


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    if sheet.end is None:
        return
    width = sheet.end[1] + 1
    for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
        # calamine leaves out the empty columns on the left.
        yield row if len(row) == width else [None] * (width - len(row)) + row
