"""The probability of each class in each cell."""

from itertools import product

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.som.cell_values import fill_from_nearest
from engine.som.lattice import Lattice
from engine.som.neighbourhood import spread

_RADII = (0.0, 0.5, 0.75, 1.0, 1.5, 2.0)
_PRIOR_ROWS = (0.1, 1.0, 4.0)


def cell_chances(counts: Ints, weights: Floats, lattice: Lattice | None) -> Floats:
    """Cells x classes, from the `counts` of rows in the same shape.

    A cell has too few rows for a rate of its own, so it borrows from its neighbours on the `lattice`, if
    there is one, and from the whole table (Nadaraya and Watson's kernel estimate, with a prior). How much it
    borrows is chosen by the likelihood of each row with that row left out.
    """
    overall, seen = counts.sum(axis=0) / counts.sum(), counts > 0
    smoothed = (
        [spread(counts.astype(float), lattice, radius, "gaussian") for radius in _RADII]
        if lattice
        else [counts]
    )

    def likelihood(borrowed: Floats) -> float:
        others = np.broadcast_to(borrowed.sum(axis=1, keepdims=True), counts.shape)[seen] - 1
        return float(counts[seen] @ np.log((borrowed[seen] - 1) / others))

    best = max((near + rows * overall for near, rows in product(smoothed, _PRIOR_ROWS)), key=likelihood)
    own = np.where(seen.any(axis=1), np.arange(len(counts)), np.nan)
    chances: Floats = (best / best.sum(axis=1, keepdims=True))[fill_from_nearest(own, weights).astype(int)]
    return chances
