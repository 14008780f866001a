"""Which columns took no part in the clustering, and why."""

from collections.abc import Sequence

from engine.core.formatting import listed, quoted, shortened
from engine.core.translation import tr, tr_n
from engine.features.roles import ColumnPlan

_NAMES_SHOWN = 30


def left_out(plans: Sequence[ColumnPlan]) -> dict[str, str]:
    """The reason for each column that is neither an input nor the target, by its name."""
    return {
        plan.name: str(plan.reason or tr("your choice")) for plan in plans if plan.role in ("info", "unused")
    }


def left_out_notes(plans: Sequence[ColumnPlan]) -> list[str]:
    """A sentence for each reason, naming its columns."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out(plans).items():
        names.setdefault(reason, []).append(quoted(shortened(name, 60)))
    notes = []
    for reason, named in names.items():
        shown = named[:_NAMES_SHOWN]
        if len(named) > len(shown):
            shown.append(tr_n("{n} more", "{n} more", len(named) - len(shown)))
        notes.append(tr("Not clustered on ({reason}): {columns}.", reason=reason, columns=listed(shown)))
    return notes
