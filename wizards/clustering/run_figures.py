"""The live figures of a run: each set's errors, their curves, and the U-matrix forming."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.core.arrays import Floats
from engine.core.formatting import number_text, share_text
from engine.output.pictures.colours import cell_colours
from engine.output.pictures.layers import u_matrix_layer
from engine.som.quality import Errors
from gui.widgets.layouts import column, panel, row
from gui.widgets.sketches import Curve, CurveSketch, LatticeSketch
from gui.widgets.text import label
from gui.widgets.theme import SPACING, ink
from wizards.clustering.run import Run

_SETS = ("Training", "Test")
_TEST_COLOUR = "#e08a00"
_CURVE_POINTS = 400
_MEASURES: dict[str, Callable[[Errors], float]] = {
    "Mean error": lambda errors: errors.mean,
    "Largest error": lambda errors: errors.largest,
    "Recognised": lambda errors: 100 * errors.recognised,
}


class RunFigures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.u_matrix = LatticeSketch("U-matrix")
        self.charts = {name: CurveSketch(name) for name in _MEASURES}
        self.figures = {sample: [label("–") for _ in _MEASURES] for sample in _SETS}
        self._heights: Floats | None = None
        grid, right = QGridLayout(), Qt.AlignmentFlag.AlignRight
        grid.setContentsMargins(*[SPACING + 2] * 4)
        for position, name in enumerate(_MEASURES, 1):
            grid.addWidget(label(name, "hint"), 0, position, right)
            grid.setColumnStretch(position, 1)
        for line, (sample, figures) in enumerate(self.figures.items(), 1):
            grid.addWidget(label(f"{sample} rows"), line, 0)
            for position, figure in enumerate(figures, 1):
                grid.addWidget(figure, line, position, right)
        mean, largest, recognised = self.charts.values()
        left = column(panel(grid, "card"), (mean, 1), (row(largest, recognised), 1))
        self.setLayout(row((left, 1), (self.u_matrix, 1)))

    def show_run(self, run: Run) -> None:
        record = run.record.frozen()
        # While training, errors are measured on a sample; the outcome's count every row.
        latest = run.analysis.outcome if run.analysis else record.last
        for figures, errors in zip(
            self.figures.values(), (latest.train, latest.test) if latest else (None, None), strict=True
        ):
            texts = (
                (number_text(errors.mean), number_text(errors.largest), _recognised(errors))
                if errors
                else "–––"
            )
            for figure, text in zip(figures, texts, strict=True):
                figure.setText(text)
        step = len(record.errors) // _CURVE_POINTS + 1
        history = record.errors[::-step][::-1]
        for name, measure in _MEASURES.items():
            curves = []
            for index, (sample, colour) in enumerate(zip(_SETS, (ink().accent, _TEST_COLOUR), strict=True)):
                points = [(epoch, measure(each)) for epoch, *sets in history if (each := sets[index])]
                curves.append(Curve(sample.lower(), colour, *np.array(points, float).reshape(-1, 2).T))
            self.charts[name].show_curves(curves, record.last.last_epoch if record.last else 1)
        if record.heights is not self._heights:
            self._heights = record.heights
            if record.heights is None or run.trainer is None:
                self.u_matrix.show_cells(None)
            else:
                self.u_matrix.show_cells(
                    run.trainer.plan.lattice, cell_colours(u_matrix_layer(record.heights), ink())
                )


def _recognised(errors: Errors) -> str:
    return f"{round(errors.recognised * errors.rows):,} ({share_text(errors.recognised)})"
