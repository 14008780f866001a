"""The clustered table, sorted, searched and filtered to the selected cells."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from engine.core.arrays import Bools, Ints, count_codes
from engine.core.formatting import count_text, rows_text
from engine.core.progress import Progress
from engine.core.threads import in_threads
from engine.core.translation import tr, tr_n
from engine.describe.networks import units_text
from engine.output.export import Labelled
from engine.pipeline.model import Model
from engine.tables.table import Table
from gui.widgets.dialogs import warn
from gui.widgets.layouts import button, column, row
from gui.widgets.rows import DECORATION, RowsView
from gui.widgets.text import clipped_label
from gui.widgets.theme import icon, swatch
from gui.work.jobs import Lane
from gui.work.selection import Selection

_TYPING_DELAY_MS = 200


class _Finder:
    """Picks and orders a table's rows, keeping the last sort and the last search."""

    def __init__(self, table: Table, cells: Ints, n_cells: int) -> None:
        self._table, self._cells, self._n_cells = table, cells, n_cells
        self._order = lru_cache(maxsize=1)(
            lambda index, descending: table.columns[index].sort_order(descending)
        )
        self._searched: tuple[str, Bools] | None = None

    def rows(
        self, sort: tuple[int, bool] | None, text: str, cells: frozenset[int], progress: Progress
    ) -> Ints:
        kept = self._matches(text, progress) if text else np.ones(self._table.n_rows, bool)
        if cells:
            chosen = np.zeros(self._n_cells + 1, bool)
            chosen[list(cells)] = True
            kept = kept & chosen[self._cells]
        if sort is None:
            return np.flatnonzero(kept)
        order: Ints = self._order(*sort)
        return order[kept[order]]

    def _matches(self, text: str, progress: Progress) -> Bools:
        if (searched := self._searched) is None or searched[0] != text:
            found = np.zeros(self._table.n_rows, bool)
            for holds_it in in_threads(lambda values: values.contains(text), self._table.columns, progress):
                found |= holds_it
            self._searched = searched = text, found
        return searched[1]


class _Shown(NamedTuple):
    labelled: Labelled
    model: Model
    cells: Ints
    finder: _Finder


class RowsPanel(QWidget):
    """The rows with their clusters, under a search box and a count of those shown.

    Signals:
        row_picked(position): another row became the current one.
        leave_out_asked(positions): the user wants a new analysis without these rows.
    """

    row_picked = Signal(int)
    leave_out_asked = Signal(object)

    def __init__(self, selection: Selection, export_shown: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._selection, self._lane = selection, Lane(self)
        self._shown: _Shown | None = None
        self._sort: tuple[int, bool] | None = None
        self._fitted: list[str] = []
        self._widths: list[int] = []
        self.view, self.search, self.count = (
            RowsView(tr("Clustered table")),
            QLineEdit(),
            clipped_label("hint"),
        )
        self.search.setAccessibleName(tr("Find rows"))
        self.search.setPlaceholderText(tr("Find rows"))
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(230)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._show_all = button(tr("Show all"), self._clear_filters)
        self._export = button(tr("Export these rows…"), export_shown or (lambda: None), "export")
        self._leave_out = button("", lambda: self.leave_out_asked.emit(self._rows_to_leave_out()))
        self._leave_out.hide()
        self._can_export = export_shown is not None
        self.setLayout(
            column(
                row(self.search, (self.count, 1), self._show_all, self._leave_out, self._export),
                (self.view, 1),
            )
        )

        # On a small screen the panel may shrink to its first line.
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)

        typing = QTimer(self, singleShot=True, interval=_TYPING_DELAY_MS)
        typing.timeout.connect(self._refresh)
        self.search.textChanged.connect(lambda: typing.start())
        header = self.view.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort_by)
        self.view.selectionModel().currentRowChanged.connect(self._pick)
        self.view.selectionModel().selectionChanged.connect(
            lambda: selection.mark(self._cells_of(self.view.selected_rows()))
        )
        self.view.selectionModel().selectionChanged.connect(self._offer_leaving_out)
        selection.changed.connect(self._refresh)

    @property
    def filtered_rows(self) -> Ints | None:
        """None when every row is shown."""
        model = self.view.rows_model
        return model.rows if model.table is not None and len(model.rows) < model.table.n_rows else None

    def show_rows(self, labelled: Labelled, model: Model, cells: Ints) -> None:
        names = [values.name for values in labelled.table.columns]
        if names != self._fitted:
            self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._shown = _Shown(labelled, model, cells, _Finder(labelled.table, cells, len(model.hits)))
        self._refresh()

    def clear(self) -> None:
        self._shown = None
        self._lane.cancel()
        # An empty table forgets its columns' widths, which the next clusters should find as they were.
        if count := self.view.rows_model.columnCount():
            self._widths = [self.view.columnWidth(section) for section in range(count)]
        self.view.rows_model.show_table(None)
        self.count.setText(tr("Working…"))

    def _clear_filters(self) -> None:
        self.search.clear()
        self._selection.select(())

    def _sort_by(self, section: int, order: Qt.SortOrder) -> None:
        columns = self.view.rows_model.columns
        self._sort = (
            (columns[section], order == Qt.SortOrder.DescendingOrder) if 0 <= section < len(columns) else None
        )
        self._refresh()

    def _refresh(self) -> None:
        if self._shown is not None:
            finder, query = (
                self._shown.finder,
                (self._sort, self.search.text().strip(), self._selection.cells),
            )
            self.count.setText(tr("Working…"))
            self._lane.start(
                lambda progress: finder.rows(*query, progress),
                self._show,
                lambda message: warn(self, message),
            )

    def _show(self, rows: Ints) -> None:
        assert self._shown is not None
        labelled, model, cells, _ = self._shown
        table, first = labelled.table, labelled.first_result
        swatches = [swatch(item.colour) for item in model.clusters]

        def decorate(position: int, index: int, role: int) -> Any:
            if role == DECORATION and index == first and cells[position] >= 0:
                return swatches[model.partition.of_cell[cells[position]]]
            return None

        # The cluster and its name come first on screen, where they need no scrolling.
        order = [first, first + 1, *range(first), *range(first + 2, len(table.columns))]
        self.view.rows_model.show_table(table, rows, order, decorate)
        if (names := [values.name for values in table.columns]) != self._fitted:
            self._fitted = names
            self.view.fit_columns()
        else:
            for section, width in enumerate(self._widths):
                self.view.setColumnWidth(section, width)
        self._widths = []
        filtered, selected = len(rows) < table.n_rows, len(self._selection.cells)
        parts = [rows_text(table.n_rows)]
        if filtered:
            parts = [
                tr_n("{shown} of {n} row", "{shown} of {n} rows", table.n_rows, shown=count_text(len(rows)))
            ]
        if selected:
            parts.append(units_text(model.network.kind, selected))
        self.count.setText(" · ".join(parts))
        self._show_all.setVisible(filtered or bool(selected))
        self._export.setVisible(filtered and self._can_export and len(rows) > 0)
        self._offer_leaving_out()
        self._selection.mark(())
        self._selection.show_found(self._cells_of(rows) if self.search.text().strip() else ())

    def _cells_of(self, rows: Ints) -> list[int]:
        if self._shown is None:
            return []
        _, model, cells, _ = self._shown
        found: list[int] = np.flatnonzero(count_codes(cells[rows], len(model.hits))).tolist()
        return found

    def _rows_to_leave_out(self) -> Ints:
        """The selected rows or, with none selected, those that the table is filtered to."""
        selected, filtered = self.view.selected_rows(), self.filtered_rows
        return selected if len(selected) or filtered is None else filtered

    def _offer_leaving_out(self) -> None:
        count = len(self._rows_to_leave_out())
        self._leave_out.setVisible(self._can_export and count > 0)
        self._leave_out.setText(
            tr_n("Leave out {n} row and train again", "Leave out {n} rows and train again", count)
        )

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and self._shown is not None:
            position = int(self.view.rows_model.rows[index.row()])
            self.row_picked.emit(position)
