"""Use a workbook's merged ranges: in the header they group names, and among the rows they repeat a value."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pyarrow as pa

from engine.core.arrays import Ints
from engine.tables.detect.first_rows import Span
from engine.tables.entries import Entries, take
from engine.tables.grid import Grid


def spans_among(grid: Grid, row_numbers: list[int]) -> list[Span]:
    """The merged ranges that start in one of these ascending rows, as indices into them and the columns."""
    index_of_row = {number: index for index, number in enumerate(row_numbers)}
    positions = list(grid.columns)
    return [
        Span(
            top=index_of_row[merged.first_row],
            bottom=bisect_right(row_numbers, merged.last_row) - 1,
            left=bisect_left(positions, merged.first_position),
            right=bisect_right(positions, merged.last_position) - 1,
        )
        for merged in grid.marks.merged
        if merged.first_row in index_of_row and merged.first_position in grid.columns
    ]


def filled_columns(
    grid: Grid, first_row: int, wanted: Collection[int], typed: Collection[int]
) -> dict[int, Entries]:
    """The wanted columns that a merged range from `first_row` on reaches, with its value throughout it.

    `wanted` and `typed` are positions. Words that are merged across the typed columns are a heading or a
    remark rather than their value, and stay in their own column.
    """
    row_numbers, positions = grid.row_numbers.tolist(), sorted(wanted)
    copies: dict[int, list[tuple[slice, int]]] = defaultdict(list)  # rows, and the column to copy from
    for merged in grid.marks.merged:
        source = merged.first_position
        rows = slice(bisect_left(row_numbers, merged.first_row), bisect_right(row_numbers, merged.last_row))
        if merged.first_row < first_row or source not in wanted:
            continue
        if row_numbers[rows.start : rows.start + 1] != [merged.first_row]:  # the range is empty
            continue
        reached = positions[bisect_left(positions, source) : bisect_right(positions, merged.last_position)]
        if source not in typed and any(position in typed for position in reached):
            reached = [source]
        for position in reached:
            if position != source or rows.stop > rows.start + 1:
                copies[position].append((rows, source))
    return {position: _copied(grid, position, ranges) for position, ranges in copies.items()}


def _copied(grid: Grid, position: int, ranges: list[tuple[slice, int]]) -> Entries:
    """One take from the column and its sources laid end to end."""
    n_rows = len(grid.row_numbers)
    sources = list(dict.fromkeys([position, *(source for _, source in ranges)]))
    picks: Ints = np.arange(n_rows)
    for rows, source in ranges:
        picks[rows] = sources.index(source) * n_rows + rows.start
    return take(
        pa.chunked_array([chunk for source in sources for chunk in grid.columns[source].chunks]), picks
    )
