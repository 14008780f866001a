"""The intervals of training: filled in automatically, or the user's, rescaled to the epoch limit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.som.lattice import Lattice
from engine.som.settings import Interval, Training

_INTERVALS = 8
_EPOCHS_PER_INTERVAL = 2
_LAST_RADIUS = 0.85
_NARROW_RADIUS = 1.4
# A map that settles stiffly and then has one epoch to loosen is both better ordered and closer to the rows.
_SETTLING_RADIUS = 1.1
_LOOSENING_RADIUS = 0.55
_ROWS_PER_NEIGHBOURHOOD = 30
_FEWEST_SAMPLED_ROWS = 2000
# More rows than these move a cell by no more than a tenth of its rows' spread.
_LAST_ROWS_PER_CELL, _FEWEST_LAST_ROWS = 150, 50_000
_ONLINE_STEPS_PER_CELL = 500
_ONLINE_RATES = (0.5, 0.01)


class Stage(NamedTuple):
    """An interval with the number of rows that each of its epochs sees."""

    epochs: int
    radius: float
    rate: float
    rows: int


def is_ordering(stage: Stage, stages: Sequence[Stage]) -> bool:
    """Whether the radius is still so wide that the map is being put in order, not fitted to the rows."""
    return stage.radius > max(2 * stages[-1].radius, _NARROW_RADIUS)


def plan_stages(
    training: Training, epochs: int | None, lattice: Lattice | None, n_rows: int, n_cells: int
) -> tuple[Stage, ...]:
    """The intervals of a training, with the rows that each sees.

    Only a wholly automatic schedule samples rows. Without a lattice the winner moves alone.
    """
    if training.intervals is not None:
        intervals = training.intervals if epochs is None else rescale(training.intervals, epochs)
        return tuple(
            Stage(each.epochs, each.radius if lattice else 0, each.rate, n_rows) for each in intervals
        )
    if epochs is not None:
        return tuple(
            Stage(each.epochs, each.radius, each.rate, n_rows)
            for each in _shrinking(training, lattice, epochs, _LAST_RADIUS)
        )

    def rows_for(radius: float) -> int:
        # A wide neighbourhood averages over many cells, so fewer rows give the same precision.
        needed = _ROWS_PER_NEIGHBOURHOOD * n_cells / max(radius, 1) ** 2
        return min(n_rows, max(_FEWEST_SAMPLED_ROWS, math.ceil(needed)))

    epochs = _INTERVALS * _EPOCHS_PER_INTERVAL
    if training.mode == "online":
        epochs = min(max(epochs, math.ceil(_ONLINE_STEPS_PER_CELL * n_cells / n_rows)), 2000)
    loosens = lattice is not None and training.mode == "batch" and training.neighbourhood == "gaussian"
    stages = [
        Stage(each.epochs, each.radius, each.rate, rows_for(each.radius))
        for each in _shrinking(training, lattice, epochs, _SETTLING_RADIUS if loosens else _LAST_RADIUS)
    ]
    last_rows = min(n_rows, max(_FEWEST_LAST_ROWS, _LAST_ROWS_PER_CELL * n_cells))
    if loosens:
        stages.append(Stage(1, _LOOSENING_RADIUS, 1.0, last_rows))
    elif stages[-1].rows < last_rows:
        stages.append(stages[-1]._replace(epochs=1, rows=last_rows))
    return tuple(stages)


def _shrinking(training: Training, lattice: Lattice | None, epochs: int, last: float) -> tuple[Interval, ...]:
    count = min(_INTERVALS, epochs)
    radii = np.zeros(count)
    if lattice is not None:
        # The principal plane is already in order; any other start has to be unfolded first.
        widest = max(lattice.width, lattice.height) / (5 if training.start == "pca" else 2)
        radii = np.geomspace(last, max(widest, last, 1), count)[::-1]
        if training.neighbourhood == "step":
            radii = np.maximum(1.7 * radii, 1)
    rates = np.geomspace(*_ONLINE_RATES[::-1], count)[::-1] if training.mode == "online" else np.ones(count)
    even = [
        Interval(1, round(float(radius), 2), round(float(rate), 3))
        for radius, rate in zip(radii, rates, strict=True)
    ]
    return rescale(tuple(even), epochs)


def rescale(intervals: tuple[Interval, ...], epochs: int) -> tuple[Interval, ...]:
    """The same intervals over another number of epochs.

    Keep the proportions. Rounding favours later intervals, so the last one always survives.
    """
    ends = np.cumsum([each.epochs for each in intervals])
    lengths = np.diff(ends * epochs // ends[-1], prepend=0)
    return tuple(
        Interval(int(length), each.radius, each.rate)
        for length, each in zip(lengths, intervals, strict=True)
        if length
    )
