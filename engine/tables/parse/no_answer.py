"""The numbers that surveys and instruments write for "no answer": 99 among ratings, 999 among ages, -99."""

import re
from collections import Counter
from dataclasses import replace

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.core.errors import UserError
from engine.core.translation import Text, later_n, tr
from engine.tables.column import Column
from engine.tables.entries import as_text, take
from engine.tables.notes import columns_named
from engine.tables.parse.name_hints import names_money_or_quantity
from engine.tables.parse.numbers import OTHER_MARK, parse_numbers

Codes = tuple[float, ...]

_CODE = re.compile(r"9+[6-9]|8{2,}|7{2,}|9{2,}\.9+")
_ALL_NINES = re.compile(r"9{3,}(\.9+)?")
# How many times as large as every real value a code is. 99 among the ages 18 to 90 is an age.
_FAR = 4
_LONGEST_SCALE = 11
# A code of one digit could be any count, so this many questions must share it and their scale.
_QUESTIONS = 3


def settle_codes(columns: list[Column], chosen: list[Codes | None]) -> list[Column]:
    """The columns with their no-answer codes as gaps. Where the user has chosen none, they are guessed."""
    guessed = [
        column.kind == "number" and column.notation.measure in ("amount", "year") and codes is None
        for column, codes in zip(columns, chosen, strict=True)
    ]
    scales = {at: _scale_with_digits(column) for at, column in enumerate(columns) if guessed[at]}
    questions = Counter(scale[0] for scale in scales.values() if scale)
    settled = []
    for at, (column, codes) in enumerate(zip(columns, chosen, strict=True)):
        if guessed[at]:
            scale = scales[at]
            codes = scale[1] if scale and questions[scale[0]] >= _QUESTIONS else _far_codes(column)
        settled.append(with_codes(column, codes) if codes and column.kind == "number" else column)
    return settled


def with_codes(column: Column, codes: Codes) -> Column:
    """The column with these numbers, and no others, counted as gaps."""
    numbers = written_numbers(column)
    numbers = np.where(np.isin(numbers, codes), np.nan, numbers)
    notation = msgspec.structs.replace(column.notation, no_answer_codes=codes)
    return replace(column, parsed=numbers, gaps=np.isnan(numbers), notation=notation)


def written_numbers(column: Column) -> Floats:
    """The column's numbers, with its no-answer codes back in their places."""
    if not column.notation.no_answer_codes:
        return column.numbers
    gaps = np.flatnonzero(column.gaps)
    text = as_text(take(column.entries, gaps).combine_chunks())
    # A code in a column with a unit may have the unit too.
    text = pc.replace_substring_regex(text, r"(\d)\s*\pL.*$", r"\1")
    numbers = column.numbers.copy()
    for mark in OTHER_MARK:
        found = parse_numbers(text, mark)
        is_code = np.isin(found, column.notation.no_answer_codes)
        numbers[gaps[is_code]] = found[is_code]
    return numbers


def codes_text(codes: Codes) -> str:
    """The codes as they are typed: "99; -99"."""
    return "; ".join(f"{code:.15g}" for code in codes)


def typed_codes(text: str) -> Codes:
    """The codes in a list as people type it: "99; -99", "98, 99" or "-999,9"."""
    items = re.sub(r",(\d)\b", r".\1", text).replace(",", " ").replace(";", " ").split()
    codes = parse_numbers(pa.array(items, pa.string()), ".")
    if not np.isfinite(codes).all():
        raise UserError(tr("“{text}” is not a list of numbers. Type it like 99; -99.", text=text))
    return tuple(codes.tolist())


def codes_notes(columns: list[Column], chosen: list[Codes | None]) -> list[Text]:
    """One note for each set of guessed codes, naming its columns."""
    names: dict[Codes, list[str]] = {}
    for column, choice in zip(columns, chosen, strict=True):
        if column.notation.no_answer_codes and choice is None:
            names.setdefault(column.notation.no_answer_codes, []).append(column.name)
    return [
        later_n(
            "In {columns}, the number {codes} is taken for “no answer” and counts as a gap. "
            "If it is a real value, clear the no-answer codes under Column kinds.",
            "In {columns}, the numbers {codes} are taken for “no answer” and count as gaps. "
            "If they are real values, clear the no-answer codes under Column kinds.",
            len(codes),
            columns=columns_named(named),
            codes=codes_text(codes),
        )
        for codes, named in names.items()
    ]


def _is_code(number: float) -> bool:
    return bool(_CODE.fullmatch(f"{abs(number):.15g}"))


def _is_scale(values: Floats) -> bool:
    """Whether these distinct values, in ascending order, are the answers to a closed question."""
    return bool(values[0] >= -5 and values[-1] - values[0] < _LONGEST_SCALE and not (values % 1).any())


def _far_codes(column: Column) -> Codes:
    """The code-like numbers at either end of the values that lie far from all the rest."""
    if not any(map(_is_code, column.extent)):
        return ()
    values, counts = np.unique(column.known_numbers(), return_counts=True)
    ordinary = np.flatnonzero([not _is_code(value) for value in values[:8]])
    ordinary_from_top = np.flatnonzero([not _is_code(value) for value in values[::-1][:8]])
    if not len(ordinary) or not len(ordinary_from_top):
        return ()
    start, stop = int(ordinary[0]), len(values) - int(ordinary_from_top[0])
    rest = values[start:stop]
    if len(rest) < 2:
        return ()
    largest, on_scale = float(np.abs(rest).max()), _is_scale(rest)
    # Prices such as 49, 199 and 999 are real, whatever the column is called.
    price_points = not on_scale and 2 * np.count_nonzero(np.floor(np.abs(rest)) % 10 == 9) >= len(rest)
    is_money = price_points or names_money_or_quantity(column.name) or column.notation.is_money

    def is_code(value: float, count: int) -> bool:
        nines = bool(_ALL_NINES.fullmatch(f"{abs(value):.15g}"))
        if is_money:  # a refund of 99 is real too, if there are sales of 99
            strange = (value < 0 <= rest[0] and -value not in values) or abs(value) >= _FAR * largest
            return count > 1 and strange and (value < 0 or (nines and value > 99_998))
        far = abs(value) >= _FAR * largest or value < 0 <= rest[0]
        return far and (count > 1 or nines or (on_scale and abs(value) == 99))

    ends = (*range(start), *range(stop, len(values)))
    return tuple(float(values[at]) for at in ends if is_code(values[at], counts[at]))


def _scale_with_digits(column: Column) -> tuple[tuple[float, float], Codes] | None:
    """The ends of a full scale such as 1 to 5, and the 8, 9 or negative digits that stand apart from it."""
    low, high = column.extent
    if not (low >= -9 and high <= 9 and (low < 0 or high >= 8)) or low % 1 or high % 1:
        return None
    values = np.unique(column.known_numbers())
    rest = values[(values >= 0) & (values < 8)]
    if len(rest) < 2 or rest[0] > 1 or (np.diff(rest) != 1).any():
        return None
    below, above = values[values < 0], values[values >= 8]
    if (len(below) and below[-1] + 1 >= rest[0]) or (len(above) and above[0] - 1 <= rest[-1]):
        return None
    # -2, -1, 1, 2 is a scale without a middle.
    if (len(below) and -below[0] == rest[-1]) or (values % 1).any():
        return None
    return (rest[0], rest[-1]), tuple(map(float, (*below, *above)))
