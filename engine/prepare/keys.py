"""Which entries of a column are the same value, found quickly even among millions of identifiers."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress
from engine.core.threads import in_threads
from engine.tables.entries import LARGEST_EXACT, Array, as_text, pieces, to_mask, to_numpy
from engine.tables.table import Column, category_key

# Text of this form has its lower case as its category key.
_PLAIN = r"^[0-9A-Za-z]([!-~]| [!-~])*$"
_TOO_LONG = 16  # digits, for a float to hold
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
    text = _chunked_text(column).combine_chunks()
    return pc.if_else(column.gaps, None, text) if column.missing else text


def folded(text: Array) -> Array:
    """The category key of each text."""
    codes, distinct = _dictionary(pa.chunked_array([text]))
    return _fold_distinct(distinct).take(pa.array(codes, mask=codes < 0))


def _chunked_text(column: Column) -> Array:
    return pa.chunked_array([as_text(piece) for _, piece in pieces(column.entries)], pa.string())


def _serial_keys(column: Column) -> Keys | None:
    """Identifiers that were handed out in turn, such as 1042 or INV-001042, are their own codes.

    That spares a hash table of millions, which is by far the slowest part of grouping.
    """
    serials = column.numbers if column.kind in ("number", "date") else _serials_of_text(column)
    if serials is None or column.missing == len(column):
        return None
    low, high = np.fmin.reduce(serials), np.fmax.reduce(serials)
    if high - low > _MOST_SPARSE * len(column) or max(high, -low) >= LARGEST_EXACT:
        return None
    offsets = np.nan_to_num(serials - low, copy=False) if column.missing else serials - low
    codes = offsets.astype(np.int32)
    return Keys(codes, int(high - low) + 1) if np.array_equal(codes, offsets) else None


def _serials_of_text(column: Column) -> Floats | None:
    """The numbers of entries that all are one prefix and digits, written alike; otherwise None."""
    [first] = column.texts([int(column.gaps.argmin())]) if len(column) else [""]
    if column.entries.type != pa.string() or not (found := re.fullmatch(r"([!-/:-~]*)[0-9]+", first)):
        return None
    prefix, serials = found[1], np.empty(len(column))

    def fill(part: tuple[slice, Array]) -> tuple[int, int, bool] | None:
        """The least and the most digits, and whether any number has a leading zero."""
        rows, text = part
        text = pc.if_else(column.gaps[rows], None, text) if column.missing else text
        digits = pc.binary_slice(text.view(pa.binary()), len(prefix), len(prefix) + _TOO_LONG).view(
            pa.string()
        )
        tests = (pc.starts_with(text, prefix), pc.ascii_is_decimal(digits))
        if not all(pc.all(test, min_count=0).as_py() for test in tests):
            return None
        serials[rows] = to_numpy(digits.cast(pa.float64()))
        widths = pc.min_max(pc.binary_length(digits)).as_py()
        return widths["min"], widths["max"], bool(pc.any(pc.starts_with(digits, "0")).as_py())

    forms = []
    for form in in_threads(fill, pieces(column.entries)):
        if form is None:
            return None
        forms.append(form)
    # C01 and C1 are two customers.
    widths = {width for least, most, _ in forms for width in (least, most) if width}
    alike = len(widths) == 1 or not any(padded for *_, padded in forms)
    return serials if alike and _TOO_LONG not in widths else None


def _hashed_keys(column: Column) -> Keys:
    if column.kind in ("number", "date"):
        exact = pa.types.is_integer(column.entries.type)  # a float would round a long identifier
        codes, values = _dictionary(column.entries if exact else pa.chunked_array([column.numbers + 0.0]))
        return Keys(codes, len(values))
    codes, spellings = _dictionary(_chunked_text(column))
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
