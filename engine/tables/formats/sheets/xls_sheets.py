"""Read Excel 97-2003 and older workbooks with xlrd. This runs in a child process, and imports little."""

import datetime
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xlrd

from engine.tables.formats.sheets.sheet_formats import BUILT_IN, SAMPLED_ROWS, Formats, spelled_out
from engine.tables.formats.sheets.sheet_marks import Marks, MergedRange

_MILLISECONDS_A_DAY = 86_400_000
_ELAPSED_TIME = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)


class XlsBook:
    """An xls workbook, whose entries come as the same Python values as calamine's."""

    def __init__(self, path: Path) -> None:
        self._book = xlrd.open_workbook(
            file_contents=path.read_bytes(),
            logfile=io.StringIO(),  # its remarks would otherwise go to the standard output
            formatting_info=True,
            ignore_workbook_corruption=True,  # a quirk of several exporters, which Excel accepts
            on_demand=True,
        )

    def sheets(self) -> Iterator[tuple[str, bool]]:
        """Each worksheet's name, and whether it is visible."""
        # xlrd has no public way to ask this without loading every sheet.
        for name, visibility in zip(self._book.sheet_names(), self._book._sheet_visibility, strict=True):
            yield name, visibility == 0

    def read(self, name: str) -> tuple[Marks, Iterator[list[Any]]]:
        """The sheet's marks, and its rows from row 1 and column A on."""
        sheet = self._book.sheet_by_name(name)
        merged = (
            MergedRange(top + 1, bottom, left, right - 1) for top, bottom, left, right in sheet.merged_cells
        )
        hidden = sorted(row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)
        return Marks(tuple(merged), tuple(hidden), self._formats(sheet)), self._rows(sheet)

    def _formats(self, sheet: Any) -> Formats:
        formats: Formats = {}
        later_rows = range(SAMPLED_ROWS, sheet.nrows, max(1, sheet.nrows // SAMPLED_ROWS))
        for row in (*range(min(sheet.nrows, SAMPLED_ROWS)), *later_rows):
            for position, kind in enumerate(sheet.row_types(row)):
                if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    formats.setdefault(position, {})[row + 1] = self._format(
                        sheet.cell_xf_index(row, position)
                    )
        return formats

    def _format(self, style: int) -> str:
        key = self._book.xf_list[style].format_key if style < len(self._book.xf_list) else 0
        return BUILT_IN[key] if key in BUILT_IN else spelled_out(self._book.format_map[key].format_str or "")

    def _rows(self, sheet: Any) -> Iterator[list[Any]]:
        for row in range(sheet.nrows):
            entries = sheet.row_values(row)
            for position, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_TEXT):
                    entries[position] = self._value(sheet.cell(row, position))
            yield entries

    def _value(self, entry: Any) -> object:
        if entry.ctype == xlrd.XL_CELL_DATE:
            return self._moment(entry)
        if entry.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(entry.value)
        if entry.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(entry.value, "#N/A")
        return None

    def _moment(self, entry: Any) -> object:
        """A duration, a time of day or a date, by the entry's format and size."""
        number_format = self._format(entry.xf_index)
        try:
            if _ELAPSED_TIME.search(number_format):
                return datetime.timedelta(milliseconds=round(entry.value * _MILLISECONDS_A_DAY))
            moment = xlrd.xldate_as_datetime(entry.value, self._book.datemode)
        except (OverflowError, ValueError):  # an amount in a column that is formatted as dates
            return entry.value
        if 0 <= entry.value < 1:
            return moment.time()
        return moment.date() if moment.time() == datetime.time() else moment
