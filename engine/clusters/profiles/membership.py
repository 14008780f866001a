"""Which cluster each row is in, and counts by cluster."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints, count_codes
from engine.core.sampling import generator

_SAMPLED_ROWS = 30_000


@dataclass(frozen=True)
class Membership:
    """Which cluster each row is in: `labels` is its position among the `count` clusters, or -1."""

    labels: Ints
    count: int

    @cached_property
    def sizes(self) -> Ints:
        return count_codes(self.labels, self.count)

    @cached_property
    def members(self) -> list[Ints]:
        """The positions of each cluster's rows."""
        by_cluster = np.argsort(self.labels.astype(np.int16), kind="stable")
        starts = len(self.labels) - self.sizes[::-1].cumsum()[::-1]
        return list(np.split(by_cluster, starts)[1:])

    @cached_property
    def sample(self) -> tuple[Ints, Floats]:
        """Some rows of every cluster, however small, and how many rows each stands for."""
        chances = np.minimum(1, _SAMPLED_ROWS / self.count / np.maximum(self.sizes, 1))
        draws = generator(0, "profiles").random(len(self.labels), np.float32)
        rows = np.flatnonzero(draws < np.append(chances, 0).astype(np.float32)[self.labels])
        return rows, 1 / chances[self.labels[rows]]

    def tally(self, bins: Ints, n_bins: int) -> Floats:
        """Estimated rows of each cluster in each bin, given the sample's bins (-1 for a gap)."""
        rows, weights = self.sample
        pairs = self.labels[rows].astype(np.int64) * (n_bins + 1) + bins + 1
        counts = np.bincount(pairs, weights, self.count * (n_bins + 1)).astype(float)
        return counts.reshape(self.count, -1)[:, 1:]


def as_shares(counts: np.ndarray) -> Floats:
    """Each row of counts as parts of its sum."""
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    return shares


def with_whole(counts: np.ndarray) -> np.ndarray:
    """The clusters' counts, then the whole table's."""
    return np.vstack([counts, counts.sum(axis=0)])


def against_rest(counts: Floats) -> tuple[Floats, Floats]:
    """Each cluster's shares and the other rows'; both 0 where either has no value."""
    rest = np.maximum(counts.sum(axis=0) - counts, 0)
    comparable = ((counts.sum(axis=1) > 0) & (rest.sum(axis=1) > 0.5))[:, None]
    return as_shares(counts) * comparable, as_shares(rest) * comparable
