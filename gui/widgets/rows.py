"""A table of any length on screen. Only the rows in view are ever turned into text."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView

from engine.core.arrays import Ints
from engine.tables.table import Table
from engine.tables.write import clipboard_text
from gui.widgets.dialogs import warn
from gui.widgets.text import tip
from gui.work.jobs import Lane
from gui.work.preferences import user_dialect

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Looked up once: a repaint asks for every role of every entry.
DISPLAY, TOOLTIP, ALIGNMENT, DECORATION, BACKGROUND, FOREGROUND, EDIT = (
    int(getattr(Qt.ItemDataRole, f"{name}Role"))
    for name in ("Display", "ToolTip", "TextAlignment", "Decoration", "Background", "Foreground", "Edit")
)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_BLOCK = 64
_MEASURED_COLUMNS = 80
_WIDTHS = (60, 280)

# Given a row's position, a column's position and a role other than text: an icon, a colour, or None.
Decorator = Callable[[int, int, int], Any]


def plain_table(name: str, row_height: int = 24) -> QTableView:
    """A table view in the app's style, for a short model of its own."""
    view = style_table(QTableView(), name, row_height)
    # Long names often differ only at their ends.
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    return view


def style_table(view: QTableView, name: str, row_height: int = 24) -> QTableView:
    """Give the view the app's style and an accessible name."""
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setAlternatingRowColors(True)
    view.setTabKeyNavigation(False)
    view.setCornerButtonEnabled(False)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(row_height)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    for header in (view.verticalHeader(), view.horizontalHeader()):
        # A highlighted header makes Qt ask about every row whenever all are selected.
        header.setHighlightSections(False)
    return view


def widen_columns(view: QTableView, widths: Iterable[int], first: int = 0) -> None:
    """Give the columns from `first` on these widths, or more where a translated heading needs it."""
    for position, width in enumerate(widths, first):
        view.setColumnWidth(position, max(width, view.horizontalHeader().sectionSizeHint(position)))


def selected_ranges(view: QTableView) -> list[tuple[int, int]]:
    """Each run of selected rows as its first row and the one after its last."""
    selection = view.selectionModel().selection()
    parts = (selection.at(index) for index in range(selection.count()))
    return sorted((part.top(), part.bottom() + 1) for part in parts)


class RowsModel(QAbstractTableModel):
    """A table's `rows` (positions) and `columns` in the order given, under the spreadsheet's numbers."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.rows: Ints = np.zeros(0, np.intp)
        self.columns: Sequence[int] = ()
        self._decorate: Decorator | None = None
        self._block = lru_cache(maxsize=2048)(self._read_block)

    def show_table(
        self,
        table: Table | None,
        rows: Ints | None = None,
        columns: Sequence[int] | None = None,
        decorate: Decorator | None = None,
    ) -> None:
        self.beginResetModel()
        self.table, self._decorate = table, decorate
        self.rows = np.arange(table.n_rows if table else 0) if rows is None else rows
        self.columns = columns or range(len(table.columns) if table else 0)
        self._block.cache_clear()
        self.endResetModel()

    def _read_block(self, column: int, block: int) -> list[str]:
        assert self.table is not None
        return self.table.columns[self.columns[column]].displayed(
            self.rows[block * _BLOCK : (block + 1) * _BLOCK]
        )

    def text(self, row: int, column: int) -> str:
        return self._block(column, row // _BLOCK)[row % _BLOCK]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        if role == ALIGNMENT and self.table is not None:
            return RIGHT if self.table.columns[self.columns[index.column()]].kind == "number" else None
        if role == TOOLTIP:
            return tip(self.text(index.row(), index.column()))
        if self._decorate is not None and role in (DECORATION, BACKGROUND, FOREGROUND):
            return self._decorate(int(self.rows[index.row()]), self.columns[index.column()], role)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP) or self.table is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.row_numbers[self.rows[section]])
        name = self.table.columns[self.columns[section]].name
        return name if role == DISPLAY else tip(name)


class RowsView(QTableView):
    """A view of a `Table`, whose selected rows Ctrl+C copies."""

    def __init__(self, name: str) -> None:
        super().__init__()
        style_table(self, name)
        self.setShowGrid(True)
        self.rows_model, self._copier = RowsModel(self), Lane(self)
        self.setModel(self.rows_model)
        # To paint itself, a header that shares the selection asks about every selected row of every column.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.rows_model, self))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag(RIGHT))

    def fit_columns(self) -> None:
        model, metrics = self.rows_model, self.fontMetrics()
        for column in range(min(model.columnCount(), _MEASURED_COLUMNS)):
            texts = [model.text(row, column) for row in range(min(model.rowCount(), _BLOCK))]
            longest = max([*texts, str(model.headerData(column, Qt.Orientation.Horizontal)) + "  "], key=len)
            self.setColumnWidth(column, int(np.clip(metrics.horizontalAdvance(longest[:60]) + 30, *_WIDTHS)))

    def selected_rows(self) -> Ints:
        """Positions in the table, read from the selection's ranges so that a million rows cost nothing."""
        return np.concatenate(
            [self.rows_model.rows[:0], *(self.rows_model.rows[top:end] for top, end in selected_ranges(self))]
        )

    def copy(self, rows: Ints) -> None:
        """Put the rows at these positions on the clipboard, as this computer's spreadsheets write them."""
        if (table := self.rows_model.table) is not None:
            dialect = user_dialect()
            self._copier.start(
                lambda progress: clipboard_text(table.take(rows), progress, dialect),
                QApplication.clipboard().setText,
                lambda message: warn(self, message),
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy(self.selected_rows())
        else:
            super().keyPressEvent(event)
