"""Guess what parts the cells of a text file."""

import csv
import io
from collections import Counter
from itertools import islice

from engine.tables.aligned import aligned_splitter
from engine.tables.numbers import looks_like_number

_CANDIDATES = "\t;|, "  # a tie goes to the sign that is rarer inside values


def guess_separator(text: str) -> str:
    """The sign that splits the most lines into the same number of cells, and frees the most numbers."""
    lines = [line for line in text.split("\n")[:200] if line.strip()]
    absent = next((sign for sign in ",;\t|" if sign not in text), "\t")
    if len(lines) > 1 and _is_one_number_column(lines):
        return absent
    seldom = all(2 * sum(sign in line for line in lines) < len(lines) for sign in ",;\t|")
    if seldom and aligned_splitter(lines, " "):
        return " "
    splits = {sign: _split(text, sign) for sign in _CANDIDATES if sign in text}
    numbers = {sign: _count_numbers(rows) for sign, rows in splits.items()}
    evenness = {sign: _evenness(rows) for sign, rows in splits.items()}
    usable = [sign for sign in splits if evenness[sign] >= 0.5]
    # Spaces are in every sentence, so they count only if they free numbers in every row.
    if " " in usable and (evenness[" "] < 1.6 or numbers[" "] < 0.6 * len(splits[" "][1:][-20:])):
        usable.remove(" ")
    if len(usable) > 1 and " " in usable and any(evenness[sign] >= evenness[" "] for sign in usable[:-1]):
        usable.remove(" ")
    most = max(numbers.values(), default=0) or 1
    return max(usable, key=lambda sign: evenness[sign] + 0.3 * numbers[sign] / most, default=absent)


def _is_one_number_column(lines: list[str]) -> bool:
    """A lone name above values like 1,5 or 1 234."""
    return "," not in lines[0] and not looks_like_number(lines[0]) and all(map(looks_like_number, lines[1:]))


def _split(text: str, separator: str) -> list[list[str]]:
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    try:
        return [
            row for row in islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 200) if row
        ]
    except csv.Error:
        return []


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that are split at all, plus the share that have the commonest width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (widths.total() + max(widths.values())) / len(rows) if widths else 0.0


def _count_numbers(rows: list[list[str]]) -> int:
    return sum(looks_like_number(cell) for row in rows[-20:] for cell in row[:200])
