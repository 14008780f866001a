"""Check a text file's rows against the header's width, since one separator too many shifts values."""

import numpy as np

from engine.core.arrays import Bools
from engine.core.errors import UserError
from engine.core.formatting import count_text
from engine.core.translation import Text, later, later_n, tr_n
from engine.tables.detect.first_rows import sort_of
from engine.tables.entries import is_blank, where
from engine.tables.grid import Grid
from engine.tables.notes import rows_named


def fit_names(
    file: str, grid: Grid, kept: Bools, names: list[str], width: int
) -> tuple[list[str], list[Text]]:
    """The names, moved if the header is one too long or short, and notes. Refuses a row that is too long."""
    assert grid.widths is not None
    widths = grid.widths[kept]
    if names[0] == "#" and (widths == width - 1).all():  # a header written as a comment
        return [*names[1:], ""], []
    notes = []
    last_named = max((index + 1 for index, text in enumerate(names) if text), default=width)
    short = grid.row_numbers[kept & (grid.widths < last_named)]
    if len(short):
        notes.append(
            later_n(
                "The last values are missing, and count as gaps, in row {rows}.",
                "The last values are missing, and count as gaps, in {n} rows ({rows}).",
                len(short),
                rows=rows_named(short),
            )
        )
    long = np.zeros_like(kept)
    for position in range(width, len(grid.columns)):
        long |= kept & ~where(grid.columns[position], is_blank)
    if not long.any():
        return names, notes
    if widths.min() != widths.max():
        row = int(np.argmax(long))
        raise UserError(
            tr_n(
                "Row {row} of {file} has {n} value, not {width}, so it may be in the wrong column. Put "
                "quotes around a value that holds the separator, leave the row out, or check the separator "
                "and the header row.",
                "Row {row} of {file} has {n} values, not {width}, so they may be in the wrong columns. Put "
                "quotes around a value that holds the separator, leave the row out, or check the separator "
                "and the header row.",
                grid.widths[row],
                row=grid.row_numbers[row],
                file=file,
                width=count_text(width),
            )
        )
    labels = [row[0] for row in grid.narrowed(1).texts(np.flatnonzero(kept)[:100])]
    counted = labels == [str(number + 1) for number in range(len(labels))]
    worded = len(set(labels)) == len(labels) and all(sort_of(label) == "word" for label in labels)
    if widths[0] == width + 1 and (counted or worded):  # as R writes its row names
        note = later("The header is one name short, so the first column is taken to hold the rows' names.")
        return ["", *names[:-1]], [*notes, note]
    note = later("The rows have more values than the header has names. Check that the names fit the columns.")
    return names, [*notes, note]
