"""The preparing steps, and what they did, in words."""

from collections.abc import Sequence

from engine.core.formatting import count_text, date_text, listed, quoted, rows_text, shortened
from engine.core.translation import later, tr, tr_n
from engine.features.roles import ColumnPlan
from engine.prepare.offer import GroupOffer
from engine.prepare.ordering import unknown_values
from engine.prepare.run import Prepared
from engine.prepare.steps import Filter, Group, LeaveOut, Merge, NewColumn, Rename, Step

STATISTICS = {
    "sum": later("Sum"),
    "mean": later("Mean"),
    "min": later("Least"),
    "max": later("Greatest"),
    "count": later("Count"),
    "commonest": later("Commonest"),
}
_SHOWN_VALUES = 4


def step_text(step: Step) -> str:
    """A step in one line."""
    match step:
        case NewColumn():
            return _dated(f"{step.name} = {' '.join(step.formula.lstrip('=').split())}", step)
        case Filter():
            formula = " ".join(step.formula.split())
            if step.label:
                return _dated(tr("Train only on rows where {test}", test=formula), step)
            return _dated(tr("Keep rows where {test}", test=formula), step)
        case LeaveOut():
            return tr_n("Leave out {n} picked row", "Leave out {n} picked rows", len(step.fingerprints))
        case Group():
            return tr("One row per {key}", key=_some(step.by))
        case Rename():
            return tr("Rename “{old}” to “{new}”", old=shortened(step.column, 40), new=step.name)
        case Merge():
            return tr(
                "In “{column}”, merge {values} into “{value}”",
                column=step.column,
                values=_some(step.values),
                value=step.into,
            )


def offer_text(offer: GroupOffer, n_lines: int) -> str:
    """That a table seems to hold order lines."""
    return tr_n(
        "These {lines} rows look like the purchases of {n} customer in “{key}”.",
        "These {lines} rows look like the purchases of {n} customers in “{key}”.",
        offer.customers,
        lines=count_text(n_lines),
        key=offer.key,
    )


def preparation_notes(prepared: Prepared, plans: Sequence[ColumnPlan] = ()) -> list[str]:
    """What the steps did that the user should know, and the values that an order leaves without a rank."""
    notes = [str(note) for note in prepared.notes]
    if prepared.lines is not None:
        grouped = tr_n(
            "{n} line is grouped into {rows}.",
            "{n} lines are grouped into {rows}.",
            prepared.source.n_rows,
            rows=rows_text(prepared.table.n_rows),
        )
        notes.insert(0, grouped)
    for plan in plans:
        if plan.order and (unknown := unknown_values(prepared.table.column(plan.name), plan.order)):
            notes.append(
                tr_n(
                    "In “{name}”, {values} has no place in the order and counts as a gap.",
                    "In “{name}”, {values} have no place in the order and count as gaps.",
                    len(unknown),
                    name=plan.name,
                    values=_some(unknown),
                )
            )
    return notes


def _dated(text: str, step: NewColumn | Filter) -> str:
    return tr("{step}, as of {date}", step=text, date=date_text(step.today)) if step.today else text


def _some(values: Sequence[str]) -> str:
    shown = [quoted(shortened(value, 30)) for value in values[:_SHOWN_VALUES]]
    if more := len(values) - len(shown):
        shown.append(tr_n("{n} other", "{n} others", more))
    return listed(shown)
