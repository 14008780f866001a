"""Figures that tell how good a clustering is, without any labels."""

import numpy as np

from engine.clusters.kmeans import centres_of
from engine.core.arrays import Floats, Ints, cross_counts

_SILHOUETTE_ROWS = 2000


def silhouette(values: Floats, labels: Ints) -> float | None:
    """The mean over the first rows. None with a single cluster, and 0 if each row is alone in its own."""
    from sklearn.metrics import silhouette_score  # slow to load

    values, labels = values[:_SILHOUETTE_ROWS], labels[:_SILHOUETTE_ROWS]
    count = len(np.unique(labels))
    if count < 2:
        return None
    return float(silhouette_score(values.astype(np.float64), labels)) if count < len(labels) else 0.0


def explained_variance(values: Floats, labels: Ints) -> float:
    """The share of the variance of the `values` (rows x features) that lies between the clusters."""
    offsets = values - values.mean(axis=0)
    centres = centres_of(offsets, labels, int(labels.max()) + 1)
    between = float(np.bincount(labels) @ np.square(centres, dtype=np.float64).sum(axis=1))
    return min(1.0, between / (float(np.vecdot(offsets, offsets).sum(dtype=np.float64)) or 1))


def overlaps(labels: Ints, others: Ints, count: int) -> Floats:
    """Each of the `count` clusters' Jaccard overlap with its best match among the other clusters."""
    shared = cross_counts(labels, others, count, int(others.max()) + 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    best: Floats = (shared / np.maximum(either, 1)).max(axis=1)
    return best


def stability_of(labels: Ints, replicates: Ints, count: int) -> Floats:
    """Each cluster's mean overlap with its best match in the replicates (Hennig, 2007)."""
    mean: Floats = np.mean([overlaps(labels, others, count) for others in replicates], axis=0)
    return mean
