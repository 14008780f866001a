"""Cuts the surveyed rows by one method, into the count that is asked for or the one that suits them."""

from dataclasses import dataclass

from engine.clusters.automatic import Automatic
from engine.clusters.compact import (
    FEWEST_SEGMENTS,
    LARGEST_SHARE,
    MOST_SEGMENTS,
    best_compact,
    compact,
    with_largest_divided,
)
from engine.clusters.evidence import Evidence
from engine.clusters.gmeans import gmeans_strengths
from engine.clusters.settings import Clustering
from engine.clusters.significance import count_at
from engine.clusters.survey import Survey
from engine.clusters.ward import labels_after, ward_merges
from engine.core.arrays import Ints
from engine.core.progress import Progress, part

# Groups with borders this strong are kept even if they are too many for a campaign, or only two.
_PLAIN_BORDER = 6.0
_PLAIN_PAIR = 9.0
_MOST_GMEANS_COUNT = 40
_MILD_LEVEL = 0.05


@dataclass(frozen=True)
class Cut:
    """Each cell's cluster. `groups` is the number of natural groups, which `strengths` are evidence for."""

    labels: Ints
    groups: int
    strengths: dict[int, float]

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


class Cutter:
    """Whatever the method, it is the Automatic one that knows whether there are natural groups."""

    def __init__(
        self, evidence: Evidence, hits: Ints, survey: Survey, clustering: Clustering, progress: Progress
    ) -> None:
        self._evidence, self._hits, self._survey, self._method = evidence, hits, survey, clustering.method
        self._automatic = Automatic(survey, evidence.seed, part(progress, 0, 0.7))
        self._strengths = self._automatic.strengths(part(progress, 0.7, 1))
        self._count = self._groups = count_at(self._strengths, clustering.significance)
        if self._method == "kmeans" and self._groups > 1:
            most = MOST_SEGMENTS if survey.has_steps else _MOST_GMEANS_COUNT
            self._strengths = gmeans_strengths(survey, clustering.significance, most)
            self._count = max(2, count_at(self._strengths, clustering.significance))
        elif survey.has_steps and self._count > MOST_SEGMENTS:
            plain = (count for count, strength in self._strengths.items() if strength >= _PLAIN_BORDER)
            self._count = max(MOST_SEGMENTS, max(plain, default=0))

    def unasked(self) -> Cut:
        survey, seed = self._survey, self._evidence.seed
        if self._groups == 1:
            # Segments should not outnumber the groups that a milder level would have accepted.
            faint = count_at(self._strengths, _MILD_LEVEL)
            most = MOST_SEGMENTS if faint == 1 else min(max(faint, FEWEST_SEGMENTS), MOST_SEGMENTS)
            sites = best_compact(survey, FEWEST_SEGMENTS, most, seed)
            return self.into(int(sites.max()) + 1) if self._method == "ward" else self._of_sites(sites)
        if self._method != "auto":
            return self.into(self._count)
        sites = self._automatic.partition(self._count)
        # A table with categories or ratings describes people or things that are to be segmented.
        if survey.has_steps and self._is_too_coarse(sites):
            return self._of_sites(with_largest_divided(survey, sites, seed))
        return self._of_sites(sites)

    def into(self, count: int) -> Cut:
        evidence = self._evidence
        if self._method == "ward":
            merges = ward_merges(evidence.weights, self._hits, evidence.lattice.edges, count)
            return Cut(labels_after(merges, len(self._hits)), self._groups, self._strengths)
        if self._method == "kmeans":
            return self._of_sites(compact(self._survey, count, evidence.seed))
        return self._of_sites(self._automatic.partition(count, formless=self._groups == 1))

    def _is_too_coarse(self, sites: Ints) -> bool:
        if self._count < FEWEST_SEGMENTS and self._strengths[self._count] < _PLAIN_PAIR:
            return True
        return bool(self._survey.shares(sites).max() > LARGEST_SHARE)

    def _of_sites(self, sites: Ints) -> Cut:
        return Cut(sites[self._survey.of_cell], self._groups, self._strengths)
