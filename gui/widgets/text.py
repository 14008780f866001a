"""Text on screen. Users' text stays text: Qt would take <b> in a column's name for markup."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QTextBrowser, QWidget

from gui.widgets.theme import ink


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """A label of plain text. `look` is one of the theme's, such as "heading"."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("look", look)
    return widget


def set_look(widget: QWidget, look: str) -> None:
    """Change the look of a widget that is already on screen."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def hint(text: str = "") -> QLabel:
    """Faint text that wraps."""
    return label(text, "hint", wrap=True)


def clipped_label(look: str = "") -> QLabel:
    """One line whose text never widens the window."""
    widget = label(look=look)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def tip(text: str) -> str:
    """The text as a tooltip that keeps its line breaks."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """The text for a menu or a button, where a single & would underline a letter."""
    return text.replace("&", "&&")


def html_heading(text: str, colour: str = "") -> str:
    """A heading for a Sheet, after a square of the colour if one is given."""
    mark = f"<span style='color: {escape(colour)}'>■</span> " if colour else ""
    return f"<h3 style='margin-top: 18px; margin-bottom: 2px'>{mark}{escape(text)}</h3>"


def html_paragraph(text: str, faint: bool = False) -> str:
    """A paragraph for a Sheet."""
    look = "faint" if faint else ""
    return f"<p class='{look}' style='margin-top: 4px; margin-bottom: 4px'>{escape(text)}</p>"


class Sheet(QTextBrowser):
    """A page of headings, paragraphs and tables, made with the html_ functions."""

    def __init__(self, name: str) -> None:
        self._html = ""
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(14)

    def show_parts(self, parts: Iterable[str]) -> None:
        self._html = "".join(parts)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self._refresh()

    def _refresh(self) -> None:
        position = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(
            f".faint {{ color: {ink().faint} }}"
            f"td {{ padding: 3px 16px 3px 0; border-bottom: 1px solid {ink().blank} }}"
        )
        self.setHtml(self._html)
        self.verticalScrollBar().setValue(position)
