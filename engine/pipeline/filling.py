"""Gaps filled from the map, in copies of the user's columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints, as_codes
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import spans
from engine.core.translation import tr
from engine.features.coding import Coder, Input, input_columns
from engine.features.result_names import FILLED
from engine.pipeline.model import Model
from engine.pipeline.networks import NetworkKind
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.som.blend import blend_cells
from engine.tables.entries import all_whole
from engine.tables.table import Column, Table, category_column, category_key, number_column

_VALUES_PER_PASS = 1 << 22
_DIGITS = 4


@dataclass(frozen=True)
class GappyInput:
    """An input whose column has gaps. Its values are numbers, or positions in `levels`, with NaN for gaps.

    `levels` are the column's own categories and then those that only the model knows; None for numbers.
    """

    coded: Input
    column: Column
    levels: tuple[str, ...] | None

    @cached_property
    def values(self) -> Floats:
        if self.levels is None:
            return self.column.numbers
        return np.where(self.column.gaps, np.nan, self.column.categories.codes)

    def values_of(self, guess: Column) -> Floats:
        """A guess as values of this column."""
        if self.levels is None:
            return self.rounded(guess.numbers)
        position = {category_key(level): code for code, level in enumerate(self.levels)}
        codes, levels = guess.categories
        return np.array([position[category_key(level)] for level in levels], float)[codes]

    def rounded(self, numbers: Floats) -> Floats:
        """Whole if the known values all are, and else to a few digits of their spread."""
        return numbers if self._decimals is None else np.round(numbers, self._decimals)

    def as_column(self, name: str, values: Floats) -> Column:
        if self.levels is None:
            return number_column(name, values, notation=self.column.notation.of_aggregates)
        return category_column(name, as_codes(values), self.levels)

    @cached_property
    def _decimals(self) -> int | None:
        known = self.values[~self.column.gaps]
        if not len(known):
            return None
        if all_whole(known):
            return 0
        spread = np.subtract(*np.quantile(known, [0.75, 0.25]))
        return _DIGITS - int(np.ceil(np.log10(spread))) if spread > 0 else None


def why_not_fillable(kind: NetworkKind, unit_rows: bool) -> str:
    """Empty if the network's weights are typical rows, in the rows' own units."""
    if kind.needs_yes_no:
        return tr("Gaps can be filled only from a Kohonen map or a winner-only layer.")
    return tr("Gaps cannot be filled when rows are scaled to unit length.") if unit_rows else ""


def check_fillable(kind: NetworkKind, unit_rows: bool) -> None:
    """Refuse a network that cannot fill gaps."""
    reason = why_not_fillable(kind, unit_rows)
    require(not reason, reason)


def gappy_inputs(network: TrainedNetwork, table: Table) -> list[GappyInput]:
    """The inputs that have gaps outside the totals and the rows left out."""
    check_fillable(network.kind, unit_rows=network.coding.row_length is not None)
    inputs, found = network.coding.inputs, []
    for coded, column in zip(inputs, input_columns(inputs, table), strict=True):
        if column.data_gaps:
            column = column.with_aside(None)  # the copy keeps those rows' values too
            decoded, levels = network.coding.decode_input(coded, network.weights[:1]), None
            if decoded.kind != "number":
                own = {category_key(level) for level in column.categories.levels}
                others = (level for level in decoded.categories.levels if category_key(level) not in own)
                levels = (*column.categories.levels, *others)
            found.append(GappyInput(coded, column, levels))
    return found


def filled_columns(
    model: Model, table: Table, placement: Placement, progress: Progress = unwatched
) -> list[Column]:
    """A copy of each input that has gaps, with them filled. A row in no cell keeps its gaps."""
    network = model.network
    inputs = gappy_inputs(network, table)
    if not inputs:
        return []
    has_gaps = np.logical_or.reduce([gappy.column.gaps for gappy in inputs])
    positions = np.flatnonzero(has_gaps & (placement.cells >= 0))
    coder, copies = Coder(network.coding, table), [gappy.values.copy() for gappy in inputs]
    for span in spans(len(positions), max(1024, _VALUES_PER_PASS // network.weights.shape[1])):
        some = positions[span]
        within = part(progress, span.start / len(positions), span.stop / len(positions))
        guesses = expected_values(network, model.hits, coder, some, inputs, within)
        for gappy, values, guess in zip(inputs, copies, guesses, strict=True):
            gaps = gappy.column.gaps[some]
            values[some[gaps]] = guess[gaps]
    return [
        gappy.as_column(FILLED + gappy.column.name, values)
        for gappy, values in zip(inputs, copies, strict=True)
    ]


def expected_values(
    network: TrainedNetwork,
    hits: Ints,
    coder: Coder,
    positions: Ints,
    inputs: Sequence[GappyInput],
    progress: Progress = unwatched,
) -> list[Floats]:
    """For each of the `inputs`, the values that the map expects in these rows of the coder's table."""
    coding = network.coding
    blends = blend_cells(coder.encode(positions), network.weights, hits, progress)
    return [gappy.values_of(coding.decode_input(gappy.coded, blends)) for gappy in inputs]
