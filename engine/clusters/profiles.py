"""How each column looks within each cluster, and how strongly it sets the cluster apart.

Arrays have an entry for each cluster and a last one for the whole table. Means, medians, spreads and shares
count every row. The distributions and effects of numbers come from a sample of each cluster.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.sampling import generator
from engine.features.yes_no import ANSWERS
from engine.tables.table import Column, category_key

_SAMPLED_ROWS = 30_000
_RANK_BINS = 50
_BANDS = 5
_HISTOGRAM_BINS = 14
MOST_PROFILED_LEVELS = 200
# An effect from which a column is said to set a cluster apart.
NOTABLE = 0.25
# A cluster is "medium" if its effect is under this part of its separation.
_OFF_CENTRE = 0.6
# Cohen's small difference, as a part of the spread.
_SMALL_DIFFERENCE = 0.2

Statistic = Literal["mean", "median"]
Side = Literal["only", "or_lower", "or_higher"]


@dataclass(frozen=True)
class Membership:
    """Which cluster each row is in: `labels` is its position among the `count` clusters, or -1."""

    labels: Ints
    count: int

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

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
    def centrality(self) -> Floats:
        """The share of a cluster in the middle three fifths of the table, less that of the other rows."""
        own, rest = _against_rest(self._by_rank.reshape(self.membership.count, _BANDS, -1).sum(axis=2))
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
        return _shares(_with_whole(self.membership.tally(bins, _HISTOGRAM_BINS)))

    @cached_property
    def filled(self) -> Ints:
        """How many rows of each cluster have a value."""
        labels = self.membership.labels[self.column.gaps]
        return self.membership.sizes - np.bincount(labels + 1, minlength=self.membership.count + 1)[1:]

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

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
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
        means = middle / unit + sums / counts
        # What is left of a mean of 0 is rounding.
        return np.where(np.abs(means) < 1e-14, 0, means) * unit, np.sqrt(variances) * unit


class Answer(NamedTuple):
    """A category's level or, on a scale, that level and all those on one side of it."""

    level: int
    side: Side = "only"


@dataclass(frozen=True)
class CategoryProfile:
    """A column of categories, or of just two numbers, within each cluster."""

    column: Column
    membership: Membership

    @property
    def levels(self) -> tuple[str, ...]:
        return self.column.categories.levels

    @cached_property
    def yes_level(self) -> int | None:
        """The level that means yes, if the column is a flag."""
        return yes_level(self.levels)

    @cached_property
    def scale(self) -> list[int]:
        """The levels of an ordered category from low to high; empty for any other."""
        return list(range(len(self.column.order)))

    @cached_property
    def counts(self) -> Floats:
        """Clusters x levels."""
        return cross_counts(
            self.membership.labels, self.column.categories.codes, self.membership.count, len(self.levels)
        ).astype(float)

    @cached_property
    def distributions(self) -> Floats:
        return _shares(_with_whole(self.counts))

    @cached_property
    def answers(self) -> list[Answer]:
        """Every level, and on a scale every end that is more than one level."""
        sides: tuple[Side, ...] = ("or_lower", "or_higher")
        ends = [Answer(level, side) for side in sides for level in self.scale[1:-1]]
        return [*map(Answer, range(len(self.levels))), *ends]

    def covered(self, answer: Answer) -> list[int]:
        """The levels that make up the answer."""
        if answer.side == "only":
            return [answer.level]
        return self.scale[: answer.level + 1] if answer.side == "or_lower" else self.scale[answer.level :]

    def shares(self, answer: Answer) -> Floats:
        """The answer's share of the rows that have a value; NaN where none has."""
        shares = self.distributions[:, self.covered(answer)].sum(axis=1)
        return np.where(self.distributions.any(axis=1), shares.round(12), np.nan)

    @cached_property
    def _excess(self) -> Floats:
        own, rest = _against_rest(self.counts)
        return own - rest

    def excess(self, answer: Answer) -> Floats:
        """The answer's share in each cluster less its share elsewhere: Cliff's delta for giving it."""
        excess: Floats = self._excess[:, self.covered(answer)].sum(axis=1)
        return excess

    @cached_property
    def _excess_by_answer(self) -> Floats:
        return np.column_stack([self.excess(answer) for answer in self.answers]).round(12)

    @property
    def commonest(self) -> Ints:
        """-1 where there is no value."""
        return np.where(self.distributions.any(axis=1), self.distributions.argmax(axis=1), -1)

    def marked(self, cluster: int) -> Answer:
        """The answer that the cluster has most in excess of the other rows."""
        return self.answers[int(self._excess_by_answer[cluster].argmax())]

    @property
    def separations(self) -> Floats:
        separations: Floats = self._excess_by_answer.max(axis=1)
        return separations


Profile = NumberProfile | CategoryProfile


def yes_level(levels: tuple[str, ...]) -> int | None:
    """Of two levels that mean yes and no, the position of yes; None for any others."""
    meanings = [ANSWERS.get(category_key(level)) for level in levels[:3]]
    return meanings.index(1) if meanings in ([0, 1], [1, 0]) else None


def profile_of(column: Column, membership: Membership) -> Profile | None:
    """The column's profile; None for dates, free text and empty columns."""
    if column.kind == "number" and not _has_two_values(column):
        return NumberProfile(column, membership)
    if (
        column.kind in ("number", "category", "text")
        and 0 < len(column.categories.levels) <= MOST_PROFILED_LEVELS
    ):
        return CategoryProfile(column, membership)
    return None


def _has_two_values(column: Column) -> bool:
    numbers = column.numbers
    low, high = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    return bool(low < high) and not any(
        ((part > low) & (part < high)).any() for part in (numbers[:100], numbers)
    )


def importance(profile: Profile) -> float:
    """How strongly the column sets the average row's cluster apart, from 0 to 1."""
    sizes = profile.membership.sizes
    return float(profile.separations @ sizes / max(sizes.sum(), 1))
