"""Drawings made directly with Qt, since they change many times a second: a lattice, curves and tiny bars."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.core.arrays import Floats, Ints
from engine.core.formatting import count_text, number_text
from engine.core.translation import Text, later
from engine.som.lattice import Lattice
from gui.widgets.theme import ink

_TITLE = 26
_MARGIN = 10
_LAST_EPOCH = later("epoch {number}")
_SMALLEST_OUTLINED_CELL = 7


def polygon(points: Floats) -> QPolygonF:
    """A polygon through points x 2 coordinates."""
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def image_of(pixels: np.ndarray) -> QImage:
    """An image of pixels given as lines x columns x RGBA."""
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


def paint_bars(painter: QPainter, area: QRectF, heights: Floats, colour: QColor) -> None:
    """A tiny bar chart whose tallest bar fills the area's height."""
    if not len(heights) or not heights.max() > 0:
        return
    step = min(area.width() / len(heights), 14)
    for index, share in enumerate((heights / heights.max()).tolist()):
        height = max(area.height() * share, 1) if share else 0
        painter.fillRect(QRectF(area.left() + index * step, area.bottom() - height, step - 1, height), colour)


class Sketch(QWidget):
    """A card with a title, under which a subclass paints."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.setAccessibleName(title)
        self.setMinimumSize(170, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_title(self, title: str) -> None:
        self._title = title
        self.setAccessibleDescription(title)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().mid().color())
            painter.setBrush(QColor(ink().paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(QColor(ink().text))
            painter.drawText(_MARGIN, _TITLE - 8, self._title)
            self._paint(painter, QRectF(self.rect()).adjusted(_MARGIN, _TITLE + 2, -_MARGIN, -_MARGIN))

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError


class LatticeSketch(Sketch):
    """A map's cells, plain or coloured, under a title."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.lattice: Lattice | None = None
        self._colours: Floats | None = None

    def show_cells(self, lattice: Lattice | None, colours: Floats | None = None) -> None:
        """`colours` are RGBA from 0 to 1, a row a cell."""
        self.lattice, self._colours = lattice, colours
        self.update()

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if (lattice := self.lattice) is None:
            return
        scale = self.devicePixelRatioF()
        cells, cover = _raster(lattice, max(1, int(area.width() * scale)), max(1, int(area.height() * scale)))
        plain = np.full((lattice.n_cells, 4), QColor(ink().accent).getRgbF())
        colours = (255 * (plain if self._colours is None else self._colours)).astype(np.uint8)
        pixels = colours.take(cells, axis=0)
        pixels[..., 3] = cover
        painter.drawImage(area, image_of(pixels))


@lru_cache(maxsize=2)
def _raster(lattice: Lattice, width: int, height: int) -> tuple[Ints, Ints]:
    """Each pixel's cell and opacity. With these a repaint takes as long for ten thousand cells as for ten."""
    far = lattice.positions.max(axis=0)
    unit = float(min((width, height) / (far + np.ptp(lattice.outline, axis=0))))
    x, y = (
        ((np.arange(pixels) + 0.5 - pixels / 2) / unit + span / 2).astype(np.float32)
        for pixels, span in zip((width, height), far, strict=True)
    )
    cells, depths = lattice.cells_at(x[None], y[:, None])
    cover = np.clip(depths * unit + (0.2 if unit >= _SMALLEST_OUTLINED_CELL else 1), 0, 1)
    return cells, (255 * cover * (cells >= 0)).astype(np.uint8)


class Curve(NamedTuple):
    """A line of a CurveSketch: a value at each of some epochs."""

    name: str
    colour: str
    epochs: Floats
    values: Floats


class CurveSketch(Sketch):
    """Values from 0 up, against epochs. `value_text` words the top of the scale, and `end_label` its end."""

    def __init__(
        self, title: str, value_text: Callable[[float], str] = number_text, end_label: Text = _LAST_EPOCH
    ) -> None:
        super().__init__(title)
        self.curves: Sequence[Curve] = ()
        self._last_epoch, self._value_text, self._end_label = 1, value_text, end_label

    def show_curves(self, curves: Sequence[Curve], last_epoch: int) -> None:
        self.curves, self._last_epoch = [curve for curve in curves if len(curve.values)], max(last_epoch, 1)
        self.update()

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if not self.curves:
            return
        top = max(float(curve.values.max()) for curve in self.curves) or 1.0
        metrics, faint = painter.fontMetrics(), QColor(ink().faint)
        top_text = self._value_text(top)
        plot = area.adjusted(metrics.horizontalAdvance(top_text) + 6, 4, -2, -metrics.height())
        painter.setPen(faint)
        side = QRectF(area.left(), plot.top() - 7, plot.left() - area.left() - 5, plot.height() + 12)
        painter.drawText(side, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, top_text)
        painter.drawText(side, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, "0")
        below = QRectF(plot.left(), plot.bottom() + 2, plot.width(), metrics.height())
        painter.drawText(
            below, Qt.AlignmentFlag.AlignRight, self._end_label.filled(number=count_text(self._last_epoch))
        )
        painter.setPen(self.palette().mid().color())
        painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
        for curve in self.curves:
            # More points than pixels would only cost time.
            kept = np.linspace(0, len(curve.values) - 1, min(len(curve.values), 400)).astype(int)
            x = plot.left() + curve.epochs[kept] / self._last_epoch * plot.width()
            points = polygon(np.column_stack([x, plot.bottom() - curve.values[kept] / top * plot.height()]))
            painter.setPen(QPen(QColor(curve.colour), 1.8 if len(kept) > 1 else 5))
            if len(kept) > 1:
                painter.drawPolyline(points)
            else:
                painter.drawPoints(points)
            painter.drawText(below, Qt.AlignmentFlag.AlignLeft, curve.name)
            below.setLeft(below.left() + metrics.horizontalAdvance(curve.name) + 10)
