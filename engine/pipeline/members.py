"""Who lies where on the map: the rows' names and, with a column of times, each member's way over it.

A member is whatever bears a name, such as a country. It has one row, or one for each time.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Floats, Ints
from engine.core.sampling import thinned
from engine.core.threads import spans
from engine.features.coding import Coder
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import holds_classes
from engine.tables.entries import all_whole, to_numpy, whole_text
from engine.tables.table import Column

_SAMPLE_ROWS = 500
_BLOCK_ROWS = 20_000
_LONGEST_NAME = 60
_YEARS = (1500, 2200)


def name_columns(analysis: Analysis) -> list[Column]:
    """The columns that can name the rows."""
    return [column for column in _used(analysis) if column.kind != "empty"]


def time_columns(analysis: Analysis) -> list[Column]:
    """The columns that can put a member's rows in order."""
    return [column for column in _used(analysis) if column.kind in ("date", "number", "category")]


def category_columns(analysis: Analysis) -> list[Column]:
    """The columns whose shares can be shown: a target of classes first, then those with fewest categories."""
    columns = [column for column in _used(analysis) if column.kind == "category"]
    columns.sort(key=lambda column: (len(column.categories.levels) < 2, len(column.categories.levels)))
    if (target := analysis.target) is not None and target.kind != "text" and holds_classes(target):
        return [target, *(column for column in columns if column is not target)]
    return columns


def suggest_names(analysis: Analysis) -> Column | None:
    """The column that best tells the rows apart, in words rather than in codes. None if none does."""
    table, roles = analysis.table, {plan.name: plan.role for plan in analysis.plans}
    some = thinned(np.arange(table.n_rows), _SAMPLE_ROWS)
    best, most = None, 0.0
    for column in name_columns(analysis):
        # What is trained on describes a row, and does not name it.
        if roles[column.name] == "input" or column.kind == "date":
            continue
        if column.kind == "number" and (roles[column.name] == "target" or not _holds_codes(column, some)):
            continue
        texts = set(column.texts(some[~column.gaps[some]]))
        if len(texts) < min(len(some) / 2, 20) or np.mean([len(text) for text in texts]) > _LONGEST_NAME:
            continue
        in_words = np.mean([not any(sign.isdigit() for sign in text) for text in texts])
        if (score := len(texts) * (0.05 + in_words)) > most:
            best, most = column, score
    return best


def suggest_times(analysis: Analysis, names: Column) -> Column | None:
    """A column of dates or years that tells apart the rows of one name, if names repeat."""
    codes = _codes(names)
    known = np.flatnonzero(codes >= 0)
    if len(known) < 1.5 * (codes.max() + 1):
        return None
    for column in time_columns(analysis):
        if column is not names and (column.kind == "date" or _holds_years(column)):
            times = _codes(column)[known] + 1
            pairs = np.unique(codes[known] * (times.max() + 1) + times)
            if len(pairs) >= 1.5 * (codes.max() + 1):
                return column
    return None


@dataclass(frozen=True)
class Members:
    """An analysis's rows by name, and by time if there is a column of `times`.

    Rows in no cell, or without a name or a time, are left out. A member is known by its number from 0.
    """

    analysis: Analysis
    names: Column
    times: Column | None = None

    @cached_property
    def rows(self) -> Ints:
        """The positions of the rows, member by member and each member's in order of time."""
        known = (self.analysis.placement.cells >= 0) & ~self.names.gaps
        if self.times is None:
            return np.flatnonzero(known)
        rows = np.flatnonzero(known & ~self.times.gaps)
        return rows[np.lexsort((self._moments[rows], self._name_codes[rows]))]

    @cached_property
    def _name_codes(self) -> Ints:
        return _codes(self.names)

    @cached_property
    def _moments(self) -> Ints:
        assert self.times is not None
        return _codes(self.times)

    @cached_property
    def _bounds(self) -> Ints:
        """Where in `rows` each member begins, and where the last one ends."""
        if self.times is None:
            return np.arange(len(self.rows) + 1)
        return np.append(np.flatnonzero(np.diff(self._name_codes[self.rows], prepend=-1)), len(self.rows))

    @property
    def first_rows(self) -> Ints:
        return self.rows[self._bounds[:-1]]

    @property
    def last_rows(self) -> Ints:
        return self.rows[self._bounds[1:] - 1]

    def rows_of(self, member: int) -> Ints:
        """One member's rows, in order of time."""
        return self.rows[self._bounds[member] : self._bounds[member + 1]]

    @cached_property
    def periods(self) -> Ints:
        """A row for each of the times, in their order."""
        if self.times is None:
            return self.rows[:0]
        return self.rows[np.unique(self._moments[self.rows], return_index=True)[1]]

    def rows_at(self, period: int) -> Ints:
        """The rows that have the same time as the row at the position `period`."""
        rows: Ints = self.rows[self._moments[self.rows] == self._moments[period]]
        return rows

    def are_at_one_time(self, rows: Ints) -> bool:
        return bool((self._moments[rows] == self._moments[rows[0]]).all())

    @cached_property
    def changes(self) -> Ints:
        """How often each member changed cluster."""
        labels = self.analysis.membership.labels[self.rows]
        so_far = np.cumsum(np.diff(labels, prepend=labels[:1]) != 0)
        changes: Ints = so_far[self._bounds[1:] - 1] - so_far[self._bounds[:-1]]
        return changes

    @cached_property
    def by_movement(self) -> Ints:
        """The members: first those that changed cluster, and within each kind those that went farthest."""
        network, cells = self.analysis.model.network, self.analysis.placement.cells
        coder, firsts, lasts = Coder(network.coding, self.analysis.table), self.first_rows, self.last_rows
        lengths: Floats = np.zeros(len(firsts))
        # By the rows themselves: a row that its cluster keeps from its nearest cell would seem to leap.
        for span in spans(len(firsts), _BLOCK_ROWS):
            ends = coder.encode(lasts[span]).filled(network.weights[cells[lasts[span]]])
            lengths[span] = coder.encode(firsts[span]).distances(ends)
        return np.lexsort((-lengths, self.changes == 0))


def _used(analysis: Analysis) -> list[Column]:
    planned = zip(analysis.table.columns, analysis.plans, strict=True)
    return [column for column, plan in planned if plan.role != "unused"]


def _holds_codes(column: Column, some: Ints) -> bool:
    return all_whole(column.numbers[some]) and not _holds_years(column)


def _holds_years(column: Column) -> bool:
    if column.kind != "number" or column.missing == len(column):
        return False
    low, high = column.extent
    return _YEARS[0] <= low and high <= _YEARS[1] and all_whole(column.data_numbers())


def _codes(column: Column) -> Ints:
    """Equal values get one number, from 0, in the values' order unless they are free text; gaps get -1.

    `Column.categories` would make a Python string of each of a million names.
    """
    if column.kind == "category":
        return column.categories.codes.astype(np.int64)
    if column.kind == "text":
        texts = pc.utf8_lower(pc.utf8_trim_whitespace(whole_text(column.entries)))
        values = to_numpy(pc.index_in(texts, pc.unique(texts)))
    else:
        values = column.numbers
    codes = np.full(len(column), -1, np.int64)
    codes[~column.gaps] = np.unique(values[~column.gaps], return_inverse=True)[1]
    return codes
