"""The figures of the clusters as they stand, after any edits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.figures import explained_variance, silhouette, stability_of
from engine.clusters.partition import Partition
from engine.clusters.rule import Space
from engine.clusters.settings import Clustering
from engine.clusters.verdict import Assessment
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, sample_indices

_RESAMPLES = 5
_RESAMPLED_SHARE = 0.8


def assess(
    evidence: Evidence,
    clustering: Clustering | None,
    partition: Partition,
    labels: Ints,
    progress: Progress = unwatched,
) -> Assessment:
    """`labels` are the clusters of the evidence's rows.

    There is no `clustering` to repeat, and so no stability, where each neuron is a cluster.
    """
    values = Space.filled(evidence.rows, evidence.sample.space.stand_ins)
    stability: tuple[float, ...] = ()
    if clustering is not None:
        known = [cluster.stability for cluster in partition.clusters]
        measured: Floats = np.ones(len(known))
        count = min(len(np.unique(labels)), evidence.most_clusters)
        if None in known and count > 1:
            if clustering.method == "auto":
                study = evidence.study(progress)
                labels_again = study.best(count).candidate.replicates
                measured = stability_of(labels[evidence.sample.positions], labels_again, len(known))
            else:
                labels_again = np.array(list(_replicates(evidence, clustering, count, progress)))
                measured = stability_of(labels, labels_again, len(known))
        stability = tuple(
            float(now if before is None else before) for before, now in zip(known, measured, strict=True)
        )
    assessment = Assessment(silhouette(values, labels), explained_variance(values, labels), stability)
    progress(1.0)
    return assessment


def _replicates(evidence: Evidence, clustering: Clustering, count: int, progress: Progress) -> Iterator[Ints]:
    """The rows' clusters when the same map is clustered again from part of them."""
    from engine.clusters.cell_methods import cluster_cells  # SciPy is slow to load

    n_rows, rng = len(evidence.cells), generator(evidence.seed, "resamples")
    for index in range(_RESAMPLES):
        within = part(progress, index / _RESAMPLES, (index + 1) / _RESAMPLES)
        within(0.0)
        kept = sample_indices(n_rows, max(1, round(_RESAMPLED_SHARE * n_rows)), rng)
        hits = np.bincount(evidence.cells[kept], minlength=len(evidence.hits))
        occupied = int(np.count_nonzero(hits))
        if clustering.method == "threshold" and occupied > 1:
            from engine.clusters.threshold import cluster_by_threshold  # scikit-learn is slow to load

            resampled = replace(evidence, hits=hits, seed=int(rng.integers(1 << 31)))
            yield cluster_by_threshold(resampled, clustering, within)[0][evidence.cells]
        else:
            yield cluster_cells(evidence, hits, clustering.method, min(count, occupied))[evidence.cells]
