"""Where the cells lie and which are neighbours: one answer for training, clustering and drawing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.som.settings import Shape

# Lattice distances are irrational on a hexagonal grid; this absorbs their rounding.
SLACK = 1e-6
_FORWARD_STEPS = ((1, 0), (-1, 1), (0, 1), (1, 1))


@dataclass(frozen=True)
class Lattice:
    """The grid of a map's cells.

    Cell `i` is at x = i % width, y = i // width. Odd hexagonal rows are shifted half a cell right.
    With `wrap`, opposite edges are joined into a torus. A hexagonal one then has one row or an even number of
    them, since only a shifted row fits an unshifted one.
    """

    width: int
    height: int
    shape: Shape
    wrap: bool = False

    @property
    def n_cells(self) -> int:
        return self.width * self.height

    @property
    def row_shift(self) -> float:
        return 0.5 if self.shape == "hex" else 0.0

    @property
    def row_gap(self) -> float:
        return math.sqrt(3) / 2 if self.shape == "hex" else 1.0

    @cached_property
    def x(self) -> Ints:
        return np.arange(self.n_cells) % self.width

    @cached_property
    def y(self) -> Ints:
        return np.arange(self.n_cells) // self.width

    @cached_property
    def positions(self) -> Floats:
        return np.column_stack([self.x + self.row_shift * (self.y % 2), self.y * self.row_gap])

    def moved(self, cells: Ints, dx: int, dy: int) -> Ints:
        """The cells that lie so many columns and rows further on, or -1 beyond an edge."""
        x, y = self.x[cells] + dx, self.y[cells] + dy
        if self.wrap:
            return y % self.height * self.width + x % self.width
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return np.where(inside, y * self.width + x, -1)

    @cached_property
    def _sides(self) -> tuple[Ints, Floats]:
        """Each shared side as its two cells, and the step of length 1 that leads from the first over it."""
        cells, pairs, steps = np.arange(self.n_cells), [], []
        for dx, dy in _FORWARD_STEPS:
            beyond = self.moved(cells, dx, dy)
            along = dx + self.row_shift * ((self.y + dy) % 2 - self.y % 2)
            step = np.column_stack([along, np.full(self.n_cells, dy * self.row_gap)])
            shared = (beyond >= 0) & (beyond != cells) & (np.hypot(*step.T) < 1 + SLACK) & (dy < self.height)
            pairs.append(np.column_stack([cells, beyond])[shared])
            steps.append(step[shared])
        return np.concatenate(pairs), np.concatenate(steps)

    @cached_property
    def edges(self) -> Ints:
        """Each pair of cells that share a side, once."""
        pairs, _ = self._sides
        # On a torus two cells wide or high, the same two cells meet on both sides.
        _, firsts = np.unique(pairs.min(axis=1) * self.n_cells + pairs.max(axis=1), return_index=True)
        return pairs[np.sort(firsts)]

    def across(self, offsets: Floats) -> Floats:
        """Offsets along X, taken the short way round."""
        return self._shortest(offsets, self.width)

    def down(self, offsets: Floats) -> Floats:
        """Offsets along Y, taken the short way round."""
        return self._shortest(offsets, self.height * self.row_gap)

    def _shortest(self, offsets: Floats, period: float) -> Floats:
        return offsets - period * np.rint(offsets / period) if self.wrap else offsets

    def distance(self, first: Ints, second: Ints) -> Floats:
        x, y = self.positions.T
        distances: Floats = np.hypot(self.across(x[first] - x[second]), self.down(y[first] - y[second]))
        return distances

    def touching(self, first: Ints, second: Ints) -> np.ndarray:
        """Whether cells share a side or a corner: six on a hexagonal grid, eight on a rectangular one."""
        return self.distance(first, second) < math.sqrt(2) + SLACK

    @cached_property
    def outline(self) -> Floats:
        """The corners of a cell about its centre."""
        if self.shape == "rect":
            return np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
        angles = np.pi / 6 + np.pi / 3 * np.arange(6)
        return np.column_stack([np.cos(angles) / math.sqrt(3), np.sin(angles) / math.sqrt(3)])

    def cells_at(self, x: Floats, y: Floats) -> tuple[Ints, Floats]:
        """The cell under each point, or -1, and how far the point lies inside its cell's outline."""
        above = np.floor(y / self.row_gap)
        lines = np.stack([above, above + 1])
        along = x - self.row_shift * (lines % 2)
        columns = np.rint(along)
        dx, dy = np.abs(along - columns), np.abs(y - lines * self.row_gap)
        depths = 0.5 - np.maximum(dx, dx * self.row_shift + dy * self.row_gap)
        inside = (columns >= 0) & (columns < self.width) & (lines >= 0) & (lines < self.height)
        cells = np.where(inside, lines * self.width + columns, -1).astype(np.int32)
        return np.where(depths[0] >= depths[1], cells[0], cells[1]), depths.max(axis=0)

    def borders(self, labels: Ints) -> Floats:
        """The sides between cells of different labels, as sides x 2 ends x 2 coordinates.

        A side where two edges of the map are joined is given at both.
        """
        pairs, steps = self._sides
        differ = labels[pairs[:, 0]] != labels[pairs[:, 1]]
        (first, second), steps = self.positions[pairs[differ].T], steps[differ]
        on_seam = np.abs(first + steps - second).max(axis=1) > SLACK
        middles = np.vstack([first + steps / 2, (second - steps / 2)[on_seam]])
        side_length = np.linalg.norm(self.outline[0] - self.outline[1])
        half_side = np.vstack([steps, steps[on_seam]])[:, ::-1] * [1, -1] * side_length / 2
        return np.stack([middles - half_side, middles + half_side], axis=1)
