"""Figures for each key of a grouping, worked out from its lines."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import require
from engine.core.threads import spans
from engine.core.translation import tr
from engine.prepare.columns import date_column
from engine.prepare.formula.values import without_noise
from engine.prepare.keys import keys_of
from engine.prepare.steps import Statistic
from engine.tables.entries import PIECE_ROWS
from engine.tables.notation import PLAIN
from engine.tables.table import Column, number_column

MEAN_DIGITS = 8
_GLANCE_LINES = 50_000


@dataclass(frozen=True)
class Buckets:
    """Each line's row in the grouped table. A line that does not count has `size`, one past the last."""

    rows: Ints
    size: int

    @cached_property
    def counted(self) -> Bools:
        return self.rows < self.size

    def count(self, lines: Bools | slice = slice(None)) -> Ints:
        return np.bincount(self.rows[lines], minlength=self.size + 1)[:-1]

    def total(self, column: Column) -> Floats:
        """The sum of the values that are there; a gap if none is."""
        numbers = np.nan_to_num(column.numbers) if column.missing else column.numbers
        totals = self._sums(numbers)
        # Purchases and returns that cancel leave rounding noise in place of zero.
        if (numbers < 0).any():
            totals[np.abs(totals) < 1e-12 * self._sums(np.abs(numbers))] = 0
        totals = without_noise(totals)
        return np.where(self.count(~column.gaps) > 0, totals, np.nan) if column.missing else totals

    def _sums(self, numbers: Floats) -> Floats:
        sums = np.zeros(self.size + 1)
        np.add.at(sums, self.rows, numbers)  # bincount would first copy both arrays
        return sums[:-1]

    def extreme(self, pick: np.ufunc, numbers: Floats) -> Floats:
        """`pick` is np.fmin or np.fmax."""
        extremes = np.full(self.size + 1, np.nan)
        pick.at(extremes, self.rows, numbers)
        return extremes[:-1]

    def distinct(self, column: Column) -> Ints:
        """How many different values each row has. Every gap counts as a value of its own."""
        codes, bound = keys_of(column)
        owner, parts = np.full(bound + 1, self.size, np.int32), spans(len(codes), PIECE_ROWS)
        for part in parts:
            owner[codes[part]] = self.rows[part]
        # An order nearly always has one customer, so only the exceptions need sorting.
        others = np.concatenate([owner.take(codes[part]) != self.rows[part] for part in parts]) & ~column.gaps
        pairs = np.unique(self.rows[others].astype(np.int64) * bound + codes[others])
        counts = np.zeros(self.size + 1, np.int64)
        for rows in (owner[:-1], pairs // max(bound, 1), self.rows[column.gaps]):
            np.add.at(counts, rows, 1)
        return counts[:-1]

    def commonest_lines(self, column: Column) -> Ints:
        """For each row, a line that holds its commonest value; of equally common ones, the first met."""
        codes, bound = keys_of(column)
        pairs = self.rows.astype(np.int64) * (bound + 1) + codes + 1
        _, lines, counts = np.unique(pairs, return_index=True, return_counts=True)
        counts[column.gaps[lines]] = 0
        lines = lines[np.lexsort((lines, -counts, self.rows[lines]))]
        return lines[np.searchsorted(self.rows[lines], np.arange(self.size))]

    def constant_lines(self, column: Column) -> Ints | None:
        """For each row, a line that holds its only value, gaps aside; None if some row has two values."""
        if len(column) > 2 * _GLANCE_LINES:
            start = np.arange(_GLANCE_LINES)
            if replace(self, rows=self.rows[start]).constant_lines(column.take(start)) is None:
                return None
        values = column.numbers if column.kind in ("number", "date") else keys_of(column).codes
        filled = np.flatnonzero(~column.gaps & self.counted)
        lines = np.zeros(self.size + 1, np.int64)
        lines[self.rows] = np.arange(len(column))
        lines[self.rows[filled]] = filled
        return lines[:-1] if np.array_equal(values[lines[self.rows[filled]]], values[filled]) else None


def summarise(buckets: Buckets, column: Column, statistic: Statistic) -> Column:
    """The column named "<column> <statistic>"."""
    name = f"{column.name} {statistic}"
    if statistic == "count":
        return number_column(name, buckets.count(~column.gaps))
    if statistic == "commonest":
        return replace(column.take(buckets.commonest_lines(column)), name=name)
    notation = column.notation.of_aggregates
    if statistic in ("min", "max"):
        require_numbers(column, dates_too=True)
        extremes = buckets.extreme(np.fmin if statistic == "min" else np.fmax, column.numbers)
        if column.kind == "date":
            return date_column(name, extremes)
        return number_column(name, extremes, notation=notation)
    require_numbers(column)
    totals = buckets.total(column)
    if statistic == "sum":
        return number_column(name, totals, notation=notation if notation.measure == "duration" else PLAIN)
    means = without_noise(totals / np.maximum(buckets.count(~column.gaps), 1), MEAN_DIGITS)
    return number_column(name, means, notation=notation)


def require_numbers(column: Column, dates_too: bool = False) -> None:
    """Refuse a column that cannot be counted with."""
    require(
        column.kind in ("number", "empty") or (dates_too and column.kind == "date"),
        tr("“{name}” does not hold numbers. Choose another column, or change its kind.", name=column.name),
    )
