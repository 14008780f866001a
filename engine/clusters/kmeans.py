"""k-means over weighted points."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.distances import squared_distances

_MOST_STEPS = 50
_MOST_RUNS = 6
_CENTRES_IN_ALL_RUNS = 30
_DRAWS = 8


def centres_of(points: Floats, masses: Floats, labels: Ints, count: int) -> Floats:
    members = np.zeros((count, len(points)))
    members[labels, np.arange(len(points))] = masses
    centres: Floats = members @ points / np.maximum(members.sum(axis=1, keepdims=True), 1e-300)
    return centres


def settle(points: Floats, masses: Floats, labels: Ints) -> Ints:
    """Lloyd's steps from `labels`, ending early rather than leave a cluster empty."""
    count = int(labels.max()) + 1
    for _ in range(_MOST_STEPS):
        moved = squared_distances(points, centres_of(points, masses, labels, count)).argmin(axis=1)
        if (moved == labels).all() or not np.bincount(moved, minlength=count).all():
            break
        labels = moved
    return labels


def kmeans(points: Floats, masses: Floats, count: int, rng: np.random.Generator) -> Ints:
    """The best of a few runs from greedy k-means++ starts. There must be at least `count` points."""

    def scatter(labels: Ints) -> float:
        offsets = points - centres_of(points, masses, labels, count)[labels]
        return float(masses @ np.einsum("ij,ij->i", offsets, offsets))

    runs = max(1, min(_MOST_RUNS, _CENTRES_IN_ALL_RUNS // count))
    return min((settle(points, masses, _start(points, masses, count, rng)) for _ in range(runs)), key=scatter)


def _start(points: Floats, masses: Floats, count: int, rng: np.random.Generator) -> Ints:
    labels, nearest = np.zeros(len(points), np.intp), np.full(len(points), np.inf)
    free, founders = np.ones(len(points), bool), []
    for label in range(count):
        # The small term lets equal points found clusters of their own when no others are left.
        odds = np.cumsum(free * (masses * nearest + 1e-30) if label else masses)
        drawn = odds.searchsorted(rng.random(_DRAWS) * odds[-1], "right")
        squares = np.minimum(nearest, squared_distances(points[drawn], points))
        best = (squares @ masses).argmin()
        labels[squares[best] < nearest] = label
        nearest, free[drawn[best]] = squares[best], False
        founders.append(drawn[best])
    labels[founders] = np.arange(count)
    return labels
