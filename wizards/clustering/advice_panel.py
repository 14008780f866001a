"""Advice under the table of roles, each with the one click that follows it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.core.formatting import listed
from engine.core.translation import tr
from engine.describe.column_advice import ColumnAdvice, column_advice
from engine.features.roles import ColumnPlan
from engine.tables.table import Table
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.text import label, tip
from gui.widgets.theme import SPACING
from gui.work.jobs import Lane

_SETS_IN_TIP, _NAMES_IN_TIP = 20, 20


class AdvicePanel(QWidget):
    """Points out a likely outcome and inputs that repeat each other. It is hidden while there are none.

    Signals:
        role_chosen(names, role): the user asks that these columns take this role.
    """

    role_chosen = Signal(list, str)

    def __init__(self) -> None:
        super().__init__()
        self._advice, self._lane = ColumnAdvice(), Lane(self)
        self._roles: list[str] = []
        self.outcome, self.repeats = label(wrap=True), label(wrap=True)
        self.target_button = button(tr("&Make it the target"), self._make_target)
        self.thin_button = button(tr("&Keep only the first"), self._keep_first)
        self.thin_button.setToolTip(
            tr("The first column of each set stays an input. The others become information.")
        )
        self._outcome_line = panel(row((self.outcome, 1), self.target_button))
        self._repeats_line = panel(row((self.repeats, 1), self.thin_button))
        self.setLayout(column(panel(column(self._outcome_line, self._repeats_line, margin=SPACING), "card")))
        self.hide()

    def follow(self, table: Table, plans: Sequence[ColumnPlan]) -> None:
        """Work the advice out anew, if the roles have changed."""
        roles = [plan.role for plan in plans]
        if roles != self._roles:
            self._roles = list(roles)
            self.setEnabled(False)
            self._lane.start(
                lambda progress: column_advice(table, plans, progress), self._show, lambda _: self.hide()
            )

    def _show(self, advice: ColumnAdvice) -> None:
        self._advice = advice
        self.outcome.setText(advice.outcome_text)
        self.repeats.setText(advice.repeats_text)
        sets = (listed(names[:_NAMES_IN_TIP]) for names in advice.repeats[:_SETS_IN_TIP])
        self.repeats.setToolTip(tip("\n".join(sets)))
        self._outcome_line.setVisible(advice.outcome is not None)
        self._repeats_line.setVisible(bool(advice.repeats))
        self.setVisible(advice != ColumnAdvice())
        self.setEnabled(True)

    def _make_target(self) -> None:
        self.role_chosen.emit([self._advice.outcome], "target")

    def _keep_first(self) -> None:
        self.role_chosen.emit([name for names in self._advice.repeats for name in names[1:]], "info")
