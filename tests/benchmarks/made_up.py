"""Clustered tables of any size: python -m tests.benchmarks.made_up FILE ROWS INPUTS [CATEGORIES] [--ids]"""

import sys
from pathlib import Path

import numpy as np

from engine.tables.table import category_column, new_table, number_column
from engine.tables.write import write_table

GROUPS = 8


def clustered_table(rows, inputs, categories=0, gaps=0.0):
    """Unequal groups of unit spread, whose centres have a spread of 3 on every input."""
    rng = np.random.default_rng(rows + inputs)
    groups = rng.choice(GROUPS, rows, p=rng.dirichlet(np.full(GROUPS, 5)))
    columns = []
    for index in range(inputs - categories):
        values = (50 + rng.normal(0, 3, GROUPS)[groups] + rng.normal(size=rows)).round(4)
        if gaps:
            values[np.random.default_rng(index).random(rows) < gaps] = np.nan
        columns.append(number_column(f"x{index}", values))
    for index in range(categories):
        codes = np.where(
            rng.random(rows) < 0.7, rng.integers(6, size=GROUPS)[groups], rng.integers(6, size=rows)
        )
        columns.append(category_column(f"kind{index}", codes, [f"level {n}" for n in range(6)]))
    return new_table("made up", columns)


def sheet_table(rows, inputs):
    """Rows near a curved five-dimensional sheet, with no separate groups."""
    rng = np.random.default_rng(rows + inputs)
    places = rng.normal(size=(rows, 5))
    columns = []
    for index in range(inputs):
        straight, bent = rng.normal(size=(2, 5)) / np.sqrt(5)
        values = places @ straight + np.sin(2 * places @ bent) + 0.3 * rng.normal(size=rows)
        columns.append(number_column(f"x{index}", (50 + 10 * values).round(4)))
    return new_table("made up", columns)


def with_ids(table):
    """The table with a first column of identifiers."""
    rows = np.arange(table.n_rows)
    return new_table(
        table.name, [category_column("id", rows, [f"C{row:07}" for row in rows]), *table.columns]
    )


if __name__ == "__main__":
    table = clustered_table(*(int(size) for size in sys.argv[2:] if size != "--ids"))
    write_table(with_ids(table) if "--ids" in sys.argv else table, Path(sys.argv[1]))
