"""How good a clustering is, without any labels."""

import numpy as np

from engine.arrays import Ints
from engine.clusters.evidence import Evidence
from engine.clusters.verdict import Assessment
from engine.progress import Progress, unwatched
from engine.recipe import Clustering


def assess(
    evidence: Evidence, clustering: Clustering, labels: Ints, progress: Progress = unwatched
) -> Assessment:
    progress(1.0)
    return Assessment(None, 0.0, (1.0,) * (int(np.max(labels)) + 1))
