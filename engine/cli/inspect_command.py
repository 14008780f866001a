"""The command `inspect`: show how a table is read, and the suggested roles."""

import argparse
from collections.abc import Sequence

import msgspec
import numpy as np

from engine.cli.arguments import recipe_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import read_input
from engine.core.arrays import Bools
from engine.core.formatting import count_text, shortened
from engine.core.translation import later, tr
from engine.describe.labels import ROLES
from engine.describe.reading_labels import KINDS, setting_text, size_text
from engine.features.roles import ColumnPlan, suggest_columns
from engine.features.scaling import fit_scale
from engine.pipeline.column_plans import plan_columns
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
    recipe = recipe_from(options)
    table = read_input(options, recipe, Steps())
    source, plans = table.source, plan_columns(table, suggest_columns(table), recipe)
    means = [_mean(column, table.totals) for column in table.columns]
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
            for column, plan, mean in described
        ],
        "total_rows": int(table.totals.sum()),
        "hidden_rows": source.hidden_rows,
        "reading": reading,
        "sample_words": source.sample_words,
        "notes": source.sentences,
    }
    show_result(options.json, result, _lines(table, described))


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


def _mean(column: Column, totals: Bools) -> float | None:
    """Totals would count their rows twice."""
    numbers = column.numbers[~(column.gaps | totals)] if column.kind == "number" else ()
    return fit_scale(np.asarray(numbers), "zscore").origin if len(numbers) else None
