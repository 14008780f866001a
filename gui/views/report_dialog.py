"""What a report is called, what the user adds to it, and what it may show."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from engine.core.translation import tr
from engine.describe.briefing.amounts import chosen_amount
from engine.describe.findings import Findings
from engine.output.report import usual_title
from engine.pipeline.analysis import Analysis
from engine.pipeline.briefing import Briefing
from gui.widgets.fields import Tick
from gui.widgets.layouts import button, column, row
from gui.widgets.text import hint, label
from gui.widgets.theme import SPACING


class ReportDialog(QDialog):
    """`chosen` is given the analysis's briefing as it was edited here, and whether to show real rows."""

    def __init__(
        self,
        parent: QWidget,
        analysis: Analysis,
        findings: Findings | None,
        chosen: Callable[[Briefing, bool], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Save a report"))
        self._amount = analysis.briefing.amount
        self.title, self.notes, self.columns = (
            QLineEdit(analysis.briefing.title),
            QPlainTextEdit(),
            QListWidget(),
        )
        self.title.setPlaceholderText(usual_title(analysis))
        self.notes.setPlainText(analysis.briefing.notes)
        self.notes.setPlaceholderText(tr("Your own words, for the first page"))
        self.notes.setTabChangesFocus(True)
        # The overview's amount is offered too, so that the report's first page is the same.
        amount = chosen_amount(findings.amounts if findings else [], self._amount)
        ticked = {*analysis.briefing.information, *(amount.columns if amount else ())}
        for name in (plan.name for plan in analysis.plans if plan.role == "info"):
            item, shown = QListWidgetItem(name, self.columns), name in ticked
            item.setCheckState(Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
        self.with_rows = Tick(tr("Show three real &rows of each cluster"))
        form = QFormLayout()
        for caption, field in (
            (tr("&Title"), self.title),
            (tr("&Notes"), self.notes),
            (tr("&Information columns"), self.columns),
        ):
            title = label(caption)
            title.setBuddy(field)
            field.setAccessibleName(caption.replace("&", ""))
            form.addRow(title, field)
        form.setRowVisible(self.columns, self.columns.count() > 0)
        form.addRow("", self.with_rows)
        form.addRow(
            "",
            hint(tr("Ticked columns are profiled. A ticked name or identifier appears only in real rows.")),
        )
        save = button(tr("Save…"), self.accept, look="primary")
        save.setDefault(True)
        self.setLayout(column(form, row(None, save, button(tr("Cancel"), self.reject)), margin=2 * SPACING))
        self.resize(560, 400 if self.columns.count() else 280)
        self.accepted.connect(lambda: chosen(self._briefing(), self.with_rows.value()))

    def _briefing(self) -> Briefing:
        items = map(self.columns.item, range(self.columns.count()))
        return Briefing(
            amount=self._amount,
            title=" ".join(self.title.text().split()),
            notes=self.notes.toPlainText().strip(),
            information=tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked),
        )
