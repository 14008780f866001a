"""A formula's text, with completion of names and a mark under a fault."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from engine.core.translation import tr
from engine.prepare.formula.functions import FUNCTION_BY_NAME, FUNCTIONS
from engine.prepare.formula.syntax import FormulaError, reference, unfinished_name

_ACCEPTING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
_FAULT = QColor(220, 40, 40)
_LINES = 3


class FormulaField(QPlainTextEdit):
    """`edited` is emitted when the user changes the text."""

    edited = Signal()

    def __init__(self, formula: str = "") -> None:
        super().__init__(formula)
        self.setAccessibleName(tr("Formula"))
        self.setPlaceholderText(tr("Write it as in Excel. Type [ for a column's name."))
        self.setTabChangesFocus(True)
        self.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 14)
        self.column_names: Sequence[str] = ()
        self._offered = QStringListModel(self)
        self.completer = QCompleter(self._offered, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(self.edited)

    def value(self) -> str:
        return self.toPlainText()

    def show_formula(self, formula: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(formula)

    def mark(self, fault: FormulaError | None) -> None:
        """Underline the part at fault."""
        marks = []
        if fault is not None:
            cursor, look, text = self.textCursor(), QTextCharFormat(), self.value()
            cursor.setPosition(_qt_length(text[: fault.start]))
            cursor.setPosition(_qt_length(text[: fault.end]), QTextCursor.MoveMode.KeepAnchor)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(_FAULT)
            look.setBackground(QColor(_FAULT.red(), _FAULT.green(), _FAULT.blue(), 50))
            marks.append(QTextEdit.ExtraSelection())
            marks[0].cursor, marks[0].format = cursor, look
        self.setExtraSelections(marks)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """While names are offered, Tab takes one, as in Excel."""
        popup = self.completer.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        assert popup is not None
        if popup.isVisible() and event.key() in (*_ACCEPTING, Qt.Key.Key_Escape):
            event.ignore()  # the completer acts on it
            return
        super().keyPressEvent(event)
        if event.text() and (names := self._matches(self._unfinished())):
            self._offered.setStringList(names)
            place = self.cursorRect()
            place.setWidth(min(popup.sizeHintForColumn(0) + 30, self.width()))
            self.completer.complete(place)
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        elif event.key() != Qt.Key.Key_Shift:
            popup.hide()

    def _unfinished(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        return unfinished_name(cursor.selection().toPlainText())

    def _matches(self, typed: str) -> list[str]:
        """Columns that hold the typed letters, those that start with them first; then functions."""
        if not typed:
            return []
        letters = typed.removeprefix("[").casefold()
        columns = [name for name in self.column_names if letters in name.casefold()]
        columns.sort(key=lambda name: not name.casefold().startswith(letters))
        if typed.startswith("["):
            return [reference(name) for name in columns]
        functions = dict.fromkeys([*(function.name for function in FUNCTIONS), *FUNCTION_BY_NAME])
        return [
            *(f"{name}(" for name in functions if name.casefold().startswith(letters)),
            *(reference(name) for name in columns if re.search(rf"\b{re.escape(letters)}", name.casefold())),
        ]

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        start = cursor.position() - _qt_length(self._unfinished())
        cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(name)
        self.setTextCursor(cursor)


def _qt_length(text: str) -> int:
    """Qt counts UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
