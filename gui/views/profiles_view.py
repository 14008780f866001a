"""The grid of columns by clusters, or by the selected cells and the rest."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.core.arrays import Ints
from engine.core.formatting import fixed_text, rows_text
from engine.core.translation import tr
from engine.describe.findings import selection_profile
from engine.describe.names import cluster_titles
from engine.describe.profile_grid import PROFILES_HINT, ProfileEntry, ProfileLine, scale_colours, tint
from gui.widgets.blocks import CopyingTable, WrappingHeader, paint_bar, paint_text
from gui.widgets.dialogs import warn
from gui.widgets.fields import Tick
from gui.widgets.layouts import button, column, row
from gui.widgets.rows import DISPLAY, ROOT, TOOLTIP, Index, style_table
from gui.widgets.sketches import paint_bars
from gui.widgets.text import hint, tip
from gui.widgets.theme import ink
from gui.work.document import Document
from gui.work.jobs import Lane
from gui.work.selection import Selection

_NAME, _IMPORTANCE, _WHOLE, _FIRST_CLUSTER = range(4)
_NAME_WIDTH, _IMPORTANCE_WIDTH, _ENTRY_WIDTHS = 164, 80, (82, 190)


class Part(NamedTuple):
    """Some of the rows, as a heading of the grid."""

    title: str
    rows: int
    colour: str = ""


class ProfilesModel(QAbstractTableModel):
    """A row for each profile line: its label and importance, the whole table, then each part."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: list[ProfileLine] = []
        self._ranked: list[ProfileLine] = []
        self._parts: list[Part] = []

    def show_lines(self, lines: Sequence[ProfileLine], parts: Sequence[Part]) -> None:
        self.beginResetModel()
        self.lines, self._ranked = list(lines), list(lines)
        self._parts = [Part(tr("Whole table"), sum(part.rows for part in parts)), *parts]
        self.endResetModel()

    def entry(self, index: Index) -> ProfileEntry:
        # The whole table is each line's last entry.
        return self.lines[index.row()].entries[index.column() - _FIRST_CLUSTER]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return _WHOLE + len(self._parts)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        line = self.lines[index.row()]
        if index.column() == _NAME:
            return {DISPLAY: line.label, TOOLTIP: tip(line.label)}.get(role)
        if index.column() == _IMPORTANCE:
            return fixed_text(line.importance) if role == DISPLAY else None
        return {DISPLAY: self.entry(index).text, TOOLTIP: tip(self.entry(index).details)}.get(role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= self.columnCount():
            return None
        if section < _WHOLE:
            return (tr("Column"), tr("Importance"))[section] if role == DISPLAY else None
        part = self._parts[section - _WHOLE]
        roles = {DISPLAY: part.title, TOOLTIP: tip(part.title), WrappingHeader.COLOUR: part.colour}
        return rows_text(part.rows) if role == WrappingHeader.ASIDE else roles.get(role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        lines = list(self._ranked)
        if column == _NAME:
            lines.sort(key=lambda line: line.name.casefold())
        elif _FIRST_CLUSTER <= column < self.columnCount():
            lines.sort(key=lambda line: -abs(line.entries[column - _FIRST_CLUSTER].effect or 0))
        self.beginResetModel()
        self.lines = lines[::-1] if order == Qt.SortOrder.DescendingOrder else lines
        self.endResetModel()


class _ProfileDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, ProfilesModel)
        line, whole = model.lines[index.row()], QRectF(option.rect).adjusted(1, 1, -1, -1)
        top = whole.adjusted(5, 1, -5, -whole.height() / 2)
        bottom = whole.adjusted(5, whole.height() / 2, -5, -2)
        track = QRectF(bottom.left(), round(bottom.center().y() - 3), bottom.width(), 7)
        painter.save()
        painter.setFont(option.font)
        painter.setPen(QColor(ink().faint))
        text = str(index.data())
        if index.column() == _NAME:
            text = line.name
            paint_text(painter, bottom, line.caption)
        elif index.column() == _IMPORTANCE:
            paint_bar(painter, track, line.importance, ink().accent)
        else:
            entry = model.entry(index)
            if entry.effect is not None:
                colour, opacity = tint(entry.effect)
                painter.fillRect(whole, QColor.fromRgbF(*QColor(colour).getRgbF()[:3], opacity))  # type: ignore
            self._paint_shares(painter, bottom, track, line, entry)
            # A line shows all its spreads or none.
            widest = max(option.fontMetrics.horizontalAdvance(f"{e.text} {e.aside}") for e in line.entries)
            if widest <= top.width():
                after = top.adjusted(option.fontMetrics.horizontalAdvance(f"{text} "), 0, 2, 0)
                painter.drawText(after, Qt.AlignmentFlag.AlignVCenter, entry.aside)
        painter.setPen(QColor(ink().text))
        paint_text(painter, top, text)
        painter.restore()

    def _paint_shares(
        self, painter: QPainter, area: QRectF, track: QRectF, line: ProfileLine, entry: ProfileEntry
    ) -> None:
        if line.sort == "number":
            paint_bars(painter, area.adjusted(0, 2, 0, 0), entry.bars, QColor(ink().faint))
        elif line.sort == "answer":
            paint_bar(painter, track, float(entry.bars[0]), ink().faint)
        else:
            left = track.left()
            for share, colour in zip(entry.bars.tolist(), scale_colours(len(entry.bars)), strict=True):
                painter.fillRect(QRectF(left, track.top() - 1, share * track.width(), 9), QColor(colour))
                left += share * track.width()


class ProfilesView(QWidget):
    """The profiles, with a tick that sets the selected cells against the rest in place of the clusters."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__()
        self._document, self._selection, self._lane = document, selection, Lane(self)
        # The widths that the user has dragged, by section. The other columns share the room.
        self._dragged: dict[int, int] = {}
        self._fitting = False
        self.model, self.view = ProfilesModel(self), CopyingTable()
        self.view.setHorizontalHeader(WrappingHeader(self.view, lines=4))
        style_table(self.view, tr("Profiles of the clusters"), 2 * self.fontMetrics().height() + 6)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_ProfileDelegate(self.view))
        self.view.setAlternatingRowColors(False)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.view.verticalHeader().hide()
        self.view.setSortingEnabled(True)
        self.view.sortByColumn(_IMPORTANCE, Qt.SortOrder.AscendingOrder)
        self.of_selection = Tick(tr("Selected cells against the rest"))
        self.of_selection.setToolTip(tip(tr("First select cells on a map, or clusters in the list.")))
        explanation = hint(
            f"{PROFILES_HINT} {tr('Click a cluster’s heading to see first what sets it apart.')}"
        )
        tools = row((explanation, 1), self.of_selection, button(tr("Copy"), self.view.copy))
        self.setLayout(column(tools, (self.view, 1)))
        self.view.horizontalHeader().sectionResized.connect(self._note_width)
        self.of_selection.changed.connect(self.fill)
        selection.changed.connect(self._follow_selection)

    def fill(self) -> None:
        """Show the document's profiles, or work out those of the selection."""
        self._lane.cancel()
        analysis, findings, cells = self._document.analysis, self._document.findings, self._selection.cells
        self.of_selection.setEnabled(bool(cells))
        if analysis is None:
            return
        if cells and self.of_selection.value():
            self._lane.start(
                partial(selection_profile, analysis, cells), self._show_selection, partial(warn, self)
            )
            return
        titled = zip(cluster_titles(analysis.model.partition), analysis.model.clusters, strict=True)
        parts = [Part(title, cluster.rows, cluster.colour) for title, cluster in titled]
        self._show(findings.profiles if findings else [], parts)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _follow_selection(self) -> None:
        self.of_selection.setEnabled(bool(self._selection.cells))
        if not self._selection.cells:
            self.of_selection.set_value(False)
        elif self.of_selection.value() and self.isVisible():
            self.fill()

    def _show_selection(self, profile: tuple[list[ProfileLine], Ints]) -> None:
        lines, (selected, rest) = profile
        self._show(lines, [Part(tr("Selected cells"), int(selected)), Part(tr("The rest"), int(rest))])

    def _show(self, lines: Sequence[ProfileLine], parts: Sequence[Part]) -> None:
        self._fitting = True
        self.model.show_lines(lines, parts)
        header = self.view.horizontalHeader()
        self.model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit()

    def _fit(self) -> None:
        self._fitting = True
        room = (
            self.width()
            - _NAME_WIDTH
            - _IMPORTANCE_WIDTH
            - self.view.verticalScrollBar().sizeHint().width()
            - 4
        )
        count = self.model.columnCount() - _WHOLE
        width = min(max(room // max(count, 1), _ENTRY_WIDTHS[0]), _ENTRY_WIDTHS[1])
        for section, usual in enumerate([_NAME_WIDTH, _IMPORTANCE_WIDTH, *[width] * count]):
            self.view.setColumnWidth(section, self._dragged.get(section, usual))
        self._fitting = False

    def _note_width(self, section: int, former: int, width: int) -> None:
        if not self._fitting:
            self._dragged[section] = width
