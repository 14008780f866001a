"""The live figures of a run: each set's errors, their curves, and the U-matrix forming."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from engine.core.arrays import Floats
from engine.core.formatting import (
    NO_VALUE,
    count_text,
    number_text,
    share_text,
)
from engine.core.translation import Text, later, tr
from engine.output.pictures.colours import cell_colours
from engine.output.pictures.layers import u_matrix_layer
from engine.som.quality import Errors
from gui.widgets.layouts import column, panel, row
from gui.widgets.sketches import Curve, CurveSketch, LatticeSketch
from gui.widgets.text import label
from gui.widgets.theme import SPACING, ink
from wizards.clustering.run import Record, Run

_TEST_COLOUR = "#e08a00"
_CURVE_POINTS = 400


class _Measure(NamedTuple):
    title: Text
    of: Callable[[Errors], float]
    text: Callable[[float], str]


_MEASURES = {
    "mean": _Measure(later("Mean error"), lambda errors: errors.mean, number_text),
    "largest": _Measure(later("Largest error"), lambda errors: errors.largest, number_text),
    "recognised": _Measure(later("Recognised"), lambda errors: errors.recognised, share_text),
}


class RunFigures(QWidget):
    """The errors of the training and the test rows as figures and as curves, beside the U-matrix."""

    def __init__(self) -> None:
        super().__init__()
        self.u_matrix = LatticeSketch(tr("U-matrix"))
        self.charts = {
            key: CurveSketch(str(measure.title), measure.text) for key, measure in _MEASURES.items()
        }
        self.train_figures = {key: label(NO_VALUE) for key in _MEASURES}
        self.test_figures = {key: label(NO_VALUE) for key in _MEASURES}
        self._heights: Floats | None = None
        grid, right = QGridLayout(), Qt.AlignmentFlag.AlignRight
        grid.setContentsMargins(QMargins() + SPACING + 2)
        grid.setHorizontalSpacing(2 * SPACING)
        grid.addWidget(label(tr("Training rows")), 1, 0)
        grid.addWidget(label(tr("Test rows")), 2, 0)
        for position, (key, measure) in enumerate(_MEASURES.items(), 1):
            grid.addWidget(label(str(measure.title), "hint"), 0, position, right)
            grid.addWidget(self.train_figures[key], 1, position, right)
            grid.addWidget(self.test_figures[key], 2, position, right)
            grid.setColumnStretch(position, 1)
        mean, largest, recognised = self.charts.values()
        left = column(panel(grid, "card"), (mean, 1), (row(largest, recognised), 1))
        self.setLayout(row((left, 1), (self.u_matrix, 1)))

    def show_run(self, run: Run) -> None:
        record = run.record.frozen()
        latest = run.analysis.outcome if run.analysis else record.last
        _show_errors(self.train_figures, latest.train if latest else None, exact=run.analysis is not None)
        _show_errors(self.test_figures, latest.test if latest else None, exact=run.analysis is not None)
        self._show_curves(record)
        if record.heights is not self._heights:
            self._heights = record.heights
            if record.heights is None or run.trainer is None:
                self.u_matrix.show_cells(None)
            else:
                colours = cell_colours(u_matrix_layer(record.heights), ink())
                self.u_matrix.show_cells(run.trainer.plan.lattice, colours)

    def _show_curves(self, record: Record) -> None:
        # Thinned from the end, so that the latest epoch is always drawn.
        step = len(record.errors) // _CURVE_POINTS + 1
        history = record.errors[::-step][::-1]
        train = [(epoch, errors) for epoch, errors, _ in history if errors]
        test = [(epoch, errors) for epoch, _, errors in history if errors]
        for key, measure in _MEASURES.items():
            curves = [
                _curve(tr("training"), ink().accent, train, measure),
                _curve(tr("test"), _TEST_COLOUR, test, measure),
            ]
            self.charts[key].show_curves(curves, record.last.last_epoch if record.last else 1)


def _curve(name: str, colour: str, points: list[tuple[int, Errors]], measure: _Measure) -> Curve:
    epochs = np.array([epoch for epoch, _ in points], float)
    return Curve(name, colour, epochs, np.array([measure.of(errors) for _, errors in points], float))


def _show_errors(figures: dict[str, QLabel], errors: Errors | None, exact: bool) -> None:
    """While training runs, errors are measured on a sample: they are estimates, and no count is given."""
    for key, measure in _MEASURES.items():
        if errors is None:
            figures[key].setText(NO_VALUE)
        else:
            value = measure.text(measure.of(errors))
            figures[key].setText(value if exact else f"≈ {value}")
    if errors is not None and exact:
        figures["recognised"].setText(
            tr(
                "{count} of {all} ({share})",
                count=count_text(round(errors.recognised * errors.rows)),
                all=count_text(errors.rows),
                share=share_text(errors.recognised),
            )
        )
