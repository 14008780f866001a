"""The steps that leave rows out: by a test, or as they were picked."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtWidgets import QComboBox

from engine.core.errors import require
from engine.core.translation import later, tr
from engine.core.typed_numbers import with_plain_numbers
from engine.describe.preparation import step_text
from engine.prepare import ready_made
from engine.prepare.formula.evaluate import reads_the_date
from engine.prepare.formula.syntax import FormulaError
from engine.prepare.steps import Filter, LeaveOut
from engine.tables.table import Table
from gui.widgets.fields import Choice, Tick
from gui.widgets.layouts import column, row
from gui.widgets.text import hint, label
from wizards.preparing.editor import StepEditor, form
from wizards.preparing.fields import ColumnBox, DayField, ValueFinder
from wizards.preparing.formula_field import FormulaField

_ANY_TESTS = {
    "=": later("is"),
    "<>": later("is not"),
    "filled": later("has a value"),
    "blank": later("has no value"),
}
_TESTS_BY_KIND = {
    "number": {
        "<": later("is less than"),
        "<=": later("is at most"),
        ">": later("is more than"),
        ">=": later("is at least"),
        **_ANY_TESTS,
    },
    "date": {">=": later("is on or after"), "<=": later("is on or before"), **_ANY_TESTS},
}
_WORD_TESTS = {**_ANY_TESTS, "contains": later("contains"), "lacks": later("does not contain")}


class FilterEditor(StepEditor):
    """The column, the test and the value write the formula, which can also be typed."""

    def __init__(self, step: Filter | None = None) -> None:
        super().__init__(tr("Filter"), step)
        self.source, self.test = ColumnBox(tr("Column"), optional=True), Choice(name=tr("Test"))
        self.compared = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.compared.setAccessibleName(tr("Value"))
        self.compared.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.formula = FormulaField(step.formula if step else "")
        self.today = DayField(step.today if step else None)
        self.still_label = Tick(tr("Still give the other rows a cluster, without training on them"))
        self.still_label.set_value(bool(step and step.label))
        self._values = ValueFinder(self, self._offer_values)
        self._form = form((tr("As of"), self.today))
        self._form.setRowVisible(self.today, reads_the_date(self.formula.value()))
        test = row(label(tr("Keep rows where")), (self.source, 3), (self.test, 2), (self.compared, 2))
        self.setLayout(column(test, self.formula, self._form, self.still_label, None))
        self.source.edited.connect(self._change_column)
        self.formula.edited.connect(self._take_over)
        for signal in (self.test.changed, self.compared.editTextChanged, self.still_label.changed):
            signal.connect(self.rebuild)
        self.watch(self.today)
        self._offer_tests()

    def fill(self, table: Table) -> None:
        self.formula.column_names = self.names()
        self.source.offer(self.names(), self.source.value())

    def mark(self, fault: FormulaError | None) -> None:
        self.formula.mark(fault)

    def build(self) -> Filter:
        built = self.source.value() is not None
        self.test.setEnabled(built)
        self.compared.setEnabled(built and self.test.value() not in ("filled", "blank"))
        if built:
            self.formula.show_formula("")
            source, typed = self.column(self.source.value()), self.compared.currentText()
            if source.kind == "number" and self.compared.isEnabled():
                typed = with_plain_numbers(typed, QLocale().decimalPoint())
            self.formula.show_formula(ready_made.filter_formula(source, self.test.value(), typed))
        formula = self.formula.value()
        require(formula.strip(), tr("Choose a column to test, or write a formula."))
        self._form.setRowVisible(self.today, reads_the_date(formula))
        return Filter(
            formula, self.still_label.value(), self.today.value() if reads_the_date(formula) else None
        )

    def _change_column(self) -> None:
        self._offer_tests()
        self._offer_values(())
        self.compared.clearEditText()
        source = self.column_or_none(self.source.value())
        self._values.look_at(source if source and source.kind == "category" else None)
        self.rebuild()

    def _offer_tests(self) -> None:
        source = self.column_or_none(self.source.value())
        tests = _TESTS_BY_KIND.get(source.kind if source else "number", _WORD_TESTS)
        self.test.offer({key: str(text) for key, text in tests.items()})
        for field in (self.test, self.compared):
            field.setEnabled(source is not None)

    def _offer_values(self, values: Sequence[str]) -> None:
        typed = self.compared.currentText()
        with QSignalBlocker(self.compared):
            self.compared.clear()
            self.compared.addItems(values)
            self.compared.setCurrentIndex(-1)
            self.compared.setEditText(typed)

    def _take_over(self) -> None:
        self.source.offer(self.names(), None)
        self.rebuild()


class PickedRowsEditor(StepEditor):
    """Rows that were picked in a result. They can only be let back in, by removing the step."""

    def __init__(self, step: LeaveOut) -> None:
        super().__init__(step_text(step), step)
        self._picked, self.still_label = (
            step,
            Tick(tr("Still give these rows a cluster, without training on them")),
        )
        self.still_label.set_value(step.label)
        about = hint(tr("These rows were picked in a result. Remove the step to take them back."))
        self.setLayout(column(about, self.still_label, None))
        self.still_label.changed.connect(self.rebuild)

    def build(self) -> LeaveOut:
        return replace(self._picked, label=self.still_label.value())
