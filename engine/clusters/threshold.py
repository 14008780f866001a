"""Clustering by threshold: a back-propagation network founds clusters, then close centres merge."""

from typing import NamedTuple

import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.settings import Clustering
from engine.clusters.verdict import Verdict
from engine.competitive.backprop import train_perceptron
from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.limits import MAX_CLUSTERS
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator
from engine.core.threads import spans
from engine.features.coded_rows import Rows

_FEW_ROWS = 1000
_MOST_NETWORK_INPUTS = 20
# With smaller inputs the network is so smooth that a cluster takes in the edge of its neighbour.
_INPUT_LENGTH = 3.0


class _Step(NamedTuple):
    """The clusters, the `gap` between the two closest means, and the sum of squares `between` all."""

    labels: Ints
    gap: float
    between: float


def cluster_by_threshold(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched
) -> tuple[Ints, Verdict]:
    """Each cell's cluster, and the verdict. At least two cells must hold rows.

    It works on the rows themselves if they are few, and else on the cells that hold them.
    """
    weights, rng = evidence.weights.astype(np.float64), generator(evidence.seed, "threshold")
    if len(evidence.rows) <= _FEW_ROWS:
        cells, masses = evidence.cells, np.ones(len(evidence.rows))
        vectors = evidence.rows.filled(evidence.weights[cells]).astype(np.float64)
    else:
        cells = np.flatnonzero(evidence.hits)
        vectors, masses = weights[cells], evidence.hits[cells].astype(np.float64)
    inputs, cell_inputs = _network_inputs(vectors, weights)
    founded = _found_clusters(inputs, clustering.output_threshold, rng, progress)
    steps = _merging_steps(evidence.rows, vectors, masses, founded, clustering.metric)
    limit = clustering.merge_threshold
    if limit is None:
        limit = _best_limit(steps, vectors, masses)
    merged = next(step.labels for step in steps if step.gap >= limit)
    outputs = train_perceptron(inputs, merged, rng)(cell_inputs)
    # A cell goes with most of its rows, and the network settles ties and empty cells.
    votes = cross_counts(cells, merged, *outputs.shape)
    scores = np.where(votes == votes.max(axis=1, keepdims=True), outputs, -np.inf)
    kept = np.unique(scores[cells].argmax(axis=1))
    verdict = Verdict("threshold", groups=int(founded.max()) + 1, count=len(kept), merge_distance=limit)
    return scores[:, kept].argmax(axis=1), verdict


def _network_inputs(vectors: Floats, others: Floats) -> tuple[Floats, Floats]:
    """The `vectors` centred, on few axes and at the network's scale, and the `others` treated alike."""
    mean = vectors.mean(axis=0)
    axes = np.linalg.svd(vectors - mean, full_matrices=False)[2][:_MOST_NETWORK_INPUTS].T
    inputs = (vectors - mean) @ axes
    scale = _INPUT_LENGTH / (np.sqrt((inputs**2).sum(axis=1).mean()) or 1)
    return scale * inputs, scale * (others - mean) @ axes


def _most_distant_pair(vectors: Floats) -> list[int]:
    lengths = (vectors**2).sum(axis=1)
    reach = [(lengths - 2 * vectors[span] @ vectors.T).max(axis=1) for span in spans(len(vectors), 256)]
    first = int(np.argmax(np.concatenate(reach) + lengths))
    return [first, int(np.argmax(lengths - 2 * vectors @ vectors[first]))]


def _found_clusters(vectors: Floats, threshold: float, rng: np.random.Generator, progress: Progress) -> Ints:
    """All vectors are shown again after each training, since a new cluster may suit an earlier one better."""
    founders, order = _most_distant_pair(vectors), rng.permutation(len(vectors))
    while True:
        progress(len(founders) / MAX_CLUSTERS)
        outputs = train_perceptron(vectors[founders], np.arange(len(founders)), rng)(vectors)
        known = outputs[founders]
        squares = (outputs**2).sum(axis=1, keepdims=True) - 2 * outputs @ known.T + (known**2).sum(axis=1)
        strangers = order[squares.min(axis=1)[order] / len(founders) > threshold**2]
        if not len(strangers) or len(founders) == MAX_CLUSTERS:
            return np.unique(squares.argmin(axis=1), return_inverse=True)[1]
        founders.append(int(strangers[0]))


def _merging_steps(rows: Rows, vectors: Floats, masses: Floats, labels: Ints, metric: str) -> list[_Step]:
    """Merges the two closest means until one is left. A vector counts as `masses` rows."""
    sizes = np.bincount(labels, masses)
    sums = np.array([masses[labels == label] @ vectors[labels == label] for label in range(len(sizes))])
    halfway = (rows.values.min(axis=0) + rows.values.max(axis=0)) / 2
    centre = sums.sum(axis=0) / sizes.sum()
    steps = []
    while len(alive := np.flatnonzero(sizes)) > 1:
        means = sums[alive] / sizes[alive, None]
        if metric == "hamming":
            answers = means > halfway
            distances = (answers[:, None] != answers) @ rows.shares
        else:
            distances = np.linalg.norm(means[:, None] - means, axis=2)
        np.fill_diagonal(distances, np.inf)
        keeper, joiner = alive[list(np.unravel_index(distances.argmin(), distances.shape))]
        between = float(sizes[alive] @ np.square(means - centre).sum(axis=1))
        steps.append(_Step(np.searchsorted(alive, labels), float(distances.min()), between))
        labels = np.where(labels == joiner, keeper, labels)
        sums[keeper] += sums[joiner]
        sizes[keeper], sizes[joiner] = sizes[keeper] + sizes[joiner], 0
    return [*steps, _Step(np.zeros_like(labels), np.inf, 0)]


def _best_limit(steps: list[_Step], vectors: Floats, masses: Floats) -> float:
    """The merging distance that leaves the highest variance ratio (Calinski and Harabasz, 1974).

    Unlike a jump in the distances, it is not swayed by a few rows that lie apart.
    """
    total = masses @ np.square(vectors - np.average(vectors, 0, masses)).sum(axis=1)
    best, limit, reached = -np.inf, 0.0, 0.0
    for step in steps[:-1]:
        # A merge may bring two means closer than the last pair was, and no limit stops between those two.
        if step.gap > reached:
            count, within = int(step.labels.max()) + 1, max(total - step.between, 1e-12)
            ratio = step.between / (count - 1) * (len(vectors) - count) / within
            if ratio > best:
                best, limit = ratio, (reached + step.gap) / 2
            reached = step.gap
    return limit
