"""The grid of columns by clusters: a figure, a small distribution and an effect size in each place."""

import textwrap
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.clusters.partition import Cluster, Partition
from engine.core.formatting import fixed_text, rows_text, shortened
from engine.core.translation import tr
from engine.describe import labels
from engine.describe.names import cluster_titles
from engine.describe.profile_grid import PROFILES_HINT, ProfileEntry, ProfileLine
from gui.widgets.layouts import column
from gui.widgets.rows import DECORATION, DISPLAY, ROOT, TOOLTIP, Index, plain_table
from gui.widgets.sketches import paint_bars
from gui.widgets.text import hint, tip
from gui.widgets.theme import ink, swatch

_IMPORTANCE, _WHOLE, _FIRST_CLUSTER = 0, 1, 2
_ABOVE, _BELOW = "#d55e00", "#0072b2"
_ENTRY_WIDTH = 172
_HEADING_LETTERS = 21


class ProfilesModel(QAbstractTableModel):
    """A line for each column: its importance, the whole table's entry, then each cluster's."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: list[ProfileLine] = []
        self._partition: Partition | None = None

    def show_lines(self, lines: list[ProfileLine], partition: Partition | None) -> None:
        self.beginResetModel()
        self.lines, self._partition = list(lines), partition
        self.endResetModel()

    @property
    def _clusters(self) -> tuple[Cluster, ...]:
        return self._partition.clusters if self._partition else ()

    def entry(self, index: Index) -> ProfileEntry:
        # The whole table is each line's last entry.
        return self.lines[index.row()].entries[index.column() - _FIRST_CLUSTER]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return _FIRST_CLUSTER + len(self._clusters)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if index.column() == _IMPORTANCE:
            return fixed_text(self.lines[index.row()].importance) if role == DISPLAY else None
        if role == DISPLAY:
            return self.entry(index).text
        return tip(self.entry(index).details) if role == TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            line = self.lines[section]
            aside = "" if line.role == "input" else f"\n({labels.ROLES[line.role]})"
            name = textwrap.fill(
                shortened(line.name, _HEADING_LETTERS * (1 if aside else 2)), _HEADING_LETTERS + 3
            )
            return {DISPLAY: name + aside, TOOLTIP: tip(line.name)}.get(role)
        if section < _FIRST_CLUSTER:
            rows = rows_text(sum(item.rows for item in self._clusters))
            headings = (tr("Importance"), "\n".join([tr("Whole table"), rows]))
            return headings[section] if role == DISPLAY else None
        item = self._clusters[section - _FIRST_CLUSTER]
        if role == DECORATION:
            return swatch(item.colour)
        assert self._partition is not None
        numbered = cluster_titles(self._partition)[section - _FIRST_CLUSTER]
        title = textwrap.fill(numbered, _HEADING_LETTERS, max_lines=3, placeholder="…")
        return {DISPLAY: f"{title}\n{rows_text(item.rows)}", TOOLTIP: tip(numbered)}.get(role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(line: ProfileLine) -> Any:
            if column == _WHOLE:
                return line.name.casefold()
            return (
                -line.importance
                if column <= _IMPORTANCE
                else -abs(line.entries[column - _FIRST_CLUSTER].effect or 0)
            )

        self.show_lines(
            sorted(self.lines, key=key, reverse=order == Qt.SortOrder.DescendingOrder), self._partition
        )


class _ProfileDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, ProfilesModel)
        whole = QRectF(option.rect).adjusted(1, 1, -1, -1)
        top, bottom = (
            whole.adjusted(6, 2, -6, -whole.height() / 2),
            whole.adjusted(6, whole.height() / 2 + 1, -6, -4),
        )
        painter.save()
        painter.setPen(QColor(ink().text))
        text = option.fontMetrics.elidedText(str(index.data()), Qt.TextElideMode.ElideRight, int(top.width()))
        if index.column() == _IMPORTANCE:
            painter.fillRect(
                QRectF(
                    bottom.left(), bottom.top() + 3, bottom.width() * model.lines[index.row()].importance, 6
                ),
                QColor(ink().accent),
            )
        else:
            entry = model.entry(index)
            if entry.effect is not None:
                tint = QColor(_ABOVE if entry.effect > 0 else _BELOW)
                tint.setAlphaF(0.42 * min(abs(entry.effect), 1))
                painter.fillRect(whole, tint)
                painter.drawText(
                    bottom,
                    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
                    fixed_text(entry.effect, signed=True),
                )
            paint_bars(painter, bottom.adjusted(0, 0, -48, 0), entry.bars, QColor(ink().faint))
        painter.drawText(top, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()


class ProfilesView(QWidget):
    """The profiles as a table that sorts by what sets a cluster apart."""

    def __init__(self) -> None:
        super().__init__()
        self.model, self.view = ProfilesModel(self), plain_table(tr("Profiles of the clusters"), 46)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_ProfileDelegate(self.view))
        self.view.setAlternatingRowColors(False)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.view.horizontalHeader().setDefaultSectionSize(_ENTRY_WIDTH)
        self.view.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        )
        self.view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.view.setSortingEnabled(True)
        sorting = tr("Click a cluster's heading to see first what sets it apart.")
        explanation = hint(f"{PROFILES_HINT} {sorting}")
        self.setLayout(column(explanation, (self.view, 1)))

    def show_lines(self, lines: list[ProfileLine], partition: Partition | None) -> None:
        self.model.show_lines(lines, partition)
        self.view.setColumnWidth(_IMPORTANCE, 104)
        self.view.sortByColumn(_IMPORTANCE, Qt.SortOrder.AscendingOrder)
