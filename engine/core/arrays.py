"""The array types that pass between modules, and the small array operations that several stages need."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def count_codes(codes: Ints, n_codes: int) -> Ints:
    """How many rows have each code, such as a cell or a category; rows with -1 are left out."""
    return np.bincount(codes + 1, minlength=n_codes + 1)[1:]


def as_codes(values: Floats) -> Ints:
    """Codes that were held as floats, with -1 in place of NaN."""
    return np.nan_to_num(values, nan=-1).astype(np.int32)


def cross_counts(first: Ints, second: Ints, n_first: int, n_second: int) -> Ints:
    """How many rows have each pair of codes; rows with -1 in either are left out."""
    known = (first >= 0) & (second >= 0)
    pairs = first[known].astype(np.int64) * n_second + second[known]
    return np.bincount(pairs, minlength=n_first * n_second).reshape(n_first, n_second)


def ceil_div(amount: int, size: int) -> int:
    """How many parts of this size it takes to hold the amount."""
    return math.ceil(amount / size)


def every_nth(length: int, most: int) -> slice:
    """An even thinning of `length` positions that leaves no more than `most`."""
    return slice(None, None, max(1, ceil_div(length, most)))
