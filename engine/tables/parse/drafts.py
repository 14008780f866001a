"""Guess what a column holds from a glance at it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.tables.entries import MIXED, Array, Entries, as_text, is_numeric, pieces, sample, stored_as
from engine.tables.entry_types import EntryType
from engine.tables.parse.codes import are_codes
from engine.tables.parse.date_columns import numbers_are_dates, serials_among_dates, words_are_dates
from engine.tables.parse.durations import are_durations
from engine.tables.parse.gaps import NUMBER_GAP_WORDS
from engine.tables.parse.numbers import looks_like_number, parse_numbers, shared_unit, unit_of
from engine.tables.parse.shorthand import LIMIT, has_multipliers, looks_like_shorthand
from engine.tables.reading import Kind

_GLANCE = 200  # entries enough to tell what is worth parsing


@dataclass(frozen=True)
class Draft:
    """A column before parsing, with what a glance at it suggests."""

    name: str
    entries: Entries
    likely: Kind  # number, date or text
    chosen: Kind | None  # by the user
    glance: list[str]  # some filled entries
    unit: str | None = None
    timed: bool = False  # the numbers are durations or times of day

    @property
    def written(self) -> Entries:
        """The entries that came as text, and so depend on the file's dialect."""
        if self.timed or self.entries.type not in (MIXED, pa.string()):
            return pa.chunked_array([], pa.string())
        if self.entries.type == MIXED:
            return pa.chunked_array([written_text(piece) for _, piece in pieces(self.entries)], pa.string())
        return self.entries


def written_text(piece: Array) -> Array:
    """The entries of a mixed piece that were stored as text, with null for the others."""
    return pc.if_else(stored_as(piece, EntryType.TEXT), as_text(piece), None)


def draft(name: str, entries: Entries, chosen: Kind | None) -> Draft:
    """The draft of a column, whose kind the user may have `chosen`."""
    some = sample(entries, _GLANCE)
    glance = [text for text in map(str.strip, some.to_pylist()) if text.lower() not in NUMBER_GAP_WORDS]
    words = Draft(name, entries, "text", chosen, glance)
    if chosen in ("category", "text", "empty"):
        return words
    if chosen == "date" or (chosen is None and numbers_are_dates(name, glance)):
        return replace(words, likely="date")
    if pa.types.is_floating(entries.type):
        return replace(words, likely="number")
    if is_numeric(entries) or np.isfinite(parse_numbers(some, ".")).sum() > 0.9 * len(glance):
        guess = replace(words, likely="number")
    elif are_durations(glance, known=chosen is not None):
        return replace(words, likely="number", timed=True)
    elif chosen is None and (words_are_dates(name, glance) or serials_among_dates(glance)):
        return replace(words, likely="date")
    else:
        guess = _dressed_numbers(words)
    return words if guess.likely == "number" and chosen is None and are_codes(name, glance) else guess


def _dressed_numbers(words: Draft) -> Draft:
    """The draft as numbers, if they show through units, signs and shorthand."""
    multipliers = has_multipliers(words.glance)
    unit = None if multipliers else shared_unit([re.sub(LIMIT, "", text) for text in words.glance])
    if unit and not words.chosen and _is_one_answer(unit, words.glance):
        unit = None

    def many_are_numbers(texts: Collection[str]) -> bool:
        count = sum(looks_like_number(text) or looks_like_shorthand(text, multipliers) for text in texts)
        return 3 * count >= len(texts)

    numeric = words.chosen or unit or many_are_numbers(words.glance) or many_are_numbers(set(words.glance))
    return replace(words, likely="number", unit=unit) if numeric else words


def _is_one_answer(word: str, glance: list[str]) -> bool:
    """Whether the word stands beside one number only, as in the answers "1. Yes" and "2. No"."""
    return sum(unit_of(text) == word for text in set(glance)) == 1
