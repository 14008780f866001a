"""Read a sheet of an xlsx, xlsm, xlsb, xls or ods workbook into a grid."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.child_process import ChildDied, in_child_process, paced_by_clock
from engine.core.errors import UserError
from engine.core.paths import shown_name
from engine.core.progress import Progress, unwatched
from engine.core.translation import later, tr
from engine.tables.entries import MIXED, Entries, as_text, mixed
from engine.tables.entry_types import EntryType
from engine.tables.formats.sheets.sheet_entries import Fault, Unreadable, list_sheets, sheet_blocks
from engine.tables.formats.sheets.sheet_marks import Marks
from engine.tables.grid import Grid, GridBuilder

T = TypeVar("T")
_BYTES_A_SECOND = 8e6  # only paces the progress bar
_FAULTS = {
    Fault.PASSWORD: later("{file} is protected by a password. Open it in Excel and save a copy without one."),
    Fault.TOO_WIDE: later(
        "{file} has a sheet that is too large. If there is a stray value far from the table "
        "(Ctrl+End finds it), delete it; otherwise save the table as CSV."
    ),
    Fault.DAMAGED: later(
        "{file} is damaged, cut off or not a workbook. Open it in a spreadsheet and save it again."
    ),
}


def visibility_of_sheets(path: Path, progress: Progress = unwatched) -> dict[str, bool]:
    """Each worksheet's name, and whether it is visible."""
    with _in_child(list_sheets, path, tick=lambda: progress(0)) as sheets:
        return dict(sheets)


def read_sheet(path: Path, sheet: str, max_rows: int | None, progress: Progress) -> Grid:
    """The sheet's entries and marks. With `max_rows`, the reading stops soon after that many rows."""
    builder, marks, cut_short = GridBuilder(shown_name(path)), Marks(), False
    tick = paced_by_clock(progress, path.stat().st_size / _BYTES_A_SECOND)
    with _in_child(sheet_blocks, path, sheet, tick=tick) as blocks:
        for block in blocks:
            if isinstance(block, Marks):
                marks = block
                continue
            if max_rows is not None and builder.n_rows > max_rows:
                cut_short = True
                break
            columns = {
                position: mixed(pa.array(texts, pa.string()), np.frombuffer(stored, np.int8))
                for position, (texts, stored) in block.others.items()
            }
            for position, numbers in block.numbers.items():
                text = as_text(pa.array(numbers, pa.float64()))
                columns[position] = mixed(text, np.full(len(text), EntryType.NUMBER))
            builder.add(np.array(block.row_numbers), columns)
    return replace(builder.build(cut_short), marks=marks)


@contextmanager
def _in_child(
    function: Callable[..., Iterable[T]], path: Path, *more: Any, tick: Callable[[], None]
) -> Iterator[Iterator[T]]:
    try:
        with closing(in_child_process(function, (path, *more), tick)) as results:
            yield results
    except Unreadable as error:
        raise UserError(_FAULTS[error.args[0]].filled(file=shown_name(path))) from None
    except ChildDied:
        message = tr(
            "{file} is damaged or too large for the memory. If there is a stray value far from the table "
            "(Ctrl+End finds it), delete it; otherwise save the table as CSV.",
            file=shown_name(path),
        )
        raise UserError(message) from None


def unmix(entries: Entries) -> Entries:
    """A workbook's column in one Arrow type, if all its entries were stored alike."""
    if entries.type != MIXED:
        return entries
    text, stored = entries.flatten()
    types = set(pc.unique(stored.filter(text.is_valid())).to_pylist())
    if types <= {EntryType.TEXT}:
        return text
    if types == {EntryType.NUMBER}:
        return text.cast(pa.float64())
    if types == {EntryType.TRUTH}:
        return pc.equal(text, "TRUE")
    if types == {EntryType.DATE}:
        timed = pc.any(pc.match_substring(text, ":")).as_py()
        return text.cast(pa.timestamp("us") if timed else pa.date32())
    return entries
