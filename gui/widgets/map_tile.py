"""One map among the linked ones. Hover and selection are painted over the picture, never into it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QToolTip

from engine.output.pictures.canvas import TITLE_HEIGHT, Picture, Rendering
from engine.output.pictures.key import SCALE_HEIGHT
from engine.output.pictures.layers import SAMMON, Layer
from engine.output.pictures.maps import DOT_RADIUS, Highlights, Look, MapPicture, map_picture
from engine.pipeline.analysis import Analysis
from engine.som.lattice import Lattice
from gui.widgets.highlights import highlighted, paint_hover, paint_value
from gui.widgets.picture import PictureView, Source
from gui.widgets.text import tip
from gui.work.selection import Selection

# The height of a tile's title and key, and the width of its margins.
CHROME = QSize(20, TITLE_HEIGHT + SCALE_HEIGHT)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def aspect_of(lattice: Lattice) -> float:
    """The height that a map is given, over its width."""
    span_x, span_y = lattice.positions.max(axis=0) + 1
    return float(np.clip(span_y / span_x, 0.4, 1.1))


class MapTile(PictureView):
    """The map of the layer `key`, on which cells are pointed at and selected, by mouse or by keys.

    `rows_in` words a cell's rows, a line each, for its tooltip.
    """

    def __init__(
        self, key: str, title: str, selection: Selection, rows_in: Callable[[int], list[str]] = lambda _: []
    ) -> None:
        super().__init__(title)
        self.key, self._selection, self._rows_in = key, selection, rows_in
        self._analysis: Analysis | None = None
        self._look = Look()
        self._made: list[MapPicture] = []
        self._highlighted: tuple[Rendering, Highlights, QPixmap] | None = None
        self._pressed_on: int | None = None
        self._before_press, self._dragging = selection.cells, False
        self.setMouseTracking(True)
        selection.pointed.connect(self._repaint)
        selection.changed.connect(self._repaint)

    @property
    def layer(self) -> Layer | None:
        return self._made[0].layer if self._made else None

    def show_analysis(self, analysis: Analysis, look: Look | None = None) -> None:
        if self._analysis is not None and analysis.model.network is not self._analysis.model.network:
            self.rendering = None
        if analysis is not self._analysis:
            self._analysis, self._made = analysis, []
        self._look = look or Look()
        self.show_picture(self._source_with(Highlights()))

    def _source_with(self, highlights: Highlights) -> Source:
        analysis, made, key, look = self._analysis, self._made, self.key, self._look
        assert analysis is not None

        def source() -> Picture:
            if not made:
                made.append(map_picture(analysis, key)[0])
            return replace(made[0], look=look, highlights=highlights)

        return source

    def _as_it_looks(self) -> Source:
        return self._source_with(self._highlights)

    @property
    def _highlights(self) -> Highlights:
        return Highlights(self._selection.cells, self._selection.found, self._selection.marked)

    @property
    def _lattice(self) -> Lattice | None:
        """None where the cells are dots."""
        return None if self._analysis is None or self.key == SAMMON else self._analysis.model.network.lattice

    def twin(self) -> PictureView:
        tile = MapTile(self.key, self.accessibleName(), self._selection, self._rows_in)
        if self._analysis is not None:
            tile.show_analysis(self._analysis, self._look)
        return tile

    def size_within(self, room: QSize) -> QSize:
        """No more than the map and its names fill, so that a saved picture has no wide blank sides."""
        if (lattice := self._lattice) is None:
            return room
        aspect = aspect_of(lattice) * (1 - 2 * self._look.marks.margin)
        inner = QSize(1000, round(1000 * aspect)).scaled(room - CHROME, Qt.AspectRatioMode.KeepAspectRatio)
        return inner + CHROME

    def cell_at(self, point: QPointF) -> int | None:
        if self.rendering is None or self.rendering.cells is None:
            return None
        distances = np.hypot(*(self.rendering.cells - [point.x(), point.y()]).T)
        reach = 2 * DOT_RADIUS if self.key == SAMMON else 0.71 * self.rendering.unit
        return int(distances.argmin()) if distances.min() <= reach else None

    def _repaint(self) -> None:
        self.update()

    def _paint(self, painter: QPainter, rendering: Rendering) -> None:
        assert rendering.cells is not None
        selection, highlights, kept = self._selection, self._highlights, self._highlighted
        if kept is None or kept[0] is not rendering or kept[1] != highlights:
            pixmap = highlighted(self._pixmap, rendering, self._lattice, highlights)
            self._highlighted = kept = rendering, highlights, pixmap
        painter.drawPixmap(0, 0, kept[2])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shown = selection.hovered
        if shown is not None:
            paint_hover(painter, rendering, self._lattice, shown)
        elif len(selection.marked) == 1:
            (shown,) = selection.marked
        if shown is not None and self.layer is not None:
            paint_value(
                painter, self.layer.text(shown), QPointF(*rendering.cells[shown].tolist()), self.width()
            )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._list_rows(self.cell_at(QPointF(event.pos())), event.pos())
            return True
        return super().event(event)

    def _list_rows(self, cell: int | None, at: QPoint) -> None:
        lines = [] if cell is None else self._rows_in(cell)
        QToolTip.showText(self.mapToGlobal(at + QPoint(8, 4)), tip("\n".join(lines)), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        cell = self.cell_at(event.position())
        clicked = frozenset(() if cell is None else [cell])
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        self._pressed_on, self._before_press = cell, self._selection.cells
        self._dragging = True
        self._selection.select(self._selection.cells ^ clicked if adding else clicked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has selected a cell, which is taken back."""
        if event.button() == Qt.MouseButton.LeftButton:
            self._selection.select(self._before_press)
            self.zoom()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(event.position())
        self._selection.hover(cell)
        if cell is not None and cell != self._pressed_on and self._dragging:
            self._selection.select(self._selection.cells | {cell})

    def leaveEvent(self, event: QEvent) -> None:
        self._selection.hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows walk the cells, Space selects one and Esc clears."""
        selection, key = self._selection, Qt.Key(event.key())
        if key in _ARROWS and self._analysis is not None:
            here = selection.hovered or 0
            there = int(self._analysis.model.network.lattice.moved(np.array([here]), *_ARROWS[key])[0])
            selection.hover(cell := there if there >= 0 else here)
            if self.rendering is not None and self.rendering.cells is not None:
                self._list_rows(cell, QPointF(*self.rendering.cells[cell].tolist()).toPoint())
        elif key == Qt.Key.Key_Space and selection.hovered is not None:
            selection.select(selection.cells ^ {selection.hovered})
        elif key == Qt.Key.Key_Escape and selection.cells:
            selection.select(())
        else:
            super().keyPressEvent(event)
