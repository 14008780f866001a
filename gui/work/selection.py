"""What the linked views share: the cell under the pointer, the selected cells, and the marked one."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal


class Selection(QObject):
    """The cells in hand: `hovered` under the pointer, `marked` for the current row, and the selected.

    Signals:
        pointed: the hovered or the marked cell is another.
        changed: other cells are selected.
    """

    pointed = Signal()
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.hovered: int | None = None
        self.marked: int | None = None
        self.cells: frozenset[int] = frozenset()

    def hover(self, cell: int | None) -> None:
        if cell != self.hovered:
            self.hovered = cell
            self.pointed.emit()

    def mark(self, cell: int | None) -> None:
        self.marked = cell if cell is not None and cell >= 0 else None
        self.pointed.emit()

    def select(self, cells: Iterable[int]) -> None:
        if (chosen := frozenset(cells)) != self.cells:
            self.cells = chosen
            self.changed.emit()

    def clear(self) -> None:
        self.hover(None)
        self.mark(None)
        self.select(())
