"""Write tables as the sheets of a workbook. xlsxturbo is called only here."""

import datetime
import errno
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.child_process import ChildDied, in_child_process, paced_by_clock
from engine.core.errors import UserError, require
from engine.core.progress import Progress
from engine.tables.column import Column
from engine.tables.entries import LARGEST_EXACT, MIXED, Entries, as_text, is_dated, is_numeric, pieces, sample
from engine.tables.entry_types import EntryType
from engine.tables.formats.typed_entries import typed_entries
from engine.tables.table import Table, unique_name

_LONGEST_TEXT = 32_767
_FEW_ENTRIES = 30_000  # written sooner than a process starts, and too quickly to stall the window
_ENTRIES_A_SECOND = 1e6  # only paces the progress bar
_VALUE_OF_TEXT: dict[int, Callable[[str], object]] = {
    EntryType.TEXT: str,
    EntryType.NUMBER: float,
    EntryType.DATE: lambda text: (datetime.datetime if ":" in text else datetime.date).fromisoformat(text),
    EntryType.TIME: str,
    EntryType.TRUTH: lambda text: text == "TRUE",
}
Sheet = tuple[str, Any, dict[int, float]]  # its name, an Arrow table, the columns' widths


def write_xlsx(tables: list[tuple[str, Table]], path: Path, progress: Progress) -> None:
    sheets: list[Sheet] = []
    for wanted, table in tables:
        columns = []
        for column in table.columns:
            progress(0)
            columns.append(_excel_entries(column, came_as_text=table.source.reading.separator is not None))
        title = re.sub(r"[][:*?/\\]", " ", wanted)[:28].strip(" '") or "Sheet"
        widths = {index: _width(column) for index, column in enumerate(table.columns)}
        arrow = pa.table(columns, names=[column.name for column in table.columns])
        sheets.append((unique_name(title, [sheet[0] for sheet in sheets]), arrow, widths))
    size = sum(table.n_rows * len(table.columns) for _, table in tables)
    if size <= _FEW_ENTRIES:
        list(_save(sheets, path))
        return
    try:
        list(in_child_process(_save, (sheets, path), paced_by_clock(progress, size / _ENTRIES_A_SECOND)))
    except ChildDied:
        raise UserError("The workbook does not fit in the memory. Export to CSV or Parquet.") from None


def _excel_entries(column: Column, came_as_text: bool) -> Entries:
    entries = typed_entries(column, allow_mixed=True) if came_as_text else column.entries
    if is_numeric(entries):
        extremes = [abs(float(end.as_py() or 0)) for end in pc.min_max(entries).values()]
        if entries.type == pa.float64() or (
            pa.types.is_integer(entries.type) and max(extremes) < LARGEST_EXACT
        ):
            return entries.cast(pa.float64())
        if pa.types.is_floating(entries.type) or max(extremes) < LARGEST_EXACT:
            return entries.cast(pa.string()).cast(pa.float64())  # through text, a 32-bit 0.1 stays 0.1
    elif pa.types.is_timestamp(entries.type):
        return (pc.local_timestamp(entries) if entries.type.tz else entries).cast(
            pa.timestamp("us"), safe=False
        )
    elif is_dated(entries) or pa.types.is_boolean(entries.type):
        return entries
    text = pa.chunked_array([as_text(piece) for _, piece in pieces(entries)], pa.string())
    require(
        (pc.max(pc.utf8_length(text)).as_py() or 0) <= _LONGEST_TEXT,
        f"A cell of “{column.name}” is over Excel's {_LONGEST_TEXT:,} characters. Export to CSV instead.",
    )
    return entries if entries.type == MIXED else text


def _width(column: Column) -> float:
    longest = pc.max(pc.utf8_length(sample(column.entries, 200))).as_py() or 0
    content = min(longest, 14) if column.kind == "number" else longest + 2 * (column.kind == "date")
    return min(50, max(8, content + 2, len(column.name) + 4))  # the filter's button takes room


def _save(sheets: list[Sheet], path: Path) -> Iterator[None]:
    import pandas as pd
    import xlsxturbo

    frames: list[Any] = []
    for name, arrow, widths in sheets:
        values = [pd.Series(array, dtype=array.dtype) for array in map(_python_values, arrow.columns)]
        frame = pd.concat(values, axis=1, keys=arrow.column_names)
        frames.append((frame, name, {"column_widths": widths}))
    with path.open("wb") as file, _disk_faults_raised():
        xlsxturbo.dfs_to_xlsx(
            frames,
            file,
            header_format={"bold": True},
            freeze_panes=True,
            autofilter=True,
            constant_memory=True,
            compression_level=2,
        )
    yield None


@contextmanager
def _disk_faults_raised() -> Iterator[None]:
    """When its scratch file cannot be written, the library panics, and only the text has the cause."""
    try:
        yield
    except BaseException as error:  # a panic in Rust is not an Exception
        if code := re.search(r"Os \{ code: (\d+)", str(error)):
            number = errno.ENOSPC if "StorageFull" in str(error) else int(code[1])
            raise OSError(number, os.strerror(number)) from None
        raise


def _python_values(entries: Entries) -> Any:
    if entries.type == pa.float64():
        return entries.to_numpy()
    values = entries.to_pylist()
    if entries.type == MIXED:
        values = [
            entry and entry["text"] and _VALUE_OF_TEXT[entry["stored"]](entry["text"]) for entry in values
        ]
    return np.array(values, dtype=object)
