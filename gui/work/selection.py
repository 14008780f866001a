"""What the linked views share: the cell under the pointer, the selected cells, and the marked ones."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.clusters.partition import Partition


class Selection(QObject):
    """The cells in hand: `hovered` under the pointer, the selected `cells`, and those that hold some rows.

    `found` are the cells of the rows that a search found, and `marked` those of the rows that are selected.

    Signals:
        pointed: the hovered, found or marked cells are others.
        changed: other cells are selected.
    """

    pointed = Signal()
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.hovered: int | None = None
        self.found: frozenset[int] = frozenset()
        self.marked: frozenset[int] = frozenset()
        self.cells: frozenset[int] = frozenset()

    def hover(self, cell: int | None) -> None:
        if cell != self.hovered:
            self.hovered = cell
            self.pointed.emit()

    def mark(self, cells: Iterable[int]) -> None:
        """Cell -1, which is none, is left out."""
        self.marked = frozenset(cells) - {-1}
        self.pointed.emit()

    def show_found(self, cells: Iterable[int]) -> None:
        self.found = frozenset(cells) - {-1}
        self.pointed.emit()

    def select(self, cells: Iterable[int]) -> None:
        if (chosen := frozenset(cells)) != self.cells:
            self.cells = chosen
            self.changed.emit()

    def select_clusters(self, partition: Partition, positions: Sequence[int]) -> None:
        """Select all the cells of these clusters, and no others."""
        self.select(np.flatnonzero(np.isin(partition.of_cell, positions)).tolist())

    def whole_clusters(self, partition: Partition) -> list[int]:
        """The positions of the clusters whose cells are all selected."""
        incomplete = set(np.delete(partition.of_cell, list(self.cells)).tolist())
        return [position for position in range(len(partition)) if position not in incomplete]

    def clear(self) -> None:
        self.hover(None)
        self.mark(())
        self.show_found(())
        self.select(())
