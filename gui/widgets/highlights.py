"""What is painted over a map's pixels: the veil round a selection, the cells' markers and a cell's value.

A map without a `lattice` is a projection, whose cells are dots.
"""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QTransform

from engine.output.pictures.canvas import Rendering
from engine.output.pictures.ink import DARK_LINE, FOUND, MARKED, VEIL
from engine.output.pictures.maps import DOT_RADIUS, Highlights, Marker, marker_for
from engine.som.lattice import Lattice
from gui.widgets.sketches import polygon
from gui.widgets.theme import ink


def highlighted(
    plain: QPixmap, rendering: Rendering, lattice: Lattice | None, highlights: Highlights
) -> QPixmap:
    """The picture with all but the selected cells faded, and the found and the marked ones outlined."""
    assert rendering.cells is not None
    if highlights == Highlights():
        return plain
    pixmap, scale = plain.copy(), plain.devicePixelRatio()
    with QPainter(pixmap) as painter:
        if highlights.selected:
            _paint_veil(painter, plain, rendering, lattice, highlights.selected)
        for cells, colour in ((highlights.found, FOUND), (highlights.marked, MARKED)):
            if cells and lattice is not None:
                markers, rim = _markers(lattice, cells, rendering.unit, colour, scale)
                painter.drawPixmap(QPointF(*(rendering.cells[0] - rim).tolist()), markers)
            elif cells:
                _stamp(
                    painter,
                    rendering.cells[sorted(cells)].tolist(),
                    _stencil(marker_for(None, 0, len(cells)), colour, scale),
                )
    return pixmap


def paint_hover(painter: QPainter, rendering: Rendering, lattice: Lattice | None, cell: int) -> None:
    """Outline the cell under the pointer."""
    assert rendering.cells is not None
    _outline(
        painter, QPointF(*rendering.cells[cell].tolist()), marker_for(lattice, rendering.unit), "#ffffff"
    )


def paint_value(painter: QPainter, text: str, at: QPointF, width: int) -> None:
    """Write a cell's value in a badge near it, within the picture's `width`."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width - 24)
    badge = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
    left = min(max(at.x() - badge.width() / 2, 4), width - badge.width() - 4)
    badge.moveTo(left, at.y() - badge.height() - 14 if at.y() > 60 else at.y() + 16)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(16, 20, 28, 225))
    painter.drawRoundedRect(badge, 4, 4)
    painter.setPen(QColor("white"))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


def _paint_veil(
    painter: QPainter, plain: QPixmap, rendering: Rendering, lattice: Lattice | None, cells: frozenset[int]
) -> None:
    assert rendering.cells is not None
    if lattice is None:
        path, reach = QPainterPath(), DOT_RADIUS
        path.setFillRule(Qt.FillRule.WindingFill)
        for x, y in rendering.cells[sorted(cells)].tolist():
            path.addEllipse(QPointF(x, y), DOT_RADIUS, DOT_RADIUS)
    else:
        to_pixels = QTransform(rendering.unit, 0, 0, rendering.unit, *rendering.cells[0].tolist())
        path, reach = to_pixels.map(_cells_path(lattice, cells)), 0.6 * rendering.unit + 1
    veil = QColor(ink().paper)
    veil.setAlphaF(VEIL)
    low, high = rendering.cells.min(axis=0) - reach, rendering.cells.max(axis=0) + reach
    painter.fillRect(QRectF(QPointF(*low.tolist()), QPointF(*high.tolist())), veil)
    painter.setClipPath(path)
    painter.drawPixmap(0, 0, plain)
    painter.setClipping(False)


@lru_cache(maxsize=1)
def _cells_path(lattice: Lattice, cells: frozenset[int]) -> QPainterPath:
    """In lattice coordinates, so that every tile can share it."""
    path, outline = QPainterPath(), polygon(lattice.outline * 1.02)
    path.setFillRule(Qt.FillRule.WindingFill)
    for x, y in lattice.positions[sorted(cells)].tolist():
        path.addPolygon(outline.translated(x, y))
    return path


@lru_cache(maxsize=4)
def _markers(
    lattice: Lattice, cells: frozenset[int], unit: float, colour: str, scale: float
) -> tuple[QPixmap, float]:
    """The markers of these cells, for all tiles of one size, and how far cell 0 lies from the corner."""
    marker = _stencil(marker_for(lattice, unit, len(cells)), colour, scale)
    rim = marker.deviceIndependentSize().width() / 2
    places = lattice.positions * unit + rim
    markers = _clear_pixmap(*(places.max(axis=0) + rim).tolist(), scale=scale)
    with QPainter(markers) as painter:
        _stamp(painter, places[sorted(cells)].tolist(), marker)
    return markers, rim


def _stencil(marker: Marker, colour: str, scale: float) -> QPixmap:
    side = 2 * math.ceil(np.abs(marker.corners).max() + 3)
    pixmap = _clear_pixmap(side, side, scale=scale)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _outline(painter, QPointF(side / 2, side / 2), marker, colour)
    return pixmap


def _stamp(painter: QPainter, places: list[list[float]], marker: QPixmap) -> None:
    """Thousands of copies of a small picture take far less time than as many outlines."""
    half = marker.deviceIndependentSize().width() / 2
    for x, y in places:
        painter.drawPixmap(QPointF(x - half, y - half), marker)


def _outline(painter: QPainter, centre: QPointF, marker: Marker, colour: str) -> None:
    corners = polygon(marker.corners).translated(centre)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for line, width in zip((DARK_LINE, colour), marker.widths, strict=True):
        painter.setPen(QPen(QColor(line), width))
        painter.drawPolygon(corners)


def _clear_pixmap(width: float, height: float, *, scale: float) -> QPixmap:
    pixmap = QPixmap(math.ceil(width * scale), math.ceil(height * scale))
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
