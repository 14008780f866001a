"""The spin box under every number field. Qt's own drops the keys that it dislikes, so 2.5 can become 25."""

from decimal import Decimal
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from engine.core.errors import UserError, require
from engine.core.translation import tr, tr_n
from engine.core.typed_numbers import read_typed
from gui.widgets.dialogs import warn


class NumberBox(QDoubleSpinBox):
    """Takes any text, with either decimal mark. One that is not a number in range is refused in a message.

    Signals:
        changed: the value is another.
    """

    changed = Signal()

    def __init__(self, low: float, high: float, decimals: int, name: str = "", suffix: str = "") -> None:
        super().__init__()
        self._before_typing: float | None = None
        self.setAccessibleName(name)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.valueChanged.connect(self.changed)
        self.lineEdit().textEdited.connect(self._note_typing)

    def confirm(self) -> bool:
        """End the typing. If its text is refused, say why, go back to the value before it, and give False."""
        before, text = self._before_typing, self.text()
        self._before_typing = None
        if before is None:
            return True
        try:
            self.setValue(self._read(text) if self._bare(text) else before)
        except UserError as error:
            self.setValue(before)
            message = tr("{problem} The value stays {value}.", problem=error, value=self.text())
            # Later, since a dialog must not open while the focus is on its way elsewhere.
            QTimer.singleShot(0, self.window(), partial(warn, self.window(), message))
            return False
        return True

    def forget_typing(self) -> None:
        """The edit was called off, so its text needs no message."""
        self._before_typing = None

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self._read(text)
        except UserError:
            return QValidator.State.Intermediate, text, position
        return QValidator.State.Acceptable, text, position

    def fixup(self, text: str) -> str:
        """Qt would delete what it takes for thousands marks."""
        return text

    def valueFromText(self, text: str) -> float:
        try:
            return self._read(text)
        except UserError:
            return QDoubleSpinBox.value(self)

    def textFromValue(self, value: float) -> str:
        # Qt rewrites the text at each new value, which would turn 1,500 into 1.500 on the way.
        if self._before_typing is not None and value == QDoubleSpinBox.value(self):
            return self.text().removesuffix(self.suffix())
        return self._written(value)

    def stepBy(self, steps: int) -> None:
        if self.confirm():
            super().stepBy(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.confirm():
            return
        super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.isVisible():
            self.confirm()
        self.forget_typing()
        super().focusOutEvent(event)

    def _note_typing(self) -> None:
        if self._before_typing is None:
            self._before_typing = QDoubleSpinBox.value(self)

    def _written(self, value: float) -> str:
        digits = Decimal(f"{value:.{self.decimals()}f}").normalize()
        return f"{digits:f}".replace(".", self.locale().decimalPoint())

    def _bare(self, text: str) -> str:
        # Qt adds the suffix to a pasted text that may have brought its own.
        return text.replace(self.suffix().strip(), "").strip()

    def _read(self, text: str) -> float:
        if text and text == self.specialValueText():
            return self.minimum()
        bare, decimals = self._bare(text), self.decimals()
        number = read_typed(bare, self.locale().decimalPoint(), whole=not decimals)
        low, high = self._written(self.minimum()), self._written(self.maximum())
        require(
            self.minimum() <= float(number) <= self.maximum(),
            tr("{text} is outside the range from {low} to {high}.", text=bare, low=low, high=high),
        )
        require(
            number == round(number, decimals),
            tr_n(
                "{text} has more than {n} decimal.", "{text} has more than {n} decimals.", decimals, text=bare
            ),
        )
        return float(number)
