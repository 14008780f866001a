"""The settings of the clustering."""

import math
from typing import Literal

from engine.core.errors import require
from engine.core.limits import MAX_CLUSTERS
from engine.core.settings import Settings, require_within
from engine.core.translation import tr

ClusterMethod = Literal["auto", "ward", "kmeans", "threshold"]


class Clustering(Settings, frozen=True):
    """The method that finds the clusters, and their count.

    The two thresholds and the metric belong to the threshold method, which finds its own count.
    """

    method: ClusterMethod = "auto"
    count: int | None = None
    significance: float = 0.01
    output_threshold: float = 0.1
    merge_threshold: float | None = None
    metric: Literal["euclidean", "hamming"] = "euclidean"

    def __post_init__(self) -> None:
        require_within(self.count, 1, MAX_CLUSTERS, tr("number of clusters"))
        require_within(self.significance, 1e-6, 0.5, tr("significance level"))
        require_within(self.output_threshold, 0.001, 1, tr("output threshold"))
        require_within(self.merge_threshold, 0, math.inf, tr("merging threshold"))
        require(
            self.method != "threshold" or self.count is None,
            tr("Clustering by threshold finds the number of clusters itself: set the count to automatic."),
        )
