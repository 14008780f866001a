"""Group the spellings of a column's values into categories."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.core.arrays import Bools, Floats, Ints
from engine.core.threads import in_threads
from engine.tables.entries import Array, Entries, as_text, pieces, to_numpy

INVISIBLE = "\0\u00ad\u200b\u200e\u200f\u202a\u202c\u202d\u2060\ufeff"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))


class Categories(NamedTuple):
    """A column's distinct values, and each row's position among them."""

    codes: NDArray[np.int32]  # -1 for a gap
    levels: tuple[str, ...]


class _Spellings(NamedTuple):
    """One piece's different texts, how many of its filled rows have each, and which one each row has."""

    texts: Array
    counts: Ints
    of_row: Ints

    @classmethod
    def of(cls, piece: Array, gaps: Bools) -> "_Spellings":
        coded = as_text(piece).dictionary_encode(null_encoding="encode")
        of_row = to_numpy(coded.indices)
        return cls(coded.dictionary, np.bincount(of_row[~gaps], minlength=len(coded.dictionary)), of_row)


def tidy(text: str) -> str:
    """The text without invisible signs, line breaks, and outer or doubled spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_WITHOUT_INVISIBLE).split())


def category_key(text: str) -> str:
    """The form in which texts are compared: two spellings with the same key are one category."""
    key = tidy(unicodedata.normalize("NFKC", text)).casefold()
    # An export puts an apostrophe before what a spreadsheet would run.
    key = key[1:] if key[:2] in ("'=", "'+", "'-", "'@") else key
    return key.removesuffix(".") or key


def categories_of_text(entries: Entries, gaps: Bools) -> Categories:
    """Levels in natural order, each in its commonest spelling."""
    parts = list(in_threads(lambda part: _Spellings.of(part[1], gaps[part[0]]), pieces(entries)))
    merged = pa.concat_arrays([pa.array([], pa.string()), *(part.texts for part in parts)])
    merged = merged.dictionary_encode(null_encoding="encode")
    distinct, places = merged.dictionary, to_numpy(merged.indices)
    counts = np.bincount(places, np.concatenate([[], *(part.counts for part in parts)]), len(distinct))
    spellings = [tidy(spelling or "") for spelling in distinct.to_pylist()]
    keys = [category_key(spelling) for spelling in spellings]
    shown: dict[str, str] = {}
    for index in _order(-counts, spellings)[: np.count_nonzero(counts)]:
        shown.setdefault(keys[index], spellings[index])
    met = list(shown)
    code_of_key = {met[index]: code for code, index in enumerate(_order([_padded(key) for key in met], met))}
    code_of_place = np.array([code_of_key.get(key, -1) for key in keys], dtype=np.int32)[places]
    codes, start = np.empty(len(entries), np.int32), 0
    for (rows, _), part in zip(pieces(entries), parts, strict=True):
        codes[rows] = code_of_place[start:].take(part.of_row)
        start += len(part.texts)
    codes[gaps] = -1
    return Categories(codes, tuple(shown[key] for key in code_of_key))


def categories_of_values(values: Floats, dates: bool) -> Categories:
    """Levels in ascending order and in standard spelling, whatever the file's dialect."""
    column = pa.array(values + 0.0, from_pandas=True)  # adding zero turns -0 into 0
    distinct = pc.unique(column).drop_null().sort()
    codes = to_numpy(pc.index_in(column, distinct).fill_null(-1))
    if dates:
        distinct = distinct.cast(pa.int64()).cast(pa.timestamp("ms"))
    return Categories(codes, tuple(text.removesuffix(" 00:00:00") for text in as_text(distinct).to_pylist()))


def _order(first: Ints | Floats | list[str], then: list[str]) -> list[int]:
    """Sorted in Arrow, since Python's sort would hold the GIL throughout."""
    if not then:
        return []
    keys = pa.table({"first": first, "then": then})
    return list(pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_pylist())


def _padded(key: str) -> str:
    """Puts "group 2" before "group 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), key)
