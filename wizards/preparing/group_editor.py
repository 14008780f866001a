"""One row per customer: which columns say who, when, how much and what."""

from PySide6.QtWidgets import QListWidget

from engine.core.translation import tr
from engine.describe.preparation import STATISTICS
from engine.prepare.steps import Group, Summary
from engine.tables.table import Table
from gui.widgets.fields import Choice
from gui.widgets.layouts import button, column, row
from gui.widgets.text import label
from wizards.preparing.editor import StepEditor, form
from wizards.preparing.fields import ColumnBox


class GroupEditor(StepEditor):
    """Without a step, it starts with no column chosen."""

    def __init__(self, step: Group | None = None) -> None:
        super().__init__(tr("One row per customer"), step)
        self._further_keys = step.by[2:] if step else ()
        self._summaries = list(step.summaries if step else ())
        lines = (
            (tr("One row per"), tr("The column that says whose line it is, such as a customer's number.")),
            (tr("And per"), tr("A second key, such as the year or the shop.")),
            (tr("Date"), tr("Gives Recency and Tenure: the days since the last and the first purchase.")),
            (tr("Amount"), tr("Gives Monetary, the sum, and the Mean order.")),
            (tr("Order number"), tr("Makes Frequency count orders. Without it, Frequency counts lines.")),
            (tr("Shares by"), tr("Gives each value's share of a customer's spend.")),
        )
        boxes = [ColumnBox(name, optional=True) for name, _ in lines]
        self.by, self.second_key, self.date, self.amount, self.order, self.shares = boxes
        chosen = (*(*step.by, None)[:2], step.date, step.amount, step.order, step.shares) if step else ()
        for box, name in zip(boxes, chosen, strict=False):
            box.offer((), name)
        for box, (_, about) in zip(boxes, lines, strict=True):
            box.setToolTip(about)
        self.statistic = Choice({key: str(text) for key, text in STATISTICS.items()}, tr("Figure"))
        self.summarised, self.listed = ColumnBox(tr("Column to sum up")), QListWidget()
        self.listed.setAccessibleName(tr("Further figures"))
        self.add_button, self._drop_button = button(tr("Add"), self._add), button(tr("Drop"), self._drop)
        further = column(
            label(tr("Further figures")),
            row(self.statistic, (self.summarised, 1)),
            row((self.listed, 1), column(self.add_button, self._drop_button, None)),
        )
        fields = form(*((name, box) for (name, _), box in zip(lines, boxes, strict=True)))
        self.setLayout(row((fields, 1), (further, 1)))
        self.statistic.changed.connect(self._offer_summarised)
        self.watch(*boxes)
        self._list_summaries()

    def fill(self, table: Table) -> None:
        for box, kinds in (
            (self.by, ()),
            (self.second_key, ()),
            (self.date, ("date",)),
            (self.amount, ("number",)),
            (self.order, ()),
            (self.shares, ("category", "number")),
        ):
            box.offer(self.names(*kinds), box.value())
        self._offer_summarised()

    def build(self) -> Group:
        keys = (self.by.value(), self.second_key.value(), *self._further_keys)
        return Group(
            by=tuple(dict.fromkeys(key for key in keys if key is not None)),
            date=self.date.value(),
            amount=self.amount.value(),
            order=self.order.value(),
            shares=self.shares.value(),
            summaries=tuple(self._summaries),
        )

    def _offer_summarised(self) -> None:
        kinds = {"sum": ["number"], "mean": ["number"], "min": ["number", "date"], "max": ["number", "date"]}
        names, chosen = self.names(*kinds.get(self.statistic.value(), ())), self.summarised.value()
        self.summarised.offer(names, chosen if chosen in names else None)
        self.add_button.setEnabled(bool(names))

    def _add(self) -> None:
        name = self.summarised.value()
        if name is not None and (summary := Summary(name, self.statistic.value())) not in self._summaries:
            self._summaries.append(summary)
            self._list_summaries()
            self.rebuild()

    def _drop(self) -> None:
        del self._summaries[self.listed.currentRow()]
        self._list_summaries()
        self.rebuild()

    def _list_summaries(self) -> None:
        self.listed.clear()
        self.listed.addItems([f"{STATISTICS[item.statistic]}: {item.column}" for item in self._summaries])
        self.listed.setCurrentRow(len(self._summaries) - 1)
        self._drop_button.setEnabled(bool(self._summaries))
