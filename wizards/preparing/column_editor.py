"""A new column: ready-made, or from a formula."""

from engine.core.formatting import shortened
from engine.core.translation import later, tr
from engine.prepare import ready_made
from engine.prepare.formula.evaluate import reads_the_date
from engine.prepare.formula.syntax import FormulaError
from engine.prepare.steps import NewColumn
from engine.tables.parse.name_hints import names_an_origin
from engine.tables.table import Table, unique_name
from gui.widgets.fields import Choice
from gui.widgets.layouts import column, row
from gui.widgets.text import label
from wizards.preparing.editor import StepEditor, form
from wizards.preparing.fields import ColumnBox, DayField, NameField, TickList
from wizards.preparing.formula_field import FormulaField

_SORTS = {
    "sum": later("Sum"),
    "ratio": later("Ratio"),
    "share": later("Share of a total"),
    "age": later("Age"),
    "days": later("Days since a date"),
    "month": later("Month"),
    "weekday": later("Weekday"),
    "formula": later("Formula"),
}


class ColumnEditor(StepEditor):
    """A ready-made column writes its formula below, where typing turns it into a formula of one's own."""

    def __init__(self, step: NewColumn | None = None) -> None:
        super().__init__(tr("New column"), step)
        self.sort = Choice({key: str(text) for key, text in _SORTS.items()}, tr("Make"))
        self.sort.set_value("formula" if step else "sum")
        self.name = NameField(tr("Name"), step.name if step else "")
        self.source, self.divisor = ColumnBox(tr("From")), ColumnBox(tr("Divided by"))
        self.parts, self._parts_title = TickList(tr("Columns to add up")), label(tr("Columns to add up"))
        self.today = DayField(step.today if step else None)
        self.formula = FormulaField(step.formula if step else "")
        self._replaces = step.replaces if step else None
        self._form = form(
            (tr("Make"), self.sort),
            (tr("From"), self.source),
            (tr("Divided by"), self.divisor),
            (tr("Name"), self.name),
            (tr("As of"), self.today),
        )
        left = column(self._form, self.formula, None)
        self.setLayout(row((left, 3), (column(self._parts_title, (self.parts, 1)), 2)))
        self.sort.changed.connect(self._change_sort)
        self.formula.edited.connect(self._take_over)
        self.watch(self.name, self.source, self.divisor, self.parts, self.today)
        self._show_fields()

    def fill(self, table: Table) -> None:
        self.formula.column_names = self.names()
        self.source.offer(self._sources(), self.source.value())
        numbers = self.names("number")
        self.divisor.offer(numbers, self.divisor.value() or (numbers[-1] if numbers else None))
        self.parts.offer(numbers, self.parts.value())

    def mark(self, fault: FormulaError | None) -> None:
        self.formula.mark(fault)

    def build(self) -> NewColumn:
        if self.sort.value() == "formula":
            name = tr("New column")
        else:
            self.formula.show_formula("")
            name, formula = self._ready_made()
            self.formula.show_formula(formula)
        self.name.suggest(unique_name(name, self.names()))
        self._show_fields()
        today = self.today.value() if reads_the_date(self.formula.value()) else None
        return NewColumn(self.name.text(), self.formula.value(), self._replaces, today)

    def _ready_made(self) -> tuple[str, str]:
        """A name and a formula."""
        sort, self._replaces = self.sort.value(), None
        if sort == "sum":
            return tr("Total"), ready_made.sum_formula(self.parts.value())
        source = self.column(self.source.value())
        short = shortened(source.name, 30)
        match sort:
            case "ratio":
                below = self.column(self.divisor.value()).name
                name = tr("{above} per {below}", above=short, below=shortened(below, 30))
                return name, ready_made.ratio_formula(source.name, below)
            case "share":
                return tr("{name} share", name=short), ready_made.share_formula(
                    source.name, self.parts.value()
                )
            case "age":
                self._replaces = source.name if source.kind == "number" else None
                return tr("Age"), ready_made.age_formula(source)
            case "days":
                return tr("Days since {name}", name=short), ready_made.days_since_formula(source.name)
            case "month":
                return tr("Month"), ready_made.month_formula(source.name)
        return tr("Weekday"), ready_made.weekday_formula(source.name)

    def _sources(self) -> list[str]:
        """The columns that the chosen sort can be made from, the likeliest first."""
        sort = self.sort.value()
        if sort in ("sum", "formula"):
            return []
        if sort in ("ratio", "share"):
            return self.names("number")
        names = self.names("date")
        if sort == "age" and self.table is not None:
            names += [column.name for column in self.table.columns if ready_made.holds_years(column)]
        return sorted(names, key=lambda name: names_an_origin(name) != (sort == "age"))

    def _change_sort(self) -> None:
        self.source.offer(self._sources(), None)
        self._show_fields()
        self.rebuild()
        if self.sort.value() == "formula":
            self.formula.setFocus()

    def _take_over(self) -> None:
        if self.sort.value() == "formula":
            self.rebuild()
        else:
            self.name.keep()
            self.sort.set_value("formula")

    def _show_fields(self) -> None:
        sort = self.sort.value()
        self._form.setRowVisible(self.source, sort not in ("sum", "formula"))
        self._form.setRowVisible(self.divisor, sort == "ratio")
        self._form.setRowVisible(self.today, reads_the_date(self.formula.value()))
        for widget in (self.parts, self._parts_title):
            widget.setVisible(sort in ("sum", "share"))
