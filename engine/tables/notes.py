"""Sentences that tell the user where something is in the file."""

from engine.core.arrays import Ints
from engine.core.formatting import listed
from engine.tables.column import Column

_SHOWN = 5


def rows_named(row_numbers: Ints) -> str:
    """ "row 7", "rows 1, 2 and 5" or "40 rows (1, 2, 3, 4, 5, …)"."""
    shown = [str(number) for number in row_numbers[:_SHOWN]]
    if len(row_numbers) > _SHOWN:
        return f"{len(row_numbers):,} rows ({', '.join(shown)}, …)"
    return f"{'rows' if len(shown) > 1 else 'row'} {listed(shown)}"


def strays_note(column: Column, row_numbers: Ints) -> str:
    shown = column.strays[:_SHOWN]
    places = ", ".join(
        f"“{text.strip()[:30]}” in row {row}"
        for text, row in zip(column.texts(shown), row_numbers[shown], strict=True)
    )
    count = len(column.strays)
    what = f"1 cell is not a {column.kind} and counts as a gap"
    if count > 1:
        what = f"{count:,} cells are not {column.kind}s and count as gaps"
    return f"In “{column.name}”, {what}: {places}{', …' if count > _SHOWN else '.'}"
