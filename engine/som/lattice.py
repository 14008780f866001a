"""Where the cells lie and which are neighbours: one answer for training, clustering and drawing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.som.settings import Shape

# Lattice distances are irrational on a hexagonal grid; this absorbs their rounding.
SLACK = 1e-6


@dataclass(frozen=True)
class Lattice:
    """The grid of a map's cells.

    Cell `i` is at x = i % width, y = i // width. Odd hexagonal rows are shifted half a cell right.
    """

    width: int
    height: int
    shape: Shape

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

    @cached_property
    def edges(self) -> Ints:
        """Each pair of cells that share a side, once."""
        pairs = []
        for dx, dy in ((1, 0), (-1, 1), (0, 1), (1, 1)):
            x, y = self.x + dx, self.y + dy
            first = np.flatnonzero((x >= 0) & (x < self.width) & (y < self.height))
            second = first + dy * self.width + dx
            pairs.append(np.column_stack([first, second])[self.distance(first, second) < 1 + SLACK])
        return np.concatenate(pairs)

    def distance(self, first: Ints, second: Ints) -> Floats:
        x, y = self.positions.T
        distances: Floats = np.hypot(x[first] - x[second], y[first] - y[second])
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
        """The sides between cells of different labels, as sides x 2 ends x 2 coordinates."""
        first, second = self.positions[self.edges[labels[self.edges[:, 0]] != labels[self.edges[:, 1]]].T]
        half_side = (
            (second - first)[:, ::-1] * [1, -1] * np.linalg.norm(self.outline[0] - self.outline[1]) / 2
        )
        middles = (first + second) / 2
        return np.stack([middles - half_side, middles + half_side], axis=1)
