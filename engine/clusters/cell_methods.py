"""The methods that cluster the cells, so that a row's cluster is that of its nearest cell."""

import math
import warnings

import numpy as np

from engine.clusters.automatic.choice import choose
from engine.clusters.automatic.study import Study
from engine.clusters.evidence import Evidence
from engine.clusters.figures import overlaps
from engine.clusters.kmeans import nearest_centres
from engine.clusters.sample import Sample
from engine.clusters.settings import Clustering, ClusterMethod
from engine.clusters.verdict import FIRM, Verdict
from engine.clusters.ward import labels_after, renumbered, ward_merges
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress
from engine.core.threads import one_thread

_FEWEST_TESTED_ROWS = 16
# No real group is exactly Gaussian, and a test of every row would split them all.
_MOST_TESTED_ROWS = 250
_MOST_ROUND_CLUSTERS = 40


def cluster_map(
    evidence: Evidence, study: Study, clustering: Clustering, progress: Progress
) -> tuple[Ints, Verdict]:
    """Each cell's cluster, and the verdict. It is the `study` that knows whether there are natural groups."""
    choice = choose(study, clustering.significance)
    count = clustering.count or choice.count
    if clustering.method == "kmeans" and clustering.count is None and choice.groups > 1:
        count = _gmeans_count(evidence.sample, clustering.significance, study.most, progress)
    of_cell = cluster_cells(evidence, evidence.hits, clustering.method, count)
    natural = False
    if count == choice.groups > 1:
        found = of_cell[evidence.cells[evidence.sample.positions]]
        natural = bool(overlaps(choice.options[count].candidate.labels, found, count).min() >= FIRM)
    return of_cell, Verdict("borders", natural, choice.groups, int(of_cell.max()) + 1)


def cluster_cells(evidence: Evidence, hits: Ints, method: ClusterMethod, count: int) -> Ints:
    """Each cell's cluster by Ward's method or by k-means. At least `count` cells must have `hits`."""
    hits = evidence.counted_hits(hits, count)
    if method == "ward" or count == 1:
        return labels_after(ward_merges(evidence.weights, hits, evidence.lattice.edges, count), len(hits))
    occupied = np.flatnonzero(hits)
    centres = _kmeans(evidence.weights[occupied], count, evidence.seed, hits[occupied])[0]
    labels = nearest_centres(evidence.weights.astype(np.float64), centres)
    return renumbered(labels)


def _gmeans_count(sample: Sample, significance: float, most: int, progress: Progress) -> int:
    """G-means (Hamerly and Elkan, 2003): k-means gains a cluster while one does not look Gaussian."""
    points, most = sample.blurred, min(most, 10 if sample.has_steps else _MOST_ROUND_CLUSTERS)
    centres: Floats = points.mean(axis=0, keepdims=True, dtype=np.float64)
    labels: Ints = np.zeros(len(points), np.intp)
    while len(centres) < most:
        progress(len(centres) / most)
        halvings = [_halving(points[labels == label][:_MOST_TESTED_ROWS]) for label in range(len(centres))]
        halved = int(np.argmin([chance for chance, _ in halvings]))
        chance, halves = halvings[halved]
        if chance >= significance:
            break
        centres, labels = _kmeans(points, np.vstack([np.delete(centres, halved, axis=0), halves]))
    return max(2, len(centres))


def _kmeans(
    points: Floats, start: int | Floats, seed: int = 0, masses: Ints | None = None
) -> tuple[Floats, Ints]:
    """The centres and the labels. `start` is their count, or the centres to begin with."""
    from sklearn.cluster import KMeans  # slow to load
    from sklearn.exceptions import ConvergenceWarning

    if isinstance(start, int):
        model = KMeans(start, n_init=1 if masses is None else 10, random_state=seed)
    else:
        model = KMeans(len(start), init=start)
    with one_thread(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(points.astype(np.float64), sample_weight=masses)
    return model.cluster_centers_, model.labels_


def _halving(points: Floats) -> tuple[float, Floats]:
    """The p-value of the points being Gaussian along the line between their halves, and the halves."""
    from scipy.stats import anderson  # slow to load

    if len(np.unique(points, axis=0)) < _FEWEST_TESTED_ROWS:
        return 1.0, points
    halves = _kmeans(points, 2)[0]
    misfit = float(anderson(points @ (halves[1] - halves[0]), method="interpolate").statistic)  # type: ignore[call-overload]
    # SciPy's own p-value stops at 0.01, so this is the formula of D'Agostino and Stephens (1986).
    misfit = min(misfit * (1 + 0.75 / len(points) + 2.25 / len(points) ** 2), 100)
    return (0.5 if misfit < 0.6 else math.exp(1.2937 - 5.709 * misfit + 0.0186 * misfit**2)), halves
