"""Finding the columns that a step names, and making the ones that it adds."""

import difflib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.tables.entries import Array, to_mask
from engine.tables.parse.dates import DAY
from engine.tables.reading import Kind
from engine.tables.table import Column, Table

_MOST_CATEGORIES = 1000


class ColumnFinder:
    """Finds a table's columns by name, in any case or spacing, and notes in `used` their kinds."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.used: dict[Column, Kind | None] = {}

    def find(self, name: str, any_kind: bool = False) -> Column:
        """A key may be of `any_kind` in a later file."""
        column = self.table.get(name)
        if column is None:
            raise UserError(self._lack(name))
        self.used[column] = self.used.get(column) or (None if any_kind else column.kind)
        return column

    def _lack(self, name: str) -> str:
        file, names = self.table.name, [column.name for column in self.table.columns]
        if close := difflib.get_close_matches(name, names, 1, 0.7):
            return tr(
                "{file} has no column “{name}”. Did you mean “{close}”?", file=file, name=name, close=close[0]
            )
        return tr("{file} has no column “{name}”.", file=file, name=name)


def date_column(name: str, milliseconds: Floats) -> Column:
    """A column of dates from milliseconds since 1970; NaN is a gap."""
    gaps = np.isnan(milliseconds)
    whole = np.where(gaps, 0, milliseconds).round().astype(np.int64)
    entries = pa.array(whole, pa.timestamp("ms"), mask=gaps)
    if not (whole % DAY).any():
        entries = entries.cast(pa.date32())
    return Column(name, "date", pa.chunked_array([entries]), gaps, np.where(gaps, np.nan, whole))


def words_column(name: str, text: Array) -> Column:
    """A column of categories or, where there are very many, of free text; null is a gap."""
    many = pc.count_distinct(text).as_py() > _MOST_CATEGORIES
    return Column(name, "text" if many else "category", pa.chunked_array([text]), to_mask(text.is_null()))
