"""The table as a step leaves it."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from engine.core.formatting import rows_text, shortened
from engine.core.translation import tr, tr_n
from engine.describe.preparation import preparation_notes
from engine.prepare.run import Prepared
from gui.widgets.layouts import column, row
from gui.widgets.rows import FOREGROUND, RowsView
from gui.widgets.text import clipped_label, hint, label, tip
from gui.widgets.theme import ink

_LONGEST_NOTES = 300
_SHOWN_ROWS = 50_000  # Qt needs tens of milliseconds to lay out millions


class Preview(QWidget):
    """Rows that are left out are grey. A column that the step made or changed comes first."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.counts, self.notes = label(look="heading"), clipped_label("hint"), hint()
        self.view = RowsView(tr("Preview"))
        self._shown: Prepared | None = None
        self.setLayout(column(row(self.title, (self.counts, 1)), (self.view, 1), self.notes))

    def show_working(self) -> None:
        self.counts.setText(tr("Working…"))

    def show_result(self, prepared: Prepared, before: Prepared | None) -> None:
        table, number = prepared.table, len(prepared.steps)
        self.title.setText(tr("After step {number}", number=number) if number else tr("As read"))
        counts = [rows_text(table.n_rows), tr_n("{n} column", "{n} columns", len(table.columns))]
        if left_out := int(np.count_nonzero(~table.is_data & ~table.totals)):
            counts.append(tr_n("{n} row left out", "{n} rows left out", left_out))
        self.counts.setText(" · ".join(counts))
        if prepared is self._shown:
            return
        self._shown = prepared
        notes = preparation_notes(prepared)
        self.notes.setText(shortened(" ".join(notes), _LONGEST_NOTES))
        self.notes.setToolTip(tip("\n".join(notes)))
        self.notes.setVisible(bool(notes))
        grey, is_data = QColor(ink().faint), table.is_data

        def decorate(position: int, _: int, role: int) -> Any:
            return grey if role == FOREGROUND and not is_data[position] else None

        old = set(before.table.columns if before else ())
        order = sorted(range(len(table.columns)), key=lambda position: table.columns[position] in old)
        self.view.rows_model.show_table(table, np.arange(min(table.n_rows, _SHOWN_ROWS)), order, decorate)
        self.view.fit_columns()
