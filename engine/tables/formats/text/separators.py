"""Guess what parts the entries of a text file."""

import csv
from collections import Counter

from engine.tables.formats.text.aligned import aligned_splitter
from engine.tables.parse.numbers import looks_like_number

_CANDIDATES = "\t;|, "  # a tie goes to the sign that is rarer inside values


def guess_separator(text: str) -> str:
    """The sign that splits the most lines into the same number of entries, and frees the most numbers."""
    lines = [line for line in text.split("\n", 200)[:200] if line.strip() and not is_ruler(line)]
    absent = next((sign for sign in ",;\t|" if sign not in text), "\t")
    if len(lines) > 1 and _is_one_number_column(lines):
        return absent
    seldom = all(2 * sum(sign in line for line in lines) < len(lines) for sign in ",;\t|")
    if seldom and aligned_splitter(lines, " "):
        return " "
    splits = {sign: _split(lines, sign) for sign in _CANDIDATES if sign in text}
    numbers = {sign: _numbers_in(rows) for sign, rows in splits.items()}
    # Digits are counted, since the wrong sign also frees numbers: the ends of 1,5;2,5.
    digits = {sign: sum(map(str.isdigit, "".join(found))) for sign, found in numbers.items()}
    evenness = {sign: _evenness(rows) for sign, rows in splits.items()}
    usable = [sign for sign in splits if evenness[sign] >= 0.5]
    # Spaces are in every sentence, so they count only if they free numbers in every row.
    if " " in usable and (
        evenness[" "] < 1.6
        or _is_one_phrase_column(splits[" "])
        or len(numbers[" "]) < 0.6 * len(splits[" "][1:][-20:])
        or any(evenness[sign] >= evenness[" "] or digits[sign] >= 0.9 * digits[" "] for sign in usable[:-1])
    ):
        usable.remove(" ")
    even = [sign for sign in usable if evenness[sign] == 2]
    if even and even[0] in "\t;" and "," not in even:  # then the commas are decimal marks or punctuation
        usable = [sign for sign in usable if sign != ","]
    most = max(digits.values(), default=0) or 1
    return max(usable, key=lambda sign: evenness[sign] + 0.7 * digits[sign] / most, default=absent)


def is_ruler(line: str) -> bool:
    """The lines that databases and Markdown draw around a header."""
    return not line.strip("-=+:| ") and ("---" in line or "===" in line)


def _is_one_number_column(lines: list[str]) -> bool:
    """A lone name above values like 1,5 or 1 234."""
    lone = not any(sign in lines[0] for sign in ",;\t|") and not looks_like_number(lines[0])
    return lone and all(map(looks_like_number, lines[1:]))


def _is_one_phrase_column(rows: list[list[str]]) -> bool:
    """A one-word name above values like "Store 12", given as split at their spaces."""
    numbers = [sum(map(looks_like_number, row)) for row in rows[1:]]
    return len(rows[0]) == 1 and set(numbers) == {1}


def _split(lines: list[str], separator: str) -> list[list[str]]:
    ended = (line.strip(" ") + "\n" for line in lines)
    try:
        return list(csv.reader(ended, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that are split at all, plus the share that have the commonest width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (widths.total() + max(widths.values())) / len(rows) if widths else 0.0


def _numbers_in(rows: list[list[str]]) -> list[str]:
    return [entry for row in rows[-20:] for entry in row[:200] if looks_like_number(entry)]
