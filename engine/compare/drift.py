"""Which inputs are spread otherwise in a new table than in the one that was trained on.

The measure is the population stability index: the sum over bins of (new - old) x ln(new / old), with tenths
or categories as bins and one more for gaps. By chance it is chi-squared times 1/n + 1/m (Yurdakul, 2018).
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.features.coding import CategoryInput, Input, input_columns
from engine.pipeline.analysis import Analysis
from engine.pipeline.scoring import Scoring
from engine.tables.table import Column

_SAMPLED_ROWS = 50_000
# The usual mark of a shift that is worth a look.
_LEAST_INDEX = 0.1
# Standard deviations of the chance value: about one false alarm in a thousand inputs.
_BEYOND_CHANCE = 4.5
_TENTHS = np.linspace(0.1, 0.9, 9)


@dataclass(frozen=True)
class Drift:
    """An input that has shifted, and the figure that shows it best, over all rows `before` and `now`.

    A "share" is that of the category `level`; "unseen" is the share of categories that training never met.
    """

    column: Column
    index: float
    figure: Literal["mean", "spread", "share", "unseen", "gaps"]
    before: float
    now: float
    level: str = ""


def drifted_inputs(analysis: Analysis, scoring: Scoring, progress: Progress = unwatched) -> list[Drift]:
    """The inputs that have shifted by more than chance explains, the farthest first."""
    inputs, rng = analysis.model.network.coding.inputs, generator(0, "drift")
    placed = analysis.placement.cells >= 0, scoring.placement.cells >= 0
    if not placed[1].any():
        return []
    samples = [rows[sample_indices(len(rows), _SAMPLED_ROWS, rng)] for rows in map(np.flatnonzero, placed)]
    found = []
    for place, (coded, new) in enumerate(zip(inputs, input_columns(inputs, scoring.table), strict=True)):
        progress(place / len(inputs))
        old = analysis.table.column(coded.name)
        sides = list(zip((old, new), samples, strict=True))
        if isinstance(coded, CategoryInput):
            bins = [_category_bins(coded, column)[rows] for column, rows in sides]
        else:
            bins = _number_bins(*(_numbers(coded, column)[rows] for column, rows in sides))
        if index := _stability_index(*bins):
            found.append(_shown(coded, index, (old, new), placed))
    return sorted(found, key=lambda drift: -drift.index)


def _category_bins(coded: CategoryInput, column: Column) -> Ints:
    """Bin 0 has the gaps, and bin 1 the unseen categories."""
    return np.where(column.gaps, 0, coded.codes(column) + 2)


def _number_bins(old: Floats, new: Floats) -> list[Ints]:
    """By the old numbers' tenths. A value that fills a tenth alone, as 0 often does, has a bin to itself."""
    known = old[~np.isnan(old)]
    tenths = np.quantile(known, _TENTHS, method="nearest") if len(known) else known
    edges = np.unique([*tenths, *np.nextafter(tenths[1:][np.diff(tenths) == 0], -np.inf)])
    return [np.where(np.isnan(side), 0, np.searchsorted(edges, side) + 1) for side in (old, new)]


def _numbers(coded: Input, column: Column) -> Floats:
    return column.numbers if column.kind == "number" else coded.coder(column)(np.arange(len(column)))[0]


def _stability_index(old_bins: Ints, new_bins: Ints) -> float:
    """The index, or 0 where it is small or chance explains it."""
    size = int(max(old_bins.max(), new_bins.max())) + 1
    counts = np.array([np.bincount(old_bins, minlength=size), np.bincount(new_bins, minlength=size)])
    counts = counts[:, counts.any(axis=0)]
    # One more row, spread as both tables are, keeps an empty bin's logarithm finite.
    smoothed = counts + counts.sum(axis=0) / counts.sum()
    old, new = smoothed / smoothed.sum(axis=1, keepdims=True)
    index, freedom = float(np.sum((new - old) * np.log(new / old))), counts.shape[1] - 1
    chance = (freedom + _BEYOND_CHANCE * math.sqrt(2 * freedom)) * (1 / len(old_bins) + 1 / len(new_bins))
    return index if index >= _LEAST_INDEX + chance else 0.0


def _shown(coded: Input, index: float, columns: tuple[Column, Column], placed: tuple[Bools, Bools]) -> Drift:
    """The figure that has changed most."""
    sides, old = list(zip(columns, placed, strict=True)), columns[0]
    if isinstance(coded, CategoryInput):
        bins = (_category_bins(coded, column)[rows] for column, rows in sides)
        before, now = (np.bincount(side, minlength=len(coded.levels) + 2) / len(side) for side in bins)
        # Of two changes of one size, the rise is named.
        most = int(np.argmax(np.abs(now - before) + 1e-9 * (now > before)))
        if most < 2:
            return Drift(old, index, "unseen" if most else "gaps", before[most], now[most])
        return Drift(old, index, "share", before[most], now[most], coded.levels[most - 2])
    return _number_drift(old, index, *(_numbers(coded, column)[rows] for column, rows in sides))


def _number_drift(old: Column, index: float, before: Floats, now: Floats) -> Drift:
    gaps = Drift(old, index, "gaps", float(np.isnan(before).mean()), float(np.isnan(now).mean()))
    if gaps.now == 1:
        return gaps
    mean = Drift(old, index, "mean", float(np.nanmean(before)), float(np.nanmean(now)))
    spread = Drift(old, index, "spread", float(np.nanstd(before)), float(np.nanstd(now)))
    unit = max(spread.before, spread.now) or 1
    # A mean is easier to read than a spread, and a share of gaps moves over a shorter way than either.
    changes = ((mean, 3 / unit), (spread, 1 / unit), (gaps, 6))
    return max(changes, key=lambda change: abs(change[0].now - change[0].before) * change[1])[0]
