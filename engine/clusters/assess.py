"""How good a clustering is, without any labels."""

from dataclasses import replace

import msgspec
import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.find import find_clusters
from engine.clusters.kmeans import centres_of
from engine.clusters.settings import Clustering
from engine.clusters.survey import placed_rows
from engine.clusters.verdict import Assessment
from engine.core.arrays import Floats, Ints
from engine.core.distances import squared_distances
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, sample_indices
from engine.som.batch import sum_by_group

_SILHOUETTE_ROWS = 2000
_RESAMPLES = 5
_RESAMPLED_SHARE = 0.8
_MOST_RESAMPLED_ROWS = 5000


def assess(
    evidence: Evidence, clustering: Clustering | None, labels: Ints, progress: Progress = unwatched
) -> Assessment:
    """`labels` are the cells' clusters, which the user may have edited.

    There is no `clustering` to repeat, and so no stability, where each neuron is a cluster.
    """
    rows, cells = placed_rows(evidence)
    some = sample_indices(len(rows), _SILHOUETTE_ROWS, generator(evidence.seed, "silhouette"))
    return Assessment(
        silhouette(rows[some], labels[cells[some]]),
        explained_variance(rows, labels[cells]),
        _stability(evidence, clustering, labels, cells, progress) if clustering else (),
    )


def silhouette(rows: Floats, labels: Ints) -> float | None:
    """None with a single cluster. A row that is alone in its cluster scores 0."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    rows, everyone = rows.astype(np.float64), np.arange(len(rows))
    totals = sum_by_group(np.sqrt(squared_distances(rows, rows)), labels, len(sizes))
    within = totals[labels, everyone] / np.maximum(sizes[labels] - 1, 1)
    totals[labels, everyone] = np.inf
    nearest = (totals / sizes[:, None]).min(axis=0)
    return float(np.mean((sizes[labels] > 1) * (nearest - within) / np.maximum(nearest, within).clip(1e-300)))


def explained_variance(rows: Floats, labels: Ints) -> float:
    rows = rows - rows.mean(axis=0, dtype=np.float64)
    centres = centres_of(rows, np.ones(len(rows)), labels, int(labels.max()) + 1)
    between = float(np.bincount(labels) @ np.square(centres).sum(axis=1))
    return min(1.0, between / (float(np.square(rows).sum()) or 1))


def _stability(
    evidence: Evidence, clustering: Clustering, labels: Ints, cells: Ints, progress: Progress
) -> tuple[float, ...]:
    """Each cluster's mean Jaccard overlap with its best match among clusters found from part of the rows."""
    count, n_cells = int(labels.max()) + 1, len(labels)
    size = min(max(1, round(_RESAMPLED_SHARE * len(cells))), _MOST_RESAMPLED_ROWS)
    held = np.count_nonzero(np.bincount(labels, evidence.hits))
    overlaps = np.zeros(count)
    for index in range(_RESAMPLES):
        rng = generator(evidence.seed, f"resample {index}")
        kept = sample_indices(len(cells), size, rng)
        hits = np.bincount(cells[kept], minlength=n_cells)
        if clustering.method != "threshold":
            clustering = msgspec.structs.replace(clustering, count=int(min(held, np.count_nonzero(hits))))
        resampled = replace(
            evidence, hits=hits, rows=evidence.rows.take(kept), seed=int(rng.integers(1 << 31))
        )
        found, _ = find_clusters(
            resampled, clustering, part(progress, index / _RESAMPLES, (index + 1) / _RESAMPLES)
        )
        shared = np.zeros((count, int(found.max()) + 1))
        np.add.at(shared, (labels, found), evidence.hits)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        overlaps += (shared / np.maximum(either, 1)).max(axis=1)
    progress(1.0)
    return tuple((overlaps / _RESAMPLES).tolist())
