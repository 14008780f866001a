"""Yes/no columns, as ones and zeros."""

from collections.abc import Callable

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import require
from engine.tables.table import Column, category_key, number_column

ANSWERS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t", "да", "д", "истина", "ano", "a", "pravda"), 1.0),
    **dict.fromkeys(("0", "no", "n", "false", "f", "нет", "н", "ложь", "ne", "nepravda"), 0.0),
}


def is_yes_no(column: Column) -> bool:
    if column.kind == "number":
        return all(
            np.all((part == 0) | (part == 1) | np.isnan(part))
            for part in (column.numbers[:100], column.numbers)
        )
    return column.kind == "category" and all(
        category_key(level) in ANSWERS for level in column.categories.levels
    )


def _answers(column: Column) -> Floats:
    codes, levels = column.categories
    return np.array([*(ANSWERS.get(category_key(level), np.nan) for level in levels), np.nan], np.float32)[
        codes
    ]


class YesNoInput(msgspec.Struct, frozen=True, tag="yes_no"):
    name: str

    @classmethod
    def of(cls, column: Column) -> "YesNoInput":
        require(is_yes_no(column), f"This network needs yes/no inputs, and “{column.name}” is not one.")
        return cls(column.name)

    @property
    def weight(self) -> float:
        return 1.0

    @property
    def width(self) -> int:
        return 1

    def gaps(self, column: Column) -> Bools:
        return np.isnan(_answers(column))

    def coder(self, column: Column) -> Callable[[Ints], Floats]:
        answers = _answers(column)
        return lambda rows: answers.take(rows)[None]

    def decode(self, features: Floats) -> Column:
        return number_column(self.name, features[:, 0])
