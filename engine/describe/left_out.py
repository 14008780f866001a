"""Which columns took no part in the clustering, and why."""

from collections.abc import Sequence

from engine.core.formatting import some_quoted
from engine.core.translation import tr
from engine.features.roles import ColumnPlan

_NAMES_SHOWN, _NAME_LETTERS = 30, 60


def left_out(plans: Sequence[ColumnPlan]) -> dict[str, str]:
    """The reason for each column that is neither an input nor the target, by its name."""
    return {
        plan.name: str(plan.reason or tr("your choice")) for plan in plans if plan.role in ("info", "unused")
    }


def left_out_notes(plans: Sequence[ColumnPlan]) -> list[str]:
    """A sentence for each reason, naming its columns."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out(plans).items():
        names.setdefault(reason, []).append(name)
    return [
        tr(
            "Not clustered on ({reason}): {columns}.",
            reason=reason,
            columns=some_quoted(named, _NAMES_SHOWN, _NAME_LETTERS),
        )
        for reason, named in names.items()
    ]
