"""Read a sheet of an xlsx, xlsm, xlsb, xls or ods workbook into a grid."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import UserError
from engine.progress import Progress, unwatched
from engine.tables.cells import MIXED, Cells, as_text, mixed
from engine.tables.grid import Grid, GridBuilder
from engine.tables.isolated import ChildDied, creeping, isolated
from engine.tables.sheet_cells import FAR_CELL_ADVICE, list_sheets, sheet_blocks
from engine.tables.stored import Stored

T = TypeVar("T")
_BYTES_A_SECOND = 8e6  # only paces the progress bar


def visibility_of_sheets(path: Path, progress: Progress = unwatched) -> dict[str, bool]:
    with _in_child(list_sheets, path, tick=lambda: progress(0)) as sheets:
        return dict(sheets)


def read_sheet(path: Path, sheet: str, max_rows: int | None, progress: Progress) -> Grid:
    builder = GridBuilder(path.name)
    tick = creeping(progress, path.stat().st_size / _BYTES_A_SECOND)
    with _in_child(sheet_blocks, path, sheet, tick=tick) as blocks:
        for block in blocks:
            if max_rows is not None and builder.n_rows > max_rows:
                return builder.build(cut_short=True)
            columns = {
                position: mixed(pa.array(texts, pa.string()), np.frombuffer(stored, np.int8))
                for position, (texts, stored) in block.others.items()
            }
            for position, numbers in block.numbers.items():
                text = as_text(pa.array(numbers, pa.float64()))
                columns[position] = mixed(text, np.full(len(text), Stored.NUMBER))
            builder.add(np.array(block.row_numbers), columns)
    return builder.build(cut_short=False)


@contextmanager
def _in_child(
    function: Callable[..., Iterable[T]], path: Path, *more: Any, tick: Callable[[], None]
) -> Iterator[Iterator[T]]:
    try:
        with closing(isolated(function, (path, *more), tick)) as results:
            yield results
    except ChildDied:
        raise UserError(f"{path.name} is damaged or too large for the memory. {FAR_CELL_ADVICE}") from None


def unmix(cells: Cells) -> Cells:
    """A workbook's column in one Arrow type, if all its cells were stored alike."""
    if cells.type != MIXED:
        return cells
    text, stored = cells.flatten()
    types = set(pc.unique(stored.filter(text.is_valid())).to_pylist())
    if types <= {Stored.TEXT}:
        return text
    if types == {Stored.NUMBER}:
        return text.cast(pa.float64())
    if types == {Stored.TRUTH}:
        return pc.equal(text, "TRUE")
    if types == {Stored.DATE}:
        timed = pc.any(pc.match_substring(text, ":")).as_py()
        return text.cast(pa.timestamp("us") if timed else pa.date32())
    return cells
