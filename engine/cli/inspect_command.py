"""The command `inspect`: show how a table is read, and the suggested roles."""

import argparse
from collections.abc import Sequence

import msgspec
import numpy as np

from engine.cli.arguments import recipe_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import prepare_input, read_input
from engine.core.arrays import Bools
from engine.core.formatting import count_text, shortened
from engine.core.translation import later, tr
from engine.describe.column_advice import advice_notes
from engine.describe.labels import ROLES
from engine.describe.preparation import preparation_notes
from engine.describe.reading_labels import KINDS, setting_text, size_text
from engine.features.roles import ColumnPlan
from engine.features.scaling import fit_scale
from engine.pipeline.column_plans import in_planned_order, plan_columns, suggest_plans
from engine.tables.table import Column, Table

_SETTINGS = {
    "sheet": later("Sheet: {value}"),
    "encoding": later("Encoding: {value}"),
    "separator": later("Separator: {value}"),
    "decimal": later("Decimal mark: {value}"),
    "day_first": later("Dates: {value}"),
    "header_row": later("Header: {value}"),
}


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""
    recipe, steps = recipe_from(options), Steps()
    recipe, prepared, hints = prepare_input(options, recipe, read_input(options, recipe, steps), steps)
    plans = plan_columns(prepared.table, suggest_plans(prepared), recipe)
    table, source = in_planned_order(prepared.table, plans), prepared.source.source
    notes = [*preparation_notes(prepared, plans), *hints, *advice_notes(table, plans)]
    means = [_mean(column, table.is_data) for column in table.columns]
    described = list(zip(table.columns, plans, means, strict=True))
    reading = {
        name: value
        for name, value in msgspec.to_builtins(source.reading).items()
        if name not in ("kinds", "no_answer_codes")
    }
    result = {
        "rows": table.n_rows,
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "role": plan.role,
                "missing": column.missing,
                "mean": mean,
            }
            | ({"order": plan.order} if plan.order else {})
            for column, plan, mean in described
        ],
        "total_rows": int(prepared.source.totals.sum()),
        "hidden_rows": source.hidden_rows,
        "reading": reading,
        "sample_words": source.sample_words,
        "notes": [*source.sentences, *notes],
    }
    show_result(options.json, result, [*_lines(table, described), *notes])


def _lines(table: Table, described: Sequence[tuple[Column, ColumnPlan, float | None]]) -> list[str]:
    source = table.source
    settings = (
        label.filled(value=setting_text(name, value))
        for name, label in _SETTINGS.items()
        if (value := getattr(source.reading, name)) is not None
    )
    lines = [tr("{file}: {size}", file=table.name, size=size_text(table)), "   ".join(settings)]
    if source.reading.encoding and source.sample_words:
        lines.append(tr("Words to check the encoding by: {words}", words=", ".join(source.sample_words)))
    rows = [
        (
            shortened(column.name, 40),
            str(KINDS[column.kind]),
            str(ROLES[plan.role]),
            count_text(column.missing),
            column.value_text(mean),
            str(plan.reason or ""),
        )
        for column, plan, mean in described
    ]
    headings = (tr("Column"), tr("Kind"), tr("Role"), tr("Gaps"), tr("Mean"), "")
    lines += ["", *aligned([headings, *rows]), *source.sentences]
    if source.hidden_rows and not source.reading.skip_hidden:
        lines.append(tr("To leave out the hidden rows, add --skip-hidden."))
    return lines


def _mean(column: Column, is_data: Bools) -> float | None:
    """Totals would count their rows twice, and excluded rows do not count."""
    numbers = column.numbers[is_data & ~column.gaps] if column.kind == "number" else ()
    return fit_scale(np.asarray(numbers), "zscore").origin if len(numbers) else None
