"""Cells as Arrow arrays, worked on piece by piece so that a long column is never copied whole."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Bools, Floats, Ints
from engine.parallel import in_threads, spans
from engine.progress import Progress
from engine.tables.stored import Stored
from engine.tables.without_pandas import start_arrow

start_arrow()

Array: TypeAlias = Any  # a pyarrow Array, which has no type hints
Cells: TypeAlias = Any  # a pyarrow ChunkedArray; an empty cell is null

# A workbook's column can mix types: each cell is its value in standard spelling, and what it was stored as.
MIXED = pa.struct([("text", pa.string()), ("stored", pa.int8())])
PIECE_ROWS = 100_000
LARGEST_EXACT = 1e15  # spreadsheets keep 15 digits


def pieces(cells: Cells) -> Iterator[tuple[slice, Array]]:
    """Short runs of the cells, each with the rows that it covers."""
    row = 0
    for chunk in cells.chunks:
        for start in range(0, len(chunk), PIECE_ROWS):
            piece = chunk.slice(start, PIECE_ROWS)
            yield slice(row, row + len(piece)), piece
            row += len(piece)


def to_numpy(array: Array) -> Any:
    return array.to_numpy(zero_copy_only=False)


def to_mask(flags: Array) -> Bools:
    return np.asarray(to_numpy(flags.fill_null(False)), dtype=bool)


def matches(text: Array, pattern: str) -> Bools:
    return to_mask(pc.match_substring_regex(text, pattern))


def where(cells: Cells, test: Callable[[Array], Bools]) -> Bools:
    """Which cells pass a test of their text."""
    return np.concatenate([np.empty(0, dtype=bool), *(test(as_text(piece)) for _, piece in pieces(cells))])


def where_watched(cells: Cells, test: Callable[[Array], Bools], progress: Progress) -> Bools:
    """As `where`, for a slow test: in threads, and with progress."""
    found = in_threads(lambda span: where(cells[span], test), spans(len(cells), PIECE_ROWS), progress)
    return np.concatenate([np.empty(0, dtype=bool), *found])


def is_blank(text: Array) -> Bools:
    return ~to_mask(pc.invert(pc.utf8_is_space(text)))


def raw_bytes(text: Array) -> bytes:
    """All the text run together. Searching it is far quicker than asking each cell."""
    _, offsets, data = text.buffers()
    if not len(text) or data is None:
        return b""
    ends = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    return bytes(data[int(ends[0]) : int(ends[-1])])


def is_numeric(cells: Array) -> bool:
    return any(test(cells.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal))


def is_dated(cells: Array) -> bool:
    return bool(pa.types.is_date(cells.type) or pa.types.is_timestamp(cells.type))


def all_whole(numbers: Floats) -> bool:
    return not (numbers - np.floor(numbers) > 0).any()


def mixed(text: Array, stored: Ints) -> Array:
    return pa.StructArray.from_arrays([text, pa.array(stored, pa.int8())], fields=list(MIXED))


def stored_as(piece: Array, stored: Stored) -> Bools:
    """Which cells of a mixed piece were stored as this type."""
    return to_mask(pc.and_(pc.equal(piece.field("stored"), int(stored)), piece.field("text").is_valid()))


def as_text(piece: Array) -> Array:
    """The cells as text: as they came, or in standard spelling where they came typed."""
    if piece.type == pa.string():
        return piece
    if piece.type == MIXED:
        return piece.field("text")
    if pa.types.is_floating(piece.type):
        return _floats_as_text(piece)
    if pa.types.is_boolean(piece.type):
        return pc.if_else(piece, "TRUE", "FALSE")
    if pa.types.is_duration(piece.type):
        return _spelled_by_python(piece.cast(pa.duration("us"), safe=False))
    try:
        text = piece.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # Parquet's lists, records and raw bytes
        return _spelled_by_python(piece)
    if pa.types.is_timestamp(piece.type) or pa.types.is_time(piece.type):
        return pc.replace_substring_regex(text, r"\.0+$", "")
    return text


def _spelled_by_python(piece: Array) -> Array:
    return pa.array([None if cell is None else str(cell) for cell in piece.to_pylist()], pa.string())


def _floats_as_text(piece: Array) -> Array:
    text = piece.cast(pa.string())
    raw = raw_bytes(text)
    if b"e+" in raw:  # an account number must not turn into 1.2e+11
        values = np.nan_to_num(to_numpy(piece).astype(float), nan=0.5)
        whole = (np.abs(values) < 1e18) & (values == np.floor(values))
        text = pc.if_else(
            whole, pa.array(np.where(whole, values, 0).astype(np.int64)).cast(pa.string()), text
        )
    return pc.if_else(pc.is_nan(piece), None, text) if b"nan" in raw else text


def take(cells: Cells, rows: Ints) -> Cells:
    """The cells at these rows. Arrow's own take would first join every chunk of a text column."""
    if cells.num_chunks == 1 or not len(rows):
        return cells.take(rows) if len(rows) else cells.slice(0, 0)
    order = np.argsort(rows, kind="stable")
    ascending = rows[order]
    ends = np.cumsum([len(chunk) for chunk in cells.chunks])
    cuts = np.searchsorted(ascending, ends)
    taken = []
    for index in np.flatnonzero(np.diff(cuts, prepend=0)):
        chunk = cells.chunk(index)
        inside = ascending[cuts[index - 1] if index else 0 : cuts[index]]
        taken.append(chunk.take(inside - (ends[index] - len(chunk))))
    result = pa.chunked_array(taken, cells.type)
    return result if np.array_equal(ascending, rows) else result.take(np.argsort(order))


def keep(cells: Cells, kept: Bools) -> Cells:
    """The cells under a mask. Pieces that lose nothing are shared, not copied."""
    parts = [piece if kept[rows].all() else piece.filter(kept[rows]) for rows, piece in pieces(cells)]
    return pa.chunked_array(parts, cells.type)


def sample(cells: Cells, size: int) -> Array:
    """The text of about `size` filled cells from all over the column; of all of them in a short one."""
    if len(cells) > size:
        # Random rather than evenly spaced, since rows often repeat in a cycle.
        rows = np.unique(np.random.default_rng(0).integers(0, len(cells), size))
        sparse = cells.null_count > len(cells) / 2
        cells = cells.drop_null().slice(0, size) if sparse else take(cells, rows)
    return as_text(cells.combine_chunks()).drop_null()
