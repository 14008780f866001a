"""Each column's role, scaling and weight: suggested from the data, unless the recipe says otherwise."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints
from engine.core.errors import UserError
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.core.threads import in_threads
from engine.features.identifiers import why_identifier
from engine.features.result_names import earlier_results
from engine.features.scaling import suggest_scaling
from engine.features.settings import Role, Scaling
from engine.tables.table import Column, Table, category_key

_SAMPLE_ROWS = 20_000
_MOST_LEVELS = 50
_MOSTLY_GAPS = 0.8
_REASONS_BY_KIND = {"empty": "empty column", "date": "dates", "text": "free text or identifiers"}


@dataclass(frozen=True)
class ColumnPlan:
    """`reason` explains the suggested role, or the suggested scaling of an input."""

    name: str
    role: Role
    scaling: Scaling = "zscore"
    weight: float = 1.0
    reason: str = ""


def suggest_columns(table: Table, progress: Progress = unwatched) -> tuple[ColumnPlan, ...]:
    data_rows = np.flatnonzero(~table.totals)
    sample = data_rows[sample_indices(len(data_rows), _SAMPLE_ROWS, generator(0, "roles"))]
    results = earlier_results([column.name for column in table.columns])

    def suggest(column: Column) -> ColumnPlan:
        plan = _suggest(column, data_rows, sample)
        return (
            replace(plan, role="info", reason="result of an earlier run") if column.name in results else plan
        )

    return tuple(in_threads(suggest, table.columns, progress))


def matching_name(wanted: str, names: Iterable[str]) -> str | None:
    """The same name, or else the one that differs only in case or spaces."""
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if category_key(name) == category_key(wanted)), None)


def find_name(wanted: str, names: list[str], table_name: str) -> str:
    found = matching_name(wanted, names)
    if found is None:
        close = difflib.get_close_matches(wanted, names, 1)
        hint = f"Did you mean “{close[0]}”?" if close else f"It has: {', '.join(names[:30])}."
        raise UserError(f"{table_name} has no column “{wanted}”. {hint}")
    return found


def _suggest(column: Column, data_rows: Ints, sample: Ints) -> ColumnPlan:
    reason = _REASONS_BY_KIND.get(column.kind) or _why_not_input(column, data_rows, sample)
    if column.kind != "number":
        return ColumnPlan(column.name, "info" if reason else "input", reason=reason)
    numbers = column.numbers[sample]
    # The extremes may be what calls for another scaling, and a sample would miss them.
    if len(sample) < len(data_rows):
        numbers = np.append(
            numbers,
            [
                np.nanmin(column.numbers[data_rows], initial=np.inf),
                np.nanmax(column.numbers[data_rows], initial=-np.inf),
            ],
        )
    scaling, why = suggest_scaling(numbers[np.isfinite(numbers)])
    return ColumnPlan(column.name, "info" if reason else "input", scaling, reason=reason or why)


def _why_not_input(column: Column, data_rows: Ints, sample: Ints) -> str:
    if column.kind == "number":
        numbers = column.numbers if len(data_rows) == len(column) else column.numbers[data_rows]
        if not np.fmin.reduce(numbers, initial=np.inf) < np.fmax.reduce(numbers, initial=-np.inf):
            return "the same value throughout"
    elif len(column.categories.levels) <= 1:
        return "the same value throughout"
    if column.missing > _MOSTLY_GAPS * len(column):
        return "mostly gaps"
    if column.kind == "number":
        return why_identifier(column, column.numbers[data_rows[:_SAMPLE_ROWS]], column.numbers[sample])
    levels, filled = len(column.categories.levels), len(column) - column.missing
    if levels == filled > 2:
        return "identifier: every value differs"
    return f"too many categories ({levels:,})" if levels > _MOST_LEVELS else ""
