"""The three ways to make so many clusters of a sample, and how well resampled rows find each again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.clusters.automatic.mixture import Mixture
from engine.clusters.automatic.neighbours import CHANCE_CUT, Neighbours
from engine.clusters.automatic.spanning_tree import SpanningTree
from engine.clusters.figures import stability_of
from engine.clusters.kmeans import centres_of, kmeans_runs, lloyd, nearest_centres, seed_centres
from engine.clusters.rule import FEWEST_ROWS, Prototypes
from engine.core.arrays import Bools, Floats, Ints
from engine.core.sampling import generator

# The softness of k-means, against the widest variance within its clusters. At 2 its centres begin to merge.
_TEMPERATURE = 1.3
_RESAMPLES, _MIXTURE_RESAMPLES = 10, 4
_MOST_PROTOTYPES = 400


@dataclass(frozen=True)
class Candidate:
    """One clustering of the sample's points.

    `resample` makes it anew from several parts of the points, each time with -1 for a point without a label.
    """

    prototypes: Prototypes
    labels: Ints
    resample: Callable[[], list[Ints]]

    @cached_property
    def replicates(self) -> Ints:
        return np.array(self.resample(), np.int8)

    @cached_property
    def stability(self) -> Floats:
        """For each cluster, from 0 to 1. Half of the rows cannot find one of which they hold no row."""
        sizes = np.bincount(self.labels, minlength=int(self.prototypes.owners.max()) + 1)
        return stability_of(self.labels, self.replicates, len(sizes)) * (1 - 0.5**sizes)


def fewest_points(n_points: int, count: int) -> float:
    """A cluster with fewer is a few stray rows, unless its border is real."""
    return max(min(FEWEST_ROWS + 1, n_points / (3 * count)), n_points / (10 * count))


def compact(points: Floats, runs: Floats) -> Candidate:
    """Soft k-means. Rows near a border pull on both centres, so a few rows more or less hardly move it."""
    count, kept, fewest = runs.shape[1], points, fewest_points(len(points), runs.shape[1])
    for _ in range(3):
        # A centre that serves a few stray rows is wasted. They are left out, and join the nearest cluster.
        labels = nearest_centres(kept, runs[0])
        is_stray = np.bincount(labels)[labels] < fewest
        if not is_stray.any() or len(np.unique(kept[~is_stray], axis=0)) < 2 * count:
            break
        kept = kept[~is_stray]
        runs = kmeans_runs(kept, kept[:count])
    offsets = kept - runs[0][nearest_centres(kept, runs[0])]
    for temperature in (_TEMPERATURE * float(np.linalg.eigvalsh(offsets.T @ offsets / len(kept))[-1]), 0.0):
        rivals, costs = lloyd(kept, runs, 12, temperature)
        centres = lloyd(kept, rivals[[costs.sum(axis=1, dtype=np.float64).argmin()]], 30, temperature)[0][0]
        labels = nearest_centres(points, centres)
        if np.bincount(labels, minlength=count).min() >= fewest:
            break
    # Where few rows differ, two centres can fall together. The idle one takes the row that is served worst.
    while not (sizes := np.bincount(labels, minlength=count)).all():
        centres[sizes.argmin()] = points[np.square(points - centres[labels]).sum(axis=1).argmax()]
        labels = np.square(points[:, None] - centres).sum(axis=2).argmin(axis=1)

    def resample() -> list[Ints]:
        # Each half of the rows starts from the run that suits it best, which need not be the one chosen.
        halves = _halves(len(kept)).astype(np.float32)
        found, _ = lloyd(kept, rivals[(halves @ costs.T).argmin(axis=1)], 8, temperature, halves)
        return [nearest_centres(points, again) for again in found]

    return Candidate(Prototypes(centres, np.arange(count), int(sizes.min())), labels, resample)


def gaussians(mixture: Mixture, neighbours: Neighbours, start: Ints, rival: Candidate) -> Candidate:
    """A mixture from the `start`. In a resample it has to hold its own against one from the `rival`'s."""
    points = mixture.points
    spread = float(np.square(points - rival.prototypes.centres[rival.labels]).mean())
    prototypes = mixture.fit(start, spread)
    labels = prototypes.clusters(points)

    def again(other: Ints, half: Bools) -> Ints:
        own, others = (mixture.fit(begin, spread, half).clusters(points) for begin in (labels, other))
        return own if neighbours.cut(own) + CHANCE_CUT < neighbours.cut(others) else others

    halves = _halves(len(points))[:_MIXTURE_RESAMPLES]
    return Candidate(prototypes, labels, lambda: list(map(again, rival.replicates, halves)))


def tree_cut(points: Floats, tree: SpanningTree, count: int) -> Candidate:
    """The tree's clusters, each covered by small prototypes so that the rule holds no row."""
    labels = tree.cut(count)
    rows_a_prototype = max(FEWEST_ROWS + 1, len(points) / _MOST_PROTOTYPES)
    covers = [_cover(points[labels == label], rows_a_prototype) for label in range(count)]
    owners = np.repeat(np.arange(count), [len(cover) for cover in covers])
    prototypes = Prototypes(np.vstack(covers), owners, min(FEWEST_ROWS, int(np.bincount(labels).min())))
    return Candidate(prototypes, prototypes.clusters(points), lambda: list(tree.resampled_cuts(count)))


def _cover(points: Floats, rows_a_prototype: float) -> Floats:
    """k-means centres, of which none is the mean of fewer than FEWEST_ROWS points."""
    count = max(1, int(len(points) / rows_a_prototype))
    centres = lloyd(points, seed_centres(points, count, 1, generator(0, "cover")), steps=3)[0][0]
    while True:
        labels = nearest_centres(points, centres)
        sizes = np.bincount(labels, minlength=len(centres))
        small = np.count_nonzero(sizes < FEWEST_ROWS)
        if not small or len(centres) == 1:
            return centres_of(points, labels, len(centres))
        centres = np.delete(centres, sizes.argsort(kind="stable")[: max(1, small // 3)], axis=0)


def _halves(n_points: int) -> Bools:
    """Resamples x points: random halves, each followed by its opposite."""
    halves = generator(0, "halves").permuted(np.tile(np.arange(n_points) % 2, (_RESAMPLES // 2, 1)), axis=1)
    return np.stack([halves == 0, halves == 1], axis=1).reshape(_RESAMPLES, n_points)
