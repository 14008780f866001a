"""k-means over weighted points."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.som.batch import sum_by_group

_MOST_STEPS = 50


def squared_distances(first: Floats, second: Floats) -> Floats:
    squares: Floats = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.maximum(squares, 0, out=squares)


def centres_of(points: Floats, masses: Floats, labels: Ints, count: int) -> Floats:
    totals = np.bincount(labels, masses, count)
    return sum_by_group(points * masses[:, None], labels, count) / np.maximum(totals, 1e-300)[:, None]


def settle(points: Floats, masses: Floats, labels: Ints) -> Ints:
    """Lloyd's steps from `labels`, ending early rather than leave a cluster empty."""
    count = int(labels.max()) + 1
    for _ in range(_MOST_STEPS):
        moved = squared_distances(points, centres_of(points, masses, labels, count)).argmin(axis=1)
        if (moved == labels).all() or not np.bincount(moved, minlength=count).all():
            break
        labels = moved
    return labels
