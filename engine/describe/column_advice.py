"""What is worth knowing about the columns before training: a likely outcome, and inputs that repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.formatting import shortened, some_quoted
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr, tr_n
from engine.features.outcomes import likely_outcome
from engine.features.repeats import repeating_columns
from engine.features.roles import ColumnPlan
from engine.tables.table import Table

_NAME_LETTERS = 40
_NAMES_SHOWN, _SETS_SHOWN = 4, 3


@dataclass(frozen=True)
class ColumnAdvice:
    """The `outcome` that could be the target, and each set of inputs that repeat the first of them."""

    outcome: str | None = None
    outcome_is_input: bool = False
    repeats: tuple[tuple[str, ...], ...] = ()

    @property
    def outcome_text(self) -> str:
        if self.outcome is None:
            return ""
        name = shortened(self.outcome, _NAME_LETTERS)
        if self.outcome_is_input:
            return tr(
                "“{name}” looks like an outcome. As an input it shapes the clusters; as the target it is "
                "compared across them.",
                name=name,
            )
        return tr(
            "“{name}” looks like an outcome. As the target it is compared across the clusters.", name=name
        )

    @property
    def repeats_text(self) -> str:
        if not self.repeats:
            return ""
        sets = [some_quoted(names, _NAMES_SHOWN, _NAME_LETTERS) for names in self.repeats[:_SETS_SHOWN]]
        if more := len(self.repeats) - len(sets):
            sets.append(tr_n("{n} more set", "{n} more sets", more))
        return tr(
            "These inputs nearly repeat each other, so one thing counts more than once: {sets}.",
            sets="; ".join(sets),
        )


def column_advice(table: Table, plans: Sequence[ColumnPlan], progress: Progress = unwatched) -> ColumnAdvice:
    """The advice for the columns in these roles. No outcome is sought once there is a target."""
    planned = list(zip(table.columns, plans, strict=True))
    inputs = [column for column, plan in planned if plan.role == "input"]
    repeats = tuple(repeating_columns(inputs, table.totals, progress))
    if any(plan.role == "target" for plan in plans):
        return ColumnAdvice(repeats=repeats)
    outcome = likely_outcome(column for column, plan in planned if plan.role != "unused")
    if outcome is None:
        return ColumnAdvice(repeats=repeats)
    return ColumnAdvice(outcome.name, any(column is outcome for column in inputs), repeats)


def advice_notes(table: Table, plans: Sequence[ColumnPlan]) -> list[str]:
    """The advice as the commands print it."""
    advice = column_advice(table, plans)
    notes = [advice.repeats_text] if advice.repeats else []
    if advice.outcome_is_input:
        notes.insert(0, " ".join([advice.outcome_text, tr("To make it the target, name it after --target.")]))
    return notes
