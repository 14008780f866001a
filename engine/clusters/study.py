"""The Automatic method's work on a sample: for each count, the candidate that cuts the fewest links."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.candidates import Candidate, compact, fewest_points, kmeans_runs, mixtures, tree_cut
from engine.clusters.figures import overlaps
from engine.clusters.kmeans import nearest_centres, shrinking
from engine.clusters.mixture import Mixture
from engine.clusters.neighbours import Neighbours
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.sample import Sample
from engine.clusters.spanning_tree import CORES, SpanningTree
from engine.clusters.valley import weakest_valley
from engine.clusters.verdict import LISTED_COUNTS
from engine.core.arrays import Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import in_threads, one_thread

_MOST_GROUPS, _MOST_GROUPS_WITH_STEPS = 60, 20
# The strength that is taken as real while candidates are compared. The user's level only judges the result.
REAL = 2.33
# A candidate's cut counts this many times if its kind does not suit the table, or its borders are not real.
_UNSUITED, _BORDERLESS = 1.5, 1.2
# Cuts that differ by less than this share, or by the links of so many rows, differ by chance.
_CHANCE_CUT, _LUCKY_ROWS = 0.005, 12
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
    """

    candidate: Candidate
    valley: float
    gap: float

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
        self._trees = [SpanningTree(self._neighbours, core) for core in CORES]
        self._modes = self._neighbours.modes(LISTED_COUNTS[-1])
        progress(0.25)
        most_groups = _MOST_GROUPS_WITH_STEPS if sample.has_steps else _MOST_GROUPS
        self._starts = shrinking(sample.points, min(most_groups, len(sample) // FEWEST_ROWS, most))
        progress(0.35)
        self._options: dict[int, tuple[Option, Option]] = {}
        self.counts = sorted({*LISTED_COUNTS, *self._large_counts()} & set(range(2, most + 1)))
        list(in_threads(self._weigh, self.counts, part(progress, 0.35, 1)))

    def best(self, count: int) -> Option:
        """The best way to make so many clusters."""
        return self._weigh(count)[1]

    def compact(self, count: int) -> Option:
        """The steadiest way, for rows that have no borders to follow."""
        return self._weigh(count)[0]

    def _large_counts(self) -> list[int]:
        """The counts beyond the listed ones that are worth a look: as many as there are gaps, or valleys."""
        by_gaps = [1 + int(np.count_nonzero(tree.strengths > REAL)) for tree in self._trees]
        by_valleys: list[int] = []
        for count, centres in self._starts.items():
            if count > LISTED_COUNTS[-1] and len(by_valleys) < 2:
                labels = nearest_centres(self.sample.points, centres)
                is_loose = self._neighbours.cut(labels) < _LOOSE_CUT
                if is_loose and weakest_valley(self._neighbours, labels, REAL / 2) > REAL / 2:
                    by_valleys.append(count)
        return [count for count in by_gaps + by_valleys if count <= _MOST_GROUPS]

    def _weigh(self, count: int) -> tuple[Option, Option]:
        if count not in self._options:
            options = self._compare(count)
            # Resampling is done here to share the threads. The trees' serve all counts, so they wait.
            for option in options if count in LISTED_COUNTS else ():
                if option.candidate.kind != "tree":
                    option.candidate.stability  # noqa: B018
            self._options[count] = options
        return self._options[count]

    def _compare(self, count: int) -> tuple[Option, Option]:
        """The compact candidate and the best one."""
        points = self.sample.points
        runs = kmeans_runs(points, self._starts.get(count, points[:count]))
        starts = [nearest_centres(points, runs[0])]
        spread = float(np.square(points - runs[0][starts[0]]).mean())
        trees = [tree for tree in self._trees if tree.most_clusters >= count]
        trees.sort(
            key=lambda tree: (
                -tree.strengths[count - 2] / (self._neighbours.cut(tree.cut(count)) + _CHANCE_CUT)
            )
        )
        cuts = [tree.cut(count) for tree in trees]
        for labels in self._spectral_cuts(count) + cuts:
            if all(overlaps(labels, known, count).min() < _SAME for known in starts):
                starts.append(labels)

        def judged(candidate: Candidate) -> Option:
            is_gapped = bool(cuts) and overlaps(candidate.labels, cuts[0], count).min() >= _SAME
            gap = float(trees[0].strengths[count - 2]) if is_gapped else 0.0
            return Option(candidate, weakest_valley(self._neighbours, candidate.labels), gap)

        plain = judged(compact(points, runs))
        if len(points) < FEWEST_ROWS * count or starts[0].max() < count - 1:
            return plain, plain
        likeliest, *others = map(judged, mixtures(self._mixture, starts, spread))
        # A mixture suits a table of customers only if it shows signs of borders there.
        is_plain = self.sample.has_steps and likeliest.strength < REAL / 2
        luck = _LUCKY_ROWS / len(points)
        costs = [
            (self._cost(plain.candidate.labels, plain.strength, is_plain), plain),
            (self._cost(likeliest.candidate.labels, likeliest.strength, True), likeliest),
            *((self._cost(other.candidate.labels, other.strength, True) + luck, other) for other in others),
        ]
        least, best = min(costs, key=lambda pair: pair[0])
        # Covering a tree's clusters with prototypes takes time, so it is only done for one that would win.
        if cuts and self._cost(cuts[0], float(trees[0].strengths[count - 2]), False) < least:
            covered = tree_cut(points, trees[0], count)
            if np.bincount(covered.labels, minlength=count).min() >= FEWEST_ROWS:
                best = judged(covered)
        return plain, best if best.candidate.labels.max() == count - 1 else plain

    def _spectral_cuts(self, count: int) -> list[Ints]:
        """The clusters that a random walk along the links stays in, if there are so many."""
        if self.sample.is_flat or count > self._modes.shape[1]:
            return []
        places = self._modes[:, :count] / (
            np.linalg.norm(self._modes[:, :count], axis=1, keepdims=True) + 1e-9
        )
        labels = nearest_centres(places, kmeans_runs(places, places[:count])[0])
        return [labels] if len(np.unique(labels)) == count else []

    def _cost(self, labels: Ints, strength: float, suits: bool) -> float:
        """The share of links that a candidate cuts, with its handicaps."""
        is_real, sizes = strength > REAL, np.bincount(labels)
        fewest = fewest_points(len(labels), len(sizes))
        if sizes.min() < max(FEWEST_ROWS, min(fewest, 2 * FEWEST_ROWS) if is_real else fewest):
            return np.inf
        handicap = (1 if suits else _UNSUITED) * (1 if is_real else _BORDERLESS)
        luck = 0 if suits or is_real else _LUCKY_ROWS / len(labels)
        return (self._neighbours.cut(labels) + _CHANCE_CUT) * handicap + luck
