"""A winner-only layer on a plane: its rows in their winners' colours, and the way that each neuron came."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from engine.competitive.lesson import Lesson
from engine.core.arrays import Floats, Ints
from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.describe.networks import neuron_colours, neuron_names
from engine.som.principal import principal_plane
from gui.widgets.sketches import Sketch, polygon
from gui.widgets.theme import ink

_ROW_RADIUS, _RING_RADIUS, _NEURON_SIDE, _ROOM = 4, 8, 12, 12


class PlaneSketch(Sketch):
    """Rows as dots and neurons as squares, to one scale in both directions."""

    def __init__(self) -> None:
        super().__init__(tr("Rows and neurons"))
        self._lesson: Lesson | None = None
        self._winners: Ints = np.zeros(0, np.intp)
        self._rows: Floats = np.zeros((0, 2))
        self._trails: Floats = np.zeros((0, 0, 2))
        self._axes: Floats = np.eye(2)
        self._shown: int | None = None

    def show_lesson(self, lesson: Lesson, winners: Ints, trail: Sequence[Floats], shown: int | None) -> None:
        """`trail` holds the weights from the start to now, and `shown` is the row that was presented last."""
        if self._lesson is None or self._lesson.rows is not lesson.rows:
            self._lay_out(lesson)
        self._lesson, self._winners, self._shown = lesson, winners, shown
        self._trails = (np.array(trail) @ self._axes.T).swapaxes(0, 1)
        self.update()

    def _lay_out(self, lesson: Lesson) -> None:
        values, names = lesson.rows.values, [shortened(name, 20) for name in lesson.inputs]
        means = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
        values = np.where(np.isnan(values), means, values)
        self._axes = principal_plane(values)[1] if len(names) > 2 else np.eye(2, len(names))
        self._rows = values @ self._axes.T
        if len(names) == 2:
            self.set_title(tr("Rows ● and neurons ■, with {x} across and {y} up", x=names[0], y=names[1]))
        else:
            self.set_title(tr("Rows ● and neurons ■, along the rows' principal components"))

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if self._lesson is None:
            return
        area = area.adjusted(_ROOM, _ROOM, -_ROOM, -_ROOM)
        everything = np.vstack([self._rows, *self._trails])
        low, high = everything.min(axis=0), everything.max(axis=0)
        unit = float(((high - low) / (area.width(), area.height())).max()) or 1
        rows, trails = (
            (points - (low + high) / 2) / (unit, -unit) + (area.center().x(), area.center().y())
            for points in (self._rows, self._trails)
        )
        colours = [QColor(colour) for colour in neuron_colours(self._lesson)]
        painter.setPen(Qt.PenStyle.NoPen)
        for (x, y), winner in zip(rows.tolist(), self._winners, strict=True):
            painter.setBrush(colours[winner])
            painter.drawEllipse(QPointF(x, y), _ROW_RADIUS, _ROW_RADIUS)
        for trail, colour in zip(trails, colours, strict=True):
            painter.setPen(QPen(colour, 1))
            painter.drawPolyline(polygon(trail[np.append(True, np.diff(trail, axis=0).any(axis=1))]))
        painter.setPen(QPen(QColor(ink().text), 1.5))
        captions: list[QRectF] = []
        backing = QColor(ink().paper)
        backing.setAlphaF(0.7)
        for trail, colour, name in zip(trails, colours, neuron_names(self._lesson), strict=True):
            square = QRectF(0, 0, _NEURON_SIDE, _NEURON_SIDE)
            square.moveCenter(QPointF(*trail[-1]))
            painter.setBrush(colour)
            painter.drawRect(square)
            caption = QRectF(
                0, 0, painter.fontMetrics().horizontalAdvance(name) + 6, painter.fontMetrics().height()
            )
            caption.moveCenter(square.center())
            caption.moveLeft(square.right() + 2)
            if caption.right() > area.right():
                caption.moveRight(square.left() - 2)
            # Where names would overprint, the colour tells the neuron.
            if not any(map(caption.intersects, captions)):
                captions.append(caption)
                painter.fillRect(caption, backing)
                painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, name)
        if self._shown is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*rows[self._shown]), _RING_RADIUS, _RING_RADIUS)
