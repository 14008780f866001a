"""The map size suggested for a table."""

import math

from engine.core.arrays import Floats
from engine.som.lattice import Lattice
from engine.som.principal import principal_plane
from engine.som.settings import Shape, fitting_height

# A row's cluster is its cell's, so cells must be fine enough to follow the border between two groups.
_CELLS_PER_ROOT_ROW = 16
_MOST_CELLS = 900
_LONGEST_ASPECT = 1.6
_LONGEST_LINE = 60
_FLAT = 1e-4


def suggest_lattice(sample: Floats, n_rows: int, shape: Shape, wrap: bool = False) -> Lattice:
    """A map for `n_rows` rows like the `sample`. Its sides follow their two leading spreads."""
    cells = max(4, min(_CELLS_PER_ROOT_ROW * math.sqrt(n_rows), n_rows, _MOST_CELLS))
    (first, second), _ = principal_plane(sample)
    if second <= _FLAT * first:
        # A sheet would have to fold to fit rows that lie on one line.
        return Lattice(min(round(cells), _LONGEST_LINE), 1, shape, wrap)
    aspect = min(math.sqrt(first / second), _LONGEST_ASPECT)
    height = fitting_height(max(2, round(math.sqrt(cells / aspect))), shape, wrap)
    return Lattice(max(height, round(cells / height)), height, shape, wrap)
