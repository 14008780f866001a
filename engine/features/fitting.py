"""Fits the coding to a table's training rows, once its inputs are found usable."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Ints, count_codes, every_nth
from engine.core.errors import require
from engine.core.formatting import count_text, quoted
from engine.core.limits import MAX_INPUTS, MAX_MATRIX_VALUES, check_limit
from engine.core.threads import in_threads
from engine.core.translation import later, tr
from engine.features.coding import CategoryInput, Coder, Coding, Input, NumberInput, OrderedInput, row_lengths
from engine.features.roles import ColumnPlan
from engine.features.scaling import MISMATCH, fit_scale
from engine.features.yes_no import YesNoInput
from engine.tables.table import Column, Table

_CENTRE_ROWS = 5000


def checked_inputs(table: Table, plans: Sequence[ColumnPlan]) -> list[Column]:
    """The input columns, once it is known that there are some and not too many."""
    inputs = [table.column(plan.name) for plan in plans if plan.role == "input"]
    require(inputs, _no_input_message(table, plans))
    widths = {c.name: 1 if c.kind == "number" or c.order else len(c.categories.levels) for c in inputs}
    widest = max(widths, key=widths.__getitem__)
    refusal = later(
        "{file} has too many inputs after coding ({amount}); the limit is {limit}. Make fewer columns "
        "inputs.",
        file=table.name,
    )
    if widths[widest] > 1:
        refusal = later(
            "{file} has too many inputs after coding ({amount}); the limit is {limit}. "
            "“{name}” has the most categories ({count}). Make fewer columns inputs.",
            file=table.name,
            name=widest,
            count=count_text(widths[widest]),
        )
    check_limit(sum(widths.values()), MAX_INPUTS, refusal)
    check_limit(
        sum(widths.values()) * table.n_rows,
        MAX_MATRIX_VALUES,
        later(
            "{file} has too many input values ({amount}); the limit is {limit}. Make fewer columns inputs.",
            file=table.name,
        ),
    )
    return inputs


def usable_rows(table: Table, plans: Sequence[ColumnPlan]) -> Bools:
    """The rows that can be trained on: no totals, none excluded, and none without any input."""
    inputs = checked_inputs(table, plans)
    if not all(column.missing for column in inputs):
        return table.is_data
    blank = reduce(np.logical_and, (column.gaps for column in inputs))
    return table.is_data & ~blank


def fit_coding(table: Table, plans: Sequence[ColumnPlan], train_rows: Ints, unit_rows: bool) -> Coding:
    """The coding that suits the training rows. An input that has no value in them is left out."""
    fitted = in_threads(
        lambda plan: _fit_input(table.column(plan.name), plan, train_rows),
        [p for p in plans if p.role == "input"],
    )
    inputs = tuple(each for each in fitted if each is not None)
    require(inputs, tr("The inputs have no values in the training rows. Choose fewer test rows."))
    features = Coder(Coding(inputs, (), None), table).features(
        train_rows[every_nth(len(train_rows), _CENTRE_ROWS)]
    )
    lengths = row_lengths(features) if unit_rows else np.ones(1)
    centre = np.nansum(features / lengths, axis=1) / np.maximum((~np.isnan(features)).sum(axis=1), 1)
    return Coding(inputs, tuple(centre.tolist()), float(np.median(lengths)) if unit_rows else None)


def yes_no_coding(table: Table, plans: Sequence[ColumnPlan]) -> Coding:
    """Plain ones and zeros, as MAXNET and the Hamming network take them."""
    inputs = tuple(YesNoInput.of(table.column(plan.name)) for plan in plans if plan.role == "input")
    return Coding(inputs, (0.0,) * len(inputs), None)


def _fit_input(column: Column, plan: ColumnPlan, train_rows: Ints) -> Input | None:
    """None for a column that has no value in the training rows."""
    gap_share = round(column.missing / len(column), 1)
    if column.kind == "number":
        numbers = column.numbers.take(train_rows)
        numbers = numbers[~np.isnan(numbers)] if column.missing else numbers
        if not len(numbers):
            return None
        return NumberInput(
            plan.name,
            plan.weight,
            fit_scale(numbers, plan.scaling),
            float(numbers.min()),
            float(numbers.max()),
            column.has_percent_signs,
            notation=column.notation,
            gap_share=gap_share,
        )
    codes, levels = column.categories
    counts = count_codes(codes.take(train_rows), len(levels))
    if not counts.any():
        return None
    if column.order:
        ranks = column.numbers.take(train_rows)
        scale = fit_scale(ranks[~np.isnan(ranks)], plan.scaling)
        return OrderedInput(
            plan.name, plan.weight, column.order, math.sqrt(plan.weight), gap_share, scale=scale
        )
    seen = tuple(level for level, count in zip(levels, counts, strict=True) if count)
    return CategoryInput(plan.name, plan.weight, seen, MISMATCH * math.sqrt(plan.weight / 2), gap_share)


def _no_input_message(table: Table, plans: Sequence[ColumnPlan]) -> str:
    if table.n_rows == 1:
        return tr("{file} has one row. Clustering needs at least two rows that differ.", file=table.name)
    reasons = "; ".join(f"{quoted(plan.name)}: {plan.reason}" for plan in plans[:8] if plan.reason)
    if not reasons:
        return tr("No column of {file} is an input. Make at least one an input.", file=table.name)
    return tr(
        "No column of {file} is an input ({reasons}). Make at least one an input.",
        file=table.name,
        reasons=reasons,
    )
