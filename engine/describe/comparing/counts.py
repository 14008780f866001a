"""A cross-table as texts."""

from collections.abc import Sequence

from engine.core.arrays import Ints
from engine.core.formatting import NO_VALUE, count_text


def count_grid(
    counts: Ints, side: Sequence[str], top: Sequence[str], kept: tuple[int, int]
) -> list[list[str]]:
    """The `top` headings, corner first, then a line for each of the `side` ones.

    Past the first `kept` rows and columns, those that count nothing are left out.
    """
    rows = [row for row in range(len(side)) if row < kept[0] or counts[row].any()]
    columns = [column for column in range(len(top) - 1) if column < kept[1] or counts[:, column].any()]
    grid = [[top[0], *(top[column + 1] for column in columns)]]
    for row in rows:
        grid.append(
            [side[row], *(count_text(count) if count else NO_VALUE for count in counts[row, columns])]
        )
    return grid
