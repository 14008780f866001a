"""Editing a table's entries through the app's own fields."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QObject
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from gui.widgets.fields import Choice, Real, Whole
from gui.widgets.rows import EDIT, Index


class FieldDelegate(QStyledItemDelegate):
    """Edits an entry in the field that `field_for` makes for it, or in a line of text if that gives None."""

    def __init__(self, parent: QObject, field_for: Callable[[Index], Choice | Whole | Real | None]) -> None:
        super().__init__(parent)
        self._field_for = field_for
        self.closeEditor.connect(self._forget_typing)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if (field := self._field_for(index)) is None:
            return super().createEditor(parent, option, index)
        field.setParent(parent)
        if isinstance(field, Choice):
            field.activated.connect(lambda: self._commit(field))
        return field

    def _commit(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

    def _forget_typing(self, editor: QWidget) -> None:
        if isinstance(editor, Whole | Real):
            editor.forget_typing()

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, Choice | Whole | Real):
            editor.set_value(index.data(EDIT))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Whole | Real) and not editor.confirm():
            return
        if isinstance(editor, Choice | Whole | Real):
            model.setData(index, editor.value(), EDIT)
        else:
            super().setModelData(editor, model, index)
