"""Columns that nearly repeat each other, and so give one thing a double say in the clusters."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.tables.table import Column

_ALIKE = 0.95
# On few rows a correlation must also lie this many standard errors from 0, as there may be millions of pairs.
_STANDARD_ERRORS = 7
_SAMPLE_ENTRIES, _SAMPLE_ROWS = 1_000_000, (400, 2000)
_MOST_CODES = 50
# Two rare flags agree by chance, unless several rows have both.
_FEWEST_ROWS = 5


def repeating_columns(
    columns: Sequence[Column], totals: Bools, progress: Progress = unwatched
) -> list[tuple[str, ...]]:
    """Sets of names, each a column followed by the later ones that nearly repeat it.

    Numbers are compared by Spearman's correlation, of either sign. A category is compared with other
    categories and with numeric codes by whether they put the same pairs of rows together (Hubert's gamma),
    so the values need not be spelt alike. Both are judged on a sample of the rows.
    """
    if len(columns) < 2:
        return []
    rng, data_rows = generator(0, "repeats"), np.flatnonzero(~totals)
    size = int(np.clip(_SAMPLE_ENTRIES // len(columns), *_SAMPLE_ROWS))
    rows = data_rows[sample_indices(len(data_rows), size, rng)]
    first, second = rng.integers(len(rows), size=(2, size))
    ranks: dict[int, Floats] = {}
    together: dict[int, Floats] = {}
    for position, column in enumerate(columns):
        progress(0.5 * position / len(columns))
        values = _values(column, rows)
        known = ~np.isnan(values)
        _, codes, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        if counts.sum() - counts.max(initial=0) < _FEWEST_ROWS:
            continue
        if column.kind == "number":
            ranks[position] = np.full(len(rows), np.nan)
            ranks[position][known] = (np.cumsum(counts) - counts / 2)[codes]
        if len(counts) <= min(_MOST_CODES, known.sum() / 2):
            compared = known[first] & known[second] & (first != second)
            together[position] = np.where(compared, values[first] == values[second], np.nan)

    alike = np.zeros((len(columns), len(columns)), bool)
    is_category = np.array([column.kind != "number" for column in columns])
    if together and is_category.any():
        alike[np.ix_(list(together), list(together))] = _correlated(list(together.values()), len(rows))
        alike &= is_category | is_category[:, None]
    progress(0.75)
    if ranks:
        alike[np.ix_(list(ranks), list(ranks))] = _correlated(list(ranks.values()), len(rows))
    return [tuple(columns[position].name for position in members) for members in _sets(alike)]


def _values(column: Column, rows: Ints) -> Floats:
    """Numbers, or the codes of categories; NaN for a gap."""
    if column.kind == "number":
        return column.numbers[rows]
    codes = column.categories.codes[rows]
    return np.where(codes < 0, np.nan, codes)


def _correlated(series: Sequence[Floats], n_rows: int) -> Bools:
    """Series x series: whether two are closely correlated over the places where both are known."""
    stacked = np.array(series, np.float32)
    known = (~np.isnan(stacked)).astype(np.float32)
    means = np.nansum(stacked, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(stacked - means)
    if known.all():
        counts = np.full((1, 1), stacked.shape[1], np.float32)
        sums, squares = np.zeros((1, 1), np.float32), np.sum(centred**2, axis=1, keepdims=True)
    else:
        counts, sums, squares = np.maximum(known @ known.T, 1), centred @ known.T, centred**2 @ known.T
    covariance = centred @ centred.T - sums * sums.T / counts
    spread = np.sqrt(np.maximum(squares - sums**2 / counts, 0))
    # Fisher's z has a standard error of 1 / sqrt(n - 3).
    degrees = np.maximum(np.minimum(counts, n_rows) - 3, 1)
    needed = np.maximum(np.tanh(_STANDARD_ERRORS / np.sqrt(degrees)), _ALIKE)
    above, below = (centred > 0).astype(np.float32), (centred < 0).astype(np.float32)
    crossed = above @ below.T
    shared = np.where(
        covariance > 0, np.minimum(above @ above.T, below @ below.T), np.minimum(crossed, crossed.T)
    )
    return np.asarray((shared >= _FEWEST_ROWS) & (np.abs(covariance) >= needed * spread * spread.T))


def _sets(alike: Bools) -> list[Ints]:
    """Every member repeats the first itself, so a chain of neighbours, such as years, is not one set."""
    free = np.ones(len(alike), bool)
    sets: list[Ints] = []
    for position in np.flatnonzero(np.triu(alike, 1).any(axis=1)):
        if free[position]:
            free[: position + 1] = False
            if len(repeats := np.flatnonzero(alike[position] & free)):
                free[repeats] = False
                sets.append(np.append(position, repeats))
    return sets
