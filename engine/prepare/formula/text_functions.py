"""Excel's functions of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.core.errors import require
from engine.core.limits import MAX_FORMULA_BYTES
from engine.core.translation import tr
from engine.prepare.formula.values import Value, number, spread, text
from engine.tables.entries import Array, to_numpy


def left(value: Value, count: Value | None = None) -> Value:
    """The first characters."""
    return _cut(value, np.zeros(1), _counts(count))


def right(value: Value, count: Value | None = None) -> Value:
    """The last characters."""
    counts = _counts(count)
    return _cut(value, np.maximum(length(value).data - counts, 0), counts)


def middle(value: Value, start: Value, count: Value) -> Value:
    """The characters from `start`, which counts from 1."""
    return _cut(value, _counts(start) - 1, _counts(count))


def length(value: Value) -> Value:
    """The number of characters; 0 for a gap."""
    return number(to_numpy(pc.utf8_length(value.texts()).fill_null(0)))


def trim(value: Value) -> Value:
    """The text without outer or doubled spaces."""
    return text(pc.replace_substring_regex(pc.utf8_trim_whitespace(value.texts()), " +", " "))


def find(wanted: Value, within: Value) -> Value:
    """The place of a text in another, from 1, or a gap."""
    return _place(_typed_in(wanted), within.texts())


def search(wanted: Value, within: Value) -> Value:
    """As `find`, in any letter case."""
    return _place(_typed_in(wanted).lower(), pc.utf8_lower(within.texts()))


def substitute(value: Value, old: Value, new: Value) -> Value:
    """The text with `new` wherever it has `old`."""
    texts, pattern, replacement = value.texts(), _typed_in(old), _typed_in(new)
    if not pattern:
        return text(texts)
    added = (pc.sum(pc.count_substring(texts, pattern)).as_py() or 0) * len(replacement.encode())
    require(texts.nbytes + added <= MAX_FORMULA_BYTES, tr("The joined text would be too long."))
    return text(pc.replace_substring(texts, pattern, replacement))


def _typed_in(value: Value) -> str:
    require(len(value) == 1, tr("The text to search for must be typed in, not taken from a column."))
    return str(value.texts()[0].as_py() or "")


def _place(pattern: str, texts: Array) -> Value:
    if not pattern:
        return number(np.ones(len(texts)))
    # Arrow's own search counts bytes, not letters.
    before = pc.list_element(pc.split_pattern(texts.fill_null(""), pattern, max_splits=1), 0)
    found = to_numpy(pc.match_substring(texts, pattern).fill_null(False))
    return number(np.where(found, to_numpy(pc.utf8_length(before)) + 1, np.nan))


def _counts(value: Value | None) -> Floats:
    return np.ones(1) if value is None else np.trunc(value.numbers())


def _cut(value: Value, starts: Floats, counts: Floats) -> Value:
    """Each text's characters from its start, which counts from 0. A negative start or count gives a gap."""
    lengths, starts, counts = np.broadcast_arrays(length(value).data, starts, counts)
    texts, width = spread(value.texts(), len(lengths)), int(lengths.max(initial=0)) + 1
    cuts = np.minimum(starts, lengths) * width + np.minimum(starts + counts, lengths)
    cuts = np.where((starts >= 0) & (counts >= 0), cuts, 0).astype(np.int64)
    # Arrow cuts all its texts alike, so the rows go by their cut.
    rows = np.argsort(cuts, kind="stable")
    distinct, firsts = np.unique(cuts[rows], return_index=True)
    parts = [
        pc.utf8_slice_codeunits(texts.take(alike), *divmod(int(cut), width))
        for cut, alike in zip(distinct, np.split(rows, firsts[1:]), strict=True)
    ]
    return text(pa.concat_arrays(parts).take(np.argsort(rows)))
