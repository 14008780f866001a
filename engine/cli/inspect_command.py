"""The command `inspect`: show how a table is read, and the suggested roles."""

import argparse

import msgspec
import numpy as np

from engine.cli.arguments import recipe_from
from engine.cli.console import Steps, aligned, show_result
from engine.cli.files import read_input
from engine.core.arrays import Bools
from engine.core.formatting import counted, number_text, shortened
from engine.describe.reading_labels import SEPARATORS
from engine.features.roles import suggest_columns
from engine.features.scaling import fit_scale
from engine.pipeline.column_plans import plan_columns
from engine.tables.table import Column


def run(options: argparse.Namespace) -> None:
    """Do the command, and print its result."""
    recipe = recipe_from(options)
    table = read_input(options, recipe, Steps())
    source, plans = table.source, plan_columns(table, suggest_columns(table), recipe)
    means = [_mean(column, table.totals) for column in table.columns]
    described = list(zip(table.columns, plans, means, strict=True))
    reading = {name: value for name, value in msgspec.to_builtins(source.reading).items() if name != "kinds"}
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
        "reading": reading,
        "sample_words": source.sample_words,
        "notes": source.sentences,
    }
    how = (
        f"{name.replace('_', ' ')}: {SEPARATORS.get(value, value).lower() if name == 'separator' else value}"
        for name, value in reading.items()
    )
    lines = [
        f"{table.name}: {counted(table.n_rows, 'row')}, {counted(len(plans), 'column')}",
        "   ".join(how),
    ]
    lines += [f"Words to check the encoding by: {', '.join(source.sample_words)}"] * bool(source.sample_words)
    rows = [
        (
            shortened(column.name, 40),
            column.kind,
            plan.role,
            f"{column.missing:,}",
            number_text(mean),
            str(plan.reason or ""),
        )
        for column, plan, mean in described
    ]
    show_result(
        options.json,
        result,
        [*lines, "", *aligned([("column", "kind", "role", "gaps", "mean", ""), *rows]), *source.sentences],
    )


def _mean(column: Column, totals: Bools) -> float | None:
    """Totals would count their rows twice."""
    numbers = column.numbers[~(column.gaps | totals)] if column.kind == "number" else ()
    return fit_scale(np.asarray(numbers), "zscore").origin if len(numbers) else None
