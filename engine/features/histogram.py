"""A glance at a column's values."""

from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats, Ints, count_codes
from engine.core.sampling import generator, sample_indices
from engine.tables.table import Column

_BARS = 12
_SAMPLE_ROWS = 5000


@lru_cache(maxsize=1)
def _sampled_rows(length: int) -> Ints:
    return sample_indices(length, _SAMPLE_ROWS, generator(0, "histogram"))


def histogram(column: Column) -> Floats:
    """Counts over the range of numbers or dates, of ordered answers, or of the commonest categories."""
    rows = _sampled_rows(len(column))
    if column.order:
        return count_codes(column.categories.codes[rows], len(column.order)).astype(float)
    if column.kind == "category":
        return np.sort(np.bincount(column.categories.codes[rows] + 1)[1:])[::-1][:_BARS].astype(float)
    if column.kind not in ("number", "date"):
        return np.zeros(0)
    numbers = column.data_numbers(rows)
    if not len(numbers := numbers[~np.isnan(numbers)]):
        return np.zeros(0)
    steps = np.arange(1, _BARS) / _BARS
    edges = numbers.min() * (1 - steps) + numbers.max() * steps
    return np.bincount(np.searchsorted(edges, numbers), minlength=_BARS).astype(float)
