"""Cells to clusters, by the method and the count that the recipe asks for."""

import numpy as np

from engine.clusters.compact import MOST_SEGMENTS
from engine.clusters.cutter import Cut, Cutter
from engine.clusters.evidence import Evidence
from engine.clusters.settings import Clustering
from engine.clusters.significance import support_of
from engine.clusters.specks import OUTLIER_SHARE, find_specks, telling_specks
from engine.clusters.survey import survey_of
from engine.clusters.verdict import Verdict
from engine.core.arrays import Ints
from engine.core.errors import require
from engine.core.limits import MAX_CLUSTERS
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr_n


def find_clusters(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched
) -> tuple[Ints, Verdict]:
    """A cluster from 0 for every cell, the empty ones too. Every cluster holds a training row."""
    asked, occupied = clustering.count, int(np.count_nonzero(evidence.hits))
    require(
        asked is None or asked <= occupied,
        tr_n(
            "The rows fall in only {n} cell, and equal rows share a cell, so {asked} clusters cannot be "
            "made. "
            "Ask for fewer clusters or, if more rows differ, use a larger map.",
            "The rows fall in only {n} cells, and equal rows share a cell, so {asked} clusters cannot be "
            "made. "
            "Ask for fewer clusters or, if more rows differ, use a larger map.",
            occupied,
            asked=asked,
        ),
    )
    if occupied == 1:
        return np.zeros(len(evidence.hits), np.intp), Verdict("one_cell", natural=False)
    if clustering.method == "threshold":
        from engine.clusters.threshold import cluster_by_threshold  # SciPy's optimiser is slow to load

        return cluster_by_threshold(evidence, clustering, progress)
    survey = survey_of(evidence)
    if asked is None and len(survey) <= MOST_SEGMENTS and survey.is_repetitive:
        return survey.of_cell, Verdict("few_rows", count=len(survey))
    specks = find_specks(survey)
    if (specks < 0).sum() < (asked or 2):
        specks[:] = -1
    progress(0.1)
    # Empty cells stay with the main clusters, even those that stretch out toward a speck.
    speck_of_cell = np.where(evidence.hits > 0, specks[survey.of_cell], -1)
    hits = np.where(speck_of_cell < 0, evidence.hits, 0)
    cutter = Cutter(evidence, hits, survey.only(specks < 0), clustering, part(progress, 0.1, 0.9))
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


def _verdict(cut: Cut, labels: Ints, hits: Ints, clustering: Clustering) -> Verdict:
    shares = np.bincount(labels, hits) / hits.sum()
    outlying = np.arange(len(shares)) >= cut.count
    if clustering.count is None or cut.count <= cut.groups:
        # Among dozens of clusters, one in a hundred rows is an ordinary size.
        outlying |= shares < OUTLIER_SHARE * min(1, MOST_SEGMENTS / len(shares))
    n_specks = len(shares) - cut.count
    support = support_of(cut.strengths, clustering.significance)
    return Verdict(
        "borders",
        natural=cut.groups > 1,
        groups=cut.groups,
        count=cut.count,
        specks=n_specks,
        support=tuple((count + n_specks * (count > 1), each) for count, each in support),
        outlier_cells=tuple(np.flatnonzero(outlying[labels]).tolist()),
    )
