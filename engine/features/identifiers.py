"""Tell numbers that name, count or date the rows from numbers that measure them.

The values speak first. A name decides only where it says outright that it is a code's, or where the values
look assigned too.
"""

import math

import numpy as np

from engine.core.arrays import Floats
from engine.core.translation import Text, later
from engine.tables.parse import name_hints
from engine.tables.table import Column

ROW_COUNTER = later("row counter")
YEARS = later("years")
TIMES_OF_DAY = later("times of day")
POSTCODES = later("postcodes")
NAMED_CODES = later("identifier or code, by its name")
PADDED_CODES = later("codes with leading zeros")
NUMERIC_CODES = later("numeric codes")
UNREPEATED = later("identifier: no value repeats")
LONG_NUMBERS = later("identifier: long numbers that all differ")

_EXPECTED_REPEATS = 5
_NEARLY_ALL = 0.9
_CODES_COMPARED = 20


def why_identifier(column: Column, first_rows: Floats, sample: Floats) -> Text | None:
    """Why a column of numbers measures nothing, or None. `first_rows` are in the table's order."""
    name, notation = column.name, column.notation
    if notation.measure == "time":
        return TIMES_OF_DAY
    if notation.measure == "year":  # the year of birth tells an age
        return None if name_hints.names_an_origin(name) else YEARS
    sample = sample[~np.isnan(sample)]
    if notation.measure != "amount" or notation.unit or not len(sample) or sample.min() < 0:
        return None
    if (sample != np.round(sample)).any():
        is_named = name_hints.names_a_code(name) and "id" not in name_hints.words_of(name)
        return NAMED_CODES if is_named else None
    values = np.unique(sample)
    if name_hints.names_a_postcode(name):
        return POSTCODES
    if len(values) <= 2 and values[-1] < 1000:
        return None
    in_order = first_rows[~np.isnan(first_rows)]
    steps = np.diff(in_order)
    if len(steps) >= 4 and max((steps == 1).mean(), (steps == -1).mean()) >= _NEARLY_ALL:
        return ROW_COUNTER
    if notation.is_code or (len(values) > 12 and column.has_leading_zeros):
        return PADDED_CODES
    if name_hints.names_a_code(name) or (_have_one_length(values, 4) and name_hints.may_name_a_code(name)):
        return NAMED_CODES
    if _are_numbered_in_blocks(values) or name_hints.names_a_place(name):
        return NUMERIC_CODES
    if _never_repeat(values, len(sample)):
        return UNREPEATED
    if name_hints.names_money_or_quantity(name):
        return None
    if _are_long_and_alike(values, len(sample)):
        return LONG_NUMBERS
    return NUMERIC_CODES if _are_issued_in_order(values, steps) else None


def codes_of_codes(candidates: dict[int, Floats], codes: list[Floats]) -> set[int]:
    """The keys of the candidates that are made of known `codes`. All hold the same rows' numbers.

    A region's code is the start of its districts' codes, and the code of a town's registry is another town's.
    """
    found = set()
    for code in codes[:_CODES_COMPARED]:
        known = np.unique(code[~np.isnan(code)])
        if not len(known) or not _have_one_length(known, 3):
            continue
        is_sparse = known[-1] - known[0] > 4 * len(known)
        starts = [np.floor(code / size) for size in (10, 100, 1000, 10_000) if size < known[0]]
        starts += [start * 10 ** (power + 1) for power, start in enumerate(starts)]
        for key, numbers in candidates.items():
            first = numbers[:5]
            if any(np.array_equal(first, start[:5]) and np.mean(numbers == start) > 0.99 for start in starts):
                found.add(key)
            elif is_sparse and known[0] <= first[0] <= known[-1]:
                values = np.unique(numbers[~np.isnan(numbers)])
                if len(values) > 12 and np.isin(values, known).mean() >= _NEARLY_ALL:
                    found.add(key)
    return found


def _have_one_length(values: Floats, least_digits: int) -> bool:
    """`values` are distinct and ascending, here and below."""
    return least_digits <= len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")


def _are_numbered_in_blocks(values: Floats) -> bool:
    """2101, 2102, 2103, 3101, 3102: runs of consecutive numbers, each starting afresh at a round one."""
    if values[0] < 100:
        return False
    steps = np.diff(values)
    starts = values[1:][steps > 20]
    return bool(len(starts) >= 3 and (steps == 1).mean() >= 0.6 and (starts % 10 <= 1).mean() >= 0.8)


def _never_repeat(values: Floats, n_rows: int) -> bool:
    """Amounts drawn from this range would coincide several times. Assigned numbers never do."""
    room = float(values[-1] - values[0]) + 1
    expected = n_rows + room * math.expm1(-n_rows / room)
    return expected >= _EXPECTED_REPEATS and n_rows - len(values) <= expected / 20


def _are_long_and_alike(values: Floats, n_rows: int) -> bool:
    """Amounts vary in size, where assigned numbers share their length and their first digits."""
    low, high = values[0], values[-1]
    alike = (low >= 1e5 and high < 1.02 * low) or _have_one_length(values, 10)
    return len(values) >= _NEARLY_ALL * n_rows and bool((alike and n_rows >= 30) or low >= 1e14)


def _are_issued_in_order(values: Floats, steps: Floats) -> bool:
    """Long numbers with one first digit that rise down the table, as those of orders or towns do.

    So does a population over the years, but in fewer rows, and never standing still.
    """
    if (
        len(values) <= 12
        or not _have_one_length(values, 5)
        or f"{values[0]:.0f}"[0] != f"{values[-1]:.0f}"[0]
    ):
        return False
    return bool((steps >= 0).mean() >= 0.98 and (len(steps) >= 200 or (steps == 0).mean() >= 0.25))
