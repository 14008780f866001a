"""Change one row's values and see where it would fall."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QLocale, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from engine.core.errors import UserError
from engine.core.formatting import share_text
from engine.core.translation import tr
from engine.core.typed_numbers import with_plain_numbers
from engine.describe.names import cluster_names
from engine.describe.networks import unit_title
from engine.describe.target.rates import class_text, counted_subject
from engine.features.coding import Input, NumberInput
from engine.output.pictures.layers import NUMBERED_CLUSTERS
from engine.output.pictures.sweep import sweep_picture
from engine.pipeline.analysis import Analysis
from engine.pipeline.what_if import Trial, choices, try_rows, typed_number, values_of_row
from engine.tables.notation import PLAIN
from gui.widgets.dialogs import warn
from gui.widgets.editors import FieldDelegate
from gui.widgets.fields import Choice, RowNumber
from gui.widgets.layouts import column, panel, row
from gui.widgets.map_tile import MapTile
from gui.widgets.picture import PictureView
from gui.widgets.rows import DISPLAY, EDIT, ROOT, TOOLTIP, Index, plain_table
from gui.widgets.text import hint, label, tip
from gui.work.jobs import Lane
from gui.work.selection import Selection

_GAP = -1


def _number_to_edit(coded: Input, value: float) -> str:
    """The value as it would be typed: 45% and 1:05:30 as such, and an amount without any grouping."""
    notation = coded.shown_as if isinstance(coded, NumberInput) else PLAIN
    if notation.measure in ("percent", "duration", "time", "height"):
        return notation.value_text(value, digits=12).replace(".", QLocale().decimalPoint())
    return f"{value:.15g}".replace(".", QLocale().decimalPoint())


def _typed(coded: Input, text: str) -> float:
    """As in a spreadsheet, 50 typed over a percentage is 50%."""
    is_percent = isinstance(coded, NumberInput) and coded.shown_as.measure == "percent"
    number = typed_number(with_plain_numbers(text, QLocale().decimalPoint()))
    return number / 100 if is_percent and "%" not in text else number


class ValuesModel(QAbstractTableModel):
    """The inputs of a made-up row, each beside a value that can be edited.

    Signals:
        edited: a value has changed.
        refused(message): what was typed is not a number.
    """

    edited = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.inputs: tuple[Input, ...] = ()
        self.values: dict[str, float] = {}

    def show_values(self, inputs: tuple[Input, ...], values: dict[str, float]) -> None:
        self.beginResetModel()
        self.inputs, self.values = inputs, values
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.inputs)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return (
            (tr("Input"), tr("Value"))[section]
            if role == DISPLAY and orientation == Qt.Orientation.Horizontal
            else None
        )

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        coded = self.inputs[index.row()]
        if index.column() == 0:
            return {DISPLAY: coded.name, TOOLTIP: tip(coded.name)}.get(role)
        value, options = self.values[coded.name], choices(coded)
        if role == EDIT and options:
            return _GAP if math.isnan(value) else int(value)
        if role in (DISPLAY, EDIT):
            return (
                "" if math.isnan(value) else options[int(value)] if options else _number_to_edit(coded, value)
            )
        return None

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        coded = self.inputs[index.row()]
        try:
            number = (math.nan if value == _GAP else float(value)) if choices(coded) else _typed(coded, value)
        except UserError as error:
            self.refused.emit(str(error))
            return False
        self.values = {**self.values, coded.name: number}
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True

    def field_for(self, index: Index) -> Choice | None:
        options = choices(self.inputs[index.row()])
        return Choice({**dict(enumerate(options)), _GAP: tr("(gap)")}) if options else None


class WhatIfView(QWidget):
    """A row's values, the cell and cluster that they lead to, and a chart of one input over its range."""

    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self._lane, self._spot, self._outdated = Lane(self), Selection(self), False
        self.row, self.swept = (
            RowNumber(tr("Row to start from")),
            Choice(name=tr("Input to run over its range")),
        )
        self.model, self.answer = ValuesModel(self), label(look="heading", wrap=True)
        self.chart, self._map = (
            PictureView(tr("What if")),
            MapTile(NUMBERED_CLUSTERS, tr("Clusters"), self._spot),
        )
        values = plain_table(tr("Values of the row"))
        values.setModel(self.model)
        values.setItemDelegate(FieldDelegate(values, self.model.field_for))
        values.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        values.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        values.verticalHeader().hide()
        values.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        left = panel(
            column(
                row(label(tr("Start from row")), (self.row, 1)),
                (values, 1),
                hint(tr("Click a value to change it. Empty means a gap.")),
            )
        )
        left.setMaximumWidth(330)
        sweep = column(row(label(tr("Run over its range")), (self.swept, 1)), (self.chart, 1))
        self.setLayout(row((left, 2), (column(self.answer, (row((self._map, 2), (sweep, 3)), 1)), 3)))
        self.row.changed.connect(self._load_row)
        self.swept.changed.connect(self._try)
        self.model.edited.connect(self._try)
        self.model.refused.connect(lambda message: warn(self, message))

    def show_analysis(self, analysis: Analysis) -> None:
        retrained = self._analysis is None or self._analysis.model.network is not analysis.model.network
        self._analysis, network = analysis, analysis.model.network
        self._spot.clear()
        self._map.setVisible(network.kind.has_lattice)
        if network.kind.has_lattice:
            self._map.show_analysis(analysis)
        if not retrained:
            self._try()
            return
        self.swept.offer({index: coded.name for index, coded in enumerate(network.coding.inputs)})
        positions = {coded.name: index for index, coded in enumerate(network.coding.inputs)}
        numbers = (
            positions[name]
            for name in analysis.ranking
            if name in positions and not choices(network.coding.inputs[positions[name]])
        )
        with QSignalBlocker(self.swept), QSignalBlocker(self.row):
            self.swept.set_value(next(numbers, 0))
            self.row.offer(analysis.table.row_numbers)
        self._load_row()

    def start_from(self, position: int) -> None:
        """Take the values of the row at this position."""
        if self._analysis is not None:
            self.row.set_value(self._analysis.table.row_numbers[position])

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._try()

    def _load_row(self) -> None:
        if (analysis := self._analysis) is None:
            return
        try:
            position = analysis.table.position_of(self.row.value())
        except UserError as error:
            self._lane.cancel()
            self.answer.setText(str(error))
            return
        self.model.show_values(analysis.model.network.coding.inputs, values_of_row(analysis, position))
        self._try()

    def _try(self) -> None:
        self._lane.cancel()
        self._outdated = not self.isVisible()
        if (analysis := self._analysis) is None or self._outdated:
            return
        values, swept = self.model.values, self.model.inputs[self.swept.value()]
        self._lane.start(
            lambda _: try_rows(analysis, values),
            lambda trial: self._show(analysis, trial),
            self.answer.setText,
        )
        self.chart.show_picture(lambda: sweep_picture(analysis, values, swept))

    def _show(self, analysis: Analysis, trial: Trial) -> None:
        model, cell, cluster = analysis.model, int(trial.cells[0]), int(trial.clusters[0])
        self._spot.mark([cell])
        if cell < 0:
            self.answer.setText(tr("This row would be unassigned: it has no usable input, or no winner."))
            return
        parts = [
            tr("Cluster {number}: {name}", number=cluster + 1, name=cluster_names(model.partition)[cluster]),
            unit_title(model.network.kind, cell),
        ]
        if model.predictor is not None and trial.predicted is not None:
            target, value = model.predictor.target, float(trial.predicted[0])
            notation = analysis.target.notation if analysis.target else PLAIN
            text = class_text(target, int(value)) if target.classes else notation.value_text(value)
            parts.append(tr("predicted {target}: {value}", target=target.name, value=text))
        if trial.probabilities is not None and (predictor := analysis.predictor) is not None:
            share = share_text(trial.probabilities[0])
            if predictor.target.rarer is None:
                parts.append(tr("probability {share}", share=share))
            else:
                parts.append(
                    tr(
                        "probability of {target}: {share}",
                        target=counted_subject(predictor.target),
                        share=share,
                    )
                )
        if trial.unusual[0]:
            parts.append(tr("unusual: far from the rows that the model learnt"))
        self.answer.setText(" · ".join(parts))
