"""Sammon's projection: the cells on a plane, with the short distances kept best."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.distances import squared_distances
from engine.core.sampling import generator, sample_indices
from engine.som.principal import principal_plane

_ITERATIONS = 60
# On a larger map each cell is placed against this many others, which bounds time and memory.
_PAIRS = 400_000


def sammon(weights: Floats) -> Floats:
    """Places (cells x 2) for the `weights` (cells x features), after Sammon (1969).

    From the principal plane, lowers the sum of (planar - true distance)^2 / true distance.
    """
    centred = (weights - weights.mean(axis=0)).astype(np.float64)
    size = np.abs(centred).max() or 1.0
    centred /= size
    anchors = sample_indices(len(weights), max(50, _PAIRS // len(weights)), generator(0, "sammon"))
    true = _distances(centred, centred[anchors]).astype(np.float32)
    pulls = np.divide(1, true, out=np.zeros_like(true), where=true > 1e-4)
    total_pull = pulls.sum(axis=1, keepdims=True)
    points = (centred @ principal_plane(centred)[1].T).astype(np.float32)
    for _ in range(_ITERATIONS):
        fixed = points[anchors]
        pushes = (pulls > 0) / np.maximum(_distances(points, fixed), np.float32(1e-3))
        goals = (pulls - pushes) @ fixed + pushes.sum(axis=1, keepdims=True) * points
        points = (points + np.divide(goals, total_pull, out=points.copy(), where=total_pull > 0)) / 2
    projected: Floats = points * size
    return projected


def _distances(points: Floats, others: Floats) -> Floats:
    distances: Floats = np.sqrt(squared_distances(points, others))
    return distances
