"""Write tables as the sheets of a workbook. xlsxturbo is called only here."""

import datetime
import errno
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.child_process import ChildDied, in_child_process, paced_by_clock
from engine.core.errors import UserError
from engine.core.formatting import count_text
from engine.core.progress import Progress
from engine.core.translation import tr
from engine.tables.column import Column
from engine.tables.dialect import Dialect
from engine.tables.entries import (
    LARGEST_EXACT,
    MIXED,
    Entries,
    is_dated,
    is_numeric,
    sample,
    whole_text,
)
from engine.tables.entry_types import EntryType
from engine.tables.formats.export.export_formats import number_format_of
from engine.tables.formats.export.styled_sheet import StyledSheet
from engine.tables.formats.export.typed_entries import for_workbook
from engine.tables.number_formats import decimals_of
from engine.tables.table import Table, unique_name
from engine.tables.time_zones import on_local_clock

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


class _Sheet(NamedTuple):
    name: str
    content: Any  # an Arrow table or a StyledSheet
    widths: dict[int, float]
    formats: dict[str, dict[str, str]]


def write_xlsx(
    tables: list[tuple[str, Table | StyledSheet]], path: Path, dialect: Dialect, progress: Progress
) -> None:
    """Write each table as a sheet of that name, as far as Excel allows the name."""
    sheets: list[_Sheet] = []
    for wanted, table in tables:
        title = re.sub(r"[][:*?/\\]", " ", wanted)[:28].strip(" '") or tr("Sheet")
        name = unique_name(title, [sheet.name for sheet in sheets])
        if isinstance(table, StyledSheet):
            sheets.append(_Sheet(name, table, {}, {}))
            continue
        columns, widths, formats = [], {}, {}
        for position, column in enumerate(table.columns):
            progress(0)
            entries = _excel_entries(column.name, for_workbook(column, table.source.reading))
            number_format = "" if entries.type == pa.string() else number_format_of(column, dialect)
            columns.append(entries)
            widths[position] = _width(column, number_format)
            formats[column.name] = {"num_format": number_format} if number_format else {}
        arrow = pa.table(columns, names=[column.name for column in table.columns])
        sheets.append(_Sheet(name, arrow, widths, _without_wildcards(formats)))
    size = sum(table.n_rows * len(table.columns) for _, table in tables if isinstance(table, Table))
    if size <= _FEW_ENTRIES:
        list(_save(sheets, path))
        return
    try:
        list(in_child_process(_save, (sheets, path), paced_by_clock(progress, size / _ENTRIES_A_SECOND)))
    except ChildDied:
        raise UserError(tr("The workbook does not fit in the memory. Export to CSV or Parquet.")) from None


def _without_wildcards(formats: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """xlsxturbo takes a name's * for a wildcard and uses the first match, so such names go last."""
    if not any("*" in name for name in formats):
        return {name: settings for name, settings in formats.items() if settings}
    return {name: formats[name] for name in sorted(formats, key=lambda name: ("*" in name, -len(name)))}


def _excel_entries(name: str, entries: Entries) -> Entries:
    if is_numeric(entries):
        extremes = [abs(float(end.as_py() or 0)) for end in pc.min_max(entries).values()]
        if entries.type == pa.float64() or (
            pa.types.is_integer(entries.type) and max(extremes) < LARGEST_EXACT
        ):
            return entries.cast(pa.float64())
        if pa.types.is_floating(entries.type) or max(extremes) < LARGEST_EXACT:
            return entries.cast(pa.string()).cast(pa.float64())  # through text, a 32-bit 0.1 stays 0.1
    elif pa.types.is_timestamp(entries.type):
        return on_local_clock(entries).cast(pa.timestamp("us"), safe=False)
    elif is_dated(entries) or pa.types.is_boolean(entries.type):
        return entries
    text = whole_text(entries)
    if (pc.max(pc.utf8_length(text)).as_py() or 0) > _LONGEST_TEXT:
        message = tr(
            "A value of “{column}” is longer than Excel allows ({limit} characters). Export to CSV instead.",
            column=name,
            limit=count_text(_LONGEST_TEXT),
        )
        raise UserError(message)
    return entries if entries.type == MIXED else text


def _width(column: Column, number_format: str) -> float:
    """In characters. A number or date that does not fit would show as ####."""
    content = pc.max(pc.utf8_length(sample(column.entries, 200))).as_py() or 0
    if column.kind == "number":
        largest = np.nan_to_num(max(map(abs, column.extent)))
        formatted = len(f"{largest:,.{decimals_of(number_format)}f}") + len(column.notation.unit) + 3
        content = max(min(content, 14), formatted if number_format else 0)
    elif column.kind == "date":
        content = max(content + 2, min(30, len(number_format.split(";")[0]) * 1.5))
    return min(50, max(8, content + 2, len(column.name) + 4))  # the filter's button takes room


def _save(sheets: list[_Sheet], path: Path) -> Iterator[None]:
    import pandas as pd
    import xlsxturbo

    frames: list[Any] = []
    for name, content, widths, formats in sheets:
        if isinstance(content, StyledSheet):
            frames += content.frames(name)
            continue
        values = [pd.Series(array, dtype=array.dtype) for array in map(_python_values, content.columns)]
        frame = pd.concat(values, axis=1, keys=content.column_names)
        frames.append((frame, name, {"column_widths": widths, "column_formats": formats}))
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
