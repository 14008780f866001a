"""Cells to clusters, by the method and the count that the recipe asks for."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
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
from engine.clusters.significance import count_at, support_of
from engine.clusters.specks import OUTLIER_SHARE, find_specks, telling_specks
from engine.clusters.survey import Survey, survey_of
from engine.clusters.verdict import Verdict, summary_of
from engine.clusters.ward import labels_after, ward_merges
from engine.errors import require
from engine.limits import MAX_CLUSTERS
from engine.progress import Progress, part, unwatched
from engine.recipe import Clustering
from engine.wording import counted

# Groups with borders this strong are kept even if they are too few or too many for a campaign.
_PLAIN_BORDER = 6.0
_MOST_GMEANS_COUNT = 40


@dataclass(frozen=True)
class _Cut:
    """Each cell's cluster. `groups` is the number of natural groups, which `strengths` are evidence for."""

    labels: Ints
    groups: int
    strengths: dict[int, float]
    divided: bool = False

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


def find_clusters(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched
) -> tuple[Ints, Verdict]:
    """A cluster from 0 for every cell, the empty ones too. Every cluster holds a training row."""
    asked, occupied = clustering.count, int(np.count_nonzero(evidence.hits))
    require(
        asked is None or asked <= occupied,
        f"{asked} clusters cannot be made: the rows fall in only {counted(occupied, 'cell')}, and equal rows "
        "share a cell. Ask for fewer clusters or, if more rows differ, use a larger map.",
    )
    if occupied == 1:
        return np.zeros(len(evidence.hits), np.intp), Verdict("All rows fall in one cell.", natural=False)
    if clustering.method == "threshold":
        from engine.clusters.threshold import cluster_by_threshold  # SciPy's optimiser is slow to load

        return cluster_by_threshold(evidence, clustering, progress)
    survey = survey_of(evidence)
    if asked is None and len(survey) <= MOST_SEGMENTS and survey.is_repetitive:
        return survey.of_cell, Verdict(f"There are only {len(survey)} different rows, and each is a cluster.")
    specks = find_specks(survey)
    if (specks < 0).sum() < (asked or 2):
        specks[:] = -1
    progress(0.1)
    # Empty cells stay with the main clusters, even those that stretch out toward a speck.
    speck_of_cell = np.where(evidence.hits > 0, specks[survey.of_cell], -1)
    hits = np.where(speck_of_cell < 0, evidence.hits, 0)
    cutter = _Cutter(evidence, hits, survey.only(specks < 0), clustering, part(progress, 0.1, 0.9))
    cut = cutter.unasked()
    # Specks get clusters only when the real groups have theirs.
    room = (asked or (MOST_SEGMENTS if cut.count <= MOST_SEGMENTS else MAX_CLUSTERS)) - cut.count
    n_specks = max(0, min(room, telling_specks(survey, specks, clustering.significance)))
    if asked is not None and asked != cut.count + n_specks:
        cut = cutter.into(asked - n_specks)
    labels = np.where(
        (speck_of_cell >= 0) & (speck_of_cell < n_specks), cut.count + speck_of_cell, cut.labels
    )
    progress(1.0)
    return labels, _verdict(cut, labels, evidence.hits, clustering)


def _verdict(cut: _Cut, labels: Ints, hits: Ints, clustering: Clustering) -> Verdict:
    shares = np.bincount(labels, hits) / hits.sum()
    outlying = np.arange(len(shares)) >= cut.count
    if (cut.groups > 1 and cut.count <= cut.groups) or cut.divided:
        # Among dozens of clusters, one in a hundred rows is an ordinary size.
        outlying |= shares < OUTLIER_SHARE * min(1, MOST_SEGMENTS / len(shares))
    n_specks = len(shares) - cut.count
    support = support_of(cut.strengths, clustering.significance)
    return Verdict(
        summary_of(clustering, cut.groups, cut.count, n_specks),
        cut.groups > 1,
        tuple((count + n_specks * (count > 1), each) for count, each in support),
        tuple(np.flatnonzero(outlying[labels]).tolist()),
    )


class _Cutter:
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

    def unasked(self) -> _Cut:
        survey, seed = self._survey, self._evidence.seed
        if self._groups == 1:
            sites = best_compact(survey, FEWEST_SEGMENTS, MOST_SEGMENTS, seed)
            return self.into(int(sites.max()) + 1) if self._method == "ward" else self._of_sites(sites)
        if self._method != "auto":
            return self.into(self._count)
        sites = self._automatic.partition(self._count)
        # A table with categories or ratings describes people or things that are to be segmented.
        if survey.has_steps and self._is_too_coarse(sites):
            return self._of_sites(with_largest_divided(survey, sites, seed), divided=True)
        return self._of_sites(sites)

    def into(self, count: int) -> _Cut:
        evidence = self._evidence
        if self._method == "ward":
            merges = ward_merges(evidence.weights, self._hits, evidence.lattice.edges, count)
            return _Cut(labels_after(merges, len(self._hits)), self._groups, self._strengths)
        if self._method == "kmeans":
            return self._of_sites(compact(self._survey, count, evidence.seed))
        return self._of_sites(self._automatic.partition(count, formless=self._groups == 1))

    def _is_too_coarse(self, sites: Ints) -> bool:
        if self._count < FEWEST_SEGMENTS and self._strengths[self._count] < _PLAIN_BORDER:
            return True
        return bool(self._survey.shares(sites).max() > LARGEST_SHARE)

    def _of_sites(self, sites: Ints, divided: bool = False) -> _Cut:
        return _Cut(sites[self._survey.of_cell], self._groups, self._strengths, divided)
