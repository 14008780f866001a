"""How strongly a cell follows the winner."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.threads import spans
from engine.som.lattice import SLACK, Lattice
from engine.som.settings import Neighbourhood

# Cut off here so that products of two factors never become denormal, which is very slow.
_WEAKEST_EXPONENT = 100.0
_PAIRS_PER_BLOCK = 1 << 20


def influence(distances: Floats, radius: float, kind: Neighbourhood) -> Floats:
    """The neighbourhood function h of lattice distances: 1 at the winner, 0 far from it."""
    if kind == "step" or radius < SLACK:
        return (distances <= radius + SLACK).astype(np.float64)
    exponents = 0.5 * (distances / radius) ** 2
    return np.exp(-np.minimum(exponents, _WEAKEST_EXPONENT)) * (exponents < _WEAKEST_EXPONENT)


def spread(sums: Floats, lattice: Lattice, radius: float, kind: Neighbourhood) -> Floats:
    """For each cell, the influence-weighted total of every cell's `sums`."""
    if radius < SLACK:
        return sums
    if kind == "gaussian":
        return _spread_by_axis(sums, lattice, radius)
    cells = np.arange(lattice.n_cells)
    blocks = spans(len(cells), max(1, _PAIRS_PER_BLOCK // len(cells)))
    return np.vstack(
        [influence(lattice.distance(cells[b, None], cells), radius, kind) @ sums for b in blocks]
    )


def _spread_by_axis(sums: Floats, lattice: Lattice, radius: float) -> Floats:
    """A Gaussian is a product of one along x and one along y, so no cells x cells matrix is needed."""
    grid = sums.reshape(lattice.height, lattice.width, -1)
    columns, lines = np.arange(lattice.width, dtype=float), np.arange(lattice.height) * lattice.row_gap
    down = influence(lattice.down(lines[:, None] - lines), radius, "gaussian")
    result = np.zeros_like(grid)
    for source in range(min(2, lattice.height)):
        gathered = np.tensordot(down[:, source::2], grid[source::2], axes=1)
        for goal in range(2):
            offsets = lattice.across(columns[:, None] - columns + (goal - source) * lattice.row_shift)
            result[goal::2] += influence(offsets, radius, "gaussian") @ gathered[goal::2]
    return result.reshape(sums.shape)
