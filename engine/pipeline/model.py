"""Everything needed to label rows, whether those it was trained on or next month's."""

from dataclasses import dataclass, replace

import numpy as np

from engine.clusters.partition import Cluster, Partition
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.pipeline.prediction import Predictor
from engine.pipeline.trained_network import Flag, Placement, TrainedNetwork
from engine.pipeline.unusual import UnusualRule
from engine.som.batch import sum_by_group
from engine.tables.table import Table


@dataclass(frozen=True)
class Model:
    """Everything that gives a row its results. `hits` counts each cell's training rows."""

    network: TrainedNetwork
    hits: Ints
    partition: Partition
    unusual: UnusualRule
    predictor: Predictor | None

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return self.partition.clusters

    def place(self, table: Table, progress: Progress = unwatched) -> Placement:
        """Each row's cell, flag and prediction."""
        return self.judged(table, self.network.locate(table, part(progress, 0, 0.7)), part(progress, 0.7, 1))

    def judged(self, table: Table, located: Placement, progress: Progress = unwatched) -> Placement:
        """Adds the flags of unusual rows, and the predictions."""
        unusual = self.unusual.applies(located.cells, located.distances) & (located.flags == Flag.NONE)
        return replace(
            located,
            flags=np.where(unusual, np.int8(Flag.UNUSUAL), located.flags),
            predicted=self.predictor.predict(self.network, table, located.cells, progress)
            if self.predictor
            else None,
        )

    def cluster_distances(self, table: Table, placement: Placement, progress: Progress = unwatched) -> Floats:
        """Each row's distance to its cluster's centre: the mean of its cells, weighted by hits."""
        if self.network.kind.needs_yes_no:
            return placement.distances
        # The small constant gives a centre to a cluster made of empty cells.
        masses = self.hits + 1e-9
        labels, count = self.partition.of_cell, len(self.partition)
        sums = sum_by_group(self.network.weights * masses[:, None], labels, count)
        centre_of_cell = (sums / np.bincount(labels, masses, count)[:, None]).astype(np.float32)[labels]
        distances = np.full(table.n_rows, np.nan, np.float32)
        for positions, rows, _ in self.network.coded_passes(table, progress):
            distances[positions] = rows.distances(centre_of_cell.take(placement.cells[positions], axis=0))
        return distances
