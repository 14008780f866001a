"""Who changed cluster, and whose paths are drawn."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from engine.core.arrays import Ints
from engine.core.formatting import count_text
from engine.core.translation import tr, tr_n
from engine.describe.row_names import movement_table
from engine.output.pictures.paths import MOST_PATHS, PATH_COLOURS
from engine.pipeline.members import Members
from engine.tables.table import Table
from gui.widgets.dialogs import warn
from gui.widgets.fields import Tick
from gui.widgets.layouts import button, column, row
from gui.widgets.rows import DECORATION, RowsView
from gui.widgets.text import label
from gui.widgets.theme import SPACING, ink, swatch
from gui.work.jobs import Lane


class MembersDialog(QDialog):
    """Every member with its first and last cluster, the farthest moved first. A click toggles its path.

    Signals:
        chosen(members): these are now followed.
    """

    chosen = Signal(list)

    def __init__(self, parent: QWidget, members: Members, followed: list[int]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(tr("Members and their paths"))
        self._members, self._followed = members, list(followed)
        self._table: Table | None = None
        self._lane = Lane(self)
        self.view, self.search = RowsView(tr("Members")), QLineEdit()
        self.view.verticalHeader().hide()
        self.search.setAccessibleName(tr("Find a name"))
        self.search.setPlaceholderText(tr("Find a name"))
        self.changed_only, self.count = Tick(tr("&Only those that changed cluster")), label(look="hint")
        advice = tr_n(
            "Click a member to draw or drop its path. At most {n} path is drawn.",
            "Click a member to draw or drop its path. At most {n} paths are drawn.",
            MOST_PATHS,
        )
        actions = row(
            button(tr("&Drop all paths"), lambda: self._follow([])),
            button(tr("&Copy the list"), lambda: self.view.copy(self.view.rows_model.rows)),
            None,
            button(tr("Close"), self.accept),
        )
        filters = row((self.search, 1), self.changed_only, None, self.count)
        self.setLayout(column(filters, (self.view, 1), label(advice, "hint"), actions, margin=SPACING))
        self.resize(min(860, parent.window().width()), min(480, parent.window().height()))
        self.search.textChanged.connect(self._refresh)
        self.changed_only.changed.connect(self._refresh)
        self.view.clicked.connect(self._toggle)
        space = QShortcut(Qt.Key.Key_Space, self.view, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(self.view.currentIndex()))
        self._refresh()

    def _refresh(self) -> None:
        members, made = self._members, self._table
        text, changed_only = self.search.text().strip(), self.changed_only.value()

        def find(_: object) -> tuple[Table, Ints]:
            table, order = made or movement_table(members), members.by_movement
            kept = table.columns[0].contains(text) if text else np.ones(table.n_rows, bool)
            if changed_only:
                kept = kept & (members.changes > 0)
            return table, order[kept[order]]

        self._lane.start(find, self._show, partial(warn, self))

    def _show(self, found: tuple[Table, Ints]) -> None:
        first_time, (self._table, rows) = self._table is None, found
        self.view.rows_model.show_table(self._table, rows, None, self._decorate)
        if first_time:
            self.view.fit_columns()
        changed = count_text(int(np.count_nonzero(self._members.changes)))
        self.count.setText(
            tr_n(
                "Changed cluster: {changed} of {n} member",
                "Changed cluster: {changed} of {n} members",
                self._table.n_rows,
                changed=changed,
            )
        )

    def _decorate(self, member: int, index: int, role: int) -> Any:
        if role != DECORATION or index:
            return None
        return swatch(
            PATH_COLOURS[ink()][self._followed.index(member)] if member in self._followed else ink().blank
        )

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            member = int(self.view.rows_model.rows[index.row()])
            others = [followed for followed in self._followed if followed != member]
            self._follow(others if member in self._followed else [*others, member][-MOST_PATHS:])

    def _follow(self, followed: list[int]) -> None:
        self._followed = followed
        self.view.viewport().update()
        self.chosen.emit(followed)
