"""A file's entries by row and column, before anything is known about them."""

from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa

from engine.core.arrays import Ints
from engine.core.limits import MAX_COLUMNS, MAX_ROWS, MAX_TABLE_ENTRIES, check_limit
from engine.core.translation import later
from engine.tables.entries import Array, Entries, as_text, matches, take, where
from engine.tables.formats.sheets.sheet_marks import Marks

REPLACEMENT_SIGN = "\ufffd"  # stands for a byte that is not text in the file's encoding


@dataclass(frozen=True)
class Grid:
    """The entries of a file or a sheet. A workbook's empty rows are absent, and a text file's are not."""

    columns: dict[int, Entries]  # by position from 0; a column with no entry at all may be absent
    row_numbers: Ints
    cut_short: bool  # only the start of the file was read
    widths: Ints | None = None  # in a text file, how many entries each row has
    marks: Marks = field(default_factory=Marks)
    has_replacements: bool = False  # some entry holds REPLACEMENT_SIGN

    def narrowed(self, n_columns: int) -> "Grid":
        """The same rows in the first columns only."""
        return replace(self, columns=dict(islice(self.columns.items(), n_columns)))

    def rows_holding(self, sign: str) -> Ints:
        """The rows in which some entry holds this sign."""
        found = np.zeros(len(self.row_numbers), dtype=bool)
        for entries in self.columns.values():
            found |= where(entries, lambda text: matches(text, sign))
        return np.flatnonzero(found)

    def texts(self, rows: Ints) -> list[list[str]]:
        """These rows' entries without outer spaces."""
        if not len(rows):
            return []
        first, span = int(rows.min()), int(np.ptp(rows)) + 1
        if span <= 2 * len(rows):  # slicing costs far less for each column than taking does
            offsets = (rows - first).tolist()
            runs = (_spelled(entries.slice(first, span)) for entries in self.columns.values())
            columns = [[run[offset] for offset in offsets] for run in runs]
        else:
            columns = [_spelled(take(entries, rows)) for entries in self.columns.values()]
        return [[(text or "").strip() for text in row] for row in zip(*columns, strict=True)]


def _spelled(entries: Entries) -> list[str | None]:
    return [text for chunk in entries.chunks for text in as_text(chunk).to_pylist()]


class GridBuilder:
    """Collects blocks of rows, which may differ in their columns, and holds the size limits."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[tuple[Ints, dict[int, Array]]] = []
        self.n_rows = 0

    def add(self, row_numbers: Ints, columns: dict[int, Array]) -> None:
        """Append a block of rows, with its columns by position."""
        self.n_rows += len(row_numbers)
        check_size(self._name, self.n_rows, len(columns))
        self._blocks.append((row_numbers.astype(np.int32), columns))

    def build(self, cut_short: bool, widths: Ints | None = None) -> Grid:
        """Join the blocks, and let go of them."""
        types = {position: entries.type for _, block in self._blocks for position, entries in block.items()}
        check_size(self._name, self.n_rows, len(types))
        blanks = cache(pa.nulls)  # shared, or one long row would cost memory in every block
        columns = {
            position: pa.chunked_array(
                [
                    block[position] if position in block else blanks(len(rows), types[position])
                    for rows, block in self._blocks
                ]
            )
            for position in sorted(types)
        }
        row_numbers = np.concatenate([np.empty(0, dtype=np.int32), *(rows for rows, _ in self._blocks)])
        self._blocks.clear()
        return Grid(columns, row_numbers, cut_short, widths)


def check_size(name: str, n_rows: int, n_columns: int) -> None:
    """Refuse a table that is past the limits."""
    check_limit(
        n_rows,
        MAX_ROWS,
        later(
            "{file} has too many rows ({amount} or more); the limit is {limit}. Split the file or take a "
            "sample of its rows.",
            file=name,
        ),
    )
    check_limit(
        n_columns,
        MAX_COLUMNS,
        later(
            "{file} has too many columns ({amount}); the limit is {limit}. Check the separator, or remove "
            "some columns.",
            file=name,
        ),
    )
    check_entries(name, n_rows * n_columns)


def check_entries(name: str, n_entries: int) -> None:
    """Refuse a table whose rows times columns are past the limit."""
    check_limit(
        n_entries,
        MAX_TABLE_ENTRIES,
        later(
            "{file} has too many values ({amount} or more); the limit is {limit}. "
            "Take a sample of its rows, or remove some columns.",
            file=name,
        ),
    )
