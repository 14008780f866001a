"""The yes-or-no questions that a rule may ask about a column: round thresholds, and sets of categories."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, cross_counts
from engine.tables.table import Column

GAP = -1

_QUANTILES = np.linspace(0, 1, 25)
# A cluster's own ends put a threshold into the space between it and the next, however few its rows.
_CLUSTER_QUANTILES = (0, 0.03, 0.15, 0.85, 0.97, 1)
_LONGEST_LIST = 6
_LISTED_LEVELS = 50
# A value of so many letters counts half as much again, so that of two equal questions the plainer wins.
_LONG_NAME = 40


class Question(NamedTuple):
    """Whether a row is in one of these `bands`. `length` counts the digits or the values to be read."""

    bands: frozenset[int]
    length: float


@dataclass(frozen=True, eq=False)
class BandedColumn:
    """A column whose sampled rows are sorted into bands: its categories, or the spans between `thresholds`.

    `of_row` is each sampled row's band, or GAP. `bands` are all that the whole column can have.
    """

    column: Column
    thresholds: Floats | None
    of_row: Ints
    bands: frozenset[int]
    questions: tuple[Question, ...]

    @classmethod
    def of(cls, column: Column, rows: Ints, labels: Ints) -> "BandedColumn":
        """`rows` are the sample's positions, and `labels` their clusters."""
        gap = {GAP} if column.data_gaps else set()
        questions = [Question(frozenset(gap), 1)] if gap else []
        if not has_amounts(column):
            codes, levels = column.categories
            if column.order:
                questions += _rising_questions([1] * (len(levels) - 1), gap)
            else:
                questions += _level_questions(codes[rows], levels, labels)
            return cls(column, None, codes[rows], frozenset({*range(len(levels)), *gap}), tuple(questions))
        numbers = column.numbers[rows]
        known = ~np.isnan(numbers)
        digits = _round_thresholds(numbers[known], labels[known]) if known.any() else {}
        questions += _rising_questions(list(digits.values()), gap)
        thresholds = np.array(list(digits))
        of_row = np.where(known, np.searchsorted(thresholds, numbers, side="right"), GAP)
        return cls(column, thresholds, of_row, frozenset({*range(len(digits) + 1), *gap}), tuple(questions))

    def answers(self) -> np.ndarray:
        """Questions x bands. The last band is the gap, so that a row's band is its index."""
        answers = np.zeros((len(self.questions), max(self.bands) + 2), bool)
        for answer, question in zip(answers, self.questions, strict=True):
            answer[list(question.bands)] = True
        return answers


def has_amounts(column: Column) -> bool:
    """Whether rules compare the column with thresholds. A tick is a number only to this program."""
    return column.kind == "number" and column.notation.measure != "tick"


def _rising_questions(lengths: Sequence[float], gap: set[int]) -> Iterator[Question]:
    """Whether a row is above each border between bands, with the gaps on either side."""
    for band, length in enumerate(lengths, 1):
        above = frozenset(range(band, len(lengths) + 1))
        yield Question(above, length)
        if gap:
            yield Question(above | gap, length)


def _round_thresholds(numbers: Floats, labels: Ints) -> dict[float, float]:
    """In ascending order, each with its number of digits."""
    quantiles = np.quantile(numbers, _QUANTILES, method="nearest")
    ends = [
        np.quantile(numbers[labels == cluster], _CLUSTER_QUANTILES, method="nearest")
        for cluster in np.unique(labels)
    ]
    spread = float(quantiles[-3] - quantiles[2]) or float(quantiles[-1] - quantiles[0])
    marks = np.unique(np.concatenate([quantiles, *ends])).tolist()
    return dict(filter(None, (_roundest(low, high, spread) for low, high in pairwise(marks))))


def _roundest(low: float, high: float, spread: float) -> tuple[float, float] | None:
    """The roundest number above `low` and up to `high`, and its digits; a last 5 counts as half a digit.

    It has more than two only where the column's `spread` calls for them, as with years.
    """
    if low < 0 <= high:
        return 0.0, 1
    first = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(first, first - 15, -1):
        for step in (5, 1):
            size, digits = float(f"{step}e{power}"), first - power + (0.5 if step == 5 else 1)
            if not size or (digits > 2 and size < spread / 100):
                return None
            middle = (low / size + high / size) / 2
            for multiple in (round(middle), math.ceil(middle)):
                if low < (number := float(f"{multiple * step}e{power}")) <= high:
                    return number, max(digits, 1)
    return None


def _level_questions(codes: Ints, names: Sequence[str], labels: Ints) -> list[Question]:
    """Each level alone, and the few in which a cluster is commonest or rarest (Breiman et al., 1984)."""
    counts = cross_counts(codes, labels, len(names), int(labels.max()) + 1)
    sizes = counts.sum(axis=1)
    levels = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _LISTED_LEVELS)]
    sets = dict.fromkeys(frozenset({level}) for level in levels.tolist())
    for shares in (counts[levels] / sizes[levels, None]).T:
        ranked = levels[np.argsort(shares, kind="stable")].tolist()
        for length in range(2, min(len(levels) // 2, _LONGEST_LIST) + 1):
            sets |= dict.fromkeys((frozenset(ranked[:length]), frozenset(ranked[-length:])))
    lengths = [1 + min(len(name), _LONG_NAME) / _LONG_NAME / 2 for name in names]
    return [Question(bands, sum(lengths[level] for level in bands)) for bands in sets]
