"""A matplotlib picture in the window. It is drawn in a job and kept as pixels, so repainting is free."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QScrollArea, QSlider, QWidget

from engine.core.translation import later, tr
from engine.output.pictures.canvas import Picture, Rendering, encode, render, save_picture
from engine.output.pictures.ink import DARK, LIGHT, Ink
from gui.widgets.dialogs import present, warn
from gui.widgets.files import choose_to_save
from gui.widgets.layouts import button, column, row
from gui.widgets.sketches import image_of
from gui.widgets.text import label
from gui.widgets.theme import SPACING, ink
from gui.work.jobs import Lane

SMALLEST = QSize(140, 112)
_RESIZE_DELAY_MS = 120
_ZOOM_PERCENT = (100, 400)
_ZOOM_STEP = 50
_COPIED_DPI = 192
_FORMATS = {"png": later("PNG image"), "svg": later("SVG drawing"), "pdf": later("PDF document")}

# Called in a job, since working a picture's values out may be slow too.
Source = Callable[[], Picture]


class PictureView(QWidget):
    """Shows the picture that a source gives, and lets the user zoom, copy and save it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription(tr("Press Enter to zoom, or the menu key to copy or save."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(SMALLEST)
        self.rendering: Rendering | None = None
        self._source: Source | None = None
        self._pixmap, self._stale, self._problem = QPixmap(), False, ""
        self._lane, self._output = Lane(self, pictures=True), Lane(self)
        self._settle = QTimer(self, singleShot=True, interval=_RESIZE_DELAY_MS)
        self._settle.timeout.connect(self._outdate)

    def show_picture(self, source: Source) -> None:
        self._source = source
        self._outdate()

    def twin(self) -> "PictureView":
        view = PictureView(self.accessibleName())
        view._source, view._stale = self._source, True
        return view

    def size_within(self, room: QSize) -> QSize:
        """The size that suits the picture when it is zoomed to fill this room."""
        return room

    def zoom(self) -> None:
        """Open it large or, if it is already, make it larger still."""
        if isinstance(dialog := self.window(), _ZoomDialog):
            dialog.zoom_in()
        else:
            present(_ZoomDialog(self))

    def writer(self, colours: Ink | None = None) -> Callable[[Path], None]:
        """A function for a job, which saves the picture as it looks now, or in another theme's `colours`."""
        source, size, colours = self._as_it_looks(), self._size(), colours or ink()
        return lambda path: save_picture(source(), size, path, colours)

    def copy(self) -> None:
        if self._source is not None:
            source, size, colours = self._as_it_looks(), self._size(), ink()
            self._output.start(
                lambda _: QImage.fromData(encode(source(), size, "png", _COPIED_DPI, colours)),
                QApplication.clipboard().setImage,
                lambda message: warn(self, message),
            )

    def save(self, colours: Ink | None = None) -> None:
        name = "".join(sign if sign.isalnum() else " " for sign in self.accessibleName()).strip()
        saving = partial(self.save_as, colours=colours)
        choose_to_save(self, tr("Save picture"), name or tr("picture"), _FORMATS, saving)

    def save_as(self, path: Path, colours: Ink | None = None) -> None:
        if self._source is not None:
            write = self.writer(colours)
            self._output.start(lambda _: write(path), lambda _: None, lambda message: warn(self, message))

    def _as_it_looks(self) -> Source:
        """The source of the picture with whatever is painted over it."""
        assert self._source is not None
        return self._source

    def _size(self) -> tuple[int, int]:
        return self.width(), self.height()

    def _outdate(self) -> None:
        """Drawing waits for the next repaint, so pictures out of sight cost nothing."""
        self._lane.cancel()
        self._stale = True
        self.update()

    def _draw(self, source: Source) -> None:
        size, colours, scale = self._size(), ink(), self.devicePixelRatioF()
        self._stale = False
        self._lane.start(lambda _: render(source(), size, colours, scale), self._drawn, self._failed)

    def _drawn(self, rendering: Rendering) -> None:
        self._pixmap = QPixmap.fromImage(image_of(rendering.pixels))
        self._pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.rendering, self._problem = rendering, ""
        self.update()

    def _failed(self, message: str) -> None:
        self.rendering, self._pixmap, self._problem = None, QPixmap(), message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._stale and self._source is not None:
            self._draw(self._source)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(ink().paper))
            if self.rendering is None:
                painter.setPen(QColor(ink().faint))
                painter.drawText(
                    self.rect(),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    self._problem or tr("Drawing…"),
                )
            else:
                self._paint(painter, self.rendering)
            painter.setPen(QColor(ink().accent) if self.hasFocus() else self.palette().mid().color())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint(self, painter: QPainter, rendering: Rendering) -> None:
        painter.drawPixmap(0, 0, self._pixmap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.rendering is None:
            self._outdate()
        else:
            self._settle.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._outdate()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.zoom()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("&Zoom…"), self.zoom)
        menu.addAction(tr("&Copy picture"), self.copy)
        menu.addAction(tr("&Save picture…"), lambda: self.save())
        if ink() == DARK:
            menu.addAction(tr("Save on &white…"), lambda: self.save(LIGHT))
        menu.popup(event.globalPos())


class _ZoomDialog(QDialog):
    def __init__(self, original: PictureView) -> None:
        super().__init__(original.window())
        self.setWindowTitle(original.accessibleName())
        self._view, self._area = original.twin(), QScrollArea()
        self._area.setWidget(self._view)
        self._area.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._zoom = QSlider(Qt.Orientation.Horizontal)
        self._zoom.setAccessibleName(tr("Zoom"))
        self._zoom.setRange(*_ZOOM_PERCENT)
        self._zoom.setSingleStep(25)
        self._zoom.valueChanged.connect(self._fit)
        actions = (
            button(tr("&Copy"), self._view.copy),
            button(tr("&Save…"), self._view.save),
            button(tr("Close"), self.accept),
        )
        self.setLayout(
            column((self._area, 1), row(label(tr("Zoom")), (self._zoom, 1), None, *actions), margin=SPACING)
        )
        self.resize(original.window().size() - QSize(80, 20))
        self.move(original.window().pos() + QPoint(40, 10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def zoom_in(self) -> None:
        self._zoom.setValue(self._zoom.value() + _ZOOM_STEP)

    def _fit(self) -> None:
        """What was in the middle stays there."""
        room, before = self._area.maximumViewportSize(), self._view.size()
        middle = self._view.mapFrom(self._area.viewport(), self._area.viewport().rect().center())
        self._view.resize(self._view.size_within(room) * (self._zoom.value() / 100))
        x, y = middle.x() / before.width(), middle.y() / before.height()
        self._area.horizontalScrollBar().setValue(round(x * self._view.width() - room.width() / 2))
        self._area.verticalScrollBar().setValue(round(y * self._view.height() - room.height() / 2))
