"""What clustering may know about a table and its trained map. Its size does not grow with the table."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.clusters.sample import Sample, sample_of
from engine.core.arrays import Bools, Floats, Ints
from engine.core.limits import MAX_CLUSTERS
from engine.core.progress import Progress, unwatched
from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice

if TYPE_CHECKING:
    from engine.clusters.automatic.study import Study

EVIDENCE_ROWS = 20_000


@dataclass(frozen=True)
class Evidence:
    """`rows` are at most EVIDENCE_ROWS training rows, in a random order.

    `positions` are their places in the table, and `cells` their nearest cells.
    `hits` counts every training row at its nearest cell. `is_level` marks the features of categories.
    """

    lattice: Lattice
    weights: Floats
    hits: Ints
    rows: Rows
    positions: Ints
    cells: Ints
    is_level: Bools
    seed: int
    _studies: list["Study"] = field(default_factory=list, init=False, repr=False)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.rows, self.is_level)

    @property
    def remote_cells(self) -> Ints:
        """The cells in which most rows are remote."""
        remote = np.bincount(self.cells[self.sample.remote], minlength=len(self.hits))
        return np.flatnonzero(2 * remote > np.bincount(self.cells, minlength=len(self.hits)))

    def counted_hits(self, hits: Ints, count: int) -> Ints:
        """The hits without those of remote cells, as long as `count` cells keep some."""
        ordinary = hits.copy()
        ordinary[self.remote_cells] = 0
        return ordinary if np.count_nonzero(ordinary) >= count else hits

    @cached_property
    def most_clusters(self) -> int:
        """Each cluster needs a cell, and a row unlike those of the others."""
        return min(int(np.count_nonzero(self.hits)), len(self.sample.distinct[0]), MAX_CLUSTERS)

    def within(self, cells: Ints, cell_of_row: Ints) -> "Evidence":
        """The part of it that lies in some `cells`, given the cell that each row has now."""
        kept = np.flatnonzero(np.isin(cell_of_row, cells))
        hits = np.bincount(cell_of_row[kept], minlength=len(self.hits))
        return replace(
            self,
            hits=hits,
            rows=self.rows.take(kept),
            positions=self.positions[kept],
            cells=cell_of_row[kept],
        )

    def study(self, progress: Progress = unwatched) -> "Study":
        """The Automatic method's work on these rows. It is done once."""
        if not self._studies:
            from engine.clusters.automatic.study import Study  # SciPy is slow to load

            self._studies.append(Study(self.sample, self.most_clusters, progress))
        return self._studies[0]
