"""The working of a step: its figures as a page, above a picture of the contest or of the layer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.competitive.lesson import Lesson, Step
from engine.core.arrays import Floats, Ints
from engine.core.formatting import shortened
from engine.core.translation import later, tr
from engine.describe.blocks import Paragraph
from engine.describe.networks import neuron_colours, step_blocks
from gui.views.lesson.plane import PlaneSketch
from gui.widgets.blocks import html_blocks
from gui.widgets.layouts import column
from gui.widgets.sketches import Curve, CurveSketch
from gui.widgets.text import Sheet

_CONTEST_HEIGHT, _PLANE_HEIGHT = 130, 250


class Working(QWidget):
    """Shows what the last step did, or how to begin."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self.plane = Sheet(tr("The working")), PlaneSketch()
        self.contest = CurveSketch(tr("The contest"), end_label=later("round {number}"))
        self.contest.setFixedHeight(_CONTEST_HEIGHT)
        self.plane.setMinimumHeight(_PLANE_HEIGHT)
        self.plane.hide()
        self.setLayout(column((self.sheet, 1), self.contest, (self.plane, 1)))

    def show_step(self, lesson: Lesson, step: Step | None, winners: Ints, trail: Sequence[Floats]) -> None:
        """`trail` holds the weights from the start to now."""
        advice = tr(
            "Choose a row and present it to the network. "
            "To try your own numbers, type over any value, paste cells into a table, or load a file."
        )
        self.sheet.show_parts(html_blocks(step_blocks(step) if step else [Paragraph(advice, "faint")]))
        self.contest.setVisible(lesson.kind.has_contest)
        self.plane.setVisible(not lesson.kind.has_contest)
        if not lesson.kind.has_contest:
            self.plane.show_lesson(lesson, winners, trail, step.position if step else None)
            return
        rounds = step.rounds if step else np.zeros((0, len(lesson.neurons.names)))
        curves = [
            Curve(shortened(name, 10), colour, np.arange(len(rounds), dtype=float), outputs)
            for name, colour, outputs in zip(
                lesson.neurons.names, neuron_colours(lesson), rounds.T, strict=True
            )
        ]
        self.contest.show_curves(curves, len(rounds) - 1)
