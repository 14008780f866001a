"""The stored rule that gives any row its cluster. It holds means and spreads of rows, never a row."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.kmeans import nearest_centres
from engine.core.arrays import Floats, Ints
from engine.features.coded_rows import Rows
from engine.som.search import nearest_cells

# Nothing that is stored rests on fewer rows, unless the table is too small for its number of clusters.
FEWEST_ROWS = 5


@dataclass(frozen=True)
class Space:
    """Takes coded rows to the few axes on which the clusters were fitted.

    A gap is filled from the nearest of the `stand_ins` (count x features). `axes` is features x axes.
    """

    stand_ins: Floats
    origin: Floats
    axes: Floats

    @staticmethod
    def filled(rows: Rows, stand_ins: Floats) -> Floats:
        """Rows x features, without gaps."""
        if not len(rows.gappy):
            return rows.values
        values = rows.values.copy()
        incomplete = np.flatnonzero(~rows.marks.all(axis=1))
        if len(incomplete):
            some = rows.take(incomplete)
            values[incomplete] = some.filled(stand_ins[nearest_cells(some, stand_ins, 1)[:, 0]])
        return values

    def points(self, rows: Rows) -> Floats:
        """Rows x axes."""
        points: Floats = (self.filled(rows, self.stand_ins) - self.origin) @ self.axes
        return points


@dataclass(frozen=True)
class Prototypes:
    """A point belongs to the cluster that owns the nearest of the `centres` (count x axes).

    With `whiteners` (count x axes x axes) and `penalties`, the prototypes are the Gaussians of a mixture, and
    the distance is |whitener (point - centre)|² + penalty. None rests on fewer than `fewest_rows`.
    """

    centres: Floats
    owners: Ints
    fewest_rows: int
    whiteners: Floats | None = None
    penalties: Floats | None = None

    def nearest(self, points: Floats) -> Ints:
        if self.whiteners is None or self.penalties is None:
            return nearest_centres(points, self.centres)
        distances = np.empty((len(self.centres), len(points)), np.float32)
        for index, (centre, whitener) in enumerate(zip(self.centres, self.whiteners, strict=True)):
            whitened = whitener @ points.T - (whitener @ centre)[:, None]
            distances[index] = np.einsum("ij,ij->j", whitened, whitened) + self.penalties[index]
        nearest: Ints = distances.argmin(axis=0)
        return nearest

    def clusters(self, points: Floats) -> Ints:
        return self.owners[self.nearest(points)]


@dataclass(frozen=True)
class Division:
    """Divides the rows of some cells into parts, and gives each row the nearest cell of its part.

    `part_of_cell` is -1 for the cells that it leaves alone. A model's first division covers the whole map,
    and each cluster that the user splits adds one.
    """

    space: Space
    prototypes: Prototypes
    part_of_cell: Ints

    def settled(self, rows: Rows, cells: Ints, weights: Floats) -> Ints:
        """Each row's cell, given the one that it had before."""
        present = self.part_of_cell[cells]
        inside = np.flatnonzero(present >= 0)
        some = rows if len(inside) == len(rows) else rows.take(inside)
        parts = self.prototypes.clusters(self.space.points(some))
        is_astray, cells = parts != present[inside], cells.copy()
        for part in np.unique(parts[is_astray]):
            movers, own = inside[is_astray & (parts == part)], np.flatnonzero(self.part_of_cell == part)
            cells[movers] = own[nearest_cells(rows.take(movers), weights[own], 1)[:, 0]]
        return cells
