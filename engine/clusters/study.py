"""The Automatic method: for each count the candidate that cuts the fewest links, and then the count."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.clusters.candidates import (
    Candidate,
    compact,
    fewest_points,
    kmeans_runs,
    mixtures,
    tree_cut,
)
from engine.clusters.figures import overlaps
from engine.clusters.kmeans import nearest_centres, shrinking
from engine.clusters.mixture import Mixture
from engine.clusters.neighbours import Neighbours
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.sample import FLAT_AXES, Sample
from engine.clusters.spanning_tree import CORES, SpanningTree
from engine.clusters.valley import weakest_valley
from engine.clusters.verdict import FIRM, LISTED_COUNTS
from engine.core.arrays import Ints, cross_counts
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import in_threads

# What a campaign can work with.
_USABLE_COUNTS, _SMALLEST_SHARE, _LARGEST_SHARE = range(3, 9), 0.03, 0.55
# One more cluster must be found again this much better to be worth having.
_PRICE_OF_A_CLUSTER = 0.02
_MOST_GROUPS = 60
# The strength that is taken as real while comparing candidates. The user's level only judges the result.
_REAL = 2.33
# A candidate's cut counts this many times if its kind does not suit the table, or its borders are not real.
_UNSUITED, _BORDERLESS = 1.5, 1.2
# Cuts that differ by less than this share, or by the links of so many rows, differ by chance.
_CHANCE_CUT, _LUCKY_ROWS = 0.005, 12
_SAME = 0.8
_NESTED = 0.9
_FAINT = 0.2


@dataclass(frozen=True)
class Option:
    """A candidate with the `strength` of its weakest border, in standard deviations."""

    candidate: Candidate
    strength: float

    def is_natural(self, significance: float) -> bool:
        """Whether every border is real and every cluster is found again."""
        return self.strength > deviations(significance) and bool(self.candidate.stability.min() >= FIRM)


@dataclass(frozen=True)
class Choice:
    """The automatic `count`, the number of natural `groups` (1 for none), and what each count comes to."""

    count: int
    groups: int
    options: dict[int, Option]


def deviations(chance: float) -> float:
    """The strength, in standard deviations, that chance passes so seldom."""
    return -NormalDist().inv_cdf(chance)


class Study:
    """All that is known about one sample's clusters. Each count is worked out once and then kept."""

    def __init__(self, sample: Sample, most: int, progress: Progress = unwatched) -> None:
        """There are to be no more than `most` clusters, which is at least two."""
        self._sample, points = sample, sample.points
        self.most = most
        self._neighbours, self._mixture = Neighbours.of(sample.blurred), Mixture(sample)
        progress(0.15)
        self._trees = [SpanningTree(self._neighbours, core) for core in CORES]
        progress(0.25)
        most_groups = min(_MOST_GROUPS, len(points) // FEWEST_ROWS, self.most)
        self._starts = shrinking(points, min(most_groups, 20) if sample.has_steps else most_groups)
        progress(0.35)
        self._best: dict[int, Option] = {}
        self._compact: dict[int, Option] = {}
        counts = [count for count in {*LISTED_COUNTS, *self._large_counts()} if 2 <= count <= self.most]
        list(in_threads(self.option, sorted(counts), part(progress, 0.35, 1)))
        self._weighed = sorted(counts)

    def option(self, count: int) -> Option:
        """The best way to make so many clusters."""
        if count not in self._best:
            self._compact[count], best = self._compare(count)
            _ = (
                self._compact[count].candidate.stability,
                best.candidate.kind == "tree" or best.candidate.stability,
            )
            self._best[count] = best
        return self._best[count]

    def choice(self, significance: float) -> Choice:
        """The most natural groups there are or, failing that, the usable count that is found again best."""
        options = {count: self._best[count] for count in self._weighed}
        natural = [n for n in options if options[n].is_natural(significance)]
        groups = next((n for n in reversed(natural) if self._keeps_to_gaps(n, natural)), 1)
        is_wide = self._sample.points.shape[1] > FLAT_AXES
        if groups == 2 and is_wide and options[2].strength < deviations(significance) + 1:
            # The first cut has all directions to choose from, so it finds more chance dents.
            groups = 1
        if groups > 1 and not self._sample.has_steps:
            # A pair that leaves most rows together is of little use, if those show signs of a border too.
            is_lopsided = groups == 2 and is_wide and self._shares(options[2]).max() > _LARGEST_SHARE
            if is_lopsided and 3 in options and options[3].is_natural(_FAINT):
                return Choice(3, groups, options)
            return Choice(groups, groups, options)
        if groups > _USABLE_COUNTS[-1] or (groups in _USABLE_COUNTS and self._is_usable(options[groups])):
            return Choice(groups, groups, options)
        count = max((n for n in options if n in _USABLE_COUNTS), key=self._merit, default=self.most)
        return Choice(count, groups, {**options, count: self._compact[count]})

    def _keeps_to_gaps(self, count: int, natural: list[int]) -> bool:
        """Whether no cluster lies across a gap that a smaller natural count follows, as slices of rings do."""
        labels = self._best[count].candidate.labels
        for fewer in natural[: natural.index(count)]:
            if (coarser := self._best[fewer].candidate).kind == "tree":
                shared = cross_counts(labels, coarser.labels, count, fewer)
                if shared.max(axis=1).sum() < _NESTED * len(labels):
                    return False
        return True

    def _merit(self, count: int) -> tuple[bool, bool, float]:
        option = self._compact[count]
        is_private = np.bincount(option.candidate.labels).min() >= FEWEST_ROWS
        stability = float(option.candidate.stability.mean())
        return self._is_usable(option), is_private, stability - _PRICE_OF_A_CLUSTER * count

    def _shares(self, option: Option) -> np.ndarray:
        labels = option.candidate.prototypes.clusters(self._sample.everyone)
        return np.bincount(labels, minlength=len(option.candidate.stability)) / len(labels)

    def _is_usable(self, option: Option) -> bool:
        shares = self._shares(option)
        return bool(shares.min() >= _SMALLEST_SHARE and shares.max() <= _LARGEST_SHARE)

    def _large_counts(self) -> list[int]:
        """The counts beyond the listed ones that are worth a look: as many as there are gaps, or valleys."""
        counts = [1 + int(np.count_nonzero(tree.strengths > _REAL)) for tree in self._trees]
        for count, centres in self._starts.items():
            labels = nearest_centres(self._sample.points, centres)
            if count <= LISTED_COUNTS[-1] or weakest_valley(self._neighbours, labels, _REAL) > _REAL:
                counts.append(count)
                break
        return [count for count in counts if count <= _MOST_GROUPS]

    def _compare(self, count: int) -> tuple[Option, Option]:
        """The compact candidate and the best one."""
        points = self._sample.points
        runs = kmeans_runs(points, self._starts.get(count, points[:count]))
        starts = [nearest_centres(points, runs[0])]
        spread = float(np.square(points - runs[0][starts[0]]).mean())
        trees = [tree for tree in self._trees if tree.most_clusters >= count]
        for tree in trees:
            labels = tree.cut(count)
            if all(overlaps(labels, known, count).min() < _SAME for known in starts):
                starts.append(labels)
        strongest = max(trees, key=lambda tree: tree.strengths[count - 2], default=None)
        gap = float(strongest.strengths[count - 2]) if strongest else 0.0
        by_tree = strongest.cut(count) if strongest else None

        def strength(labels: Ints) -> float:
            is_same = by_tree is not None and overlaps(labels, by_tree, count).min() >= _SAME
            return max(weakest_valley(self._neighbours, labels), gap if is_same else 0.0)

        candidates = [compact(points, runs)]
        if len(points) >= FEWEST_ROWS * count and starts[0].max() == count - 1:
            candidates += mixtures(self._mixture, starts, spread)
        options = [Option(candidate, strength(candidate.labels)) for candidate in candidates]
        costs = [self._cost(o.candidate.kind, o.candidate.labels, o.strength, count) for o in options]
        costs[2:] = [cost + _LUCKY_ROWS / len(points) for cost in costs[2:]]
        # Covering a tree's clusters takes time, so it is only done for one that would win.
        if (
            strongest
            and by_tree is not None
            and self._cost("tree", by_tree, strength(by_tree), count) < min(costs)
        ):
            covered = tree_cut(points, strongest, count)
            if np.bincount(covered.labels, minlength=count).min() >= FEWEST_ROWS:
                return options[0], Option(covered, strength(covered.labels))
        return options[0], options[int(np.argmin(costs))]

    def _cost(self, kind: str, labels: Ints, strength: float, count: int) -> float:
        """The share of links that a candidate cuts, with its handicaps."""
        is_real, smallest = strength > _REAL, np.bincount(labels, minlength=count).min()
        fewest = fewest_points(len(labels), count)
        if smallest < max(FEWEST_ROWS, min(fewest, 2 * FEWEST_ROWS) if is_real else fewest):
            return np.inf
        suits = kind == "mixture" or (kind == "compact" and self._sample.has_steps)
        handicap = (1 if suits else _UNSUITED) * (1 if is_real else _BORDERLESS)
        luck = 0 if suits or is_real else _LUCKY_ROWS / len(labels)
        return (self._neighbours.cut(labels) + _CHANCE_CUT) * handicap + luck
