"""Finds the clusters, by the method and the count that the recipe asks for."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.evidence import Evidence
from engine.clusters.rule import Division, Prototypes
from engine.clusters.settings import Clustering
from engine.clusters.verdict import LISTED_COUNTS, Verdict
from engine.core.arrays import Ints
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import tr_n


@dataclass(frozen=True)
class Found:
    """Each cell's cluster, from 0, with the verdict.

    The Automatic method adds the `division` that gives a row its cluster, and each cluster's `stability`.
    """

    of_cell: Ints
    verdict: Verdict
    division: Division | None = None
    stability: tuple[float, ...] = ()


def find_clusters(
    evidence: Evidence, clustering: Clustering, progress: Progress = unwatched, cells: Ints | None = None
) -> Found:
    """Every cluster holds a training row. The Automatic method can keep to some `cells`."""
    asked, most = clustering.count, evidence.most_clusters
    distinct, copies = evidence.sample.distinct
    require(
        asked is None or asked <= most,
        tr_n(
            "The rows fall in only {n} cell, and equal rows share a cell, so {asked} clusters cannot be "
            "made. Ask for fewer clusters or, if more rows differ, use a larger map.",
            "The rows fall in only {n} cells, and equal rows share a cell, so {asked} clusters cannot be "
            "made. Ask for fewer clusters or, if more rows differ, use a larger map.",
            most,
            asked=asked,
        ),
    )
    if most == 1:
        return Found(np.zeros(len(evidence.hits), np.intp), Verdict("one_cell", natural=False))
    if clustering.method == "threshold":
        from engine.clusters.threshold import cluster_by_threshold  # scikit-learn is slow to load

        return Found(*cluster_by_threshold(evidence, clustering, progress))
    from engine.clusters.automatic.on_map import cluster_rows, division_of  # SciPy is slow to load
    from engine.clusters.cell_methods import cluster_map

    if asked is None and len(distinct) <= min(most, LISTED_COUNTS[-1]) and copies.min() > 1:
        division = division_of(evidence, Prototypes(distinct, np.arange(most), int(copies.min())), cells)
        return Found(division.part_of_cell, Verdict("few_rows", natural=False, count=most), division)

    study = evidence.study(part(progress, 0, 0.9))
    if clustering.method == "auto" and asked != 1:
        division, verdict, stability = cluster_rows(evidence, study, clustering, cells)
        found = Found(division.part_of_cell, verdict, division, stability)
    else:
        found = Found(*cluster_map(evidence, study, clustering, part(progress, 0.9, 1)))
    progress(1.0)
    return found
