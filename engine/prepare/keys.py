"""Which entries of a column are the same value, found quickly even among millions of identifiers."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress
from engine.core.threads import in_threads, spans
from engine.tables.entries import (
    LARGEST_EXACT,
    PIECE_ROWS,
    Array,
    to_mask,
    to_numpy,
    whole_text,
)
from engine.tables.table import Column, category_key

# Text of this form has its lower case as its category key.
_PLAIN = r"^[0-9A-Za-z]([!-~]| [!-~])*$"
_TOO_LONG = 16  # digits, for a float to hold
_UNCHECKED_TEXT = pc.CastOptions(pa.string(), allow_invalid_utf8=True)
_MOST_SPARSE = 4  # unused codes cost memory


class Keys(NamedTuple):
    """Each row's code, from 0 to under `bound`, or -1 for a gap. Not every code need be in use."""

    codes: Ints
    bound: int

    def count(self, rows: Bools | slice = slice(None)) -> int:
        """How many different values these rows have."""
        used = np.zeros(self.bound + 1, bool)
        used[self.codes[rows]] = True
        return int(np.count_nonzero(used[:-1]))


_known: WeakKeyDictionary[Column, Keys] = WeakKeyDictionary()


def keys_of(column: Column) -> Keys:
    """Spellings that would be one category are one key. The answer is kept for as long as the column is."""
    if column not in _known:
        codes, bound = _serial_keys(column) or _hashed_keys(column)
        _known[column] = Keys(np.where(column.gaps, np.int32(-1), codes) if column.missing else codes, bound)
    return _known[column]


def find_keys(columns: Sequence[Column], progress: Progress) -> None:
    """Have these columns' keys ready, working on them side by side."""
    list(in_threads(keys_of, [column for column in columns if column not in _known], progress))


def joint_keys(columns: Sequence[Column]) -> Keys:
    """A key for each combination of the columns' values; a gap if any of them is."""
    keys = keys_of(columns[0])
    for other in map(keys_of, columns[1:]):
        pairs = keys.codes.astype(np.int64) * other.bound + other.codes
        gaps = (keys.codes < 0) | (other.codes < 0)
        codes, values = _dictionary(pa.chunked_array([pa.array(pairs, mask=gaps)]))
        keys = Keys(codes, len(values))
    return keys


def text_of(column: Column) -> Array:
    """The column's entries as one Arrow array of text, with null for a gap."""
    text = whole_text(column.entries).combine_chunks()
    return pc.if_else(column.gaps, None, text) if column.missing else text


def folded(text: Array) -> Array:
    """The category key of each text."""
    codes, distinct = _dictionary(pa.chunked_array([text]))
    return _fold_distinct(distinct).take(pa.array(codes, mask=codes < 0))


def _serial_keys(column: Column) -> Keys | None:
    """Identifiers that were handed out in turn, such as 1042 or INV-001042, are their own codes.

    That spares a hash table of millions, which is by far the slowest part of grouping.
    """
    if column.missing == len(column):
        return None
    first = int(column.gaps.argmin())
    read = _serial_reader(column, first)
    if read is None or (origin := read(slice(first, first + 1))) is None:
        return None
    codes, reach = np.empty(len(column), np.int32), _MOST_SPARSE * len(column)

    def fill(rows: slice) -> bool:
        """Piece by piece, since fresh memory for whole columns takes longer than the work."""
        if (serials := read(rows)) is None:
            return False
        offsets = np.where(column.gaps[rows], 0, serials - origin[0])
        codes[rows] = offsets.clip(-reach, reach)
        return np.array_equal(codes[rows], offsets)

    if abs(origin[0]) + reach >= LARGEST_EXACT or not all(in_threads(fill, spans(len(column), PIECE_ROWS))):
        return None
    codes -= codes.min()
    return Keys(codes, int(codes.max()) + 1)


def _serial_reader(column: Column, first: int) -> Callable[[slice], Floats | None] | None:
    """It gives some rows' numbers, or None unless all have the `first` one's prefix and then digits."""
    if column.kind in ("number", "date"):
        return lambda rows: column.numbers[rows]
    found = re.fullmatch(r"([!-/:-~]*)[0-9]+", column.texts([first])[0])
    if column.entries.type != pa.string() or not found:
        return None
    prefix = found[1]
    start = slice(first, first + PIECE_ROWS)
    width = pc.min(pc.binary_length(column.entries[start].filter(~column.gaps[start]))).as_py() - len(prefix)

    def read(rows: slice) -> Floats | None:
        text = column.entries[rows]
        text = pc.if_else(column.gaps[rows], None, text) if column.missing else text
        digits = pc.binary_slice(text.cast(pa.binary()), len(prefix), len(prefix) + _TOO_LONG)
        digits = digits.cast(options=_UNCHECKED_TEXT)
        tests = (pc.starts_with(text, prefix), pc.ascii_is_decimal(digits))
        if not all(pc.all(test, min_count=0).as_py() for test in tests):
            return None
        # C01 and C1 are two customers, so zeros may only pad a number to the least width.
        widths = pc.binary_length(digits)
        odd = pc.or_(pc.less(widths, width), pc.and_(pc.starts_with(digits, "0"), pc.greater(widths, width)))
        return None if pc.any(odd).as_py() else to_numpy(digits.cast(pa.int64()))

    return read if width < _TOO_LONG else None


def _hashed_keys(column: Column) -> Keys:
    if column.kind in ("number", "date"):
        exact = pa.types.is_integer(column.entries.type)  # a float would round a long identifier
        codes, values = _dictionary(column.entries if exact else pa.chunked_array([column.numbers + 0.0]))
        return Keys(codes, len(values))
    codes, spellings = _dictionary(whole_text(column.entries))
    values = _fold_distinct(spellings)
    if not _alike_in_case(spellings, values):
        key_of_spelling, values = _dictionary(pa.chunked_array([values]))
        codes = np.append(key_of_spelling, np.int32(-1))[codes]
    return Keys(codes, len(values))


def _alike_in_case(spellings: Array, keys: Array) -> bool:
    """Whether the spellings are their keys, or all are their keys in capitals; then no two share a key."""
    return bool(spellings.equals(keys) or spellings.equals(pc.ascii_upper(keys)))


def _dictionary(values: Array) -> tuple[Ints, Array]:
    coded = values.dictionary_encode()
    if not coded.num_chunks:
        return np.empty(0, np.int32), pa.array([], values.type)
    codes = np.concatenate([to_numpy(chunk.indices.fill_null(-1)) for chunk in coded.chunks])
    return codes, coded.chunks[-1].dictionary


def _fold_distinct(spellings: Array) -> Array:
    keys = pc.ascii_lower(spellings)
    odd = ~to_mask(pc.match_substring_regex(spellings, _PLAIN)) | to_mask(pc.ends_with(spellings, "."))
    if not odd.any():
        return keys
    slow = [category_key(spelling) for spelling in spellings.filter(odd).to_pylist()]
    return pc.replace_with_mask(keys, pa.array(odd), pa.array(slow, pa.string()))
