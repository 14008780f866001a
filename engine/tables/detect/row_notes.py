"""The notes that say what became of some of a file's rows."""

from collections.abc import Mapping, Sequence
from enum import Enum

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Ints
from engine.core.translation import Text, later_n
from engine.tables.notes import rows_named


class RowNote(Enum):
    """A note's wording, whose count and rows are filled in later."""

    TITLES = later_n(
        "Left out as a title above the table: row {rows}.",
        "Left out as titles above the table: {n} rows ({rows}).",
        0,
    )
    NOTES_BELOW = later_n(
        "Left out as a note below the table: row {rows}.",
        "Left out as notes below the table: {n} rows ({rows}).",
        0,
    )
    NOTES_BETWEEN = later_n(
        "Left out as a note between the table's parts: row {rows}.",
        "Left out as notes between the table's parts: {n} rows ({rows}).",
        0,
    )
    REPEATS = later_n(
        "Left out as a repeat of the header: row {rows}.",
        "Left out as repeats of the header: {n} rows ({rows}).",
        0,
    )
    REORDERED = later_n(
        "The header comes again in another order in row {rows}. The values below it are put under their "
        "names.",
        "The header comes again in another order in {n} rows ({rows}). The values below them are put under "
        "their names.",
        0,
    )
    OTHER_TABLE = later_n(
        "Left out as another table: row {rows}. To read that one, set the header row.",
        "Left out as another table: {n} rows ({rows}). To read that one, set the header row.",
        0,
    )
    DEEP_HEADER = later_n(
        "The header takes up {n} row ({rows}).", "The header takes up {n} rows ({rows}).", 0
    )
    HIDDEN_KEPT = later_n(
        "{n} row is hidden in the sheet, and is read like the others (row {rows}).",
        "{n} rows are hidden in the sheet, and are read like the others (rows {rows}).",
        0,
    )
    HIDDEN_LEFT_OUT = later_n(
        "Left out as hidden in the sheet: row {rows}.",
        "Left out as hidden in the sheet: {n} rows ({rows}).",
        0,
    )
    UNDECODED = later_n(
        "A sign that could not be read is shown as � in row {rows}.",
        "Signs that could not be read are shown as � in {n} rows ({rows}).",
        0,
    )
    SUMS = later_n(
        "Taken as a total, being a sum of other rows: row {rows}.",
        "Taken as totals, being sums of other rows: {n} rows ({rows}).",
        0,
    )
    STATISTICS = later_n(
        "Taken as a total, being a statistic of the other rows: row {rows}.",
        "Taken as totals, being statistics of the other rows: {n} rows ({rows}).",
        0,
    )
    NAMED_TOTALS = later_n(
        "Taken as a total by its label, though it is not a sum of other rows: row {rows}.",
        "Taken as totals by their labels, though they are not sums of other rows: {n} rows ({rows}).",
        0,
    )
    DOUBTFUL_TOTALS = later_n(
        "Labelled like a total, but not a sum of other rows, and so kept as data: row {rows}.",
        "Labelled like totals, but not sums of other rows, and so kept as data: {n} rows ({rows}).",
        0,
    )


def row_notes(row_numbers: Ints, positions: Mapping[RowNote, Ints | Sequence[int]]) -> list[Text]:
    """The notes that have any rows. These are given as positions in `row_numbers`."""
    return [
        replace(
            note.value, count=len(rows), values={"rows": rows_named(row_numbers[np.sort(rows).astype(int)])}
        )
        for note, rows in positions.items()
        if len(rows)
    ]
