"""A mixture of Gaussians, fitted by EM (Dempster, Laird and Rubin, 1977).

scikit-learn's cannot lend a small cluster the common shape or allow for the steps of categories, and without
either it gives a cluster to every yes or no.
"""

from typing import NamedTuple

import numpy as np

from engine.clusters.kmeans import LEAST_EXPONENT
from engine.clusters.rule import FEWEST_ROWS, Prototypes
from engine.clusters.sample import Sample
from engine.core.arrays import Floats, Ints

_MOST_STEPS, _SETTLED = 25, 5e-4
_BLUR_SHARE = 0.6
_LEAST_SHARE_OF_SPREAD, _LEAST_VARIANCE = 0.03, 3e-4


class Fit(NamedTuple):
    """`labels` and `likelihoods` (their logarithms) have an entry for each of the sample's points."""

    prototypes: Prototypes
    labels: Ints
    likelihoods: Floats


class Mixture:
    """Fits mixtures to one sample. It keeps the axes' products, so a step is two matrix products."""

    def __init__(self, sample: Sample) -> None:
        points, self._blur = sample.points, sample.blur
        self._n_axes = points.shape[1]
        self._pairs = first, second = np.triu_indices(self._n_axes)
        ones = np.ones(len(points), np.float32)
        self._terms = np.ascontiguousarray(
            np.column_stack([ones, points, points[:, first] * points[:, second]])
        )

    def fit(self, labels: Ints, spread: float, kept: Ints | None = None) -> Fit:
        """EM from `labels`, on the `kept` points or on all. `spread` is a cluster's usual variance."""
        terms = self._terms if kept is None else self._terms[kept]
        starts = labels if kept is None else labels[kept]
        shares: Floats = (starts == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
        least = _LEAST_SHARE_OF_SPREAD * spread + _LEAST_VARIANCE
        floor, likelihood = _BLUR_SHARE * self._blur + least * np.eye(self._n_axes), -np.inf
        for step in range(_MOST_STEPS):
            sums = (shares @ terms).astype(np.float64)
            # Left to go on, a dwindling cluster would end as a row or two.
            if step and sums[:, 0].min() < 2 * FEWEST_ROWS:
                break
            means, precisions, penalties = self._gaussians(sums, floor)
            scorer = self._scorer(means, precisions, penalties)
            shares, likelihoods = _shares(scorer @ terms.T)
            before, likelihood = likelihood, float(likelihoods.mean())
            if abs(likelihood - before) < _SETTLED:
                break
        if kept is not None:
            shares, likelihoods = _shares(scorer @ self._terms.T)
        whiteners = np.linalg.cholesky(precisions).transpose(0, 2, 1).astype(np.float32)
        labels = shares.argmax(axis=0)
        prototypes = Prototypes(
            centres=means.astype(np.float32),
            owners=np.arange(len(means)),
            fewest_rows=int(np.bincount(labels, minlength=len(means)).min()),
            whiteners=whiteners,
            penalties=penalties.astype(np.float32),
        )
        return Fit(prototypes, labels, likelihoods)

    def _gaussians(self, sums: Floats, floor: Floats) -> tuple[Floats, Floats, Floats]:
        """The means, precisions and penalties that go with each cluster's sums of the terms."""
        n_axes, (first, second) = self._n_axes, self._pairs
        sizes = sums[:, 0] + 1e-6
        means = sums[:, 1 : 1 + n_axes] / sizes[:, None]
        scatters = np.empty((len(sums), n_axes, n_axes))
        scatters[:, first, second] = scatters[:, second, first] = sums[:, 1 + n_axes :]
        scatters -= sizes[:, None, None] * means[:, :, None] * means[:, None]
        # Each cluster borrows the common shape, as if from two more rows for each axis.
        borrowed, common = 2 * n_axes, scatters.sum(axis=0) / sizes.sum()
        covariances = (scatters + borrowed * common) / (sizes + borrowed)[:, None, None] + floor
        precisions = np.linalg.inv(covariances)
        penalties = np.linalg.slogdet(covariances)[1] + (precisions * floor).sum(axis=(1, 2))
        return means, precisions, penalties - 2 * np.log(sizes / sizes.sum())

    def _scorer(self, means: Floats, precisions: Floats, penalties: Floats) -> Floats:
        """Clusters x terms. Its product with a point's terms is the log-density of each Gaussian there."""
        first, second = self._pairs
        pulls = np.einsum("kij,kj->ki", precisions, means)
        constants = -(penalties + (pulls * means).sum(axis=1)) / 2
        squares = precisions[:, first, second] * np.where(first == second, -0.5, -1)
        return np.column_stack([constants, pulls, squares]).astype(np.float32)


def _shares(scores: Floats) -> tuple[Floats, Floats]:
    """From log-densities (clusters x points): the clusters' shares of each point, and its likelihood."""
    best = scores.max(axis=0)
    shares = np.exp(np.maximum(scores - best, LEAST_EXPONENT))
    totals = shares.sum(axis=0)
    return shares / totals, best + np.log(totals)
