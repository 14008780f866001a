"""Step 2 of importing: what each column holds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from engine.core.errors import UserError
from engine.core.formatting import count_text
from engine.core.translation import later, tr
from engine.describe import reading_labels
from engine.tables.parse.no_answer import codes_text, typed_codes
from engine.tables.table import Column
from gui.widgets.dialogs import warn
from gui.widgets.editors import FieldDelegate
from gui.widgets.fields import Choice
from gui.widgets.layouts import row
from gui.widgets.rows import ALIGNMENT, DISPLAY, EDIT, RIGHT, ROOT, TOOLTIP, Index, plain_table, widen_columns
from gui.widgets.text import label
from wizards.importing.loader import Loader
from wizards.importing.reading_page import ReadingPage

_HEADINGS = {
    later("Column"): 200,
    later("Kind"): 140,
    later("Gaps"): 60,
    later("Stray words"): 100,
    later("No-answer codes"): 130,
    later("First values"): 200,
}
_NAME, _KIND, _GAPS, _STRAYS, _CODES, _VALUES = range(6)
_KINDS = {None: later("Guess")} | {
    kind: name for kind, name in reading_labels.KINDS.items() if kind != "empty"
}
_SHOWN_VALUES = 6
_SEARCHED_ROWS = 200


class KindsModel(QAbstractTableModel):
    """A line for each column of the table.

    Signals:
        chosen(position, kind): the user gave a column a kind, or None to have it guessed.
        codes_typed(position, text): the user edited a column's no-answer codes.
    """

    chosen = Signal(int, object)
    codes_typed = Signal(int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self._set_by_user: set[str] = set()

    def show_columns(self, columns: Sequence[Column], set_by_user: set[str]) -> None:
        """Show these columns. As many as before keep the selection."""
        if len(columns) == len(self.columns):
            self.layoutAboutToBeChanged.emit()
            self.columns, self._set_by_user = columns, set_by_user
            self.layoutChanged.emit()
        else:
            self.beginResetModel()
            self.columns, self._set_by_user = columns, set_by_user
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return (
            str(list(_HEADINGS)[section])
            if role == DISPLAY and orientation == Qt.Orientation.Horizontal
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        has_codes = index.column() == _CODES and self.columns[index.row()].kind == "number"
        if index.column() == _KIND or has_codes:
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return super().flags(index)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        column, heading = self.columns[index.row()], index.column()
        by_user = column.name in self._set_by_user
        if heading == _CODES and role in (DISPLAY, EDIT):
            return codes_text(column.notation.no_answer_codes)
        if heading == _CODES and role == TOOLTIP:
            return tr("Numbers that count as gaps, such as 99. Double-click to clear them or to type others.")
        if role == EDIT:
            return column.kind if by_user else None
        if role != DISPLAY:
            return RIGHT if role == ALIGNMENT and heading in (_GAPS, _STRAYS) else None
        if heading == _VALUES:
            texts = column.displayed(np.flatnonzero(~column.gaps[:_SEARCHED_ROWS]))
            return "   " + " · ".join(list(dict.fromkeys(texts))[:_SHOWN_VALUES])
        if heading == _NAME:
            return column.name
        if heading == _KIND:
            kind = str(reading_labels.KINDS[column.kind])
            return tr("{kind} (your choice)", kind=kind) if by_user else kind
        count = column.missing if heading == _GAPS else len(column.strays)
        return count_text(count) if count else ""

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if index.column() == _KIND:
            self.chosen.emit(index.row(), value)
        elif value != self.data(index):
            self.codes_typed.emit(index.row(), value)
        return True


def _field_for(index: Index) -> Choice | None:
    return Choice(_KINDS, tr("Kind")) if index.column() == _KIND else None


class KindsPage(ReadingPage):
    """Lists the columns with their kinds, which can be changed one by one or for a selection."""

    topic = "column-kinds"

    def __init__(self, loader: Loader) -> None:
        purpose = tr(
            "Numbers and categories can be clustered. "
            "Make a column of numeric codes a category, so that their size means nothing."
        )
        super().__init__(loader, tr("Column kinds"), purpose)
        self.model, self.view = KindsModel(self), plain_table(tr("Columns"), 26)
        self.view.setModel(self.model)
        self.view.setItemDelegate(FieldDelegate(self.view, _field_for))
        self.view.setEditTriggers(self.view.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.view.setTextElideMode(Qt.TextElideMode.ElideRight)  # a cut in the middle joins two values
        self.view.verticalHeader().hide()
        self.view.horizontalHeader().setStretchLastSection(True)
        self.kind = Choice(_KINDS, tr("Kind of the selected columns"))
        title = label(tr("Read the selected columns &as"))
        self.kind.setEnabled(False)
        title.setBuddy(self.kind)
        self.arrange((self.view, 1), row(title, self.kind, None))
        widen_columns(self.view, _HEADINGS.values())
        self.model.chosen.connect(lambda position, kind: self._set([position], kind))
        self.model.codes_typed.connect(self._set_codes)
        self.view.selectionModel().selectionChanged.connect(self._follow_selection)
        self.watch(lambda: self._set(self._selected(), self.kind.value()), self.kind)

    def show_reading(self) -> None:
        # After a failure the last columns stay, so that the choice that caused it can be taken back.
        table = self.loader.table
        self.model.show_columns(
            table.columns if table else self.model.columns, set(self.loader.reading.kinds)
        )

    def _selected(self) -> list[int]:
        return [index.row() for index in self.view.selectionModel().selectedRows()]

    def _follow_selection(self) -> None:
        kinds = {self.loader.reading.kinds.get(self.model.columns[at].name) for at in self._selected()}
        with self.filling():
            self.kind.setEnabled(bool(kinds))
            self.kind.set_value(kinds.pop() if len(kinds) == 1 else "mixed")

    def _set_codes(self, position: int, text: str) -> None:
        try:
            codes = typed_codes(text)
        except UserError as error:
            warn(self, str(error))
            return
        reading, name = self.loader.reading, self.model.columns[position].name
        self.loader.read(replace(reading, no_answer_codes=reading.no_answer_codes | {name: codes}))

    def _set(self, positions: list[int], kind: Any) -> None:
        reading = self.loader.reading
        kinds = reading.kinds | {self.model.columns[position].name: kind for position in positions}
        self.loader.read(
            replace(reading, kinds={name: chosen for name, chosen in kinds.items() if chosen is not None})
        )
