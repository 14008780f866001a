"""A new table beside the one that a model was trained on: what differs, and what can be mended."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools
from engine.core.formatting import counted, listed, number_text, shortened
from engine.features.coding import CategoryInput, Input, NumberInput, input_columns
from engine.features.roles import matching_name
from engine.tables.entries import to_mask, where
from engine.tables.table import Column, Table

_SHOWN_LEVELS = 3
_OTHER_UNIT = 20
_ROWS_TO_JUDGE_A_UNIT = 10


def comparable(table: Table, inputs: Sequence[Input]) -> Table:
    """The table with its inputs meaning what they meant in training."""
    found = zip(inputs, input_columns(inputs, table), strict=True)
    mended = {column.name: _comparable(each, column) for each, column in found}
    return table.with_columns(mended.get(column.name, column) for column in table.columns)


def _comparable(each: Input, column: Column) -> Column:
    if isinstance(each, CategoryInput) and column.missing:
        # In a few rows, the country NA looks like a gap.
        levels = pa.array(each.levels)
        known = where(column.entries, lambda text: to_mask(pc.is_in(pc.utf8_trim_whitespace(text), levels)))
        return replace(column, gaps=column.gaps & ~known)
    if isinstance(each, NumberInput) and each.percent != column.has_percent_signs:
        # 65% is read as 0.65, and a bare number may have meant either.
        factor, ratio = 0.01 if each.percent else 100, _size_ratio(each, column.numbers)
        if abs(math.log(ratio * factor)) < abs(math.log(ratio)):
            return replace(column, parsed=column.numbers * factor)
    return column


def _size_ratio(each: NumberInput, numbers: np.ndarray) -> float:
    """The largest of the numbers over the largest in training; 1 where either is 0."""
    now, before = float(np.fmax.reduce(np.abs(numbers), initial=0)), max(abs(each.low), abs(each.high))
    return min(max(now / before, 1e-100), 1e100) if now and before else 1.0


def _shrunk(each: Input, column: Column) -> bool:
    """Says nothing of a long tail, whose usual values lie far below its largest."""
    if not isinstance(each, NumberInput) or each.scale.kind != "zscore":
        return False
    return _size_ratio(each, column.numbers) < 1 / _OTHER_UNIT


def _strangers(each: Input, column: Column) -> Bools:
    """The rows whose category training never saw, or whose number lies far beyond its range."""
    if not isinstance(each, NumberInput):
        return each.gaps(column) & ~column.gaps
    width = each.high - each.low
    return (column.numbers < each.low - width) | (column.numbers > each.high + width)


def misfit(table: Table, inputs: Sequence[Input]) -> float:
    """How many inputs' worth of values are missing or strange."""
    names = [column.name for column in table.columns]
    total = 0.0
    for each in inputs:
        if (name := matching_name(each.name, names)) is None:
            total += 2
        else:
            total += max(_strangers(each, table.column(name)).mean(), _shrunk(each, table.column(name)))
    return total


def differences(table: Table, inputs: Sequence[Input]) -> tuple[dict[str, int], list[str]]:
    """By column, the rows with an unseen category; and notes for the user."""
    unseen, notes = {}, []
    for each, column in zip(inputs, input_columns(inputs, table), strict=True):
        strange, name = _strangers(each, column) & ~table.totals, f"“{column.name}”"
        count = int(strange.sum())
        if column.missing == len(column):
            notes.append(f"{name} has no usable value; rows were matched by their other inputs.")
        elif isinstance(each, NumberInput):
            if count or (len(column) >= _ROWS_TO_JUDGE_A_UNIT and _shrunk(each, column)):
                numbers = column.numbers[~(column.gaps | table.totals)]
                now, before = _span(numbers.min(), numbers.max()), _span(each.low, each.high)
                notes.append(f"{name} runs {now} here, but {before} in training. Check its unit.")
        elif count:
            unseen[column.name] = count
            codes, levels = column.categories
            examples = [
                f"“{shortened(levels[code], 30)}”" for code in np.unique(codes[strange])[:_SHOWN_LEVELS]
            ]
            notes.append(
                f"{name} has unseen categories in {counted(count, 'row')}, such as {listed(examples)}. "
                "They were treated as gaps."
            )
    return unseen, notes


def _span(low: float, high: float) -> str:
    return f"from {number_text(low)} to {number_text(high)}"
