"""Entries as Arrow arrays, worked on piece by piece so that a long column is never copied whole."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress
from engine.core.threads import in_threads, spans
from engine.tables.entry_types import EntryType
from engine.tables.time_zones import has_zone, with_offset_text

Array: TypeAlias = Any  # a pyarrow Array, which has no type hints
Entries: TypeAlias = Any  # a pyarrow ChunkedArray; an empty entry is null

# A workbook's column can mix types: each entry is its value in standard spelling, and what it was stored as.
MIXED = pa.struct([("text", pa.string()), ("stored", pa.int8())])
PIECE_ROWS = 100_000
LARGEST_EXACT = 1e15  # spreadsheets keep 15 digits


def pieces(entries: Entries) -> Iterator[tuple[slice, Array]]:
    """Short runs of the entries, each with the rows that it covers."""
    row = 0
    for chunk in entries.chunks:
        for start in range(0, len(chunk), PIECE_ROWS):
            piece = chunk.slice(start, PIECE_ROWS)
            yield slice(row, row + len(piece)), piece
            row += len(piece)


def whole_text(entries: Entries) -> Entries:
    """Every entry as text."""
    return pa.chunked_array([as_text(piece) for _, piece in pieces(entries)], pa.string())


def to_numpy(array: Array) -> Any:
    """The array in NumPy, copied only if it must be."""
    return array.to_numpy(zero_copy_only=False)


def to_mask(flags: Array) -> Bools:
    """Arrow's flags in NumPy, with False for null."""
    return np.asarray(to_numpy(flags.fill_null(False)), dtype=bool)


def matches(text: Array, pattern: str) -> Bools:
    """Which entries hold a match of the RE2 pattern."""
    return to_mask(pc.match_substring_regex(text, pattern))


def where(entries: Entries, test: Callable[[Array], Bools]) -> Bools:
    """Which entries pass a test of their text."""
    return np.concatenate([np.empty(0, dtype=bool), *(test(as_text(piece)) for _, piece in pieces(entries))])


def where_watched(entries: Entries, test: Callable[[Array], Bools], progress: Progress) -> Bools:
    """As `where`, for a slow test: in threads, and with progress."""
    found = in_threads(lambda span: where(entries[span], test), spans(len(entries), PIECE_ROWS), progress)
    return np.concatenate([np.empty(0, dtype=bool), *found])


def is_blank(text: Array) -> Bools:
    """Which entries are empty or only spaces."""
    return ~to_mask(pc.invert(pc.utf8_is_space(text)))


def raw_bytes(text: Array) -> bytes:
    """All the text run together. Searching it is far quicker than asking each entry."""
    _, offsets, data = text.buffers()
    if not len(text) or data is None:
        return b""
    ends = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    return bytes(data[int(ends[0]) : int(ends[-1])])


def all_end_in_digits(text: Array) -> bool:
    """Whether every entry does, as identifiers do. Such entries need no search for a word."""
    if not isinstance(text, pa.StringArray) or text.null_count or not len(text):
        return False
    _, offsets, data = text.buffers()
    if data is None or not data.size:
        return False
    ends = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    last = np.frombuffer(data, np.uint8).take(ends[1:] - 1)
    return bool(((last >= ord("0")) & (last <= ord("9")) & (np.diff(ends) > 0)).all())


def is_numeric(entries: Array) -> bool:
    """Whether the entries have a number type."""
    return any(
        test(entries.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    )


def is_dated(entries: Array) -> bool:
    """Whether the entries have a date type."""
    return bool(pa.types.is_date(entries.type) or pa.types.is_timestamp(entries.type))


def all_whole(numbers: Floats) -> bool:
    """Whether no number has a fraction. NaN is passed over."""
    return not (numbers - np.floor(numbers) > 0).any()


def mixed(text: Array, stored: Ints) -> Array:
    """Entries of the MIXED type, from their texts and their `EntryType`s."""
    return pa.StructArray.from_arrays([text, pa.array(stored, pa.int8())], fields=list(MIXED))


def stored_as(piece: Array, stored: EntryType) -> Bools:
    """Which entries of a mixed piece were stored as this type."""
    return to_mask(pc.and_(pc.equal(piece.field("stored"), int(stored)), piece.field("text").is_valid()))


def as_text(piece: Array) -> Array:
    """The entries as text: as they came, or in standard spelling where they came typed."""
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
    if has_zone(piece.type):
        return with_offset_text(piece)
    try:
        text = piece.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # Parquet's lists, records and raw bytes
        return _spelled_by_python(piece)
    if pa.types.is_timestamp(piece.type) or pa.types.is_time(piece.type):
        return pc.replace_substring_regex(text, r"\.0+$", "")
    return text


def _spelled_by_python(piece: Array) -> Array:
    return pa.array([None if entry is None else str(entry) for entry in piece.to_pylist()], pa.string())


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


def take(entries: Entries, rows: Ints) -> Entries:
    """The entries at these rows. Arrow's own take would first join every chunk of a text column."""
    if entries.num_chunks == 1 or not len(rows):
        return entries.take(rows) if len(rows) else entries.slice(0, 0)
    order = np.argsort(rows, kind="stable")
    ascending = rows[order]
    ends = np.cumsum([len(chunk) for chunk in entries.chunks])
    cuts = np.searchsorted(ascending, ends)
    taken = []
    for index in np.flatnonzero(np.diff(cuts, prepend=0)):
        chunk = entries.chunk(index)
        inside = ascending[cuts[index - 1] if index else 0 : cuts[index]]
        taken.append(chunk.take(inside - (ends[index] - len(chunk))))
    result = pa.chunked_array(taken, entries.type)
    return result if np.array_equal(ascending, rows) else result.take(np.argsort(order))


def keep(entries: Entries, kept: Bools) -> Entries:
    """The entries under a mask. Pieces that lose nothing are shared, not copied."""
    parts = [piece if kept[rows].all() else piece.filter(kept[rows]) for rows, piece in pieces(entries)]
    return pa.chunked_array(parts, entries.type)


@lru_cache(maxsize=4)
def _sampled_rows(n_rows: int, size: int) -> Ints:
    """Random rather than evenly spaced, since rows often repeat in a cycle."""
    return np.unique(np.random.default_rng(0).integers(0, n_rows, size))


def sample(entries: Entries, size: int) -> Array:
    """The text of about `size` filled entries from all over the column; of all of them in a short one."""
    if len(entries) > size:
        rows = _sampled_rows(len(entries), size)
        sparse = entries.null_count > len(entries) / 2
        entries = entries.drop_null().slice(0, size) if sparse else take(entries, rows)
    return as_text(entries.combine_chunks()).drop_null()
