"""The three ways to make so many clusters of a sample, and how well resampled rows find each again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.clusters.figures import stability_of
from engine.clusters.kmeans import centres_of, lloyd, nearest_centres, seed_centres
from engine.clusters.mixture import Mixture
from engine.clusters.rule import FEWEST_ROWS, Prototypes
from engine.clusters.spanning_tree import SpanningTree
from engine.core.arrays import Bools, Floats, Ints
from engine.core.sampling import generator

_RUNS, _SEEDING_ROWS = 8, 600
# The softness of k-means, against the widest variance within its clusters. At 2 its centres begin to merge.
_TEMPERATURE = 1.0
_KMEANS_RESAMPLES, _MIXTURE_RESAMPLES = 20, 4
_MOST_PROTOTYPES = 400


@dataclass(frozen=True)
class Candidate:
    """One clustering of the sample's points.

    `resample` makes it anew from several parts of the points, as resamples x points, with -1 for no label.
    """

    kind: Literal["compact", "mixture", "tree"]
    prototypes: Prototypes
    labels: Ints
    resample: Callable[[], Ints]

    @cached_property
    def replicates(self) -> Ints:
        return self.resample()

    @cached_property
    def stability(self) -> Floats:
        """For each cluster, from 0 to 1."""
        return stability_of(self.labels, self.replicates, int(self.prototypes.owners.max()) + 1)


def fewest_points(n_points: int, count: int) -> float:
    """A cluster with fewer is a few stray rows, unless its border is real."""
    return max(min(FEWEST_ROWS, n_points / (3 * count)), n_points / (10 * count))


def kmeans_runs(points: Floats, start: Floats) -> Floats:
    """Runs x count x axes, best first: k-means from the `start` and from random ones."""
    count = len(start)
    seeds = seed_centres(
        points[:_SEEDING_ROWS], count, _RUNS if count <= 10 else 1, generator(count, "k-means")
    )
    centres, costs = lloyd(points, np.concatenate([start[None], seeds]), steps=10)
    ranked: Floats = centres[costs.sum(axis=1, dtype=np.float64).argsort(kind="stable")]
    return ranked


def compact(points: Floats, runs: Floats) -> Candidate:
    """Soft k-means. Rows near a border pull on both centres, so a few rows more or less hardly move it."""
    count, kept = runs.shape[1], points
    for _ in range(3):
        # A centre that serves a few stray rows is wasted. They are left out, and join the nearest cluster.
        labels = nearest_centres(kept, runs[0])
        is_stray = np.bincount(labels)[labels] < fewest_points(len(points), count)
        if not is_stray.any() or len(np.unique(kept[~is_stray], axis=0)) < 2 * count:
            break
        kept = kept[~is_stray]
        runs = kmeans_runs(kept, kept[:count])
    offsets = kept - runs[0][nearest_centres(kept, runs[0])]
    softest = _TEMPERATURE * float(np.linalg.eigvalsh(offsets.T @ offsets / len(kept))[-1])
    for temperature in (softest, 0.0):
        rivals, costs = lloyd(kept, runs, 12, temperature)
        centres = lloyd(kept, rivals[[costs.sum(axis=1, dtype=np.float64).argmin()]], 30, temperature)[0][0]
        labels = nearest_centres(points, centres)
        if np.bincount(labels, minlength=count).min() >= fewest_points(len(points), count):
            break

    def resample() -> Ints:
        # Each half of the rows starts from the run that suits it best, which need not be the one chosen.
        halves = _halves(_KMEANS_RESAMPLES, len(kept)).astype(np.float32)
        found, _ = lloyd(kept, rivals[(halves @ costs.T).argmin(axis=1)], 8, temperature, halves)
        return np.array([nearest_centres(points, again) for again in found], np.int8)

    return Candidate(
        "compact",
        Prototypes(centres, np.arange(count), int(np.bincount(labels, minlength=count).min())),
        labels,
        resample,
    )


def mixtures(mixture: Mixture, starts: list[Ints], spread: float) -> list[Candidate]:
    """A mixture of Gaussians from each of the `starts`, the likeliest first."""
    fits = [mixture.fit(labels, spread) for labels in starts]

    def resampler(own: Ints) -> Callable[[], Ints]:
        return lambda: np.array(
            [
                mixture.fit(own, spread, np.flatnonzero(half)).labels
                for half in _halves(_MIXTURE_RESAMPLES, len(own))
            ],
            np.int8,
        )

    # Resamples begin where the fit began, so that they have the same way to go.
    return [
        Candidate("mixture", fit.prototypes, fit.labels, resampler(labels))
        for fit, labels in sorted(
            zip(fits, starts, strict=True), key=lambda pair: -pair[0].likelihoods.mean()
        )
    ]


def tree_cut(points: Floats, tree: SpanningTree, count: int) -> Candidate:
    """The tree's clusters, each covered by small prototypes so that the rule holds no row."""
    labels = tree.cut(count)
    rows_a_prototype = max(FEWEST_ROWS + 1, len(points) / _MOST_PROTOTYPES)
    covers = [_cover(points[labels == label], rows_a_prototype) for label in range(count)]
    owners = np.repeat(np.arange(count), [len(cover) for cover in covers])
    prototypes = Prototypes(np.vstack(covers), owners, min(FEWEST_ROWS, int(np.bincount(labels).min())))
    return Candidate("tree", prototypes, prototypes.clusters(points), lambda: tree.resampled_cuts(count))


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


def _halves(count: int, n_points: int) -> Bools:
    """Count x points: random halves, each followed by its opposite."""
    halves = generator(0, "halves").permuted(np.tile(np.arange(n_points) % 2 == 0, (count // 2, 1)), axis=1)
    return np.stack([halves, ~halves], axis=1).reshape(count, n_points)
