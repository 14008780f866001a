"""What the reader's notes share: how they point at places in the file."""

import numpy as np

from engine.core.arrays import Ints
from engine.core.formatting import quoted
from engine.core.translation import Text, later_n
from engine.tables.column import Column

_SHOWN = 5


def rows_named(row_numbers: Ints) -> str:
    """Ascending row numbers as "7" or "1-3, 8, 12, 15, 20, …", which reads the same in every language."""
    breaks = np.flatnonzero(np.diff(row_numbers) != 1)[:_SHOWN]
    firsts, lasts = row_numbers[np.append(0, breaks + 1)], row_numbers[np.append(breaks, -1)]
    runs = [
        str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)
    ]
    return ", ".join(runs if len(runs) <= _SHOWN else [*runs[:_SHOWN], "…"])


def columns_named(names: list[str]) -> str:
    """The first few of these names in quotation marks, in a form that suits every language."""
    return ", ".join([*map(quoted, names[: 2 * _SHOWN]), *(["…"] if len(names) > 2 * _SHOWN else [])])


def strays_note(column: Column, row_numbers: Ints) -> Text:
    """The note on the entries of a column of numbers or dates that could not be read as such."""
    [example] = column.texts(column.strays[:1])
    places = {
        "column": column.name,
        "example": example.strip()[:30],
        "rows": rows_named(row_numbers[column.strays]),
    }
    if column.kind == "date":
        return later_n(
            "In “{column}”, “{example}” in row {rows} is not a date and counts as a gap.",
            "In “{column}”, {n} values such as “{example}” are not dates and count as gaps: rows {rows}.",
            len(column.strays),
            **places,
        )
    return later_n(
        "In “{column}”, “{example}” in row {rows} is not a number and counts as a gap.",
        "In “{column}”, {n} values such as “{example}” are not numbers and count as gaps: rows {rows}.",
        len(column.strays),
        **places,
    )
