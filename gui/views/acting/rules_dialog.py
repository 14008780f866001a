"""Every cluster's rules, to read and to copy as SQL or as an Excel formula."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QDialog, QWidget

from engine.core.formatting import listed
from engine.core.progress import Progress
from engine.core.translation import current_language, later, tr
from engine.describe.briefing.cards import rules_page
from engine.describe.names import cluster_names
from engine.describe.rules import rule_notes, rules_of
from engine.pipeline.analysis import Analysis
from engine.rules.excel import SYNTAXES, as_formula, column_letters
from engine.rules.find import Rules
from engine.rules.sql import as_sql
from engine.tables.table import Table
from gui.widgets.blocks import html_blocks
from gui.widgets.dialogs import present, warn
from gui.widgets.fields import Choice
from gui.widgets.layouts import button, column, row
from gui.widgets.text import Sheet, hint, html_paragraph
from gui.widgets.theme import SPACING
from gui.work.document import Document
from gui.work.jobs import Lane
from gui.work.preferences import recall, remember, user_dialect

_EXCELS = {
    "en": later("for English Excel"),
    "en;": later("for English Excel with decimal commas"),
    "ru": later("for Russian Excel"),
    "cs": later("for Czech Excel"),
}


class RulesDialog(QDialog):
    """The rules of an analysis. `exported` is its table as an export lays it out, for the formula."""

    def __init__(self, parent: QWidget, analysis: Analysis, exported: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Rules"))
        self._partition, self._exported, self._lane = analysis.model.partition, exported, Lane(self)
        self._rules: Rules | None = None
        self.sheet, self.status = Sheet(tr("Rules")), hint()
        self.excel = Choice(_EXCELS, tr("Kind of Excel"))
        self.excel.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.excel.set_value(_usual_excel())
        self.excel.changed.connect(lambda: remember("excel", self.excel.value()))
        self._copiers = (
            button(tr("Copy as SQL"), self._copy_sql),
            button(tr("Copy as Excel formula"), self._copy_formula),
        )
        actions = row(*self._copiers, self.excel, None, button(tr("Close"), self.accept))
        self.setLayout(column((self.sheet, 1), self.status, actions, margin=SPACING))
        self.resize(980, 660)
        for copier in self._copiers:
            copier.setEnabled(False)
        self.sheet.show_parts([html_paragraph(tr("Working…"), faint=True)])

        def work(progress: Progress) -> tuple[Rules, list[str]]:
            rules = rules_of(analysis, progress)
            return rules, self._page(rules)

        self._lane.start(work, lambda found: self._show(*found), partial(warn, self))

    def _page(self, rules: Rules) -> list[str]:
        parts = html_blocks(rules_page(self._partition, rules))
        return [*parts, *(html_paragraph(note, faint=True) for note in rule_notes(rules))]

    def _show(self, rules: Rules, page: list[str]) -> None:
        self._rules = rules
        self.sheet.show_parts(page)
        for copier in self._copiers:
            copier.setEnabled(True)

    def _copy_sql(self) -> None:
        assert self._rules is not None
        done = tr(
            "Copied. It gives the cluster's number: put it in a query, as in SELECT *, … AS cluster FROM …"
        )
        self._copy(partial(as_sql, self._rules, cluster_names(self._partition)), done)

    def _copy_formula(self) -> None:
        assert self._rules is not None
        places = [
            f"{column_letters(self._exported, read.name)} ({read.name})" for read in self._rules.columns
        ]
        done = tr(
            "Copied. Paste it into row 2 of an empty column of the exported table, and fill down. "
            "It reads these columns: {columns}.",
            columns=listed(places),
        )
        self._copy(partial(as_formula, self._rules, self._exported, SYNTAXES[self.excel.value()]), done)

    def _copy(self, write: Callable[[], str], done: str) -> None:
        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.status.setText(done)

        self.status.clear()
        self._lane.start(lambda _: write(), copy, partial(warn, self))


def show_rules(parent: QWidget, document: Document) -> None:
    """Open the rules of the analysis in view."""
    if document.analysis is not None and document.labelled is not None:
        present(RulesDialog(parent.window(), document.analysis, document.labelled.table))


def _usual_excel() -> str:
    """The kind last chosen, or else the one that suits the language and the regional settings."""
    language = current_language()
    if language == "en" and user_dialect().decimal == ",":
        language = "en;"
    return next(kind for kind in (recall("excel"), language, "en") if kind in SYNTAXES)
