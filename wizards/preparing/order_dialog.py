"""Putting a category's values in order by hand."""

from collections.abc import Callable

from PySide6.QtWidgets import QAbstractItemView, QDialog, QDialogButtonBox, QWidget

from engine.core.formatting import listed, quoted, shortened
from engine.core.translation import tr
from engine.prepare.ordering import completed
from engine.tables.parse.scales import is_no_answer
from engine.tables.table import Column
from gui.widgets.layouts import button, column, row
from gui.widgets.text import hint, label
from gui.widgets.theme import SPACING
from wizards.preparing.fields import TickList

Standard = QDialogButtonBox.StandardButton


class OrderDialog(QDialog):
    """`chosen` gets the values from low to high, or nothing for a plain category."""

    def __init__(
        self,
        parent: QWidget,
        source: Column,
        order: tuple[str, ...],
        chosen: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Order of “{name}”", name=shortened(source.name, 50)))
        self._levels, self._chosen = source.categories.levels, chosen
        self.values = TickList(tr("Values from low to high"), whole_line=False)
        answers = order or [level for level in self._levels if not is_no_answer(level)]
        self.values.offer([*answers, *self._levels], answers)
        self.values.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.values.setCurrentRow(0)
        self.problem = label(look="problem", wrap=True)
        buttons = QDialogButtonBox(Standard.Ok | Standard.Cancel)
        buttons.accepted.connect(self._confirm)
        buttons.rejected.connect(self.reject)
        moves = column(
            button(tr("Up"), lambda: self._move(-1)),
            button(tr("Down"), lambda: self._move(1)),
            button(tr("Reverse"), self._reverse),
            None,
        )
        about = hint(
            tr("Drag the values into order, the lowest first. A value without a tick counts as a gap.")
        )
        unordered = button(tr("No order"), lambda: self._finish(()))
        self.setLayout(
            column(
                about,
                (row((self.values, 1), moves), 1),
                self.problem,
                row(unordered, buttons),
                margin=2 * SPACING,
            )
        )
        self.problem.hide()
        self.resize(460, 380)

    def _move(self, by: int) -> None:
        position = self.values.currentRow()
        if position >= 0 and 0 <= position + by < self.values.count():
            self.values.insertItem(position + by, self.values.takeItem(position))
            self.values.setCurrentRow(position + by)

    def _reverse(self) -> None:
        ticked = self.values.value()
        self.values.offer([*reversed(ticked), *self._levels], ticked)

    def _confirm(self) -> None:
        order = self.values.value()
        problem = "" if len(order) > 1 else tr("Tick at least two values.")
        if points := [quoted(value) for value in completed(order, self._levels) if value not in order]:
            problem = tr("A point of the scale cannot be a gap. Tick {values}.", values=listed(points))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        if not problem:
            self._finish(order)

    def _finish(self, order: tuple[str, ...]) -> None:
        self.accept()
        self._chosen(order)
