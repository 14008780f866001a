"""The table's columns as rows: what each holds, and its role, scaling and weight."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.core.arrays import Floats
from engine.core.formatting import count_text, exact_text
from engine.core.translation import later
from engine.describe import labels, reading_labels
from engine.features.histogram import histogram
from engine.features.roles import ColumnPlan
from engine.features.settings import MAX_WEIGHT
from engine.prepare.ordering import with_order
from engine.tables.table import Column, Table
from gui.widgets.fields import Choice, Real
from gui.widgets.rows import ALIGNMENT, DECORATION, DISPLAY, EDIT, FOREGROUND, RIGHT, ROOT, TOOLTIP, Index
from gui.widgets.sketches import paint_bars
from gui.widgets.text import tip
from gui.widgets.theme import ink, swatch

HEADINGS = (
    later("Column"),
    later("Kind"),
    later("Gaps"),
    later("Values"),
    later("Role"),
    later("Scaling"),
    later("Weight"),
    later("Why suggested"),
)
NAME, KIND, GAPS, VALUES, ROLE, SCALING, WEIGHT, REASON = range(len(HEADINGS))
_SETTINGS = {ROLE: "role", SCALING: "scaling", WEIGHT: "weight"}
_ROLE_COLOURS = {"input": "#0072b2", "target": "#e69f00", "info": "#98a2b3", "unused": "transparent"}


def weight_field(name: str) -> Real:
    """A field for an input's weight."""
    return Real(1 / MAX_WEIGHT, MAX_WEIGHT, 0.5, name=name)


class RolesModel(QAbstractTableModel):
    """A line for each column of the table. It changes only when it is shown new plans.

    Signals:
        chosen(position, setting, value): the user asks for this role, scaling or weight of a column.
    """

    chosen = Signal(int, str, object)

    def __init__(self, parent: QObject, table: Table, suggested: Sequence[ColumnPlan]) -> None:
        super().__init__(parent)
        self._columns, self._suggested, self.plans = table.columns, suggested, suggested
        self._ranked, self._histogram = cache(with_order), cache(histogram)
        self._swatches = {role: swatch(colour) for role, colour in _ROLE_COLOURS.items()}

    def show_plans(self, plans: Sequence[ColumnPlan]) -> None:
        self.plans = plans
        self.dataChanged.emit(self.index(0, 0), self.index(len(plans) - 1, REASON))

    def histogram(self, position: int) -> Floats:
        return self._histogram(self._planned(position))

    def _planned(self, position: int) -> Column:
        """The column as it is trained on: among ordered answers, "Don't know" is a gap."""
        return self._ranked(self._columns[position], self.plans[position].order)

    def takes(self, position: int, setting: str) -> bool:
        """Only inputs have a weight, and only numbers among them a scaling."""
        is_input = self.plans[position].role == "input"
        return setting == "role" or (
            is_input and (setting == "weight" or self._columns[position].kind == "number")
        )

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.plans)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return (
            str(HEADINGS[section]) if role == DISPLAY and orientation == Qt.Orientation.Horizontal else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.column() in _SETTINGS and self.takes(index.row(), _SETTINGS[index.column()])
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if editable else super().flags(index)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        plan, heading = self.plans[index.row()], index.column()
        if role == DISPLAY:
            return self._text(index.row(), heading)
        if role == TOOLTIP and heading in (NAME, REASON):
            return tip(self._text(index.row(), heading))
        if role == EDIT and heading in _SETTINGS:
            return getattr(plan, _SETTINGS[heading])
        if role == DECORATION and heading == ROLE:
            return self._swatches[plan.role]
        if role == FOREGROUND and (heading == REASON or plan.role == "unused"):
            return QColor(ink().faint)
        return RIGHT if role == ALIGNMENT and heading == GAPS else None

    def _text(self, position: int, heading: int) -> str:
        column, plan, suggested = self._planned(position), self.plans[position], self._suggested[position]
        if heading in _SETTINGS and not self.takes(position, _SETTINGS[heading]):
            return ""
        as_suggested = (plan.role, plan.scaling) == (suggested.role, suggested.scaling)
        return (
            column.name,
            str(reading_labels.KINDS[column.kind]),
            count_text(column.data_gaps) if column.data_gaps else "",
            "",
            str(labels.ROLES[plan.role]),
            str(labels.SCALINGS[plan.scaling]),
            exact_text(plan.weight),
            str(plan.reason or "") if as_suggested else "",
        )[heading]

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self.chosen.emit(index.row(), _SETTINGS[index.column()], value)
        return True

    def field_for(self, index: Index) -> Choice | Real:
        if index.column() == WEIGHT:
            return weight_field(str(HEADINGS[WEIGHT]))
        return Choice(
            labels.ROLES if index.column() == ROLE else labels.SCALINGS, str(HEADINGS[index.column()])
        )


class HistogramDelegate(QStyledItemDelegate):
    """Paints a column's distribution as tiny bars."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, RolesModel)
        colour = QColor("white" if option.state & QStyle.StateFlag.State_Selected else ink().faint)
        paint_bars(painter, QRectF(option.rect).adjusted(10, 4, -8, -4), model.histogram(index.row()), colour)
