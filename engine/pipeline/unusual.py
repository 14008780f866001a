"""Which rows are unusual: far from their cell, or nearly alone in a remote one."""

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints, every_nth
from engine.features.coded_rows import Rows
from engine.som.search import nearest_cells

_LONELY_HITS = 2
_LEAST_SPREADS = 0.35
_SAMPLE = 100_000


class UnusualRule(msgspec.Struct, frozen=True):
    """A row is unusual beyond this `distance` from its cell, or in one of these remote `cells`."""

    distance: float
    cells: tuple[int, ...]

    def applies(self, cells: Ints, distances: Floats) -> Bools:
        far: Bools = distances > self.distance
        return far | np.isin(cells, self.cells) if self.cells else far


def fit_unusual(distances: Floats, weights: Floats, hits: Ints) -> UnusualRule:
    """The rule that suits the training rows, which lie at these `distances` from their cells."""
    distances = distances[every_nth(len(distances), _SAMPLE)]
    distances = distances[~np.isnan(distances)]
    occupied = np.flatnonzero(hits)
    if len(occupied) < 2:
        return UnusualRule(_fence(distances), ())
    centres = weights[occupied]
    spacing = np.linalg.norm(centres - centres[nearest_cells(Rows.of(centres), centres, 2)[:, 1]], axis=1)
    # Where rows repeat, most sit right on their cell; one step to the next cell is still ordinary.
    limit = max(_fence(distances), float(np.median(spacing)))
    # With one or two inputs the cells are so fine that every row in a tail would be far by their standard.
    offsets = centres - np.average(centres, axis=0, weights=hits[occupied])
    spread = np.sqrt(np.average(np.square(offsets).sum(axis=1), weights=hits[occupied]))
    limit = max(limit, _LEAST_SPREADS * float(spread))
    # An extreme row can drag a cell all the way out to itself, and would then look well placed.
    remote = (hits[occupied] <= _LONELY_HITS) & (spacing > max(limit, _fence(spacing)))
    return UnusualRule(limit, tuple(occupied[remote].tolist()))


def _fence(lengths: Floats) -> float:
    if not len(lengths):
        return 0.0
    low, high, top = np.quantile(lengths, [0.25, 0.75, 0.9])
    return float(max(high + 3 * (high - low), 2 * top))
