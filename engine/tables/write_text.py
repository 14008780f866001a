"""Write a table as separated text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.progress import Progress
from engine.tables.cells import MIXED, Array, as_text, is_numeric, matches, pieces, raw_bytes, stored_as
from engine.tables.column import Column
from engine.tables.numbers import parse_numbers
from engine.tables.reading import Mark
from engine.tables.stored import Stored
from engine.tables.table import Table

_BATCH_CELLS = 500_000


@dataclass
class TextWriter:
    separator: str
    decimal: Mark
    guarded: int = 0  # how many cells got an apostrophe

    def blocks(self, table: Table, progress: Progress) -> Iterator[bytes]:
        """The table in UTF-8, header first."""
        yield self._lines([self._guard(pa.array([column.name])) for column in table.columns])
        step = max(100, _BATCH_CELLS // len(table.columns))
        for start in range(0, table.n_rows, step):
            progress(start / table.n_rows)
            yield self._lines([self._text(column, start, step) for column in table.columns])

    def _text(self, column: Column, start: int, length: int) -> Array:
        piece = column.cells.slice(start, length).combine_chunks()
        text = as_text(piece)
        if self.decimal == "," and (is_numeric(piece) or piece.type == MIXED):
            commas = pc.replace_substring(text, ".", ",")
            text = (
                pc.if_else(stored_as(piece, Stored.NUMBER), commas, text) if piece.type == MIXED else commas
            )
        only_numbers = is_numeric(piece) or (column.kind == "number" and not len(column.strays))
        return text if only_numbers else self._guard(text)

    def _guard(self, text: Array) -> Array:
        """Put an apostrophe before what a spreadsheet would run as a formula."""
        risky = matches(text, r"^(\s*[-=+@]|[\t\r]\s*\S)")
        if not risky.any():
            return text
        suspects = text.filter(risky)
        numbers = parse_numbers(suspects, self.decimal)
        risky[risky] = np.isnan(numbers) & ~matches(suspects, r"^\s*(-+|\+)\s*$")
        self.guarded += int(risky.sum())
        return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)

    def _lines(self, columns: list[Array]) -> bytes:
        # Arrow's own writer quotes all text or none, and to a spreadsheet quotes are noise around numbers.
        cells = [self._quote(text).fill_null('""' if len(columns) == 1 else "") for text in columns]
        cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "")
        return raw_bytes(pc.binary_join_element_wise(*cells, self.separator))

    def _quote(self, text: Array) -> Array:
        raw = raw_bytes(text)
        if not any(sign in raw for sign in (self.separator.encode(), b'"', b"\n", b"\r")):
            return text
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return pc.if_else(matches(text, rf'["\n\r\x{ord(self.separator):02x}]'), quoted, text)


def is_ascii(table: Table, tick: Callable[[], None]) -> bool:
    for column in table.columns:
        tick()
        if not column.name.isascii():
            return False
        if not is_numeric(column.cells) and not all(
            raw_bytes(as_text(piece)).isascii() for _, piece in pieces(column.cells)
        ):
            return False
    return True
