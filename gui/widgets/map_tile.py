"""One map among the linked ones. Hover and selection are painted over the picture, never into it."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QPixmap, QTransform

from engine.output.pictures.canvas import Picture, Rendering
from engine.output.pictures.layers import SAMMON, Layer
from engine.output.pictures.maps import map_picture
from engine.pipeline.analysis import Analysis
from engine.som.lattice import Lattice
from gui.widgets.picture import PictureView
from gui.widgets.sketches import polygon
from gui.widgets.theme import ink
from gui.work.selection import Selection

_DOT_RADIUS = 6.0
_VEIL_ALPHA = 185
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@lru_cache(maxsize=1)
def _cells_path(lattice: Lattice, cells: frozenset[int]) -> QPainterPath:
    """In lattice coordinates, so that every tile can share it."""
    path, outline = QPainterPath(), polygon(lattice.outline * 1.02)
    path.setFillRule(Qt.FillRule.WindingFill)
    for x, y in lattice.positions[sorted(cells)].tolist():
        path.addPolygon(outline.translated(x, y))
    return path


class MapTile(PictureView):
    """The map of the layer `key`, on which cells are pointed at and selected, by mouse or by keys."""

    def __init__(self, key: str, title: str, selection: Selection) -> None:
        super().__init__(title)
        self.key, self._selection = key, selection
        self._analysis: Analysis | None = None
        self._made: list[tuple[Picture, Layer]] = []
        self._veiled: tuple[Rendering, frozenset[int], QPixmap] | None = None
        self._pressed_on: int | None = None
        self.setMouseTracking(True)
        selection.pointed.connect(self._repaint)
        selection.changed.connect(self._repaint)

    @property
    def layer(self) -> Layer | None:
        return self._made[0][1] if self._made else None

    def show_analysis(self, analysis: Analysis) -> None:
        if self._analysis is not None and analysis.model.network is not self._analysis.model.network:
            self.rendering = None
        made: list[tuple[Picture, Layer]] = []
        self._analysis, self._made, key = analysis, made, self.key

        def source() -> Picture:
            if not made:
                made.append(map_picture(analysis, key))
            return made[0][0]

        self.show_picture(source)

    def twin(self) -> PictureView:
        tile = MapTile(self.key, self.accessibleName(), self._selection)
        if self._analysis is not None:
            tile.show_analysis(self._analysis)
        return tile

    def cell_at(self, point: QPointF) -> int | None:
        if self.rendering is None or self.rendering.cells is None:
            return None
        distances = np.hypot(*(self.rendering.cells - [point.x(), point.y()]).T)
        reach = 2 * _DOT_RADIUS if self.key == SAMMON else 0.71 * self.rendering.unit
        return int(distances.argmin()) if distances.min() <= reach else None

    def _repaint(self) -> None:
        self.update()

    def _path(self, rendering: Rendering, cells: frozenset[int], shared: bool = False) -> QPainterPath:
        assert self._analysis is not None and rendering.cells is not None
        if self.key == SAMMON:
            path = QPainterPath()
            path.setFillRule(Qt.FillRule.WindingFill)
            for x, y in rendering.cells[sorted(cells)].tolist():
                path.addEllipse(QPointF(x, y), _DOT_RADIUS, _DOT_RADIUS)
            return path
        make = _cells_path if shared else _cells_path.__wrapped__
        return QTransform(rendering.unit, 0, 0, rendering.unit, *rendering.cells[0].tolist()).map(
            make(self._analysis.model.network.lattice, cells)
        )

    def _paint(self, painter: QPainter, rendering: Rendering) -> None:
        selection = self._selection
        painter.drawPixmap(0, 0, self._with_veil(rendering) if selection.cells else self._pixmap)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for cell, colour in ((selection.marked, "#ff2d55"), (selection.hovered, "#ffffff")):
            if cell is not None:
                path = self._path(rendering, frozenset([cell]))
                painter.strokePath(path, QPen(QColor("#10141c"), 4))
                painter.strokePath(path, QPen(QColor(colour), 2))
        shown = selection.hovered if selection.hovered is not None else selection.marked
        if shown is not None and self.layer is not None and rendering.cells is not None:
            self._paint_value(painter, self.layer.text(shown), QPointF(*rendering.cells[shown].tolist()))

    def _with_veil(self, rendering: Rendering) -> QPixmap:
        """The picture with everything but the selected cells faded."""
        cells = self._selection.cells
        if self._veiled is None or self._veiled[0] is not rendering or self._veiled[1] is not cells:
            assert rendering.cells is not None
            veiled, veil = self._pixmap.copy(), QColor(ink().paper)
            veil.setAlpha(_VEIL_ALPHA)
            reach = _DOT_RADIUS if self.key == SAMMON else 0.6 * rendering.unit + 2
            top, bottom = rendering.cells[:, 1].min() - reach, rendering.cells[:, 1].max() + reach
            with QPainter(veiled) as painter:
                painter.fillRect(QRectF(0, top, self.width(), bottom - top), veil)
                painter.setClipPath(self._path(rendering, cells, shared=True))
                painter.drawPixmap(0, 0, self._pixmap)
            self._veiled = rendering, cells, veiled
        return self._veiled[2]

    def _paint_value(self, painter: QPainter, text: str, at: QPointF) -> None:
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 24)
        badge = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
        left = min(max(at.x() - badge.width() / 2, 4), self.width() - badge.width() - 4)
        badge.moveTo(left, at.y() - badge.height() - 14 if at.y() > 60 else at.y() + 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 20, 28, 225))
        painter.drawRoundedRect(badge, 4, 4)
        painter.setPen(QColor("white"))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        cell = self.cell_at(event.position())
        clicked = frozenset(() if cell is None else [cell])
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        self._pressed_on = cell
        self._selection.select(self._selection.cells ^ clicked if adding else clicked)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(event.position())
        self._selection.hover(cell)
        if cell is not None and cell != self._pressed_on and event.buttons() & Qt.MouseButton.LeftButton:
            self._selection.select(self._selection.cells | {cell})

    def leaveEvent(self, event: QEvent) -> None:
        self._selection.hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows walk the cells, Space selects one and Esc clears."""
        selection, key = self._selection, Qt.Key(event.key())
        if key in _ARROWS and self._analysis is not None:
            lattice, cell = self._analysis.model.network.lattice, selection.hovered or 0
            x, y = np.clip(
                np.add((lattice.x[cell], lattice.y[cell]), _ARROWS[key]),
                0,
                (lattice.width - 1, lattice.height - 1),
            )
            selection.hover(int(y * lattice.width + x))
        elif key == Qt.Key.Key_Space and selection.hovered is not None:
            selection.select(selection.cells ^ {selection.hovered})
        elif key == Qt.Key.Key_Escape and selection.cells:
            selection.select(())
        else:
            super().keyPressEvent(event)
