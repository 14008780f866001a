"""A new table beside the one that a model was trained on: what differs, and what can be mended."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats
from engine.core.formatting import listed, quoted, share_text, shortened
from engine.core.translation import Text, later, later_n
from engine.features.coding import CategoryInput, Input, NumberInput, OrderedInput, input_columns
from engine.features.roles import matching_name
from engine.features.yes_no import YesNoInput, is_yes_no
from engine.tables.entries import as_text, matches, sample, take, to_mask, where
from engine.tables.notation import PLAIN, Notation
from engine.tables.parse.durations import DURATION
from engine.tables.parse.no_answer import Codes, with_codes
from engine.tables.parse.numbers import parse_numbers, shared_unit
from engine.tables.parse.scales import is_no_answer
from engine.tables.parse.shorthand import SHORTHAND
from engine.tables.parse.ticks import tick_column
from engine.tables.reading import Mark
from engine.tables.table import Column, Table

_SHOWN_LEVELS = 3
_OTHER_UNIT = 20
_ROWS_TO_JUDGE = 10
_LONGER_TAIL = 0.05
_LEAST_CODE = 77
# An input is mostly blank past the first share, if that is more than training had by the second.
_MOSTLY, _MORE_BLANK = 0.5, 0.25
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "CZK": "Kč", "PLN": "zł", "грн": "₴"}
_SAME_CURRENCY |= dict.fromkeys(("RUB", "руб", "р"), "₽")


def known_codes(inputs: Sequence[Input]) -> dict[str, Codes]:
    """The no-answer codes of the inputs for which training settles them. A few new rows could not."""
    return {
        coded.name: (coded.notation or PLAIN).no_answer_codes
        for coded in inputs
        if isinstance(coded, NumberInput)
        and (coded.notation is None or coded.notation.no_answer_codes or _largest(coded) >= _LEAST_CODE)
    }


def comparable(table: Table, inputs: Sequence[Input]) -> Table:
    """The table with its inputs meaning what they meant in training."""
    mark = table.source.reading.decimal or "."
    mended = {}
    for coded, column in zip(inputs, input_columns(inputs, table), strict=True):
        if isinstance(coded, NumberInput):
            mended[column.name] = _with_same_percent(coded, _read_alike(coded, column, mark))
        elif isinstance(coded, OrderedInput):
            mended[column.name] = _without_non_answers(coded, column)
        elif isinstance(coded, CategoryInput) and column.missing:
            mended[column.name] = _with_known_gap_words(coded, column)
    return table.with_columns(mended.get(column.name, column) for column in table.columns)


def _without_non_answers(coded: OrderedInput, column: Column) -> Column:
    """“Don't know” is a gap, and no unseen category."""
    codes, levels = column.categories
    declined = np.array([*(is_no_answer(level) and level not in coded.levels for level in levels), False])
    return replace(column.ordered(()), gaps=column.gaps | declined[codes])


def _with_known_gap_words(coded: CategoryInput, column: Column) -> Column:
    """In a few rows, the country NA looks like a gap."""
    levels = pa.array(coded.levels)
    known = where(column.entries, lambda text: to_mask(pc.is_in(pc.utf8_trim_whitespace(text), levels)))
    return replace(column, gaps=column.gaps & ~known)


def _read_alike(coded: NumberInput, column: Column, mark: Mark) -> Column:
    """A few rows can make amounts look like ticks, and hide both ticks and no-answer codes."""
    trained = coded.notation or PLAIN
    if trained.measure == "tick":
        is_spelled_out = column.missing < len(column) and is_yes_no(column) and column.extent[0] == 0
        return column if is_spelled_out else tick_column(column.name, column.entries)
    if column.notation.measure == "tick":
        column = _as_plain_numbers(column, ~column.gaps, mark)
    if coded.notation is None and not pa.types.is_floating(column.entries.type):
        # Version 0.1 read no shorthand and no durations, and its models must score as they did.
        unread = where(column.entries, lambda text: matches(text, SHORTHAND) | matches(text, DURATION))
        column = _as_plain_numbers(column, unread, mark) if unread.any() else column
    if set(trained.no_answer_codes) - set(column.notation.no_answer_codes) and column.kind == "number":
        return with_codes(column, (*column.notation.no_answer_codes, *trained.no_answer_codes))
    return column


def _as_plain_numbers(column: Column, chosen: Bools, mark: Mark) -> Column:
    text = as_text(take(column.entries, np.flatnonzero(chosen)).combine_chunks())
    unit = shared_unit([entry.strip() for entry in sample(column.entries, 200).to_pylist()])
    numbers = column.numbers.copy()
    numbers[chosen] = parse_numbers(text, mark, unit)
    return replace(column, parsed=numbers, gaps=np.isnan(numbers), notation=PLAIN)


def _with_same_percent(coded: NumberInput, column: Column) -> Column:
    """65% is read as 0.65, and a bare number may have meant either."""
    before, now = coded.percent, column.has_percent_signs
    if coded.notation is not None:  # a workbook's percentages have no sign
        before, now = coded.notation.measure == "percent", column.notation.measure == "percent"
    if before == now:
        return column
    factor, ratio = 0.01 if before else 100, _size_ratio(coded, column.data_numbers())
    if abs(math.log(ratio * factor)) < abs(math.log(ratio)):
        return replace(column, parsed=column.numbers * factor)
    return column


def _largest(coded: NumberInput) -> float:
    return max(abs(coded.low), abs(coded.high))


def _size_ratio(coded: NumberInput, numbers: Floats) -> float:
    """The largest of the numbers over the largest in training; 1 where either is 0."""
    now, before = float(np.fmax.reduce(np.abs(numbers), initial=0)), _largest(coded)
    return min(max(now / before, 1e-100), 1e100) if now and before else 1.0


def _shrunk(coded: Input, column: Column) -> bool:
    """Says nothing of a long tail, whose usual values lie far below its largest."""
    if not isinstance(coded, NumberInput) or not coded.scale.is_straight:
        return False
    return _size_ratio(coded, column.data_numbers()) < 1 / _OTHER_UNIT


def _strangers(coded: Input, column: Column) -> Bools:
    """The rows whose category training never saw, or whose number lies far beyond its range."""
    if not isinstance(coded, NumberInput):
        return coded.gaps(column) & ~column.gaps
    width = coded.high - coded.low
    return (column.data_numbers() < coded.low - width) | (column.data_numbers() > coded.high + width)


def misfit(table: Table, inputs: Sequence[Input]) -> float:
    """How many inputs' worth of values are missing or strange."""
    names = [column.name for column in table.columns]
    total = 0.0
    for coded in inputs:
        if (name := matching_name(coded.name, names)) is None:
            total += 2
        else:
            total += max(_strangers(coded, table.column(name)).mean(), _shrunk(coded, table.column(name)))
    return total


def differences(table: Table, inputs: Sequence[Input]) -> tuple[dict[str, int], list[Text]]:
    """By column, how many rows have an unseen category; and notes on all that differs from training."""
    unseen: dict[str, int] = {}
    notes: list[Text | None] = []
    for coded, column in zip(inputs, input_columns(inputs, table), strict=True):
        notes.append(_blank_note(coded, column))
        if column.missing == len(column):
            continue
        strange = _strangers(coded, column) & table.is_placeable
        if isinstance(coded, NumberInput):
            notes.append(_unit_note(coded, column))
            # A long tail always has a few values far beyond the last, in any unit.
            beyond = strange.any() if coded.scale.is_straight else strange.mean() > _LONGER_TAIL
            if beyond or (len(column) >= _ROWS_TO_JUDGE and _shrunk(coded, column)):
                notes.append(
                    _range_note(coded, column.name, column.numbers[~column.gaps & table.is_placeable])
                )
        elif strange.any():
            unseen[column.name] = int(strange.sum())
            notes.append(_unseen_note(column, strange))
    return unseen, [note for note in notes if note is not None]


def _blank_note(coded: Input, column: Column) -> Text | None:
    share = column.missing / len(column)
    if share == 1:
        return later(
            "“{column}” has no usable value; rows were matched by their other inputs.", column=column.name
        )
    before = 0.0 if isinstance(coded, YesNoInput) else coded.gap_share
    if len(column) < _ROWS_TO_JUDGE or share <= max(_MOSTLY, before + _MORE_BLANK):
        return None
    return later(
        "“{column}” is blank in {share} of the rows; those were matched by their other inputs.",
        column=column.name,
        share=share_text(share),
    )


def _unit_note(coded: NumberInput, column: Column) -> Text | None:
    before, now = coded.notation or PLAIN, column.notation
    places = {"column": column.name, "now": now.unit, "before": before.unit}
    if before.measure == now.measure == "amount" and before.unit and now.unit and _unit(before) != _unit(now):
        if before.is_money:
            return later(
                "“{column}” has the currency {now} here, but had {before} in training. "
                "The amounts are not converted.",
                **places,
            )
        return later(
            "“{column}” has the unit {now} here, but had {before} in training. "
            "The numbers are not converted.",
            **places,
        )
    return None


def _unit(notation: Notation) -> str:
    unit = notation.unit.rstrip(".")
    return _SAME_CURRENCY.get(unit, unit).casefold()


def _range_note(coded: NumberInput, name: str, numbers: Floats) -> Text | None:
    if not len(numbers):
        return None
    worded = coded.shown_as.value_text
    return later(
        "“{column}” runs from {low} to {high} here, but from {old_low} to {old_high} in training. "
        "Check its unit.",
        column=name,
        low=worded(numbers.min()),
        high=worded(numbers.max()),
        old_low=worded(coded.low),
        old_high=worded(coded.high),
    )


def _unseen_note(column: Column, strange: Bools) -> Text:
    codes, levels = column.categories
    examples = [quoted(shortened(levels[code], 30)) for code in np.unique(codes[strange])[:_SHOWN_LEVELS]]
    return later_n(
        "“{column}” has unseen categories in {n} row, such as {examples}. They were treated as gaps.",
        "“{column}” has unseen categories in {n} rows, such as {examples}. They were treated as gaps.",
        int(strange.sum()),
        column=column.name,
        examples=listed(examples),
    )
