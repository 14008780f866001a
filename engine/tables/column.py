"""A column: its entries as they came, and what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Floats, Ints
from engine.tables.categories import Categories, categories_of_text, categories_of_values, category_key
from engine.tables.entries import (
    Entries,
    all_whole,
    as_text,
    is_numeric,
    matches,
    pieces,
    raw_bytes,
    take,
    to_mask,
    to_numpy,
)
from engine.tables.notation import PLAIN, Notation
from engine.tables.reading import Kind

RowChoice = Ints | Bools | Sequence[int]  # positions, or a mask


def row_indices(rows: RowChoice) -> Ints:
    """The positions of the chosen rows."""
    chosen = np.asarray(rows)
    return np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.int64, copy=False)


@dataclass(frozen=True, eq=False)
class Column:
    """A table's column. `strays` are the positions of the gaps that hold something unreadable.

    `aside` marks the rows that its table leaves without a cluster, if any: totals, and those that a filter
    left out. They keep their `numbers`, but say nothing of what the column holds: a sum under ones and zeros
    is no third value.
    """

    name: str
    kind: Kind
    entries: Entries = field(repr=False)
    gaps: Bools = field(repr=False)
    # Numbers, or dates as milliseconds since 1970. None where the entries are numbers already, or words.
    parsed: Floats | None = field(default=None, repr=False)
    strays: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64), repr=False)
    notation: Notation = PLAIN
    order: tuple[str, ...] = ()  # of ordered answers, from low to high; `parsed` then holds ranks from 1
    aside: Bools | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def missing(self) -> int:
        """How many gaps there are."""
        return int(np.count_nonzero(self.gaps))

    @cached_property
    def data_gaps(self) -> int:
        """How many gaps there are outside the rows set aside."""
        return self.missing if self.aside is None else int(np.count_nonzero(self.gaps & ~self.aside))

    @cached_property
    def data_rows(self) -> int:
        """How many rows are not set aside."""
        return len(self) if self.aside is None else int(np.count_nonzero(~self.aside))

    @cached_property
    def numbers(self) -> Floats:
        """Read-only float64 values, NaN for gaps and infinities; all NaN in a column of words."""
        if self.parsed is not None:
            numbers = self.parsed.view()
        elif is_numeric(self.entries):
            numbers = np.asarray(to_numpy(self.entries), dtype=np.float64)
            numbers = np.where(self.gaps, np.nan, numbers) if self.missing else numbers
        else:
            numbers = np.full(len(self), np.nan)
        numbers.flags.writeable = False
        return numbers

    def data_numbers(self, rows: Ints | slice = slice(None)) -> Floats:
        """These rows' `numbers`, with NaN for the rows set aside too."""
        numbers = self.numbers[rows]
        return numbers if self.aside is None else np.where(self.aside[rows], np.nan, numbers)

    def known_numbers(self) -> Floats:
        """The `data_numbers` that are not NaN."""
        numbers = self.data_numbers()
        return numbers[~np.isnan(numbers)]

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest of `data_numbers`; NaN if there are none."""
        numbers = self.data_numbers()
        return float(np.fmin.reduce(numbers, initial=np.nan)), float(np.fmax.reduce(numbers, initial=np.nan))

    @cached_property
    def categories(self) -> Categories:
        """The distinct values, and which of them each row has. A row set aside has none."""
        if self.order:
            return Categories(np.nan_to_num(self.data_numbers()).astype(np.int32) - 1, self.order)
        if pa.types.is_dictionary(self.entries.type):
            coded = self.entries.combine_chunks()
            return Categories(to_numpy(coded.indices.fill_null(-1)), tuple(coded.dictionary.to_pylist()))
        if self.kind in ("number", "date"):
            return categories_of_values(self.data_numbers(), dates=self.kind == "date")
        return categories_of_text(self.entries, self.gaps if self.aside is None else self.gaps | self.aside)

    @cached_property
    def has_leading_zeros(self) -> bool:
        """Whether some entry is written like 0001, which marks a code rather than an amount."""
        if is_numeric(self.entries) or (self.kind == "number" and not all_whole(self.numbers[:1000])):
            return False
        return any(matches(as_text(piece), r"^[\s']*0\d+\s*$").any() for _, piece in pieces(self.entries))

    @cached_property
    def has_percent_signs(self) -> bool:
        """Whether some entry is written with %."""
        return not is_numeric(self.entries) and any(
            b"%" in raw_bytes(as_text(piece)) for _, piece in pieces(self.entries)
        )

    def texts(self, rows: RowChoice) -> list[str]:
        """The entries as text: as they came, and a workbook's percentages and codes as it showed them."""
        taken = pieces(take(self.entries, row_indices(rows)))
        shown = (self.notation.shown(piece, rounded=True) for _, piece in taken)
        return [text or "" for texts in shown for text in texts.to_pylist()]

    def displayed(self, rows: RowChoice) -> list[str]:
        """As `texts`, with the language's decimal mark in typed numbers, so only for people to read."""
        taken = pieces(take(self.entries, row_indices(rows)))
        return [text or "" for _, piece in taken for text in self.notation.displayed(piece).to_pylist()]

    def value_text(self, value: float | None, digits: int = 3) -> str:
        """A figure made from the numbers, such as a mean, in the column's own style: 45.3%, 1:05:30, 1968."""
        return self.notation.value_text(value, digits)

    def take(self, rows: RowChoice) -> "Column":
        """The column with only these rows."""
        rows = row_indices(rows)
        return replace(
            self,
            entries=take(self.entries, rows),
            gaps=self.gaps[rows],
            parsed=None if self.parsed is None else self.parsed[rows],
            strays=np.flatnonzero(np.isin(rows, self.strays)),
            aside=None if self.aside is None or not self.aside[rows].any() else self.aside[rows],
        )

    def with_aside(self, rows: Bools | None) -> "Column":
        """The column with these rows, and no others, set aside."""
        return self if self.aside is rows else replace(self, aside=rows)

    def ordered(self, order: Sequence[str]) -> "Column":
        """As ordered answers, where any other value is a gap. With no order, as a plain column."""
        plain = replace(self, order=(), parsed=None) if self.order else self
        if not order:
            return plain
        codes, levels = plain.with_aside(None).categories
        rank_of_key = {category_key(value): rank for rank, value in enumerate(order, 1)}
        ranks = np.array([*(rank_of_key.get(category_key(level), np.nan) for level in levels), np.nan])[codes]
        ranked = Column(self.name, "category", self.entries, np.isnan(ranks), ranks, order=tuple(order))
        return ranked.with_aside(self.aside)

    def sort_order(self, descending: bool = False) -> Ints:
        """The rows' positions by value. Gaps come last, and equal values keep their order."""
        if self.kind in ("number", "date"):
            keys = pa.array(self.numbers, from_pandas=True)
        elif self.kind == "category":
            keys = pa.array(self.with_aside(None).categories.codes, mask=self.gaps)
        else:
            folded = [
                pc.if_else(self.gaps[rows], None, pc.utf8_lower(pc.utf8_trim_whitespace(as_text(piece))))
                for rows, piece in pieces(self.entries)
            ]
            keys = pa.chunked_array(folded, pa.string())
        order = pc.array_sort_indices(keys, order="descending" if descending else "ascending")
        return np.asarray(to_numpy(order), dtype=np.int64)

    def contains(self, text: str) -> Bools:
        """Which entries hold this text, in any letter case."""
        shown = (self.notation.displayed(piece) for _, piece in pieces(self.entries))
        found = (to_mask(pc.match_substring(texts, text, ignore_case=True)) for texts in shown)
        return np.concatenate([np.empty(0, dtype=bool), *found])


def number_column(
    name: str, values: Floats | Ints, gaps: Bools | None = None, notation: Notation = PLAIN
) -> Column:
    """A column of results. It shares the array's memory."""
    blank = ~np.isfinite(values) if gaps is None else ~np.isfinite(values) | gaps
    return Column(name, "number", pa.chunked_array([pa.array(values, mask=blank)]), blank, notation=notation)


def category_column(name: str, codes: Ints, levels: Sequence[str]) -> Column:
    """A column of results from each row's index into `levels`; a negative one is a gap."""
    gaps = codes < 0
    indices = pa.array(codes.astype(np.int32, copy=False), mask=gaps)
    coded = pa.DictionaryArray.from_arrays(indices, pa.array(list(levels), pa.string()))
    return Column(name, "category", pa.chunked_array([coded]), gaps)
