"""How each column looks within each cluster, and how strongly it sets the cluster apart.

Arrays have an entry for each cluster and a last one for the whole table. Means, spreads and shares count
every row. Distributions and effects come from a sample of each cluster, so they are quick at any size.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.sampling import generator
from engine.tables.table import Column

_SAMPLED_ROWS = 30_000
_RANK_BINS = 50
_BANDS = 5
_HISTOGRAM_BINS = 14
MOST_PROFILED_LEVELS = 200


@dataclass(frozen=True)
class Membership:
    """Which cluster each row is in: `labels` is its position among the `count` clusters, or -1."""

    labels: Ints
    count: int

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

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


def _shares(counts: np.ndarray) -> Floats:
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    return shares


def _with_whole(counts: np.ndarray) -> np.ndarray:
    return np.vstack([counts, counts.sum(axis=0)])


def _against_rest(counts: Floats) -> tuple[Floats, Floats]:
    """Each cluster's shares and the other rows'; both 0 where either has no value."""
    rest = np.maximum(counts.sum(axis=0) - counts, 0)
    comparable = ((counts.sum(axis=1) > 0) & (rest.sum(axis=1) > 0.5))[:, None]
    return _shares(counts) * comparable, _shares(rest) * comparable


@dataclass(frozen=True)
class NumberProfile:
    """A column of numbers within each cluster."""

    column: Column
    membership: Membership

    @cached_property
    def _sampled(self) -> Floats:
        return self.column.numbers[self.membership.sample[0]]

    def _quantiles(self, levels: Floats) -> Floats:
        known = ~np.isnan(self._sampled)
        if not known.any():
            return np.zeros(len(levels))
        order = np.argsort(self._sampled[known])
        passed = np.cumsum(self.membership.sample[1][known][order])
        places: Ints = np.searchsorted(passed, levels * passed[-1]).clip(0, len(order) - 1)
        return self._sampled[known][order][places]

    @property
    def two_valued(self) -> bool:
        values = self._sampled[~np.isnan(self._sampled)]
        return len(values) > 0 and bool(np.all((values == values.min()) | (values == values.max())))

    def _bins(self, edges: Floats) -> Ints:
        return np.where(np.isnan(self._sampled), -1, np.searchsorted(edges, self._sampled))

    @cached_property
    def ranks(self) -> Ints:
        """Each sampled row's quantile, in coarse steps; -1 for a gap."""
        return self._bins(self._quantiles(np.arange(1, _RANK_BINS) / _RANK_BINS)).astype(np.int8)

    @cached_property
    def _by_rank(self) -> Floats:
        return self.membership.tally(self.ranks, _RANK_BINS)

    @cached_property
    def effects(self) -> Floats:
        """Cliff's delta: the chance that a member is above another row, less the chance that it is below."""
        own, rest = _against_rest(self._by_rank)
        below = np.cumsum(rest, axis=1) - rest
        effects: Floats = (own * (2 * below + rest - 1)).sum(axis=1)
        return effects

    @cached_property
    def separations(self) -> Floats:
        """Also high for a cluster packed in the middle of the range, whose effect is near 0."""
        own, rest = _against_rest(self._by_rank.reshape(self.membership.count, _BANDS, -1).sum(axis=2))
        middle = (own - rest)[:, 1:-1]
        separations: Floats = np.maximum(np.abs(self.effects), middle.sum(axis=1))
        return separations

    @cached_property
    def distributions(self) -> Floats:
        low, high = self._quantiles(np.array([0.01, 0.99]))
        steps = np.arange(1, _HISTOGRAM_BINS) / _HISTOGRAM_BINS
        bins = self._bins(low * (1 - steps) + high * steps)
        return _shares(_with_whole(self.membership.tally(bins, _HISTOGRAM_BINS)))

    @property
    def filled(self) -> Ints:
        """How many rows of each cluster have a value."""
        labels = self.membership.labels[self.column.gaps]
        return self.membership.sizes - np.bincount(labels + 1, minlength=self.membership.count + 1)[1:]

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The means and the standard deviations."""
        known = (self.membership.labels >= 0) & ~np.isnan(self.column.numbers)
        labels, numbers = self.membership.labels[known], self.column.numbers[known]
        # Measured from the median, in a unit that keeps the squares finite.
        middle = self._quantiles(np.array([0.5]))[0]
        unit = float(max(numbers.max(initial=0), -numbers.min(initial=0))) or 1.0
        offsets = numbers / unit - middle / unit
        counts, sums, squares = _with_whole(
            np.column_stack(
                [np.bincount(labels, power, self.membership.count) for power in (None, offsets, offsets**2)]
            )
        ).T
        counts = np.where(counts > 0, counts, np.nan)
        variances = np.maximum(squares - sums**2 / counts, 0) / np.maximum(counts - 1, 1)
        return (middle / unit + sums / counts) * unit, np.sqrt(variances) * unit


@dataclass(frozen=True)
class CategoryProfile:
    """A column of categories within each cluster."""

    column: Column
    membership: Membership

    @property
    def levels(self) -> tuple[str, ...]:
        return self.column.categories.levels

    @cached_property
    def counts(self) -> Floats:
        """Clusters x levels."""
        return cross_counts(
            self.membership.labels, self.column.categories.codes, self.membership.count, len(self.levels)
        ).astype(float)

    @cached_property
    def _excess(self) -> Floats:
        own, rest = _against_rest(self.counts)
        return own - rest

    @property
    def distributions(self) -> Floats:
        return _shares(_with_whole(self.counts))

    @property
    def commonest(self) -> Ints:
        """-1 where there is no value."""
        return np.where(self.distributions.any(axis=1), self.distributions.argmax(axis=1), -1)

    @property
    def marked_levels(self) -> Ints:
        """For each cluster, the level that it has most in excess of the other rows."""
        marked: Ints = self._excess.argmax(axis=1)
        return marked

    @property
    def effects(self) -> Floats:
        """That level's share in the cluster less its share elsewhere: Cliff's delta for having it."""
        effects: Floats = self._excess.max(axis=1)
        return effects

    @property
    def separations(self) -> Floats:
        return self.effects


Profile = NumberProfile | CategoryProfile


def profile_of(column: Column, membership: Membership) -> Profile | None:
    """The column's profile; None for dates, free text and empty columns."""
    if column.kind == "number":
        return NumberProfile(column, membership)
    if column.kind in ("category", "text") and 0 < len(column.categories.levels) <= MOST_PROFILED_LEVELS:
        return CategoryProfile(column, membership)
    return None


def importance(profile: Profile) -> float:
    """How strongly the column sets the average row's cluster apart, from 0 to 1."""
    sizes = profile.membership.sizes
    return float(profile.separations @ sizes / max(sizes.sum(), 1))
