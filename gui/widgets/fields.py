"""Input fields that all have `changed`, `value` and `set_value`, and a form that explains each."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from engine.core.arrays import Ints
from engine.core.translation import tr
from engine.tables.row_lists import parse_row_list, row_list_text
from gui.widgets.layouts import row
from gui.widgets.number_box import NumberBox
from gui.widgets.text import hint, label, tip
from gui.widgets.theme import SPACING


class Choice(QComboBox):
    """A list of options, each a value with the text that stands for it.

    Signals:
        changed: another option is chosen.
    """

    changed = Signal()

    def __init__(self, options: Mapping[Any, object] | None = None, name: str = "") -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self.offer(options or {})
        self.currentIndexChanged.connect(self.changed)

    def offer(self, options: Mapping[Any, object]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self._values = list(options)
            self.addItems([str(title) for title in options.values()])

    def grey_out(self, reasons: Mapping[Any, str]) -> None:
        """These options, and no others, cannot be chosen. Each has its reason as a tooltip."""
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for position, value in enumerate(self._values):
            model.item(position).setEnabled(value not in reasons)
            model.item(position).setToolTip(tip(reasons.get(value, "")))

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class Whole(NumberBox):
    """A whole number."""

    def __init__(self, low: int, high: int, name: str = "", suffix: str = "") -> None:
        super().__init__(low, high, 0, name, suffix)

    def value(self) -> int:
        return round(super().value())

    def set_value(self, value: float) -> None:
        self.setValue(int(value))


class RowNumber(Whole):
    """One of a table's rows, by the spreadsheet's number. The arrows pass over numbers that it lacks."""

    def __init__(self, name: str) -> None:
        super().__init__(1, 1, name)
        self._numbers: Ints = np.ones(1, np.intp)
        self.setKeyboardTracking(False)

    def offer(self, numbers: Ints) -> None:
        """The table's row numbers, which ascend."""
        self._numbers = numbers
        self.setRange(1, int(numbers[-1]))
        self.set_value(numbers[0])

    def stepBy(self, steps: int) -> None:
        if not self.confirm():
            return
        if steps > 0:
            position = np.searchsorted(self._numbers, self.value(), "right") - 1 + steps
        else:
            position = np.searchsorted(self._numbers, self.value()) + steps
        self.set_value(int(self._numbers.take(position, mode="clip")))


class Real(NumberBox):
    """A number with decimals, shown without trailing zeros."""

    def __init__(
        self, low: float, high: float, step: float, decimals: int = 3, name: str = "", suffix: str = ""
    ) -> None:
        super().__init__(low, high, decimals, name, suffix)
        self.setSingleStep(step)

    def set_value(self, value: float) -> None:
        self.setValue(value)


class Share(Real):
    """Shows a percentage, and holds a share from 0 to 1."""

    def __init__(self, highest: float = 100, name: str = "") -> None:
        super().__init__(0, highest, 1, 2, name, " %")

    def value(self) -> float:
        return round(super().value() / 100, 6)

    def set_value(self, value: float) -> None:
        self.setValue(100 * value)


class Tick(QCheckBox):
    """Yes or no.

    Signals:
        changed: it was ticked or unticked.
    """

    changed = Signal()

    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        self.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: bool) -> None:
        self.setChecked(value)


class Optional(QWidget):
    """A number that is None unless its box is ticked.

    Signals:
        changed: the tick or the number has changed.
    """

    changed = Signal()

    def __init__(self, field: Whole | Real, usual: float, name: str = "") -> None:
        super().__init__()
        self.tick, self.field = Tick(), field
        self.setAccessibleName(name)
        field.set_value(usual)
        field.setEnabled(False)
        self.tick.toggled.connect(field.setEnabled)
        for part in (self.tick, field):
            part.changed.connect(self.changed)
        self.setLayout(row(self.tick, (field, 1)))
        self.setFocusProxy(self.tick)

    def setAccessibleName(self, name: str) -> None:
        self.tick.setAccessibleName(tr("Use: {name}", name=name))
        self.field.setAccessibleName(name)

    def value(self) -> Any:
        return self.field.value() if self.tick.value() else None

    def set_value(self, value: float | None) -> None:
        self.tick.set_value(value is not None)
        if value is not None:
            self.field.set_value(value)


class RowList(QLineEdit):
    """Row numbers, typed like 3, 7-9. `value` raises a UserError for anything else.

    Signals:
        changed: the text is another.
    """

    changed = Signal()

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(tr("such as 3, 7-9"))
        self.textChanged.connect(self.changed)

    def value(self) -> tuple[int, ...]:
        return parse_row_list(self.text())

    def set_value(self, rows: Iterable[int]) -> None:
        self.setText(row_list_text(rows))


Field = Choice | Whole | Real | Tick | Optional | RowList


class Form(QGridLayout):
    """A line a setting: its name, its field, and a line of plain help."""

    def __init__(self, name_width: int = 170, field_width: int = 210) -> None:
        super().__init__()
        self._lines: dict[QWidget, tuple[QLabel, QWidget, QLabel]] = {}
        self._field_width = field_width
        self.setHorizontalSpacing(2 * SPACING)
        self.setVerticalSpacing(SPACING)
        self.setColumnMinimumWidth(0, name_width)
        self.setColumnStretch(2, 1)

    def add(self, name: str, field: QWidget, help_text: str = "") -> None:
        title, explanation, line = label(name), hint(help_text), self.rowCount()
        title.setBuddy(field.focusProxy() or field)
        field.setAccessibleName(name.replace("&", ""))
        field.setAccessibleDescription(help_text)
        field.setFixedWidth(self._field_width)
        explanation.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        explanation.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._lines[field] = title, field, explanation
        for position, widget in enumerate(self._lines[field]):
            self.addWidget(widget, line, position)

    def add_heading(self, text: str) -> QLabel:
        heading = label(text, "heading")
        heading.setContentsMargins(0, SPACING, 0, 0)
        self.addWidget(heading, self.rowCount(), 0, 1, -1)
        return heading

    def explain(self, field: QWidget, help_text: str) -> None:
        field.setAccessibleDescription(help_text)
        self._lines[field][2].setText(help_text)

    def show_line(self, field: QWidget, visible: bool) -> None:
        for widget in self._lines[field]:
            widget.setVisible(visible)
