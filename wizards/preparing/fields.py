"""The fields that the step editors share. Each emits `edited` when the user, not the program, changes it."""

import datetime
from collections.abc import Callable, Collection, Iterable, Sequence

from PySide6.QtCore import QDate, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QLineEdit, QListWidget, QListWidgetItem

from engine.core.translation import tr
from engine.tables.table import Column
from gui.widgets.text import tip
from gui.work.jobs import Lane
from gui.work.preferences import user_dialect

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_LISTED_VALUES = 1000


class ColumnBox(QComboBox):
    """Chooses a column. A chosen name stays even if the table lacks it, so that the step can say so."""

    edited = Signal()

    def __init__(self, name: str, optional: bool = False) -> None:
        super().__init__()
        self._optional = optional
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(20)
        self.currentIndexChanged.connect(self.edited)
        self._names: list[str | None] = []

    def offer(self, names: Iterable[str], chosen: str | None) -> None:
        """Without a `chosen` one, the first is taken."""
        self._names = list(dict.fromkeys([*([None] if self._optional else []), *names]))
        if chosen is not None and chosen not in self._names:
            self._names.append(chosen)
        with QSignalBlocker(self):
            self.clear()
            self.addItems([tr("(none)") if name is None else name for name in self._names])
            self.setCurrentIndex(0 if chosen is None else self._names.index(chosen))

    def value(self) -> str | None:
        return self._names[self.currentIndex()] if self.currentIndex() >= 0 else None


class TickList(QListWidget):
    """Names or values with a box each. With `whole_line`, a click anywhere on a line ticks it."""

    edited = Signal()

    def __init__(self, name: str, whole_line: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self.edited)
        self._pressed_state = _UNCHECKED
        if whole_line:
            self.itemPressed.connect(self._remember)
            self.itemClicked.connect(self._toggle)

    def offer(self, texts: Iterable[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            self.clear()
            for text in dict.fromkeys([*texts, *ticked]):
                item = QListWidgetItem(text, self)
                item.setToolTip(tip(text))
                item.setCheckState(_CHECKED if text in ticked else _UNCHECKED)

    def value(self) -> tuple[str, ...]:
        items = (self.item(position) for position in range(self.count()))
        return tuple(item.text() for item in items if item.checkState() == _CHECKED)

    def _remember(self, item: QListWidgetItem) -> None:
        self._pressed_state = item.checkState()

    def _toggle(self, item: QListWidgetItem) -> None:
        if item.checkState() == self._pressed_state:  # else the click was on the box, and Qt has ticked it
            item.setCheckState(_UNCHECKED if self._pressed_state == _CHECKED else _CHECKED)


class NameField(QLineEdit):
    """A name that follows suggestions until the user types one."""

    edited = Signal()

    def __init__(self, name: str, text: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self._typed = bool(text)
        self.textEdited.connect(self.keep)
        self.textEdited.connect(self.edited)

    def suggest(self, text: str) -> None:
        if not self._typed:
            self.setText(text)

    def keep(self) -> None:
        """Take no more suggestions."""
        self._typed = bool(self.text())


class DayField(QDateEdit):
    """The date that TODAY() stands for."""

    edited = Signal()

    def __init__(self, day: datetime.date | None) -> None:
        day = day or datetime.date.today()
        super().__init__(QDate(day.year, day.month, day.day))
        self.setAccessibleName(tr("As of"))
        self.setToolTip(tr("The date is stored, so the same file always gives the same result."))
        self.setDisplayFormat(user_dialect().short_date.replace("m", "M"))
        self.setCalendarPopup(True)
        self.dateChanged.connect(self.edited)

    def value(self) -> datetime.date:
        return datetime.date(self.date().year(), self.date().month(), self.date().day())


class ValueFinder(Lane):
    """Lists a column's values in a job, since a long column takes a while."""

    def __init__(self, owner: QObject, found: Callable[[Sequence[str]], object]) -> None:
        super().__init__(owner)
        self._found = found

    def look_at(self, column: Column | None) -> None:
        self.start(
            lambda _: column.categories.levels[:_MOST_LISTED_VALUES] if column else (),
            self._found,
            lambda _: self._found(()),
        )
