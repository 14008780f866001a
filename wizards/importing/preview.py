"""The table as it is read, with totals and stray words marked, and the reader's notes."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from engine.core.arrays import Ints
from engine.core.translation import tr
from engine.describe.reading_labels import size_text
from engine.tables.table import Table
from gui.widgets.fields import Tick
from gui.widgets.layouts import column, row
from gui.widgets.rows import BACKGROUND, RowsView
from gui.widgets.task_bar import Bar
from gui.widgets.text import Sheet, clipped_label, html_paragraph
from wizards.importing.loader import Loader

_TOTAL, _STRAY = QColor(86, 180, 233, 80), QColor(230, 159, 0, 110)
_NOTES_HEIGHT = 92


class Preview(QWidget):
    """Shows whatever the loader has read so far."""

    def __init__(self, loader: Loader) -> None:
        super().__init__()
        self._loader = loader
        self._table: Table | None = None
        self.view, self.notes = RowsView(tr("Preview of the table")), Sheet(tr("Notes on the reading"))
        self.size_text, self._bar = clipped_label("heading"), Bar()
        self.marked_only = Tick(tr("&Marked rows only"))
        self.marked_only.setToolTip(tr("Totals are blue. Stray words that became gaps are orange."))
        self._bar.setFixedWidth(200)
        self.notes.setFixedHeight(_NOTES_HEIGHT)
        self.notes.document().setDocumentMargin(6)
        self.setLayout(
            column(row((self.size_text, 1), self._bar, self.marked_only), (self.view, 1), self.notes)
        )
        loader.lane.progressed.connect(self._bar.show_share)
        loader.changed.connect(self._follow)
        self.marked_only.changed.connect(self._show_rows)

    def selected_source_rows(self) -> list[int]:
        """The selected rows, as the spreadsheet numbers them."""
        if self._table is None:
            return []
        rows: list[int] = self._table.row_numbers[self.view.selected_rows()].tolist()
        return rows

    def _follow(self) -> None:
        loader, table = self._loader, self._loader.table
        self._bar.setVisible(loader.lane.busy)
        self._bar.show_share(0)
        size = size_text(table) if table else ""
        self.size_text.setText(tr("Reading…") if loader.lane.busy else size)
        if table is not self._table or table is None:
            self._table = table
            self._show_rows()
            self.view.fit_columns()
            notes = table.source.sentences if table else ()
            self.notes.show_parts(map(html_paragraph, notes))
            self.notes.setVisible(bool(notes))

    def _show_rows(self) -> None:
        table = self._table
        marked = np.zeros(0, np.intp) if table is None else _marked_rows(table)
        self.marked_only.setVisible(len(marked) > 0)
        shown = marked if self.marked_only.value() and len(marked) else None
        self.view.rows_model.show_table(table, shown, None, self._tint)

    def _tint(self, position: int, index: int, role: int) -> Any:
        if role != BACKGROUND or self._table is None:
            return None
        if position in self._table.columns[index].strays:
            return _STRAY
        return _TOTAL if self._table.totals[position] else None


def _marked_rows(table: Table) -> Ints:
    strays = (marked.strays for marked in table.columns)
    return np.unique(np.concatenate([np.flatnonzero(table.totals), *strays]))
