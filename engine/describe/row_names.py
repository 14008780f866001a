"""Who lies in a cell, and who changed cluster, in words and as a table."""

from dataclasses import replace

import numpy as np

from engine.core.formatting import shortened
from engine.core.translation import tr, tr_in, tr_n
from engine.describe.names import cluster_titles
from engine.pipeline.analysis import Analysis
from engine.pipeline.members import Members
from engine.tables.table import Column, Table, category_column, new_table, number_column

_MOST_LISTED = 15
_LONGEST_NAME = 60


def rows_in_cell(analysis: Analysis, cell: int, names: Column | None, times: Column | None) -> list[str]:
    """The cell's first rows by name and time, or else by number, and then how many more there are."""
    rows = np.flatnonzero(analysis.placement.cells == cell)
    some = rows[:_MOST_LISTED]
    numbers = [tr("row {number}", number=number) for number in analysis.table.row_numbers[some].tolist()]
    given = numbers if names is None else names.texts(some)
    lines = [shortened(name, _LONGEST_NAME) or number for name, number in zip(given, numbers, strict=True)]
    if times is not None:
        lines = [
            tr("{name} ({time})", name=name, time=time) if time else name
            for name, time in zip(lines, times.texts(some), strict=True)
        ]
    if len(rows) > len(some):
        lines.append(tr_n("and {n} more", "and {n} more", len(rows) - len(some)))
    return lines


def movement_table(members: Members) -> Table:
    """A row a member: its first and last time, its cluster at each, and how often that changed."""
    assert members.times is not None
    analysis, first, last = members.analysis, members.first_rows, members.last_rows
    labels, titles = analysis.membership.labels, cluster_titles(analysis.model.partition)
    columns = [
        members.names.take(first),
        category_column(tr("First cluster"), labels[first], titles),
        category_column(tr("Last cluster"), labels[last], titles),
        number_column(tr("Changes"), members.changes),
        replace(members.times.take(first), name=tr_in("time", "From")),
        replace(members.times.take(last), name=tr_in("time", "To")),
    ]
    return new_table(tr("Members"), columns, analysis.table.source)
