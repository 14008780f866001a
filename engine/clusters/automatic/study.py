"""The Automatic method's work on a sample: for each count, the candidate that cuts the fewest links."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.clusters.automatic.candidates import Candidate, compact, fewest_points, gaussians, tree_cut
from engine.clusters.automatic.mixture import Mixture
from engine.clusters.automatic.neighbours import CHANCE_CUT, Neighbours
from engine.clusters.automatic.spanning_tree import CORES, SpanningTree
from engine.clusters.automatic.valley import weakest_valley
from engine.clusters.figures import overlaps
from engine.clusters.kmeans import kmeans_runs, nearest_centres, shrinking
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.sample import Sample
from engine.clusters.verdict import LISTED_COUNTS
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import in_threads, one_thread

_MOST_GROUPS, _MOST_GROUPS_WITH_STEPS = 60, 20
_PIECES = 15
# The strength that is taken as real while candidates are compared. The user's level only judges the result.
REAL = 2.33
# A faint border has this share of the strength of a real one.
FAINT = 1 / 3
# A candidate's cut counts this many times if its kind does not suit the table, or its borders are not real.
_UNSUITED, _BORDERLESS = 1.5, 1.2
# Among many axes, it is by luck that a cut spares the links of so many rows.
_LUCKY_ROWS = 12
# Dozens of slices of one cloud in many dimensions show chance dents, but they cut more links than this.
_LOOSE_CUT = 0.3
# Two clusterings are the same if each cluster overlaps its match by this much.
_SAME = 0.8

# SciPy has just loaded its own BLAS.
one_thread()


@dataclass(frozen=True)
class Option:
    """A candidate, with the strength of its weakest border in standard deviations.

    A border is as strong as its `valley` or, if the spanning tree finds it too, as its `gap`.
    `cut` is the mean share of a cluster's links that leave it.
    """

    candidate: Candidate
    valley: float
    gap: float
    cut: float

    @property
    def strength(self) -> float:
        return max(self.valley, self.gap)


class Study:
    """All that is known about one sample's clusters. Each count is worked out once and then kept.

    `counts` are those that the automatic count is chosen from.
    """

    def __init__(self, sample: Sample, most: int, progress: Progress = unwatched) -> None:
        """There are to be no more than `most` clusters, which is at least two."""
        self.sample, self.most = sample, most
        self._neighbours, self._mixture = Neighbours.of(sample.blurred), Mixture(sample)
        progress(0.15)
        # Rings and strands are shapes of measurements.
        self._trees = [SpanningTree(self._neighbours, core) for core in CORES if not sample.has_steps]
        most_groups = _MOST_GROUPS_WITH_STEPS if sample.has_steps else _MOST_GROUPS
        self._starts = shrinking(sample.points, min(most_groups, len(sample) // FEWEST_ROWS, most))
        is_pieced = self._starts and not sample.has_steps
        self._joined = self._neighbours.joined(self._pieces()) if is_pieced else {}
        progress(0.3)
        self._options: dict[int, tuple[Option, Option]] = {}
        # Beyond the listed counts, only as many as there are gaps or valleys are worth a look.
        by_gaps = (min(most_groups, 1 + int(np.sum(tree.strengths > REAL))) for tree in self._trees)
        by_valleys = islice(filter(self._shows_valleys, self._starts), 2)
        self.counts = sorted({*LISTED_COUNTS, *by_gaps, *by_valleys} & set(range(2, most + 1)))
        list(in_threads(self._stability, self.counts, part(progress, 0.3, 1)))

    def best(self, count: int) -> Option:
        """The best way to make so many clusters."""
        return self._weigh(count)[1]

    def compact(self, count: int) -> Option:
        """The steadiest way, for rows that have no borders to follow."""
        return self._weigh(count)[0]

    def _stability(self, count: int) -> Floats:
        return self.best(count).candidate.stability

    def _pieces(self) -> Ints:
        """More Gaussians than any listed count. Joined, they start a mixture where k-means would not."""
        points, centres = self.sample.points, self._starts[min(_PIECES, max(self._starts))]
        labels = nearest_centres(points, centres)
        return self._mixture.fit(labels, float(np.square(points - centres[labels]).mean())).clusters(points)

    def _shows_valleys(self, count: int) -> bool:
        labels = nearest_centres(self.sample.points, self._starts[count])
        is_tight = count not in LISTED_COUNTS and self._neighbours.cut(labels) < _LOOSE_CUT
        return is_tight and weakest_valley(self.sample, self._neighbours, labels, REAL / 2) > REAL / 2

    def _weigh(self, count: int) -> tuple[Option, Option]:
        if count not in self._options:
            self._options[count] = self._compare(count)
        return self._options[count]

    def _compare(self, count: int) -> tuple[Option, Option]:
        """The compact candidate and the best one."""
        sample, trees = self.sample, [tree for tree in self._trees if tree.most_clusters >= count]
        cuts = [(tree.cut(count), float(tree.strengths[count - 2])) for tree in trees]

        def judged(candidate: Candidate) -> Option:
            gaps = [gap for cut, gap in cuts if overlaps(candidate.labels, cut, count).min() >= _SAME]
            valley = weakest_valley(sample, self._neighbours, candidate.labels)
            return Option(candidate, valley, max(gaps, default=0.0), self._neighbours.cut(candidate.labels))

        runs = kmeans_runs(sample.points, self._starts.get(count, sample.points[:count]))
        best = plain = judged(compact(sample.points, runs))
        # k-means suits a table of customers, until borders show for a mixture to follow.
        suits = sample.has_steps and plain.strength < FAINT * REAL
        least = self._cost(plain.candidate.labels, count, plain.strength, suits)
        start = nearest_centres(sample.points, runs[0])
        others = [self._joined.get(count, start), *(cut for cut, _ in cuts)]
        for labels in (start, *(other for other in others if overlaps(other, start, count).min() < _SAME)):
            option = judged(gaussians(self._mixture, self._neighbours, labels, plain.candidate))
            if (cost := self._cost(option.candidate.labels, count, option.strength, True)) < least:
                least, best = cost, option
        if cuts:
            merits = [gap / (self._neighbours.cut(cut) + CHANCE_CUT) for cut, gap in cuts]
            cut, gap = cuts[chosen := int(np.argmax(merits))]
            # Covering a tree's clusters with prototypes takes time, so it is only done for one that wins.
            if self._cost(cut, count, gap, False) < least:
                covered = tree_cut(sample.points, trees[chosen], count)
                if np.bincount(covered.labels, minlength=count).min() >= FEWEST_ROWS:
                    best = judged(covered)
        return plain, best

    def _cost(self, labels: Ints, count: int, strength: float, suits: bool) -> float:
        """The share of links that a candidate cuts, with its handicaps."""
        is_real, fewest = strength > REAL, max(FEWEST_ROWS, fewest_points(len(labels), count))
        if np.bincount(labels, minlength=count).min() < (min(fewest, 2 * FEWEST_ROWS) if is_real else fewest):
            return np.inf
        handicap = (1 if suits else _UNSUITED) * (1 if is_real else _BORDERLESS)
        luck = 0 if suits or is_real or self.sample.is_flat else _LUCKY_ROWS / len(labels)
        return (self._neighbours.cut(labels) + CHANCE_CUT) * handicap + luck
