"""Give entries their types for an export, wherever the typed value says what the text said."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools
from engine.tables.column import Column
from engine.tables.entries import (
    MIXED,
    Array,
    Entries,
    all_whole,
    as_text,
    is_numeric,
    keep,
    matches,
    mixed,
    pieces,
    raw_bytes,
    sample,
    stored_as,
    where,
    whole_text,
)
from engine.tables.entry_types import EntryType
from engine.tables.notation import TWO_PARTS
from engine.tables.number_formats import meaning_of
from engine.tables.parse.dates import BEYOND_TYPED_DATE, DAY
from engine.tables.parse.name_hints import may_name_a_code, names_a_code, names_a_date
from engine.tables.parse.no_answer import written_numbers
from engine.tables.reading import Reading

_SPACE = r"[\s\pZ]*"
_FIGURE = rf"{_SPACE}[.,]?\d[\d.,'’\pZ]*(?:[eE][-+]?\d+)?{_SPACE}"
_BARE_NUMBER = rf"^{_SPACE}(?:[-+−–]?{_FIGURE}|{_FIGURE}-|\({_FIGURE}\)|-){_SPACE}$"
# A telephone's plus, a part such as 11E2, or more digits than a spreadsheet or a float keeps.
_NO_AMOUNT = (
    r"^\s*\+[\d ]{9,}$|^\s*(\d\d+[eE]|\dE)\d|^\s*-?\d{16,}\s*$|\d(\D\d{3}){5,}|^[^eE]*[1-9]([.,]?\d){17,}\s*$"
)
_SHORT = 15


def for_workbook(column: Column, reading: Reading) -> Entries:
    """The entries as an xlsx file gets them. Those that must stay text stand among the typed ones."""
    if column.notation.measure in ("duration", "time") and not is_numeric(column.entries):
        unsure = column.notation.measure == "duration" and column.notation.unit == TWO_PARTS
        return whole_text(column.entries) if unsure else _among_text(column, _are_strays(column))
    if reading.separator is not None and column.entries.type == pa.string():
        sign = "%" if column.notation.measure == "percent" else column.notation.unit
        stays_text = _must_stay_text(column, reading, sign)
        return whole_text(column.entries) if stays_text is None else _among_text(column, stays_text)
    if column.entries.type != MIXED:
        return column.entries
    if column.kind == "date":  # its serial numbers become dates
        written = np.concatenate([stored_as(piece, EntryType.TEXT) for _, piece in pieces(column.entries)])
        return _among_text(column, written | _are_strays(column))
    if column.notation.number_format and meaning_of(column.notation.number_format).sort != "date":
        return _dates_as_text(column.entries)
    return column.entries


def for_parquet(column: Column, reading: Reading) -> Entries:
    """The entries as a Parquet file gets them. It has no formats, and no text among numbers."""
    entries, notation = column.entries, column.notation
    if pa.types.is_dictionary(entries.type):
        return entries.cast(pa.string())
    if notation.is_code:
        return pa.chunked_array([notation.shown(piece) for _, piece in pieces(entries)], pa.string())
    if entries.type != MIXED and (entries.type != pa.string() or reading.separator is None):
        return entries
    if notation.measure in ("duration", "time"):
        if len(column.strays) or (notation.measure == "duration" and notation.unit == TWO_PARTS):
            return whole_text(column.entries)
        lengths = pa.array(np.round(np.nan_to_num(column.numbers) * DAY).astype(np.int64), mask=column.gaps)
        if notation.measure == "time":
            return pa.chunked_array([lengths.cast(pa.int32()).cast(pa.time32("ms"))])
        return pa.chunked_array([lengths.cast(pa.duration("ms"))])
    stays_text = _must_stay_text(column, reading, "")
    return (
        whole_text(column.entries)
        if stays_text is None or stays_text.any()
        else _among_text(column, stays_text)
    )


def _must_stay_text(column: Column, reading: Reading, sign: str) -> Bools | None:
    """Which entries say more than their value and the `sign` of their format would. None means all."""
    if column.kind not in ("number", "date") or column.has_leading_zeros or _holds_codes(column):
        return None
    if column.notation.measure == "height":
        return None
    if column.notation.measure == "tick":
        ticks = column.entries if column.aside is None else keep(column.entries, ~column.aside)
        if set(sample(ticks, 200).to_pylist()) != {"1"}:
            return None
    # In a file with decimal points, 1.234.567 is no amount.
    no_amount = _NO_AMOUNT + r"|\.\d+\." if reading.decimal == "." else _NO_AMOUNT

    def says_more(text: Array) -> Bools:
        if column.kind == "date":
            return matches(text, BEYOND_TYPED_DATE)
        if _are_short_and_plain(text):
            return np.zeros(len(text), dtype=bool)
        bare = pc.replace_substring_regex(text, rf"\Q{sign}\E\.?", "") if sign else text
        return ~matches(bare, _BARE_NUMBER) | matches(bare, no_amount)

    return (where(column.entries, says_more) & ~column.gaps) | _are_strays(column)


def _are_short_and_plain(text: Array) -> bool:
    """A quick test that spares most columns the patterns."""
    if raw_bytes(text).translate(None, b"0123456789.-") or matches(text[:200], r"\.\d+\.").any():
        return False
    return bool((pc.max(pc.binary_length(text)).as_py() or 0) <= _SHORT)


def _holds_codes(column: Column) -> bool:
    """Whether the column identifies things. A running number is let through: as text it would sort badly."""
    texts = sample(column.entries, 200).to_pylist()
    if column.kind == "date":  # 20240102 may be an invoice
        return any(map(str.isdigit, texts)) and not names_a_date(column.name)
    if not may_name_a_code(column.name) or column.notation.unit:
        return False
    whole = all(re.fullmatch(r"\s*-?\d+(\.0)?\s*|\D*", text) for text in texts)
    low, high = column.extent
    one_length = low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return one_length if whole else names_a_code(column.name)


def _are_strays(column: Column) -> Bools:
    strays = np.zeros(len(column), dtype=bool)
    strays[column.strays] = True
    return strays


def _dates_as_text(entries: Entries) -> Entries:
    """Under the format of the numbers around it, a date would show as a number."""
    chunks = []
    for _, piece in pieces(entries):
        stored = pc.if_else(stored_as(piece, EntryType.DATE), int(EntryType.TEXT), piece.field("stored"))
        chunks.append(mixed(as_text(piece), stored.fill_null(0).to_numpy()))
    return pa.chunked_array(chunks, MIXED)


def _among_text(column: Column, stays_text: Bools) -> Entries:
    values = _values(column, stays_text)
    if not stays_text.any():
        return pa.chunked_array([values])
    if values.null_count == len(values):
        return whole_text(column.entries)
    stored = np.where(
        stays_text, EntryType.TEXT, EntryType.NUMBER if column.kind == "number" else EntryType.DATE
    )
    return pa.chunked_array(
        [
            mixed(pc.if_else(stays_text[rows], as_text(piece), as_text(values[rows])), stored[rows])
            for rows, piece in pieces(column.entries)
        ]
    )


def _values(column: Column, left_out: Bools) -> Array:
    numbers = written_numbers(column)
    blank = np.isnan(numbers) | left_out
    if column.notation.measure == "tick":
        blank |= numbers == 0
    values = np.where(blank, 0, numbers)
    if column.kind == "date":
        stamps = pa.array(values.astype(np.int64), pa.timestamp("ms"), mask=blank)
        return stamps if (values % DAY).any() else stamps.cast(pa.date32())
    counts = all_whole(values) and np.abs(values).max(initial=0) < 2**53
    return pa.array(values.astype(np.int64) if counts else values, mask=blank)
