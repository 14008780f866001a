"""Yes/no columns, as ones and zeros. Numbers may say it with 1 and 0, or with +1 and -1."""

from collections.abc import Callable

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import require
from engine.core.translation import tr
from engine.tables.parse.ticks import tick_column
from engine.tables.table import Column, category_key, number_column

ANSWERS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t", "да", "д", "истина", "ano", "a", "pravda"), 1.0),
    **dict.fromkeys(("0", "no", "n", "false", "f", "нет", "н", "ложь", "ne", "nepravda"), 0.0),
}


def is_yes_no(column: Column) -> bool:
    """Whether every value is 1 or 0, or every value +1 or -1, or every value a word for yes or no."""
    if column.kind == "number":
        no = -1 if column.extent[0] < 0 else 0
        return all(
            np.all((part == no) | (part == 1) | np.isnan(part))
            for part in (column.data_numbers(slice(100)), column.data_numbers())
        )
    return column.kind == "category" and all(
        category_key(level) in ANSWERS for level in column.categories.levels
    )


class YesNoInput(msgspec.Struct, frozen=True, tag="yes_no"):
    """An input that is coded as a plain 1 or 0, for the networks that take nothing else."""

    name: str
    ticks: bool = False  # a blank means no
    signed: bool = False  # -1 means no; beside zeros it is a code for no answer, and so a gap

    @classmethod
    def of(cls, column: Column) -> "YesNoInput":
        """The input for this column, which is refused unless it is yes/no."""
        message = tr(
            "This network needs yes/no inputs (words, 1 and 0, or +1 and −1), and “{name}” is not one.",
            name=column.name,
        )
        require(is_yes_no(column), message)
        signed = column.kind == "number" and column.extent[0] != 0
        return cls(column.name, ticks=column.notation.measure == "tick", signed=signed)

    @property
    def weight(self) -> float:
        """Always 1."""
        return 1.0

    @property
    def width(self) -> int:
        """How many features it takes."""
        return 1

    def gaps(self, column: Column) -> Bools:
        """Which rows have no answer."""
        return np.isnan(self._read(column))

    def coder(self, column: Column) -> Callable[[Ints], Floats]:
        """A function from rows' positions to their features, shaped 1 x rows."""
        answers = self._read(column)
        return lambda rows: answers.take(rows)[None]

    def decode(self, features: Floats) -> Column:
        """The features, shaped rows x 1, as a column."""
        return number_column(self.name, features[:, 0])

    def _read(self, column: Column) -> Floats:
        """In a few new rows, ticks may be all filled or all blank, and so not be read as ticks."""
        if self.ticks and not (column.missing < len(column) and is_yes_no(column)):
            column = tick_column(column.name, column.entries)
        meanings = {**ANSWERS, "+1": 1.0, "-1": 0.0} if self.signed else ANSWERS
        codes, levels = column.categories
        of_level = [meanings.get(category_key(level), np.nan) for level in levels]
        return np.array([*of_level, np.nan], np.float32)[codes]
