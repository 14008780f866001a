"""The batch rule: each cell moves toward the neighbourhood-weighted mean of the rows."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.threads import in_threads
from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice
from engine.som.neighbourhood import spread
from engine.som.search import Search
from engine.som.settings import Neighbourhood

_ROUGH_RANK = 16
_RADII_BETWEEN_CONTENDERS = 1.25


def sum_by_group(values: Floats, groups: Ints, n_groups: int) -> Floats:
    """The sums of `values` (rows x features) in each group, as groups x features."""
    from scipy.sparse import csc_array  # not at the top, where it would slow the window's start

    ones = np.ones(len(groups), values.dtype)
    membership = csc_array((ones, groups, np.arange(len(groups) + 1)), shape=(n_groups, len(groups)))
    sums: Floats = membership @ values
    return sums


def batch_epoch(
    weights: Floats,
    rows: Rows,
    lattice: Lattice,
    radius: float,
    rate: float,
    kind: Neighbourhood,
    progress: Progress = unwatched,
    rough: bool = False,
) -> Floats:
    """New weights (cells x features) after one epoch of Kohonen's batch map.

    A `rough` epoch finds each winner only as finely as the neighbourhood can tell: among cells about a radius
    apart and, for wide rows, along the cells' leading directions.
    """
    cells = _spaced_cells(lattice, radius) if rough else np.arange(len(weights))
    search = Search(weights[cells], rows, _ROUGH_RANK if rough else None)

    def sum_block(span: slice) -> Floats:
        block = rows.take(span)
        return sum_by_group(block.packed, search.winners(block), len(cells))

    # Summing the packed rows also counts the hits and, for features with gaps, the values present.
    sums = np.zeros((len(weights), rows.packed.shape[1]))
    for block_sums in in_threads(sum_block, search.blocks(len(rows)), progress):
        sums[cells] += block_sums
    pulled = spread(sums, lattice, radius, kind)
    counts = np.repeat(pulled[:, -1:], rows.n_features, axis=1)
    counts[:, rows.gappy] = pulled[:, rows.n_features : -1]
    goals = np.divide(pulled[:, : rows.n_features], counts, out=weights.astype(np.float64), where=counts > 0)
    return (weights + rate * (goals - weights)).astype(np.float32)


def _spaced_cells(lattice: Lattice, radius: float) -> Ints:
    """Every n-th cell of every n-th row, about the middle of the map."""
    step = max(1, int(radius * _RADII_BETWEEN_CONTENDERS))
    on_x, on_y = (
        places % step == (side - 1) % step // 2
        for places, side in ((lattice.x, lattice.width), (lattice.y, lattice.height))
    )
    return np.flatnonzero(on_x & on_y)
