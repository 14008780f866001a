"""Short ways to arrange widgets with the app's spacing."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from gui.widgets.theme import SPACING, icon

_WINDOW_FRAME = QSize(16, 48)

Box = TypeVar("Box", bound=QBoxLayout)
# A pair gives an item its share of the spare room, and None is empty space that takes the spare room.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def row(*items: Item, margin: int = 0) -> QHBoxLayout:
    """The items side by side."""
    return _filled(QHBoxLayout(), items, margin)


def column(*items: Item, margin: int = 0) -> QVBoxLayout:
    """The items one under another."""
    return _filled(QVBoxLayout(), items, margin)


def _filled(box: Box, items: tuple[Item, ...], margin: int) -> Box:
    box.setSpacing(SPACING)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, stretch)
        else:
            box.addLayout(part, stretch)
    return box


def panel(layout: QLayout, look: str = "") -> QFrame:
    """A widget that holds the layout. `look` is one of the theme's, such as "card"."""
    frame = QFrame()
    frame.setProperty("look", look)
    frame.setLayout(layout)
    return frame


def fit_to_screen(window: QWidget, size: QSize) -> None:
    """Give a window this size, or as much of it as the screen has room for beside its frame."""
    window.resize(size.boundedTo(window.screen().availableSize() - _WINDOW_FRAME))


def button(text: str, action: Callable[[], object], icon_name: str = "", look: str = "") -> QPushButton:
    """A button that calls `action`, and that Enter presses only while it has the focus."""
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    widget.setProperty("look", look)
    if icon_name:
        widget.setIcon(icon(icon_name))
    widget.clicked.connect(lambda: action())
    return widget
