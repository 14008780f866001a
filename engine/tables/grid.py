"""A file's entries by row and column, before anything is known about them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from engine.core.arrays import Ints
from engine.core.limits import MAX_COLUMNS, MAX_ROWS, MAX_TABLE_ENTRIES, check_limit
from engine.tables.entries import Array, Entries, as_text, take


@dataclass(frozen=True)
class Grid:
    columns: dict[int, Entries]  # by position from 0; a column with no entry at all may be absent
    row_numbers: Ints
    cut_short: bool  # only the start of the file was read
    widths: Ints | None = None  # in a text file, how many entries each row has

    def texts(self, rows: Ints) -> list[list[str]]:
        """These rows' entries without outer spaces."""
        columns = [
            as_text(take(entries, rows).combine_chunks()).to_pylist() for entries in self.columns.values()
        ]
        return [[(text or "").strip() for text in row] for row in zip(*columns, strict=True)]


class GridBuilder:
    """Collects blocks of rows, which may differ in their columns, and holds the size limits."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[tuple[Ints, dict[int, Array]]] = []
        self.n_rows = 0

    def add(self, row_numbers: Ints, columns: dict[int, Array]) -> None:
        self.n_rows += len(row_numbers)
        check_size(self._name, self.n_rows, len(columns))
        self._blocks.append((row_numbers.astype(np.int32), columns))

    def build(self, cut_short: bool, widths: Ints | None = None) -> Grid:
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
    check_limit(n_rows, MAX_ROWS, name, "rows or more", "Split the file or take a sample of its rows.")
    check_limit(n_columns, MAX_COLUMNS, name, "columns", "Check the separator, or remove some columns.")
    advice = "Take a sample of its rows, or remove some columns."
    check_limit(n_rows * n_columns, MAX_TABLE_ENTRIES, name, "cells or more", advice)
