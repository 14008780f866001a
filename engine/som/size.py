"""The map size suggested for a table."""

import math

from engine.arrays import Floats
from engine.recipe import Shape
from engine.som.lattice import Lattice
from engine.som.start import principal_plane

_CELLS_PER_ROOT_ROW = 8
_MOST_CELLS = 900
_LONGEST_ASPECT = 1.6


def suggest_lattice(sample: Floats, n_rows: int, shape: Shape, for_classifier: bool = False) -> Lattice:
    """The sides follow the data's two leading spreads. A classifier wants finer cells."""
    cells = max(4, min(_CELLS_PER_ROOT_ROW * math.sqrt(n_rows), n_rows))
    if for_classifier:
        cells = max(cells, 15 * math.sqrt(n_rows))
    cells = min(cells, _MOST_CELLS)
    (first, second), _ = principal_plane(sample)
    aspect = min(math.sqrt(first / second), _LONGEST_ASPECT) if second > 0 else _LONGEST_ASPECT
    height = max(2, round(math.sqrt(cells / aspect)))
    return Lattice(max(height, round(cells / height)), height, shape)
