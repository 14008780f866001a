"""Finish a column of numbers: read its shorthand and percentages, and note how it is written."""

import re
from collections import Counter
from dataclasses import replace

import msgspec
import numpy as np

from engine.core.formatting import exact_text
from engine.core.translation import Text, later, later_n
from engine.tables.column import Column
from engine.tables.entries import all_whole, as_text, matches, take, where
from engine.tables.notation import Notation
from engine.tables.number_formats import CURRENCY
from engine.tables.parse.drafts import Draft
from engine.tables.parse.name_hints import names_a_year, names_money_or_quantity
from engine.tables.parse.shorthand import (
    ABOVE,
    BELOW,
    HEIGHT,
    LIMIT,
    MULTIPLIED,
    UNNAMED_LIMIT,
    has_multipliers,
    parse_shorthand,
)
from engine.tables.reading import Mark

_FEW_CLASSES = 12
_STRAYS_GLANCED = 200


def with_shorthand(column: Column, draft: Draft, mark: Mark) -> tuple[Column, list[Text]]:
    """The column with the strays that are shorthand, such as <0.05, €24.8M or 5'7, read as numbers."""
    if not len(column.strays):
        return column, []
    text = as_text(take(column.entries, column.strays).combine_chunks())
    multipliers = not draft.unit and has_multipliers(draft.glance + text[:_STRAYS_GLANCED].to_pylist())
    values = parse_shorthand(text, mark, draft.unit, multipliers)
    heights = matches(text, HEIGHT)
    if 2 * heights.sum() <= len(column) - column.missing:  # the other numbers are in some other unit
        values[heights] = np.nan
    if column.extent[0] > 0:  # the limit of <LOD is at most the least value that was measured
        values[matches(text, UNNAMED_LIMIT)] = column.extent[0] / 2
    read = np.isfinite(values)
    if not read.any():
        return column, []
    numbers = column.numbers.copy()
    numbers[column.strays[read]] = values[read]
    notes = []
    if len(below := np.flatnonzero(read & matches(text, BELOW))):
        note = later_n(
            "In “{column}”, {n} value is below a limit, and counts as half of it: “{example}” as {number}.",
            "In “{column}”, {n} values are below a limit, and count as half of it: “{example}” as {number}.",
            len(below),
            column=column.name,
            example=text[below[0]].as_py().strip(),
            number=exact_text(values[below[0]]),
        )
        notes.append(note)
    if len(above := np.flatnonzero(read & matches(text, ABOVE))):
        note = later_n(
            "In “{column}”, {n} value is above a limit, and counts as the limit: “{example}”.",
            "In “{column}”, {n} values are above a limit, and count as the limit: “{example}”.",
            len(above),
            column=column.name,
            example=text[above[0]].as_py().strip(),
        )
        notes.append(note)
    if multipliers and len(multiplied := np.flatnonzero(read & matches(text, MULTIPLIED))):
        note = later(
            "In “{column}”, a value such as “{example}” is read as {number}.",
            column=column.name,
            example=text[multiplied[0]].as_py().strip(),
            number=exact_text(values[multiplied[0]]),
        )
        notes.append(note)
    notation = column.notation
    if (heights & read).any():
        notation = Notation("height")
        notes.append(later("“{column}” is read as feet and inches, and held in inches.", column=column.name))
    strays = column.strays[~read]
    return replace(column, parsed=numbers, gaps=np.isnan(numbers), strays=strays, notation=notation), notes


def are_classes(column: Column, glance: list[str]) -> bool:
    """Whether the shorthand names a few classes: <=50K and >50K, the races 5K and 10K, or 1, 2, 3 and >3."""
    distinct = set(glance)
    if not len(column.strays) or len(distinct) > min(_FEW_CLASSES, len(glance) / 2):
        return False
    if column.missing < len(column):
        return all_whole(column.numbers) and any(re.match(ABOVE, text) for text in distinct)
    return any(re.match(LIMIT, text) for text in distinct) or not any(
        re.search(f"{CURRENCY}|{HEIGHT}", text) for text in distinct
    )


def with_unit(column: Column, draft: Draft) -> tuple[Column, list[Text]]:
    """The column with its unit or currency in its notation, and 45% as 0.45, as a spreadsheet stores it."""
    if column.has_percent_signs:
        return _with_percentages(column)
    if draft.unit:
        unit = draft.unit.replace("^", "").rstrip(".")
        note = later("“{column}” is read as numbers in {unit}.", column=column.name, unit=unit)
        return replace(column, notation=Notation(unit=unit)), [note]
    joined = " ".join(draft.glance)
    signs = Counter(re.findall(CURRENCY, joined) if joined.strip("0123456789.,- ") else [])
    if not signs:
        return column, []
    column = replace(column, notation=Notation(unit=", ".join(sorted(signs))))
    if len(signs) == 1:
        return column, []
    note = later(
        "“{column}” mixes currencies ({signs}). The amounts are not converted.",
        column=column.name,
        signs=column.notation.unit,
    )
    return column, [note]


def _with_percentages(column: Column) -> tuple[Column, list[Text]]:
    signed = where(column.entries, lambda text: matches(text, "%")) & ~column.gaps
    if not signed.any():
        return column, []
    bare = np.abs(column.numbers[~signed & ~column.gaps])
    if bare.any() and np.median(bare[bare > 0]) > 1:
        note = later("Only some numbers of “{column}” have a % sign, so it is ignored.", column=column.name)
        return column, [note]
    shares = np.where(signed, column.numbers / 100, column.numbers)
    return replace(column, parsed=shares, notation=Notation("percent")), []


def with_years_marked(column: Column) -> Column:
    """The column with the measure "year" if its numbers are years."""
    if column.kind != "number" or column.notation.measure != "amount" or column.notation.unit:
        return column
    low, high = column.extent
    in_range = 1900 <= low <= high <= 2050 or (1600 <= low <= high <= 2200 and names_a_year(column.name))
    if not in_range or names_money_or_quantity(column.name) or not all_whole(column.data_numbers()):
        return column
    return replace(column, notation=msgspec.structs.replace(column.notation, measure="year"))
