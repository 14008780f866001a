"""A lesson's weights or rows as a table to type in, paste into or load."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from engine.competitive.lesson import LARGEST_VALUE, Vectors
from engine.core.formatting import shortened
from engine.describe.networks import lesson_number
from gui.widgets.editors import FieldDelegate
from gui.widgets.fields import Real
from gui.widgets.rows import ALIGNMENT, DECORATION, DISPLAY, EDIT, RIGHT, ROOT, TOOLTIP, Index, style_table
from gui.widgets.text import tip
from gui.widgets.theme import swatch

_LONGEST_HEADING = 20
_VALUE_WIDTH, _RESULT_WIDTH, _WIDEST = 58, 96, 170


class Results(NamedTuple):
    """The column that is worked out: a text for each vector, after a square of its colour if it has one.

    The vector at the position `bold` took part in the last step.
    """

    title: str
    texts: Sequence[str]
    colours: Sequence[str]
    bold: int | None = None


class VectorsModel(QAbstractTableModel):
    """A vector a line: its result, then its values. It changes only when it is shown new ones.

    Signals:
        edited(vectors): the user asks for these values.
    """

    edited = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.inputs: tuple[str, ...] = ()
        self.vectors, self.results = Vectors((), np.zeros((0, 0))), Results("", (), ())

    def show_vectors(self, inputs: tuple[str, ...], vectors: Vectors, results: Results) -> None:
        if (inputs, vectors.names) == (self.inputs, self.vectors.names):
            # A reset would take the keyboard's place in the table away.
            self.vectors, self.results = vectors, results
            self.dataChanged.emit(self.index(0, 0), self.index(len(vectors.names) - 1, len(inputs)))
        else:
            self.beginResetModel()
            self.inputs, self.vectors, self.results = inputs, vectors, results
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.vectors.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1 + len(self.inputs)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role not in (DISPLAY, TOOLTIP):
            return RIGHT if role == ALIGNMENT and across and section else None
        name = (self.results.title, *self.inputs)[section] if across else self.vectors.names[section]
        return shortened(name, _LONGEST_HEADING) if role == DISPLAY else tip(name)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else super().flags(index)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        position = index.row()
        if role == Qt.ItemDataRole.FontRole and position == self.results.bold:
            font = QFont()
            font.setBold(True)
            return font
        if index.column() == 0:
            if role == DECORATION and (colour := self.results.colours[position]):
                return swatch(colour)
            return self.results.texts[position] if role == DISPLAY else None
        value = self.vectors.values[position, index.column() - 1]
        if role == DISPLAY:
            return lesson_number(value)
        return {EDIT: round(float(np.nan_to_num(value)), 6), ALIGNMENT: RIGHT}.get(role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        is_gap = np.isnan(self.vectors.values[index.row(), index.column() - 1])
        if is_gap or value != self.data(index, EDIT):
            self.edited.emit(self.vectors.with_value(index.row(), index.column() - 1, value))
        return True


class VectorsView(QTableView):
    """The table of a VectorsModel.

    Signals:
        pasted(text): Ctrl+V was pressed with this on the clipboard.
    """

    pasted = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        style_table(self, name, 22)
        self.vectors_model = VectorsModel(self)
        self.setModel(self.vectors_model)
        self.setItemDelegate(FieldDelegate(self, self._field_for))
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.vectors_model.modelReset.connect(self._fit_columns)
        paste = QShortcut(QKeySequence.StandardKey.Paste, self, context=Qt.ShortcutContext.WidgetShortcut)
        paste.activated.connect(lambda: self.pasted.emit(QApplication.clipboard().text()))

    def _field_for(self, index: Index) -> Real:
        field = Real(-LARGEST_VALUE, LARGEST_VALUE, 1, 6, self.vectors_model.inputs[index.column() - 1])
        field.setButtonSymbols(Real.ButtonSymbols.NoButtons)
        return field

    def _fit_columns(self) -> None:
        model, metrics = self.vectors_model, self.fontMetrics()
        longest = max(map(metrics.horizontalAdvance, set(model.results.texts)), default=0)
        self.setColumnWidth(0, int(np.clip(longest + 36, _RESULT_WIDTH, _WIDEST)))
        for position, name in enumerate(model.inputs, 1):
            width = metrics.horizontalAdvance(shortened(name, _LONGEST_HEADING)) + 20
            self.setColumnWidth(position, max(width, _VALUE_WIDTH))
