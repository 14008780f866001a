"""Tick-or-blank columns, as surveys export a question with several answers."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Bools
from engine.core.translation import Text, later_n
from engine.tables.categories import category_key
from engine.tables.column import Column
from engine.tables.entries import Entries, is_blank, is_numeric, keep, sample, take, where
from engine.tables.notation import Notation
from engine.tables.notes import columns_named
from engine.tables.parse.drafts import Draft, draft
from engine.tables.parse.gaps import GAP_WORDS

_TICKS = frozenset(
    {"1", "x", "х", "×", "v", "+", "*", "✓", "✔", "☑", "√", "y", "yes", "true", "on", "checked", "selected"}
    | {"да", "истина", "есть", "a", "ano", "pravda"}
)
# Alone, another word must be neither a constant with a few gaps nor a remark.
_RARE, _COMMON = 0.05, 0.8
_SPELLINGS = 4  # of one value, such as Yes and YES


class _Sparse(NamedTuple):
    """A column that holds blanks and one value."""

    value: str
    filled: Bools


def _sparse(drafted: Draft) -> _Sparse | None:
    entries, glanced = drafted.entries, set(drafted.glance)
    if drafted.chosen not in (None, "number") or drafted.likely == "date" or len(glanced) > _SPELLINGS:
        return None
    if len(set(map(category_key, glanced))) > 1 or (is_numeric(entries) and not entries.null_count):
        return None
    filled = ~where(entries, is_blank)
    if filled.all():
        return None
    texts = {text.strip() for text in pc.unique(sample(keep(entries, filled), len(entries))).to_pylist()}
    values = set(map(category_key, texts))
    return _Sparse(values.pop(), filled) if len(values) == 1 and not texts & GAP_WORDS else None


def find_ticks(drafts: list[Draft]) -> list[bool]:
    """Which columns are ticks: they hold blanks and one value.

    The value is a tick mark, or repeats the column's name, or is one of several answers side by side, or is a
    word such as "VIP" that some rows have and many do not.
    """
    found = [_sparse(drafted) for drafted in drafts]
    ticks = [
        sparse is not None and _is_ticks_alone(drafted.name, sparse)
        for drafted, sparse in zip(drafts, found, strict=True)
    ]
    for at, (left, right) in enumerate(pairwise(found)):
        if left and right and _are_two_answers(left.filled, right.filled):
            ticks[at] = ticks[at + 1] = True
    return ticks


def _is_ticks_alone(name: str, sparse: _Sparse) -> bool:
    if sparse.value in _TICKS:
        return True
    is_word = len(sparse.value) > 1 and sparse.value[0].isalpha()
    return is_word and (sparse.value in category_key(name) or _RARE <= sparse.filled.mean() <= _COMMON)


def _are_two_answers(left: Bools, right: Bools) -> bool:
    """Answers are chosen apart and more than once, where constants are nearly always filled, and together."""
    chosen = all(filled.sum() > 1 and filled.mean() <= 1 - _RARE for filled in (left, right))
    return chosen and not np.array_equal(left, right)


def tick_column(name: str, entries: Entries) -> Column:
    """A column with 1 for every filled entry and 0 for every blank."""
    blank = where(entries, is_blank)
    ones = (~blank).astype(float)
    return Column(name, "number", entries, np.zeros_like(blank), ones, notation=Notation("tick"))


def with_counted_ticks(drafts: list[Draft], columns: list[Column], totals: Bools) -> list[Column]:
    """The columns, with those as ticks that are so but for their counts in the rows of totals."""
    rows = np.flatnonzero(~totals)
    most_values = _SPELLINGS + len(totals) - len(rows)
    ticks = find_ticks(
        [
            draft(drafted.name, take(drafted.entries, rows), drafted.chosen)
            if len(set(drafted.glance)) <= most_values
            else drafted
            for drafted in drafts
        ]
    )

    def counted(column: Column) -> Column:
        ticked = tick_column(column.name, column.entries)
        is_count = totals & ~np.isnan(column.numbers)
        return replace(ticked, parsed=np.where(is_count, column.numbers, ticked.numbers))

    return [counted(column) if tick else column for column, tick in zip(columns, ticks, strict=True)]


def ticks_notes(columns: list[Column]) -> list[Text]:
    """The note on the tick columns among these, if there are any."""
    names = [column.name for column in columns if column.notation.measure == "tick"]
    if not names:
        return []
    note = later_n(
        "{columns} holds one value or a blank, and is read as yes (1) or no (0).",
        "{n} columns hold one value or a blank, and are read as yes (1) or no (0): {columns}.",
        len(names),
        columns=columns_named(names),
    )
    return [note]
