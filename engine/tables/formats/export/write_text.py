"""Write a table as separated text."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.progress import Progress
from engine.core.threads import in_threads, spans
from engine.tables.column import Column
from engine.tables.entries import MIXED, Array, as_text, is_numeric, matches, pieces, raw_bytes, stored_as
from engine.tables.entry_types import EntryType
from engine.tables.parse.numbers import parse_numbers
from engine.tables.reading import Mark
from engine.tables.table import Table

_BATCH_ENTRIES = 500_000


class Spelled(NamedTuple):
    """Entries as they stand in the file."""

    text: Array
    guarded: int  # how many entries got an apostrophe


@dataclass(frozen=True)
class TextWriter:
    """Spells tables with one separator, and one decimal mark for the numbers that came typed."""

    separator: str
    decimal: Mark

    def blocks(self, table: Table, progress: Progress) -> Generator[tuple[bytes, int], None, None]:
        """Runs of lines in UTF-8, header first, each with how many of its entries got an apostrophe."""
        yield self._lines([self._words(pa.array([column.name])) for column in table.columns])
        yield from in_threads(
            lambda rows: self._lines([self._entries(column, rows) for column in table.columns]),
            spans(table.n_rows, max(100, _BATCH_ENTRIES // len(table.columns))),
            progress,
        )

    def _entries(self, column: Column, rows: slice) -> Spelled:
        piece = column.entries[rows].combine_chunks()
        if pa.types.is_dictionary(piece.type) and len(piece.dictionary) < len(piece):
            levels = self._words(piece.dictionary)
            if not levels.guarded:
                return Spelled(levels.text.take(piece.indices), 0)
        text = column.notation.shown(piece)
        if column.notation.is_code:  # its format may hold any text
            return self._words(text)
        if self.decimal == "," and is_numeric(piece):
            text = pc.replace_substring(text, ".", ",")
        elif self.decimal == "," and piece.type == MIXED:
            typed = stored_as(piece, EntryType.NUMBER) | stored_as(piece, EntryType.TIME)
            text = pc.if_else(typed, pc.replace_substring(text, ".", ","), text)
        all_read = column.kind == "number" and not len(column.strays) and column.notation.measure != "tick"
        only_numbers = is_numeric(piece) or all_read
        return Spelled(self._quote(text), 0) if only_numbers else self._words(text)

    def _words(self, text: Array) -> Spelled:
        """Put an apostrophe before what a spreadsheet would run as a formula."""
        risky = matches(text, r"^(\s*[-=+@]|[\t\r]\s*\S)")
        if risky.any():
            suspects = text.filter(risky)
            numbers = parse_numbers(suspects, self.decimal)
            risky[risky] = np.isnan(numbers) & ~matches(suspects, r"^\s*(-+|\+)\s*$")
            text = pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
        return Spelled(self._quote(text), int(risky.sum()))

    def _lines(self, columns: list[Spelled]) -> tuple[bytes, int]:
        # Arrow's own writer quotes all text or none, and to a spreadsheet quotes are noise around numbers.
        gap = '""' if len(columns) == 1 else ""
        entries = [text.fill_null(gap) if text.null_count else text for text, _ in columns]
        entries[-1] = pc.binary_join_element_wise(entries[-1], "\n", "")
        lines = raw_bytes(pc.binary_join_element_wise(*entries, self.separator))
        return lines, sum(guarded for _, guarded in columns)

    def _quote(self, text: Array) -> Array:
        raw = raw_bytes(text)
        if not any(sign in raw for sign in (self.separator.encode(), b'"', b"\n", b"\r")):
            return text
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return pc.if_else(matches(text, rf'["\n\r\x{ord(self.separator):02x}]'), quoted, text)


def is_ascii(table: Table, tick: Callable[[], None]) -> bool:
    """Whether the table's text would be all ASCII."""
    for column in table.columns:
        tick()
        entries = column.entries
        if pa.types.is_dictionary(entries.type):
            entries = pa.chunked_array([chunk.dictionary for chunk in entries.chunks], pa.string())
        texts = (raw_bytes(as_text(piece)) for _, piece in pieces(entries) if not is_numeric(piece))
        around = column.name + column.notation.number_format if column.notation.is_code else column.name
        if not around.isascii() or not all(text.isascii() for text in texts):
            return False
    return True
