"""Where made-up rows would fall."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, as_codes, every_nth
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.features.coding import CategoryInput, Input, NumberInput
from engine.pipeline.analysis import Analysis
from engine.pipeline.trained_network import Flag
from engine.tables.read import read_pasted
from engine.tables.reading import Reading
from engine.tables.table import Column, category_column, new_table, number_column

_SWEEP_STEPS = 80
_ROWS_SEEN = 50_000
YES_NO = ("no", "yes")

# An input's value: a number, or a category's position among `choices`. NaN is a gap.
Values = Mapping[str, float]


@dataclass(frozen=True)
class Trial:
    """Where some made-up rows fall, one value a row. `predicted` is None without a target.

    The `probabilities` are of the target's rarer class or, among more than two, of the class that is
    predicted for the row as it was typed.
    """

    cells: Ints
    clusters: Ints
    unusual: Bools
    predicted: Floats | None
    probabilities: Floats | None


def choices(each: Input) -> tuple[str, ...]:
    """The values that an input can take; empty for a number."""
    return () if isinstance(each, NumberInput) else each.levels if isinstance(each, CategoryInput) else YES_NO


def values_of_row(analysis: Analysis, row: int) -> dict[str, float]:
    """The inputs of the row at this position."""
    values = {}
    for each in analysis.model.network.coding.inputs:
        column = analysis.table.column(each.name).take(np.array([row]))
        if isinstance(each, NumberInput):
            values[each.name] = float(column.numbers[0])
        elif each.gaps(column)[0]:
            values[each.name] = np.nan
        else:
            coded = (
                each.codes(column) if isinstance(each, CategoryInput) else each.coder(column)(np.arange(1))[0]
            )
            values[each.name] = float(coded[0])
    return values


def sweep_values(analysis: Analysis, swept: Input) -> Floats:
    """Values that the input can take, from end to end: its categories, or numbers that some row has."""
    if not isinstance(swept, NumberInput):
        return np.arange(len(choices(swept)), dtype=float)
    numbers = analysis.table.column(swept.name).numbers[every_nth(analysis.table.n_rows, _ROWS_SEEN)]
    held = np.unique(
        np.append(numbers[(numbers >= swept.low) & (numbers <= swept.high)], (swept.low, swept.high))
    )
    if len(held) <= _SWEEP_STEPS:
        return held
    low, high = swept.scale.apply(np.array([swept.low, swept.high]))
    even = swept.scale.restore(np.linspace(low, high, _SWEEP_STEPS))
    return np.unique(held[[0, *np.searchsorted(held, even[1:-1]).clip(max=len(held) - 1), -1]])


def try_rows(analysis: Analysis, values: Values, swept: Input | None = None) -> Trial:
    """One row of `values`, or one for each step of the `swept` input."""
    model = analysis.model
    steps = np.zeros(1) if swept is None else sweep_values(analysis, swept)
    columns = [
        _column(each, steps if each == swept else np.full(len(steps), values[each.name]))
        for each in model.network.coding.inputs
    ]
    placement = model.place(new_table("What if", columns))
    clusters = model.partition.of_rows(placement.cells)
    probabilities = None
    if analysis.predictor is not None and placement.predicted is not None:
        followed = placement.predicted if swept is None else np.asarray(try_rows(analysis, values).predicted)
        probabilities = analysis.predictor.probabilities(placement.winners, followed)
    return Trial(
        placement.cells, clusters, placement.flags == Flag.UNUSUAL, placement.predicted, probabilities
    )


def _column(each: Input, values: Floats) -> Column:
    if isinstance(each, NumberInput):
        return number_column(each.name, values)
    return category_column(each.name, as_codes(values), choices(each))


def typed_number(text: str) -> float:
    """A typed number, read by the same rules as a table's entry. Nothing is a gap."""
    if not text.strip():
        return np.nan
    reading = Reading(separator="\t", header_row=1, kinds={"value": "number"})
    with suppress(UserError):
        if np.isfinite(number := read_pasted(f"value\n{text}", reading).columns[0].numbers[0]):
            return float(number)
    raise UserError(tr("“{text}” is not clearly a number. Type it like 1234.5.", text=text))
