"""Which entries of a column are the same value, found quickly even among millions of identifiers."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Ints
from engine.tables.entries import Array, as_text, pieces, to_mask, to_numpy
from engine.tables.table import Column, category_key

# Text of this form has its lower case as its category key.
_PLAIN = r"^[0-9A-Za-z]([!-~]| [!-~])*$"


class Keys(NamedTuple):
    """Each row's index into `values`, an Arrow array of numbers or of category keys; -1 for a gap."""

    codes: Ints
    values: Array


_known: WeakKeyDictionary[Column, Keys] = WeakKeyDictionary()


def keys_of(column: Column) -> Keys:
    """Spellings that would be one category are one key. The answer is kept for as long as the column is."""
    if column not in _known:
        _known[column] = _encode(column)
    return _known[column]


def joint_codes(columns: Sequence[Column]) -> tuple[Ints, int]:
    """Each row's code for its combination of values (-1 if any is a gap), and a bound on the codes."""
    codes, values = keys_of(columns[0])
    for column in columns[1:]:
        other = keys_of(column)
        pairs = codes.astype(np.int64) * len(other.values) + other.codes
        codes, values = _dictionary(pa.chunked_array([pa.array(pairs, mask=(codes < 0) | (other.codes < 0))]))
    return codes, len(values)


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


def _encode(column: Column) -> Keys:
    if column.kind in ("number", "date"):
        exact = pa.types.is_integer(column.entries.type)  # a float would round a long identifier
        codes, values = _dictionary(column.entries if exact else pa.chunked_array([column.numbers + 0.0]))
    else:
        codes, spellings = _dictionary(_chunked_text(column))
        values = _fold_distinct(spellings)
        if not _alike_in_case(spellings, values):
            key_of_spelling, values = _dictionary(pa.chunked_array([values]))
            codes = np.append(key_of_spelling, np.int32(-1))[codes]
    return Keys(np.where(column.gaps, np.int32(-1), codes) if column.missing else codes, values)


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
