"""Cells to clusters, by the method and the count that the recipe asks for."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, ward

from engine.arrays import Ints
from engine.clusters.evidence import Evidence
from engine.clusters.kmeans import settle, squared_distances
from engine.clusters.verdict import Verdict
from engine.errors import require
from engine.progress import Progress, unwatched
from engine.recipe import Clustering


def find_clusters(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched
) -> tuple[Ints, Verdict]:
    """A cluster from 0 for every cell, the empty ones too. Every cluster holds a training row."""
    if clustering.method == "threshold":
        from engine.clusters.threshold import cluster_by_threshold

        return cluster_by_threshold(evidence, clustering, progress)
    occupied = np.flatnonzero(evidence.hits)
    count = clustering.count or min(3, len(occupied))
    require(
        count <= len(occupied),
        f"{count} clusters are more than the {len(occupied)} cells that hold rows. Ask for fewer.",
    )
    points = evidence.weights[occupied].astype(np.float64)
    labels = cut_tree(ward(points), count)[:, 0] if count > 1 else np.zeros(len(points), np.intp)
    labels = settle(points, evidence.hits[occupied].astype(np.float64), labels)
    progress(1.0)
    nearest = squared_distances(evidence.weights, points).argmin(axis=1)
    nearest[occupied] = np.arange(len(occupied))
    return labels[nearest], Verdict(f"The rows fall into {count} groups.", support=((count, 1.0),))
