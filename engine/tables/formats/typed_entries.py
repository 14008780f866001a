"""Give entries that came as text their types for an export, wherever that loses nothing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools
from engine.tables.column import Column
from engine.tables.entries import MIXED, Array, Entries, all_whole, as_text, matches, mixed, pieces, where
from engine.tables.entry_types import EntryType
from engine.tables.parse.dates import BEYOND_TYPED_DATE, DAY

# A unit, a currency or percent sign, a telephone's plus, or more digits than a spreadsheet keeps.
_BEYOND_TYPED_NUMBER = r"[^\d\s\pZ.,'’()eE+−–-]|^\s*\+[\d ]{9,}$|^\s*-?\d{16,}\s*$"


def typed_entries(column: Column, allow_mixed: bool) -> Entries:
    """Numbers and dates as such. With `allow_mixed`, the entries that must stay text stand among them."""
    entries = column.entries
    if entries.type not in (pa.string(), MIXED):
        return entries
    text = entries if entries.type == pa.string() else entries.flatten()[0]
    if column.kind not in ("number", "date") or column.has_leading_zeros:
        return text
    beyond = _BEYOND_TYPED_NUMBER if column.kind == "number" else BEYOND_TYPED_DATE
    stays_text = where(text, lambda piece: matches(piece, beyond)) & ~column.gaps
    stays_text[column.strays] = True
    values = _values(column, column.gaps | stays_text)
    if not stays_text.any():
        return pa.chunked_array([values])
    if not allow_mixed:
        return text
    stored = np.where(
        stays_text, EntryType.TEXT, EntryType.NUMBER if column.kind == "number" else EntryType.DATE
    )
    return pa.chunked_array(
        [
            mixed(pc.if_else(stays_text[rows], piece, as_text(values[rows])), stored[rows])
            for rows, piece in pieces(text)
        ]
    )


def _values(column: Column, blank: Bools) -> Array:
    values = np.where(blank, 0, column.numbers)
    if column.kind == "date":
        stamps = pa.array(values.astype(np.int64), pa.timestamp("ms"), mask=blank)
        return stamps if (values % DAY).any() else stamps.cast(pa.date32())
    counts = all_whole(values) and np.abs(values).max(initial=0) < 2**53
    return pa.array(values.astype(np.int64) if counts else values, mask=blank)
