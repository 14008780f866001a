"""The table of training intervals."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from engine.core.formatting import number_text
from engine.core.limits import MAX_EPOCHS, MAX_MAP_SIDE
from engine.core.translation import later
from engine.som.schedule import Stage
from engine.som.settings import Interval
from gui.widgets.fields import Real, Whole
from gui.widgets.rows import ALIGNMENT, DISPLAY, EDIT, RIGHT, ROOT, Index

_HEADINGS = (later("Epochs"), later("Radius"), later("Rate"), later("Rows an epoch"))
EPOCHS, RADIUS, RATE, ROWS = range(len(_HEADINGS))


class IntervalsModel(QAbstractTableModel):
    """The schedule, an interval a line. It changes only when it is shown a new one.

    Signals:
        edited(intervals): the user asks for this list of intervals.
    """

    edited = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stages: tuple[Stage, ...] = ()

    @property
    def intervals(self) -> list[Interval]:
        return [Interval(stage.epochs, stage.radius, stage.rate) for stage in self.stages]

    def show_stages(self, stages: tuple[Stage, ...]) -> None:
        if stages and len(stages) == len(self.stages):
            # A reset would take the keyboard's place in the table away.
            self.stages = stages
            self.dataChanged.emit(self.index(0, 0), self.index(len(stages) - 1, ROWS))
        else:
            self.beginResetModel()
            self.stages = stages
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.stages)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return RIGHT if role == ALIGNMENT else None
        return str(_HEADINGS[section]) if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            super().flags(index) | Qt.ItemFlag.ItemIsEditable
            if index.column() != ROWS
            else super().flags(index)
        )

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        value = self.stages[index.row()][index.column()]
        return {DISPLAY: number_text(value, 10), EDIT: value, ALIGNMENT: RIGHT}.get(role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.data(index, EDIT):
            intervals = self.intervals
            intervals[index.row()] = replace(intervals[index.row()], **{Stage._fields[index.column()]: value})
            self.edited.emit(intervals)
        return True

    def field_for(self, index: Index) -> Whole | Real:
        name = str(_HEADINGS[index.column()])
        if index.column() == EPOCHS:
            return Whole(1, MAX_EPOCHS, name)
        return (
            Real(0, MAX_MAP_SIDE, 0.5, 2, name)
            if index.column() == RADIUS
            else Real(0.0001, 1, 0.05, 4, name)
        )
