"""The steps that only change words: a column's name, and the names of its values."""

from collections.abc import Sequence

from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.prepare.steps import Merge, Rename
from engine.tables.table import Table
from gui.widgets.layouts import column, row
from gui.widgets.text import label
from wizards.preparing.editor import StepEditor, form
from wizards.preparing.fields import ColumnBox, NameField, TickList, ValueFinder


class RenameEditor(StepEditor):
    """A new step starts with the longest name, as the likeliest to need a short one."""

    def __init__(self, step: Rename | None = None) -> None:
        super().__init__(tr("Rename a column"), step)
        self.source, self.name = ColumnBox(tr("Column")), NameField(tr("New name"), step.name if step else "")
        self.source.offer((), step.column if step else None)
        self.setLayout(column(form((tr("Column"), self.source), (tr("New name"), self.name)), None))
        self.watch(self.source, self.name)

    def fill(self, table: Table) -> None:
        self.source.offer(self.names(), self.source.value() or max(self.names(), key=len))

    def build(self) -> Rename:
        return Rename(self.column(self.source.value()).name, self.name.text())


class MergeEditor(StepEditor):
    """The ticked values of a column become one."""

    def __init__(self, step: Merge | None = None) -> None:
        super().__init__(tr("Merge values"), step)
        self.source, self.into = ColumnBox(tr("Column")), NameField(tr("Into"), step.into if step else "")
        self.values, self._finder = TickList(tr("Values to merge")), ValueFinder(self, self._offer_values)
        self.source.offer((), step.column if step else None)
        self.values.offer((), step.values if step else ())
        left = column(form((tr("Column"), self.source), (tr("Into"), self.into)), None)
        self.setLayout(row((left, 1), (column(label(tr("Values to merge")), (self.values, 1)), 1)))
        self.source.edited.connect(self._change_column)
        self.watch(self.values, self.into)

    def fill(self, table: Table) -> None:
        self.source.offer([*self.names("category"), *self.names("text", "number")], self.source.value())
        self._finder.look_at(self.column_or_none(self.source.value()))

    def build(self) -> Merge:
        self.into.suggest(shortened(" / ".join(self.values.value()), 40))
        return Merge(self.column(self.source.value()).name, self.values.value(), self.into.text())

    def _change_column(self) -> None:
        self.values.offer((), ())
        self._finder.look_at(self.column_or_none(self.source.value()))
        self.rebuild()

    def _offer_values(self, values: Sequence[str]) -> None:
        self.values.offer(values, self.values.value())
