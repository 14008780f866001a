"""Distances between all pairs of two small sets of points."""

import numpy as np

from engine.core.arrays import Floats


def squared_distances(first: Floats, second: Floats) -> Floats:
    """From first (m x d) to second (n x d), as m x n. One matrix product, unlike SciPy's cdist."""
    squares: Floats = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.maximum(squares, 0, out=squares)
