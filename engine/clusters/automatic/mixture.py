"""A mixture of Gaussians, fitted by EM (Dempster, Laird and Rubin, 1977).

scikit-learn's cannot lend a small cluster the common shape or allow for the steps of categories, and without
either it gives a cluster to every yes or no.
"""

import numpy as np

from engine.clusters.kmeans import LEAST_EXPONENT
from engine.clusters.rule import FEWEST_ROWS, Prototypes
from engine.clusters.sample import Sample
from engine.core.arrays import Bools, Floats, Ints

_MOST_STEPS, _SETTLED = 25, 5e-4
# No Gaussian is narrower than the blur and this share of a cluster's usual variance.
_SPREAD_SHARE = 0.03
# Among measurements, equal values mostly come from rounding, so only this share of their blur counts.
_ROUNDING_SHARE = 0.3


class Mixture:
    """Fits mixtures to one sample. It keeps the axes' products, so a step is two matrix products."""

    def __init__(self, sample: Sample) -> None:
        self.points, self._blur = sample.points, sample.blur * (1 if sample.has_steps else _ROUNDING_SHARE)
        extended = np.insert(sample.points, 0, 1, axis=1).T.copy()
        self._pairs = first, second = np.triu_indices(len(extended))
        self._terms = (extended[first] * extended[second]).T.copy()

    def fit(self, labels: Ints, spread: float, kept: Bools | slice = slice(None)) -> Prototypes:
        """EM from `labels`, on the `kept` points. `spread` is a cluster's usual variance."""
        terms, count, (first, second) = self._terms[kept], int(labels.max()) + 1, self._pairs
        identity, likelihood = np.eye(len(self._blur)), -np.inf
        floor = self._blur + _SPREAD_SHARE * (spread + 0.01) * identity
        shares = (labels[kept] == np.arange(count)[:, None]).astype(np.float32)
        moments = np.empty((count, len(identity) + 1, len(identity) + 1))
        for _ in range(_MOST_STEPS):
            moments[:, first, second] = moments[:, second, first] = shares @ terms
            sizes = moments[:, :1, :1] + 1e-6
            means = moments[:, 1:, :1] / sizes
            scatters = moments[:, 1:, 1:] - sizes * means * means.mT
            # Each cluster borrows the common shape, as if from two more rows for each axis.
            borrowed, common = 2 * len(identity), scatters.sum(axis=0) / sizes.sum()
            covariances = (scatters + borrowed * common) / (sizes + borrowed) + floor
            whiteners = np.linalg.inv(np.linalg.cholesky(covariances))
            penalties = np.linalg.slogdet(covariances)[1] - 2 * np.log(sizes.ravel() / len(terms))
            penalties += (whiteners @ floor * whiteners).sum(axis=(1, 2))
            # A log-density is a quadratic form of (1, point), and so a sum of the terms.
            affine = np.concatenate([-whiteners @ means, whiteners], axis=2)
            scorer = (affine.mT @ affine)[:, first, second] * np.where(first == second, -0.5, -1)
            scorer[:, 0] -= penalties / 2
            scores: Floats = scorer.astype(np.float32) @ terms.T
            shares = np.exp(np.maximum(scores - (best := scores.max(axis=0)), LEAST_EXPONENT))
            shares /= (totals := shares.sum(axis=0))
            before, likelihood = likelihood, float((best + np.log(totals)).mean())
            # Left to go on, a dwindling cluster would end as a row or two.
            if abs(likelihood - before) < _SETTLED or shares.sum(axis=1).min() < 2 * FEWEST_ROWS:
                break
        fewest = int(np.bincount(shares.argmax(axis=0), minlength=count).min())
        centres, *shape = (np.asarray(part, np.float32) for part in (means[..., 0], whiteners, penalties))
        return Prototypes(centres, np.arange(count), fewest, *shape)
