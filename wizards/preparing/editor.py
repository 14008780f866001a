"""What every step's editor does: it holds its step, and makes it anew whenever the user edits a field."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.core.errors import UserError, require
from engine.core.translation import tr
from engine.prepare.columns import ColumnFinder
from engine.prepare.formula.syntax import FormulaError
from engine.prepare.steps import Step
from engine.tables.table import Column, Table
from gui.widgets.theme import SPACING


class StepEditor(QWidget):
    """`step` is None while the fields make no step, and `lack` then says why. `changed` follows each edit."""

    changed = Signal()

    def __init__(self, title: str, step: Step | None) -> None:
        super().__init__()
        self.title, self.step, self.lack = title, step, ""
        self.table: Table | None = None
        self.setEnabled(False)

    def show_table(self, table: Table | None) -> None:
        """The table as the steps before this one leave it, or None if one of them fails."""
        self.setEnabled(table is not None)
        if table is None or table is self.table:
            return
        self.table = table
        self.fill(table)
        if self.step is None:
            self.rebuild()

    def fill(self, table: Table) -> None:
        """Offer this table's columns, and keep what is chosen."""

    def build(self) -> Step:
        """The step that the fields make. A UserError says what is missing."""
        raise NotImplementedError

    def mark(self, fault: FormulaError | None) -> None:
        """Show where a formula is wrong."""

    def watch(self, *fields: Any) -> None:
        for field in fields:
            field.edited.connect(self.rebuild)

    def rebuild(self) -> None:
        try:
            self.step, self.lack = self.build(), ""
        except UserError as error:
            self.step, self.lack = None, str(error)
        self.changed.emit()

    def names(self, *kinds: str) -> list[str]:
        """The names of the columns of these kinds, or of all."""
        columns = self.table.columns if self.table else ()
        return [column.name for column in columns if not kinds or column.kind in kinds]

    def column(self, name: str | None) -> Column:
        require(name is not None, tr("The table has no column that suits this step."))
        assert self.table is not None and name is not None
        return ColumnFinder(self.table).find(name)

    def column_or_none(self, name: str | None) -> Column | None:
        return self.table.get(name) if self.table and name is not None else None


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    """Labelled fields, one a line."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(SPACING)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in lines:
        layout.addRow(name, field)
    return layout
