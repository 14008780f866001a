"""Everything needed to label rows, whether those it was trained on or next month's."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.clusters.partition import Cluster, Partition
from engine.clusters.rule import Division
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import run_in_threads, spans
from engine.features.coded_rows import Rows
from engine.pipeline.prediction import Predictor
from engine.pipeline.trained_network import Flag, Placement, TrainedNetwork
from engine.pipeline.unusual import UnusualRule
from engine.prepare.run import Preparation
from engine.som.batch import sum_by_group
from engine.tables.table import Table

_BLOCK_ROWS = 1 << 14


@dataclass(frozen=True)
class Model:
    """Everything that gives a row its results. `hits` counts each cell's training rows.

    A row's cluster is always its cell's. The `divisions` choose its cluster first, and then the nearest cell
    of that cluster. Without any, its cell is the nearest of all.
    """

    network: TrainedNetwork
    hits: Ints
    partition: Partition
    unusual: UnusualRule
    predictor: Predictor | None
    divisions: tuple[Division, ...] = ()
    preparation: Preparation = field(default_factory=Preparation)

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return self.partition.clusters

    def place(self, table: Table, progress: Progress = unwatched) -> Placement:
        """Each row's cell, flag and prediction."""
        located = self.network.locate(table, part(progress, 0, 0.6))
        return self.settled(
            table, self.judged(table, located, part(progress, 0.6, 0.7)), part(progress, 0.7, 1)
        )

    def settled(self, table: Table, placement: Placement, progress: Progress = unwatched) -> Placement:
        """With each row taken from its nearest cell to the one that the divisions give it."""
        if not self.divisions and placement.nearest is None:
            return placement
        winners, weights = placement.winners, self.network.weights
        cells, distances = winners.copy(), placement.distances.copy()

        def settle(positions: Ints, rows: Rows, span: slice) -> None:
            positions, rows = positions[span], rows.take(span)
            found = winners[positions]
            for division in self.divisions:
                found = division.settled(rows, found, weights)
            cells[positions] = found
            moved = np.flatnonzero(found != placement.cells[positions])
            distances[positions[moved]] = rows.take(moved).distances(weights[found[moved]])

        for positions, rows, within in self.network.coded_passes(table, progress):
            run_in_threads(partial(settle, positions, rows), spans(len(rows), _BLOCK_ROWS), within)
        return replace(
            placement, cells=cells, distances=distances, nearest=winners if self.divisions else None
        )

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
