"""Tick-or-blank columns, as surveys export a question with several answers."""

import numpy as np
import pyarrow.compute as pc

from engine.core.translation import Text, later_n
from engine.tables.categories import category_key
from engine.tables.column import Column
from engine.tables.entries import Entries, is_blank, sample, where
from engine.tables.notation import Notation
from engine.tables.notes import columns_named
from engine.tables.parse.drafts import Draft
from engine.tables.parse.gaps import GAP_WORDS

_TICKS = frozenset(
    {"1", "x", "х", "×", "v", "+", "*", "✓", "✔", "☑", "√", "y", "yes", "true", "on", "checked", "selected"}
    | {"да", "истина", "есть", "a", "ano", "pravda"}
)
# Alone, another word must be neither a constant with a few gaps nor a remark.
_LONE_SHARES = (0.05, 0.8)


def _sole_value(draft: Draft) -> str | None:
    """The one value that a column with blanks holds, in whatever spelling."""
    entries, glance = draft.entries, draft.glance
    if draft.chosen not in (None, "number") or draft.likely == "date":
        return None
    if len(set(glance)) > 4 or not 0 < entries.null_count < len(entries):
        return None
    if len({category_key(text) for text in glance}) > 1:
        return None
    texts = {text.strip() for text in pc.unique(sample(entries.drop_null(), len(entries))).to_pylist()} - {""}
    values = {category_key(text) for text in texts}
    return values.pop() if len(values) == 1 and not texts & GAP_WORDS else None


def find_ticks(drafts: list[Draft]) -> list[bool]:
    """Which columns are ticks: they hold blanks and one value.

    The value is a tick mark, or repeats the column's name, or is one of several answers side by side, or is a
    word such as "VIP" that some rows have and many do not.
    """
    columns, values = [draft.entries for draft in drafts], [_sole_value(draft) for draft in drafts]

    def are_two_answers(first: int, second: int) -> bool:
        if first < 0 or second >= len(values) or values[first] is None or values[second] is None:
            return False
        # Constants share their gaps, where answers are chosen apart.
        mostly_filled = any(20 * columns[at].null_count < len(columns[at]) for at in (first, second))
        return not mostly_filled and not columns[first].is_null().equals(columns[second].is_null())

    def is_ticks(at: int, value: str) -> bool:
        share = 1 - columns[at].null_count / len(columns[at])
        is_word = len(value) > 1 and value[0].isalpha()
        return (
            value in _TICKS
            or (is_word and value in category_key(drafts[at].name))
            or (is_word and _LONE_SHARES[0] <= share <= _LONE_SHARES[1])
            or are_two_answers(at - 1, at)
            or are_two_answers(at, at + 1)
        )

    return [value is not None and is_ticks(at, value) for at, value in enumerate(values)]


def tick_column(name: str, entries: Entries) -> Column:
    """A column with 1 for every filled entry and 0 for every blank."""
    blank = where(entries, is_blank)
    ones = (~blank).astype(float)
    return Column(name, "number", entries, np.zeros_like(blank), ones, notation=Notation("tick"))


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
