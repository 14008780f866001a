"""Each column's role, scaling and weight: suggested from the data, unless the recipe says otherwise."""

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints
from engine.core.errors import UserError
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.core.threads import in_threads, spans
from engine.core.translation import Text, later, later_n, tr
from engine.features import identifiers
from engine.features.result_names import earlier_results
from engine.features.settings import Role, Scaling
from engine.features.survey_records import survey_records
from engine.tables.parse import name_hints
from engine.tables.table import Column, Table, category_key

_SAMPLE_ROWS = 20_000
_BLOCK_ENTRIES = 100_000
_MOST_LEVELS = 50
_MOSTLY_GAPS = 0.8
_FEW_LEVELS = 12
_REASONS_BY_KIND = {
    "empty": later("empty column"),
    "date": later("dates"),
    "text": later("free text or identifiers"),
}
_CONSTANT = later("the same value throughout")
_CODES = (
    identifiers.NAMED_CODES,
    identifiers.NUMERIC_CODES,
    identifiers.PADDED_CODES,
    identifiers.UNREPEATED,
)


@dataclass(frozen=True)
class ColumnPlan:
    """What is done with a column. `reason` explains the suggested role, or an input's suggested scaling."""

    name: str
    role: Role
    scaling: Scaling = "auto"
    weight: float = 1.0
    reason: Text | None = None
    order: tuple[str, ...] = ()  # of ordered answers, from low to high


def suggest_columns(
    table: Table, progress: Progress = unwatched, measures: Collection[str] = ()
) -> tuple[ColumnPlan, ...]:
    """A plan for each column: an input, or information with the reason why.

    The `measures` were worked out on purpose, so whatever they look like, they are no identifiers.
    """
    data_rows = np.flatnonzero(table.is_data)
    sample = data_rows[sample_indices(len(data_rows), _SAMPLE_ROWS, generator(0, "roles"))]
    columns = table.columns

    def suggest(block: slice) -> list[ColumnPlan]:
        return [_suggest(column, data_rows, sample, column.name in measures) for column in columns[block]]

    # Short columns go many to a block, or the threads would only pass the interpreter lock around.
    blocks = spans(len(columns), max(1, _BLOCK_ENTRIES // max(1, table.n_rows)))
    plans = [plan for block in in_threads(suggest, blocks, progress) for plan in block]
    reasons = dict.fromkeys(survey_records(columns), later("the survey tool's own record"))
    reasons |= dict.fromkeys(
        earlier_results([plan.name for plan in plans]), later("result of an earlier run")
    )
    if codes := [columns[at].numbers[sample] for at, plan in enumerate(plans) if plan.reason in _CODES]:
        candidates = {
            at: columns[at].numbers[sample]
            for at, plan in enumerate(plans)
            if plan.role == "input" and columns[at].kind == "number" and columns[at].extent[0] >= 1
        }
        for at in identifiers.codes_of_codes(candidates, codes):
            reasons[plans[at].name] = identifiers.NUMERIC_CODES
    return tuple(
        replace(plan, role="info", reason=reasons[plan.name])
        if plan.name in reasons and plan.name not in measures
        else plan
        for plan in plans
    )


def matching_name(wanted: str, names: Iterable[str]) -> str | None:
    """The same name, or else the one that differs only in case or spaces."""
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if category_key(name) == category_key(wanted)), None)


def find_name(wanted: str, names: list[str], table_name: str) -> str:
    """As `matching_name`, but a name that is not found is refused with a hint."""
    found = matching_name(wanted, names)
    if found is not None:
        return found
    places = {"file": table_name, "name": wanted}
    if close := difflib.get_close_matches(wanted, names, 1):
        raise UserError(
            tr("{file} has no column “{name}”. Did you mean “{close}”?", close=close[0], **places)
        )
    raise UserError(
        tr("{file} has no column “{name}”. It has: {names}.", names=", ".join(names[:30]), **places)
    )


def _suggest(column: Column, data_rows: Ints, sample: Ints, is_measure: bool) -> ColumnPlan:
    reason = _REASONS_BY_KIND.get(column.kind) or _why_not_input(column, data_rows, sample, is_measure)
    return ColumnPlan(column.name, "info" if reason else "input", reason=reason)


def _why_not_input(column: Column, data_rows: Ints, sample: Ints, is_measure: bool) -> Text | None:
    if column.kind == "number":
        numbers = column.numbers if len(data_rows) == len(column) else column.numbers[data_rows]
        if not np.fmin.reduce(numbers, initial=np.inf) < np.fmax.reduce(numbers, initial=-np.inf):
            return _CONSTANT
    elif len(column.categories.levels) <= 1:
        return _CONSTANT
    if column.data_gaps > _MOSTLY_GAPS * column.data_rows:
        return later("mostly gaps")
    if is_measure:
        return None
    if column.kind == "number":
        first_rows = column.numbers[data_rows[:_SAMPLE_ROWS]]
        return identifiers.why_identifier(column, first_rows, column.numbers[sample])
    return _why_not_categories(column)


def _why_not_categories(column: Column) -> Text | None:
    levels, filled = len(column.categories.levels), column.data_rows - column.data_gaps
    if levels == filled > 2:
        return later("identifier: every value differs")
    if levels > _MOST_LEVELS:
        return later_n("too many categories ({n})", "too many categories ({n})", levels)
    if filled >= 8 and levels > 2 * filled / 3:
        return later("identifier: nearly every value differs")
    if name_hints.names_a_person(column.name):
        return later("names")
    if name_hints.names_a_postcode(column.name):
        return identifiers.POSTCODES
    # A few codes, such as those of countries or shops, are categories like any other.
    return identifiers.NAMED_CODES if levels > _FEW_LEVELS and name_hints.names_a_code(column.name) else None
