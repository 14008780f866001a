"""Excel's functions of text."""

import numpy as np
import pyarrow.compute as pc

from engine.core.errors import require
from engine.core.translation import tr
from engine.prepare.formula.values import Value, number, text
from engine.tables.entries import to_numpy

_LONGEST_TEXT = 32_767


def left(value: Value, count: Value | None = None) -> Value:
    """The first characters."""
    return text(pc.utf8_slice_codeunits(value.texts(), 0, _count(count)))


def right(value: Value, count: Value | None = None) -> Value:
    """The last characters."""
    size = _count(count)
    return text(pc.utf8_slice_codeunits(value.texts(), -size, None if size else 0))


def middle(value: Value, start: Value, count: Value) -> Value:
    """The characters from `start`, which counts from 1."""
    first = max(_count(start) - 1, 0)
    return text(pc.utf8_slice_codeunits(value.texts(), first, first + _count(count)))


def length(value: Value) -> Value:
    """The number of characters; 0 for a gap."""
    return number(to_numpy(pc.utf8_length(value.texts()).fill_null(0)))


def trim(value: Value) -> Value:
    """The text without outer or doubled spaces."""
    return text(pc.replace_substring_regex(pc.utf8_trim_whitespace(value.texts()), " +", " "))


def search(wanted: Value, within: Value) -> Value:
    """The place of a text in another, from 1 and in any letter case, or a gap."""
    require(len(wanted) == 1, tr("The text to search for must be typed in, not taken from a column."))
    pattern, texts = pc.utf8_lower(wanted.texts())[0].as_py(), pc.utf8_lower(within.texts())
    if pattern is None:
        return number(np.ones(len(texts)))
    # Arrow's own search counts bytes, not letters.
    before = pc.list_element(pc.split_pattern(texts.fill_null(""), pattern, max_splits=1), 0)
    found = to_numpy(pc.match_substring(texts, pattern).fill_null(False))
    return number(np.where(found, to_numpy(pc.utf8_length(before)) + 1, np.nan))


def _count(value: Value | None) -> int:
    counts = np.ones(1) if value is None else value.numbers()
    require(
        len(counts) == 1 and counts[0] >= 0,
        tr("The number of characters must be typed in, and cannot be negative."),
    )
    return int(min(counts[0], _LONGEST_TEXT))
