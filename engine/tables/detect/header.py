"""Find the header among a grid's first rows, and make column names of it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from engine.tables.categories import tidy
from engine.tables.number_formats import CURRENCY
from engine.tables.parse.dates import looks_like_date
from engine.tables.parse.durations import DURATION
from engine.tables.parse.gaps import NUMBER_GAP_WORDS
from engine.tables.parse.numbers import looks_like_number, plain_number, unit_of
from engine.tables.parse.shorthand import looks_like_shorthand

Sort = Literal["gap", "number", "date", "measure", "word"]
_DEEPEST_HEADER = 4
_LONGEST_PREAMBLE = 100
_LONGEST_TITLE = 12
_GAP_NAMES = ("NA", "NaN", "nan", "NULL", "null")
_UNIT = re.compile(
    rf"[(\[].*|(in |v |в )?((tis|mil|тыс|млн)\.? ?)?({CURRENCY}|[%‰]|°[CF]?|[kcmµ]?[mgls][²³23]?|"
    r"t|h|ha|min|pcs|ks|years?|days?|[ксм]?[мгл][²³23]?|т|га|шт|ед|чел|лет|osob|roky)(/\w+)?\.?"
)


@lru_cache(maxsize=4096)
def sort_of(text: str) -> Sort:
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


class Head:
    """The first filled rows of a grid, judged against what the rows further down look like."""

    def __init__(self, rows: list[list[str]], row_numbers: list[int]) -> None:
        self.rows, self.row_numbers = rows, row_numbers
        fullest = sorted(sum(map(bool, row)) for row in rows)[len(rows) * 3 // 4]
        full = [row for row in rows if 2 * sum(map(bool, row)) > fullest]
        body = full[max(1, len(full) // 3) :] or full
        self._body = list(zip(*body, strict=True))
        self.used = [i for i, entries in enumerate(self._body) if 3 * sum(map(bool, entries)) >= len(entries)]
        self.typed: dict[int, Sort] = {}  # the columns of numbers or dates
        for index in self.used:
            sorts = Counter(sort for sort in map(sort_of, self._body[index]) if sort != "gap")
            if sorts and 2 * sorts["word"] <= sorts.total():
                del sorts["word"]
                self.typed[index] = sorts.most_common(1)[0][0]

    def is_wide(self, row: list[str]) -> bool:
        return 2 * sum(bool(row[index]) for index in self.used) > len(self.used)

    def values_and_words(self, row: list[str]) -> tuple[int, int]:
        """In the typed columns: how many entries are of the column's sort, and how many are of another."""
        fits = [sort_of(row[i]) == sort for i, sort in self.typed.items() if sort_of(row[i]) != "gap"]
        return sum(fits), len(fits) - sum(fits)

    def find(self) -> int | None:
        """The index of the header's first row, or None if the table has no header."""
        start = self._after_preamble()
        at = next((i for i in range(start, len(self.rows)) if self._spans_table(self.rows[i])), start)
        above = self.rows[at - 1] if at and self._adjacent(at - 1) else []
        has_group_names = any(above[self.used[0] + 1 :]) if above and self.used else False
        if not self._holds_names(at):
            values, words = self.values_and_words(above) if has_group_names else (0, 0)
            return at - 1 if words and not values else None
        if has_group_names and not self._names_all(self.rows[at]) and not above[self.used[0]].endswith(":"):
            over_typed = any(above[index] for index in self.typed)
            return self._top_of_header(at - 1) if over_typed and self.depth(at - 1) > 1 else at
        if self.depth(at) == 2 and self._names_all(self.rows[at + 1]) and not self._names_all(self.rows[at]):
            return at + 1  # the names of groups add nothing to names that are complete
        return at

    def depth(self, at: int) -> int:
        """How many rows the header that starts here takes up."""
        end = at + 1
        while end - at < _DEEPEST_HEADER and end < len(self.rows) - 1 and self._continues_header(at, end):
            end += 1
        return end - at

    def names(self, at: int, depth: int) -> list[str]:
        rows = [[tidy(text) for text in row] for row in self.rows[at : at + depth]]
        rows = [rows[0], *(row for row in rows[1:] if not self._numbers_columns(row))]
        if len(rows) == 1 or (
            self._names_all(rows[0]) and (not self._names_all(rows[1]) or self._are_units(rows[1]))
        ):
            return rows[0]  # what follows complete names is units
        names, previous = [], [""] * len(rows)
        for entries in zip(*rows, strict=True):
            parts = list(entries)
            # A merged entry is stored in its first column only: it spreads right over the names below it.
            for level in range(len(parts)):
                if parts[level] or not any(parts[level + 1 :]):
                    break
                parts[level] = previous[level]
            previous = parts
            names.append(" ".join(dict.fromkeys(filter(None, parts))))
        return names

    def _top_of_header(self, at: int) -> int:
        """Climb to the row that names the first column, whose entry is merged down the whole header."""
        first = self.used[0]
        for top in range(at - 1, max(-1, at + self.depth(at) - _DEEPEST_HEADER - 1), -1):
            row = self.rows[top]
            if self.rows[top + 1][first] or not self._adjacent(top) or not any(row[i] for i in self.typed):
                break
            if row[first] and not row[first].endswith(":") and self.depth(top) > at - top + 1:
                return top
        return at

    def _spans_table(self, row: list[str]) -> bool:
        return self.is_wide(row) or (
            len(self.used) == 2 and not row[self.used[0]] and bool(row[self.used[1]])
        )

    def _adjacent(self, at: int) -> bool:
        return self.row_numbers[at + 1] == self.row_numbers[at] + 1

    def _after_preamble(self) -> int:
        """Skip export details such as "Rows: 344", which in a narrow table look like data."""
        for at in range(min(_LONGEST_PREAMBLE, (len(self.rows) - 1) // 2), 0, -1):
            row, before = self.rows[at], self.rows[:at]
            values, words = self.values_and_words(row)
            if values or words < len(self.typed) or not self._names_all(row) or row in before:
                continue
            labelled = all(
                next(filter(None, above)).endswith(":") or not self.is_wide(above) for above in before
            )
            narrower = all(sum(map(bool, above)) < sum(map(bool, row)) for above in before)
            set_apart = not self._adjacent(at - 1) and bool(self.typed) and at <= _LONGEST_TITLE
            complete_above = any(map(self._names_all, before)) and len(self.used) > 2
            if labelled or (set_apart and not complete_above) or (narrower and self._is_details(at)):
                return at
            if at == 1 and self._is_split_title(before[0]):
                return at
        # In a table of mostly gaps, a title is as full as a row, but the header is fuller than both.
        at = next((i for i, row in enumerate(self.rows) if sum(map(bool, row)) > 1), 0)
        return at if self.is_other_header(self.rows[at]) and at <= _LONGEST_TITLE else 0

    def _is_split_title(self, row: list[str]) -> bool:
        """ "Sales by shop, 2024" fills a table of two columns."""
        return (
            len(self.used) == 2 and len(row[self.used[0]].split()) > 2 and self.values_and_words(row)[0] > 0
        )

    def is_other_header(self, row: list[str]) -> bool:
        """Whether the row is names throughout, though they need not fit this table's columns."""
        names = [text for text in row if text]
        worded = all(sort_of(text) == "word" and text.lower() not in NUMBER_GAP_WORDS for text in names)
        return worded and len(set(names)) == len(names) >= 3

    def _are_units(self, row: list[str]) -> bool:
        entries = [row[index] for index in self.typed if sort_of(row[index]) != "gap"]
        return bool(entries) and all(map(_UNIT.fullmatch, entries))

    def _is_details(self, end: int) -> bool:
        """Whether the rows before `end` are at most a label and its value each."""
        return all(sum(map(bool, row)) <= 2 for row in self.rows[:end]) and bool(self.typed)

    def _names_all(self, row: list[str]) -> bool:
        names = [row[index] for index in self.used]
        return all(names) and len(set(names)) == len(names)

    def _holds_names(self, at: int) -> bool:
        row = self.rows[at]
        values, words = self.values_and_words(row)
        if len(self.rows) == 1:
            return any(sort_of(text) == "word" for text in row)
        if values == words == 0:  # only words to go by: names do not come again below
            later = self.rows[at + 1 :]
            again = [
                any(below[i] == row[i] for below in later) for i in self.used if sort_of(row[i]) != "gap"
            ]
            fresh = bool(again) and 2 * sum(again) <= len(again)
            return fresh or (row in later[10:] and self._names_all(row))
        return words >= values or self._is_scale(row, hinted=words > 0) or self._counts_columns(row)

    def _is_scale(self, row: list[str], hinted: bool) -> bool:
        """Whether the row's numbers label the columns: years, or 0, 1, 2, or ages, or wavelengths."""
        entries = {i: row[i] for i, sort in self.typed.items() if sort == sort_of(row[i]) == "number"}
        labels = {i: label for i, text in entries.items() if (label := plain_number(text)) is not None}
        if not entries or len(labels) < len(entries):
            return False
        steps = [round(b - a, 6) for a, b in pairwise(labels.values())]
        ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        even = ordered and len(steps) > 1 and len(set(steps)) == 1
        unlike = 2 * sum(not self._is_usual(index, label) for index, label in labels.items()) > len(labels)
        nearly_even = ordered and len(steps) > 2 and max(map(abs, steps)) < 1.5 * min(map(abs, steps))
        if nearly_even and all(self._is_far_out(index, label) for index, label in labels.items()):
            return True
        if all(label.is_integer() and 1900 <= label <= 2100 for label in labels.values()):
            yearly = sum(abs(step) == 1 for step in steps)
            return unlike or hinted or (even and yearly >= 2)
        blank_corner = not row[self.used[0]] and all(self._body[self.used[0]])
        if hinted or blank_corner:
            return (
                ordered and (unlike or even) and all(label.is_integer() or even for label in labels.values())
            )
        from_zero = next(iter(labels.values())) == 0 and steps[:1] == [1]
        return even and unlike and len(labels) >= (3 if from_zero else 5) and not self._steps_evenly(labels)

    def _counts_columns(self, row: list[str]) -> bool:
        """1, 2, 3, 4 over the answers to four questions."""
        entries = [row[index] for index in self.typed]
        counted = any(entries == [str(first + n) for n in range(len(entries))] for first in (0, 1))
        return counted and len(entries) >= 4 and not self._steps_evenly(self.typed)

    def _is_usual(self, index: int, label: float) -> bool:
        """Whether the label could be one more value of its column."""
        others = list(self._body[index])
        if f"{label:g}" in others and len(others) > 1:
            others.remove(f"{label:g}")  # in a short table, the row itself
        whole = [float(text) for text in others if text.removeprefix("-").isdecimal()]
        near = any(abs(value - label) <= 0.05 * label + 10 for value in whole)
        return near and 2 * len(whole) > len(others)

    def _is_far_out(self, index: int, label: float) -> bool:
        sizes = [size for text in self._body[index] if (size := plain_number(text.lstrip("-"))) is not None]
        return len(sizes) >= 2 and label > 20 * max(sizes)

    def _steps_evenly(self, indices: Iterable[int]) -> bool:
        """Whether the last row steps evenly too, as made-up data does."""
        last = [self._body[index][-1] for index in indices]
        return all(map(str.isdecimal, last)) and len({int(b) - int(a) for a, b in pairwise(last)}) == 1

    def _numbers_columns(self, row: list[str]) -> bool:
        """The row "А 1 2 3" that official forms put under their header."""
        entries = [row[index] for index in self.used]
        lettered = (
            len(entries) > 3 and entries[0] in ("А", "A", "а", "a") and len(self._body[self.used[0]][-1]) > 2
        )
        counted = entries[lettered:] == [str(number + 1) for number in range(len(entries) - lettered)]
        return counted and len(entries) >= 3 and len(self.typed) < len(entries)

    def _continues_header(self, at: int, below: int) -> bool:
        row, upper = self.rows[below], self.rows[at:below]
        if self._numbers_columns(row):
            return True
        values, words = self.values_and_words(row)
        unnamed = [i for i in self.used if row[i] and not any(above[i] for above in upper)]
        repeated = len(set(filter(None, upper[-1]))) < sum(map(bool, upper[-1]))
        if values:
            return bool(unnamed or repeated) and self._is_scale(row, hinted=False)
        labels = [row[index] for index in self.used if index not in self.typed]
        if not words or self._are_units(row):
            return bool(words)
        if (set(unnamed) & set(self.typed)) or (labels and not any(labels) and 2 * words >= len(self.typed)):
            return True
        # Under complete names, a row of words is units only if it cannot be a row with slips in it.
        entries = [row[index] for index in self.typed if row[index]]
        slips = any(
            text in self._body[i] or text.lower() in NUMBER_GAP_WORDS for i, text in enumerate(row) if text
        )
        return words >= 2 and not slips and (not labels or len(set(entries)) > 1 or repeated)
