"""A column of numbers within each cluster."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.clusters.profiles.membership import Membership, against_rest, as_shares, with_whole
from engine.core.arrays import Floats, Ints, count_codes
from engine.tables.table import Column

_RANK_BINS = 50
_BANDS = 5
_TAIL = 0.1
_HISTOGRAM_BINS = 14
# An effect from which a column is said to set a cluster apart.
NOTABLE = 0.25
# A cluster is "medium" if its effect is under this part of its separation.
_OFF_CENTRE = 0.6
# Cohen's small difference, as a part of the spread.
_SMALL_DIFFERENCE = 0.2

Statistic = Literal["mean", "median"]


@dataclass(frozen=True)
class NumberProfile:
    """A column of numbers within each cluster."""

    column: Column
    membership: Membership

    @cached_property
    def _sampled(self) -> Floats:
        return self.column.numbers[self.membership.sample[0]]

    @cached_property
    def _rising(self) -> Ints:
        """The positions of the sampled values from least to greatest, without the gaps."""
        known = np.flatnonzero(~np.isnan(self._sampled)).astype(np.int32)
        return known[np.argsort(self._sampled[known])]

    def _quantiles(self, levels: Floats) -> Floats:
        if not len(self._rising):
            return np.zeros(len(levels))
        passed = np.cumsum(self.membership.sample[1].take(self._rising))
        places: Ints = np.searchsorted(passed, levels * passed[-1]).clip(0, len(passed) - 1)
        return self._sampled[self._rising[places]]

    def _bins(self, edges: Floats) -> Ints:
        """How many of the edges lie under each sampled value; -1 for a gap."""
        ends = np.sort(np.searchsorted(self._sampled.take(self._rising), edges, "right"))
        sizes = np.diff(ends, prepend=0, append=len(self._rising))
        bins = np.full(len(self._sampled), -1, np.int8)
        bins[self._rising] = np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)
        return bins

    @cached_property
    def ranks(self) -> Ints:
        """Each sampled row's quantile, in coarse steps; -1 for a gap."""
        return self._bins(self._quantiles(np.arange(1, _RANK_BINS) / _RANK_BINS))

    @cached_property
    def _by_rank(self) -> Floats:
        return self.membership.tally(self.ranks, _RANK_BINS)

    @cached_property
    def effects(self) -> Floats:
        """Cliff's delta: the chance that a member is above another row, less the chance that it is below."""
        own, rest = against_rest(self._by_rank)
        below = np.cumsum(rest, axis=1) - rest
        effects: Floats = (own * (2 * below + rest - 1)).sum(axis=1)
        return effects

    @cached_property
    def centrality(self) -> Floats:
        """The share of a cluster in the middle three fifths of the table, less that of the other rows."""
        own, rest = against_rest(self._by_rank.reshape(self.membership.count, _BANDS, -1).sum(axis=2))
        centrality: Floats = (own - rest)[:, 1:-1].sum(axis=1)
        return centrality

    @cached_property
    def separations(self) -> Floats:
        """Also high for a cluster packed in the middle of the range, whose effect is near 0."""
        separations: Floats = np.maximum(np.abs(self.effects), self.centrality)
        return separations

    @cached_property
    def directions(self) -> Ints:
        """Whether each cluster is low (-1), medium (0) or high (1)."""
        off_centre = np.abs(self.effects) >= _OFF_CENTRE * self.separations
        return np.where(off_centre, np.sign(self.effects), 0).astype(int)

    def supports(self, statistic: Statistic, cluster: int) -> bool:
        """Whether the cluster's figure, beside the table's, bears out its direction."""
        own, overall = self.figures(statistic)[[cluster, -1]]
        if not self.directions[cluster]:
            return bool(abs(own - overall) <= self._quartile_range / 2)
        others = 1 - self.filled[cluster] / self.filled.sum()
        spread = self.spreads[-1] if statistic == "mean" else self._quartile_range
        return bool((own - overall) * self.directions[cluster] > _SMALL_DIFFERENCE * spread * others)

    @cached_property
    def statistic(self) -> Statistic:
        """The mean, unless extreme rows make it mislead about some cluster where the median does not."""
        notable = np.flatnonzero(self.separations >= NOTABLE).tolist()
        misled = (
            not self.supports("mean", cluster) and self.supports("median", cluster) for cluster in notable
        )
        return "median" if any(misled) else "mean"

    def figures(self, statistic: Statistic) -> Floats:
        return self.means if statistic == "mean" else self.medians

    @cached_property
    def _quartile_range(self) -> float:
        return float(np.ptp(self._quantiles(np.array([0.25, 0.75]))))

    @cached_property
    def distributions(self) -> Floats:
        low, high = self._quantiles(np.array([0.01, 0.99]))
        steps = np.arange(1, _HISTOGRAM_BINS) / _HISTOGRAM_BINS
        bins = self._bins(low * (1 - steps) + high * steps)
        return as_shares(with_whole(self.membership.tally(bins, _HISTOGRAM_BINS)))

    @cached_property
    def filled(self) -> Ints:
        """How many rows of each cluster have a value."""
        labels = self.membership.labels[self.column.gaps]
        return self.membership.sizes - count_codes(labels, self.membership.count)

    @property
    def means(self) -> Floats:
        return self._moments[0]

    @property
    def spreads(self) -> Floats:
        """The standard deviations."""
        return self._moments[1]

    @cached_property
    def medians(self) -> Floats:
        parts = [self.column.numbers[rows] for rows in self.membership.members]
        parts = [part[~np.isnan(part)] for part in parts]
        return np.array(
            [np.median(part) if len(part) else np.nan for part in [*parts, np.concatenate(parts)]]
        )

    def usual_range(self, cluster: int) -> tuple[float, float] | None:
        """The range without the cluster's lowest and highest tenth; None if it has too few rows for that."""
        if self.filled[cluster] <= 1 / _TAIL:
            return None
        numbers = self.column.numbers[self.membership.members[cluster]]
        low, high = np.nanquantile(numbers, [_TAIL, 1 - _TAIL], method="nearest").tolist()
        return low, high

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        labels, numbers = self.membership.labels, self.column.numbers
        if self.filled.sum() < len(labels):
            known = (labels >= 0) & ~np.isnan(numbers)
            labels, numbers = labels[known], numbers[known]
        # Measured from the median, in a unit that keeps the squares finite.
        middle = self._quantiles(np.array([0.5]))[0]
        unit = float(max(numbers.max(initial=0), -numbers.min(initial=0))) or 1.0
        offsets = numbers / unit - middle / unit
        powers = [np.bincount(labels, power, self.membership.count) for power in (offsets, offsets**2)]
        counts, sums, squares = with_whole(np.column_stack([self.filled, *powers])).T
        counts = np.where(counts > 0, counts, np.nan)
        variances = np.maximum(squares - sums**2 / counts, 0) / np.maximum(counts - 1, 1)
        means = middle / unit + sums / counts
        # What is left of a mean of 0 is rounding: ours, or that of a file which was standardised.
        spreads = np.sqrt(variances)
        return np.where(np.abs(means) < np.maximum(1e-14, 1e-5 * spreads), 0, means) * unit, spreads * unit
