"""The look of the app in light and dark, and its icons."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from engine.core.paths import RESOURCES
from engine.core.translation import later
from engine.output.pictures.ink import DARK, LIGHT, Ink
from gui.work.preferences import recall

THEMES = {"": later("Follow the system"), "light": later("Light"), "dark": later("Dark")}
SPACING = 8
_WINDOWS = {LIGHT: "#f3f5f8", DARK: "#1a1d23"}
_BUTTONS = {LIGHT: "#fbfcfd", DARK: "#323844"}
_LINES = {LIGHT: "#d5dae2", DARK: "#414856"}
_PROBLEMS = {LIGHT: "#b42318", DARK: "#ff9c8f"}
_STRIPES = {LIGHT: "#f7f9fb", DARK: "#282d36"}
_SELECTIONS = {LIGHT: "#2563c9", DARK: "#2f62b5"}


def ink() -> Ink:
    """The colours of the theme in use."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


@cache
def icon(name: str) -> QIcon:
    """The icon resources/icons/`name`.svg."""
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def swatch(colour: str) -> QIcon:
    """A small square of the colour."""
    pixmap = QPixmap(14, 14)
    pixmap.fill(QColor(colour))
    result = QIcon(pixmap)
    # Without this, a selected row would tint its cluster's colour.
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result


def apply_theme() -> None:
    """Give the whole app the theme that the user chose, or else the system's."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    choice = recall("theme")
    colours = (
        DARK
        if choice == "dark" or (not choice and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
        else LIGHT
    )
    app.setStyle("Fusion")
    app.setPalette(_palette(colours))
    app.setStyleSheet(_style_sheet(colours))


def _palette(colours: Ink) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(_BUTTONS[colours]), QColor(_WINDOWS[colours]))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, colours.text),
        ((role.Base, role.ToolTipBase), colours.paper),
        ((role.AlternateBase,), _STRIPES[colours]),
        ((role.Highlight, role.Accent), _SELECTIONS[colours]),
        ((role.HighlightedText,), "#ffffff"),
        ((role.Link,), colours.accent),
        ((role.PlaceholderText,), colours.faint),
        ((role.Mid,), _LINES[colours]),
    ):
        for part in roles:
            palette.setColor(part, QColor(colour))
    faded = QColor(colours.faint)
    faded.setAlpha(150)
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, faded)
    return palette


def _style_sheet(colours: Ink) -> str:
    line, selection = _LINES[colours], _SELECTIONS[colours]
    return f"""
        QLabel[look="hint"] {{ color: {colours.faint}; }}
        QLabel[look="problem"] {{ color: {_PROBLEMS[colours]}; }}
        QLabel[look="heading"] {{ font-weight: 600; }}
        QLabel[look="page title"] {{ font-size: 14pt; font-weight: 600; }}
        QLabel[look="title"] {{ font-size: 22pt; font-weight: 600; }}
        QPushButton[look="step"], QPushButton[look="current step"] {{
            padding: 7px 10px; border: none; border-radius: 5px; text-align: left;
        }}
        QPushButton[look="step"]:hover {{ background: {line}; }}
        QPushButton[look="current step"] {{ background: {selection}; color: white; }}
        QFrame[look="card"] {{ background: {colours.paper}; border: 1px solid {line}; border-radius: 8px; }}
        QPushButton[look="primary"] {{
            background: {selection}; color: white; padding: 6px 18px;
            border: 2px solid {selection}; border-radius: 5px;
        }}
        QPushButton[look="primary"]:disabled {{ background: palette(mid); border-color: palette(mid); }}
        QPushButton[look="primary"]:focus, QPushButton[look="primary"]:hover {{
            border-color: {colours.text};
        }}
        QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 3px 6px; spacing: 2px; }}
        QTabBar::tab {{
            padding: 7px 14px; border: none; border-bottom: 2px solid transparent; color: {colours.faint};
        }}
        QTabBar::tab:selected {{ border-bottom-color: {colours.accent}; color: {colours.text}; }}
        QTabBar::tab:hover, QTabBar::tab:focus {{ color: {colours.accent}; }}
        QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {colours.faint}; border-radius: 2px;
            background: {colours.paper};
        }}
        QCheckBox::indicator:unchecked:focus {{ border-color: {colours.accent}; }}
        QTableView {{ gridline-color: {colours.blank}; }}
        QStatusBar::item {{ border: none; }}
    """
