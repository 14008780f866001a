"""What a rule asks of one column."""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools
from engine.rules.questions import GAP, BandedColumn
from engine.tables.table import Column


@dataclass(frozen=True)
class Range:
    """Holds for the numbers from `low` to under `high`, and for a gap if `gaps` is set."""

    column: Column
    low: float
    high: float
    gaps: bool

    @property
    def only_gaps(self) -> bool:
        return self.low >= self.high

    def holds(self) -> Bools:
        numbers = self.column.numbers
        inside = (numbers >= self.low) & (numbers < self.high)
        return inside | self.column.gaps if self.gaps else inside


@dataclass(frozen=True)
class Among:
    """Holds for the categories with these `codes`, or for all others if `negated`; for a gap if `gaps`."""

    column: Column
    codes: tuple[int, ...]
    negated: bool
    gaps: bool

    @property
    def only_gaps(self) -> bool:
        return not self.codes and not self.negated

    @property
    def levels(self) -> list[str]:
        return [self.column.categories.levels[code] for code in self.codes]

    def holds(self) -> Bools:
        codes, levels = self.column.categories
        listed = np.isin(np.arange(len(levels)), self.codes)
        return np.append(listed != self.negated, self.gaps)[codes]


Condition = Range | Among


def condition_of(banded: BandedColumn, bands: frozenset[int]) -> Condition:
    """The condition that holds in these bands of the column. Of two ways to list categories, the shorter."""
    gaps, values = GAP in bands, sorted(bands - {GAP})
    if banded.thresholds is None:
        others = sorted(banded.bands - bands - {GAP})
        negated = not others if banded.column.order else len(others) < len(values)
        return Among(banded.column, tuple(others if negated else values), negated, gaps)
    if not values:
        return Range(banded.column, math.inf, -math.inf, gaps)
    ends = [-math.inf, *banded.thresholds.tolist(), math.inf]
    return Range(banded.column, ends[values[0]], ends[values[-1] + 1], gaps)
