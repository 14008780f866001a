"""A grid's first rows, and what they tell about its columns."""

import re
from collections import Counter
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.tables.parse.dates import looks_like_date
from engine.tables.parse.durations import DURATION
from engine.tables.parse.gaps import NUMBER_GAP_WORDS
from engine.tables.parse.numbers import looks_like_number, unit_of
from engine.tables.parse.shorthand import looks_like_shorthand

Row = list[str]
Sort = Literal["gap", "number", "date", "measure", "word"]
_GAP_NAMES = ("NA", "NaN", "nan", "NULL", "null")


@lru_cache(maxsize=4096)
def sort_of(text: str) -> Sort:
    """What an entry looks like. A measure is a number with a unit, a duration, or shorthand like 5K."""
    if text.replace(".", "", 1).removeprefix("-").isdecimal():
        return "number"
    if (text.lower() in NUMBER_GAP_WORDS and not text.isalpha()) or text in _GAP_NAMES:
        return "gap"
    if looks_like_number(text):
        return "measure" if "%" in text else "number"
    if looks_like_date(text):
        return "date"
    is_measure = unit_of(text) or re.match(DURATION, text) or looks_like_shorthand(text, multipliers=True)
    return "measure" if is_measure else "word"


def count_filled(row: Row) -> int:
    """How many of the row's entries are not blank."""
    return sum(map(bool, row))


def is_all_names(row: Row, fewest: int) -> bool:
    """Whether the row holds nothing but different words, and at least so many."""
    names = [text for text in row if text]
    worded = all(sort_of(text) == "word" and text.lower() not in NUMBER_GAP_WORDS for text in names)
    return worded and len(set(names)) == len(names) >= fewest


class Span(NamedTuple):
    """A merged range, as indices into the first rows and their columns. Both ends are included."""

    top: int
    bottom: int
    left: int
    right: int


class FirstRows:
    """The first filled rows of a grid, judged against what the later of them look like.

    `body` holds those later rows by column. `used` lists the columns that they mostly fill, and `typed` gives
    the sort of those among them that hold numbers or dates.
    """

    def __init__(self, rows: list[Row], row_numbers: list[int], spans: list[Span]) -> None:
        self.rows, self.row_numbers, self.spans = rows, row_numbers, spans
        fullest = sorted(map(count_filled, rows))[len(rows) * 3 // 4]
        full = [row for row in rows if 2 * count_filled(row) > fullest] or rows
        self.body = list(zip(*(full[max(1, len(full) // 3) :] or full), strict=True))
        self.used = [i for i, entries in enumerate(self.body) if 3 * sum(map(bool, entries)) >= len(entries)]
        self.typed: dict[int, Sort] = {}
        for index in self.used:
            sorts = Counter(sort for sort in map(sort_of, self.body[index]) if sort != "gap")
            if sorts and 2 * sorts["word"] <= sorts.total():
                del sorts["word"]
                self.typed[index] = sorts.most_common(1)[0][0]

    def is_wide(self, row: Row) -> bool:
        """Whether the row fills most of the used columns."""
        return 2 * sum(bool(row[index]) for index in self.used) > len(self.used)

    def names_all(self, row: Row) -> bool:
        """Whether the row gives every used column an entry of its own."""
        names = [row[index] for index in self.used]
        return all(names) and len(set(names)) == len(names)

    def values_and_words(self, row: Row) -> tuple[int, int]:
        """In the typed columns: how many entries are of the column's sort, and how many are of another."""
        fits = [sort_of(row[i]) == sort for i, sort in self.typed.items() if sort_of(row[i]) != "gap"]
        return sum(fits), len(fits) - sum(fits)

    def touches_next(self, at: int) -> bool:
        """Whether no empty row parts this row from the next."""
        return self.row_numbers[at + 1] == self.row_numbers[at] + 1
