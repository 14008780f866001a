"""A trained network of any kind, and where a table's rows fall on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import spans
from engine.features.coded_rows import Rows
from engine.features.coding import Coder, Coding
from engine.pipeline.networks import NetworkKind
from engine.som.lattice import Lattice
from engine.tables.table import Table

_VALUES_PER_PASS = 1 << 23


class Flag(IntEnum):
    """What is special about a row. The export writes the names in lower case."""

    NONE = -1
    UNUSUAL = 0
    TOTAL = 1
    TIED = 2
    UNASSIGNED = 3
    EXCLUDED = 4


FLAG_WORDS = tuple(flag.name.lower() for flag in Flag if flag != Flag.NONE)


@dataclass(frozen=True)
class Placement:
    """Where a table's rows fall, one value a row.

    A row in no cell has cell -1 and a NaN distance. `predicted` is the target's amount or class code.
    `nearest` are the nearest cells, where some rows went to another cell of their cluster instead.
    """

    cells: Ints
    distances: Floats
    flags: Ints
    predicted: Floats | None = None
    nearest: Ints | None = None

    @property
    def winners(self) -> Ints:
        """The nearest cells. Predictions and flags go by these, so they do not change with the clusters."""
        return self.cells if self.nearest is None else self.nearest

    def take(self, rows: Ints) -> "Placement":
        predicted = None if self.predicted is None else self.predicted[rows]
        nearest = None if self.nearest is None else self.nearest[rows]
        return Placement(self.cells[rows], self.distances[rows], self.flags[rows], predicted, nearest)

    def flag_counts(self) -> dict[str, int]:
        return {word: int(np.count_nonzero(self.flags == code)) for code, word in enumerate(FLAG_WORDS)}


@dataclass(frozen=True)
class TrainedNetwork:
    """The coding of the inputs, and the weights (cells x features) that training ended with."""

    kind: NetworkKind
    coding: Coding
    lattice: Lattice
    weights: Floats

    def coded_passes(self, table: Table, progress: Progress) -> Iterator[tuple[Ints, Rows, Progress]]:
        """The usable rows, a bounded number at a time: their positions, their values and their progress."""
        coder = Coder(self.coding, table)
        usable = np.flatnonzero(coder.usable)
        for span in spans(len(usable), max(1024, _VALUES_PER_PASS // self.weights.shape[1])):
            within = part(progress, span.start / len(usable), span.stop / len(usable))
            yield usable[span], coder.encode(usable[span], part(within, 0, 0.3)), part(within, 0.3, 1)

    def locate(self, table: Table, progress: Progress = unwatched) -> Placement:
        """Each row's winner."""
        cells, distances = np.full(table.n_rows, -1, np.int32), np.full(table.n_rows, np.nan, np.float32)
        flags = np.full(table.n_rows, Flag.NONE, np.int8)
        for positions, rows, within in self.coded_passes(table, progress):
            found = self.kind.matcher(rows, self.weights, within)
            cells[positions], distances[positions] = found.cells, found.distances
            if found.tied is not None:
                flags[positions[found.tied]] = Flag.TIED
        flags[cells < 0] = Flag.UNASSIGNED
        flags[~table.is_data] = Flag.EXCLUDED
        flags[table.totals] = Flag.TOTAL
        return Placement(cells, distances, flags)
