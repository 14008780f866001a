"""A table in memory, and where it came from. The rest of the program gets its table types from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError
from engine.core.translation import Text, tr
from engine.tables.categories import Categories, category_key
from engine.tables.column import Column, RowChoice, category_column, number_column, row_indices
from engine.tables.reading import Reading

__all__ = [
    "Categories",
    "Column",
    "Source",
    "Table",
    "category_column",
    "category_key",
    "new_table",
    "number_column",
    "unique_name",
]


@dataclass(frozen=True)
class Source:
    """The file that a table came from, how it was read, and what the user should know of that."""

    path: Path | None = None
    reading: Reading = field(default_factory=Reading)  # as really used: None only where it does not apply
    sheets: tuple[str, ...] = ()
    sample_words: tuple[str, ...] = ()  # non-ASCII words, by which to judge the encoding
    notes: tuple[Text, ...] = ()
    hidden_rows: int = 0  # how many of the rows their sheet hides, whether or not they were left out

    @property
    def sentences(self) -> tuple[str, ...]:
        """The notes, in the user's language."""
        return tuple(map(str, self.notes))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, with each row's number in the source."""

    name: str
    columns: tuple[Column, ...]
    totals: Bools = field(repr=False)  # rows verified as sums of other rows
    row_numbers: Ints = field(repr=False)  # in the source, from 1
    source: Source
    excluded: Bools | None = field(default=None, repr=False)  # rows that a filter keeps out of training
    unlabelled: Bools | None = field(default=None, repr=False)  # those of them that get no cluster either

    def __post_init__(self) -> None:
        if (aside := ~self.is_placeable).any():
            # Columns that know these rows already stay the same objects, with what they have worked out.
            known = next((column.aside for column in self.columns if column.aside is not None), aside)
            aside = known if np.array_equal(known, aside) else aside
            object.__setattr__(self, "columns", tuple(column.with_aside(aside) for column in self.columns))

    @property
    def is_data(self) -> Bools:
        """The rows to learn from: neither totals nor excluded."""
        return ~self.totals if self.excluded is None else ~(self.totals | self.excluded)

    @property
    def is_placeable(self) -> Bools:
        """The rows that may get a cluster."""
        return ~self.totals if self.unlabelled is None else ~(self.totals | self.unlabelled)

    @property
    def n_rows(self) -> int:
        """How many rows there are, totals included."""
        return len(self.row_numbers)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {category_key(column.name): column for column in reversed(self.columns)}

    def get(self, name: str) -> Column | None:
        """The column of this name or, failing that, of this name in another case or spacing."""
        return self._by_name[name] if name in self._by_name else self._by_key.get(category_key(name))

    def column(self, name: str) -> Column:
        """As `get`, but a name that is not found is refused."""
        if (column := self.get(name)) is None:
            raise UserError(tr("{file} has no column “{name}”.", file=self.name, name=name))
        return column

    def position_of(self, row_number: int) -> int:
        """Where the row lies that the spreadsheet shows under this number."""
        found = np.flatnonzero(self.row_numbers == min(row_number, np.iinfo(np.int32).max))
        if not len(found):
            raise UserError(tr("Row {row} is not among the rows of {file}.", row=row_number, file=self.name))
        return int(found[0])

    def take(self, rows: RowChoice) -> "Table":
        """The table with only these rows."""
        rows = row_indices(rows)
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(
            self,
            columns=columns,
            totals=self.totals[rows],
            row_numbers=self.row_numbers[rows],
            excluded=None if self.excluded is None else self.excluded[rows],
            unlabelled=None if self.unlabelled is None else self.unlabelled[rows],
        )

    def excluding(self, rows: Bools, label: bool) -> "Table":
        """With these rows kept out of training too. Unless they are to get a `label`, they get no cluster."""
        excluded = (~self.is_data | rows) & ~self.totals
        unlabelled = self.unlabelled if label else (~self.is_placeable | rows) & ~self.totals
        return replace(self, excluded=excluded, unlabelled=unlabelled)

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        """The same rows with other columns."""
        return replace(self, columns=tuple(columns))


def new_table(name: str, columns: Sequence[Column], source: Source | None = None) -> Table:
    """A table of results. Given a source, it is written in that source's dialect."""
    rows = len(columns[0])
    return Table(name, tuple(columns), np.zeros(rows, dtype=bool), np.arange(rows) + 1, source or Source())


def unique_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, or `wanted_2` and so on. Names that differ only in case clash, as they do in Excel."""
    used = {name.casefold() for name in taken}
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in used)
