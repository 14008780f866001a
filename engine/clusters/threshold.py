"""Clustering by threshold: a back-propagation network founds clusters, then close centres merge."""

import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.settings import Clustering
from engine.clusters.verdict import Verdict
from engine.competitive.backprop import train_perceptron
from engine.core.arrays import Floats, Ints
from engine.core.limits import MAX_CLUSTERS
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator
from engine.core.threads import spans

_MOST_NETWORK_INPUTS = 20
# With smaller inputs the network is so smooth that a cluster takes in the edge of its neighbour.
_INPUT_LENGTH = 3.0


def cluster_by_threshold(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched
) -> tuple[Ints, Verdict]:
    """Each cell's cluster, and the verdict. At least two cells must hold rows."""
    occupied, rng = np.flatnonzero(evidence.hits), generator(evidence.seed, "threshold")
    vectors = _network_inputs(evidence.weights, occupied)
    founded = _found_clusters(vectors[occupied], clustering.output_threshold, rng, progress)
    steps = _merging_steps(evidence, occupied, founded, clustering.metric)
    gaps = np.array([gap for gap, _ in steps])
    limit = clustering.merge_threshold
    if limit is None:
        # Between the two successive merges whose distances differ most.
        reached = np.maximum.accumulate(np.append(0, gaps[:-1]))
        widest = int(np.argmax(np.diff(reached)[1:])) + 1 if len(reached) > 2 else 0
        limit = float(reached[widest : widest + 2].mean())
    merged = np.unique(steps[int(np.argmax(gaps >= limit))][1], return_inverse=True)[1]
    labels = train_perceptron(vectors[occupied], merged, rng)(vectors).argmax(axis=1)
    labels[occupied] = merged
    return labels, Verdict(
        "threshold", groups=int(founded.max()) + 1, count=int(merged.max()) + 1, merge_distance=limit
    )


def _network_inputs(weights: Floats, occupied: Ints) -> Floats:
    centred = (weights - weights[occupied].mean(axis=0)).astype(np.float64)
    if centred.shape[1] > _MOST_NETWORK_INPUTS:
        centred = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_MOST_NETWORK_INPUTS:]
    scaled: Floats = _INPUT_LENGTH * centred / (np.sqrt((centred[occupied] ** 2).sum(axis=1).mean()) or 1)
    return scaled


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


def _merging_steps(evidence: Evidence, occupied: Ints, labels: Ints, metric: str) -> list[tuple[float, Ints]]:
    """The labels at each step of merging the two closest means, with those means' distance."""
    weights, hits = evidence.weights[occupied].astype(np.float64), evidence.hits[occupied]
    masses = np.bincount(labels, hits)
    sums = np.array([hits[labels == label] @ weights[labels == label] for label in range(len(masses))])
    halfway = (evidence.rows.values.min(axis=0) + evidence.rows.values.max(axis=0)) / 2
    steps = []
    while len(alive := np.flatnonzero(masses)) > 1:
        means = sums[alive] / masses[alive, None]
        if metric == "hamming":
            answers = means > halfway
            distances = (answers[:, None] != answers) @ evidence.rows.shares
        else:
            distances = np.linalg.norm(means[:, None] - means, axis=2)
        np.fill_diagonal(distances, np.inf)
        keeper, joiner = alive[list(np.unravel_index(distances.argmin(), distances.shape))]
        steps.append((float(distances.min()), labels))
        labels = np.where(labels == joiner, keeper, labels)
        sums[keeper] += sums[joiner]
        masses[keeper], masses[joiner] = masses[keeper] + masses[joiner], 0
    return [*steps, (np.inf, labels)]
