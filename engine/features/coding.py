"""The fitted coding of the input columns: table to matrix, and cells back to the original units."""

import math
from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import UserError
from engine.core.formatting import quoted
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr
from engine.features.coded_rows import Rows
from engine.features.roles import matching_name
from engine.features.scaling import Scale
from engine.features.yes_no import ANSWERS, YesNoInput
from engine.prepare.ordering import ranks_of
from engine.tables.notation import PLAIN, Notation
from engine.tables.parse.numbers import plain_number
from engine.tables.table import Column, Table, category_column, category_key, number_column

# Gives some rows' features as features x rows, with NaN for gaps.
ColumnCoder = Callable[[Ints], Floats]


class NumberInput(msgspec.Struct, frozen=True, tag="number"):
    """`low` and `high` are the range of the training rows, and `percent` is whether they had that sign."""

    name: str
    weight: float
    scale: Scale
    low: float
    high: float
    percent: bool
    notation: Notation | None = None  # None in a project of format 1
    gap_share: float = 0.0

    @property
    def width(self) -> int:
        return 1

    @property
    def shown_as(self) -> Notation:
        """The notation of figures in this input's units."""
        return self.notation.of_aggregates if self.notation else PLAIN

    def gaps(self, column: Column) -> Bools:
        return np.isnan(column.numbers)

    def coder(self, column: Column) -> ColumnCoder:
        numbers = column.numbers
        return lambda rows: self.scale.apply(numbers.take(rows))[None] * math.sqrt(self.weight)

    def decode(self, features: Floats) -> Column:
        numbers = self.scale.restore(features[:, 0] / math.sqrt(self.weight))
        return number_column(self.name, np.clip(numbers, self.low, self.high), notation=self.shown_as)


class CategoryInput(msgspec.Struct, frozen=True, tag="category"):
    """One feature a level, `height` or 0, so that any two levels are equally far apart."""

    name: str
    weight: float
    levels: tuple[str, ...]
    height: float
    gap_share: float = 0.0

    @property
    def width(self) -> int:
        return len(self.levels)

    def codes(self, column: Column) -> Ints:
        """A category that training never saw counts as a gap."""
        known = {
            key(level): code for key in (_meaning, category_key) for code, level in enumerate(self.levels)
        }
        recoding = [
            known.get(category_key(level), known.get(_meaning(level), -1))
            for level in column.categories.levels
        ]
        return np.array([*recoding, -1], np.int32)[column.categories.codes]

    def gaps(self, column: Column) -> Bools:
        return self.codes(column) < 0

    def coder(self, column: Column) -> ColumnCoder:
        codes = self.codes(column)
        patterns = np.column_stack([np.eye(self.width) * self.height, np.full(self.width, np.nan)])
        return lambda rows: patterns.take(codes.take(rows), axis=1)

    def decode(self, features: Floats) -> Column:
        return category_column(self.name, features.argmax(axis=1), self.levels)


class OrderedInput(CategoryInput, frozen=True, kw_only=True, tag="ordered"):
    """One feature: the rank among `levels`, scaled as a number would be, times `height`."""

    scale: Scale

    @property
    def width(self) -> int:
        return 1

    def ranks(self, column: Column) -> Floats:
        """From 1. A point of the scale that training never saw falls between its neighbours."""
        codes = self.codes(column)
        return np.where(codes >= 0, codes + 1, ranks_of(column, self.levels))

    def gaps(self, column: Column) -> Bools:
        return np.isnan(self.ranks(column))

    def coder(self, column: Column) -> ColumnCoder:
        features = self.scale.apply(self.ranks(column)) * self.height
        return lambda rows: features.take(rows)[None]

    def decode(self, features: Floats) -> Column:
        ranks = np.clip(np.round(self.scale.restore(features[:, 0] / self.height)), 1, len(self.levels))
        return category_column(self.name, ranks.astype(np.int32) - 1, self.levels).ordered(self.levels)


Input = NumberInput | CategoryInput | OrderedInput | YesNoInput


class Coding(msgspec.Struct, frozen=True):
    """`centre` is subtracted last, in float64, so that float32 keeps small differences of large values.

    `row_length` is the usual length of a row if rows are scaled to unit length, else None.
    """

    inputs: tuple[Input, ...]
    centre: tuple[float, ...]
    row_length: float | None

    @property
    def shares(self) -> Floats:
        shares = np.concatenate([np.full(each.width, each.weight / each.width) for each in self.inputs])
        return shares if self.row_length is None else shares / shares.sum()

    @property
    def is_level(self) -> Bools:
        """For each feature, whether it stands for a level of a category."""
        widths = [coded.width for coded in self.inputs]
        return np.repeat([type(coded) is CategoryInput for coded in self.inputs], widths)

    def decode_input(self, wanted: Input, weights: Floats) -> Column:
        """The cells' weights for one input, in its original units."""
        start = sum(each.width for each in self.inputs[: self.inputs.index(wanted)])
        span = slice(start, start + wanted.width)
        return wanted.decode((weights[:, span] + np.array(self.centre[span])) * (self.row_length or 1))


class Coder:
    """A coding bound to a table, whose columns are found by name."""

    def __init__(self, coding: Coding, table: Table) -> None:
        self._coding = coding
        self.columns = input_columns(coding.inputs, table)
        self._coders = []
        gappy, blank = [], np.ones(table.n_rows, bool)
        for each, column in zip(coding.inputs, self.columns, strict=True):
            self._coders.append(each.coder(column))
            gaps = each.gaps(column)
            gappy += [gaps.any()] * each.width
            blank &= gaps
        self._gappy = np.flatnonzero(gappy)
        self.usable: Bools = ~blank & table.is_placeable

    def features(self, rows: Ints) -> Floats:
        """Features x rows, neither centred nor of unit length."""
        return np.vstack([coder(rows) for coder in self._coders])

    def encode(self, rows: Ints, progress: Progress = unwatched) -> Rows:
        centre = np.array(self._coding.centre)[:, None]

        def values_of(span: slice) -> Floats:
            if self._coding.row_length is not None:
                features = self.features(rows[span])
                features /= row_lengths(features)
                features -= centre
                return features.T
            # Each column goes to float32 while it is still in the processor's cache.
            centred, start = np.empty((len(centre), len(rows[span])), np.float32), 0
            for coder in self._coders:
                features = coder(rows[span])
                place = slice(start, start + len(features))
                np.subtract(features, centre[place], out=centred[place], casting="same_kind")
                start = place.stop
            return centred.T

        return Rows.pack(len(rows), values_of, self._gappy, self._coding.shares, progress)


def _meaning(level: str) -> float | str:
    """Programs respell codes and answers: 01 as 1 or 1.0, and TRUE as 1 or ИСТИНА."""
    key = category_key(level)
    number = ANSWERS.get(key, plain_number(key))
    return key if number is None else number


def row_lengths(features: Floats) -> Floats:
    """The length of each row of `features` (features x rows), or 1 where it has none."""
    lengths = np.sqrt(np.nansum(features**2, axis=0))
    return np.where(lengths > 0, lengths, 1)


def input_columns(inputs: Sequence[Input], table: Table) -> list[Column]:
    """The table's column for each input, found in any case or spacing. Missing ones are refused together."""
    names = [column.name for column in table.columns]
    found = {each.name: matching_name(each.name, names) for each in inputs}
    if missing := [quoted(name) for name, match in found.items() if match is None]:
        raise UserError(
            tr(
                "{file} lacks what the model needs: {names}. Add or rename the columns.",
                file=table.name,
                names=", ".join(missing),
            )
        )
    return [table.column(name) for name in found.values() if name is not None]
