"""What the rows of each cell have in common."""

import numpy as np

from engine.core.arrays import Floats, Ints, count_codes
from engine.features.coded_rows import Rows
from engine.som.search import nearest_cells


def mean_by_cell(cells: Ints, numbers: Floats, n_cells: int) -> Floats:
    """The mean of each cell's numbers; NaN for a cell without any."""
    known = (cells >= 0) & ~np.isnan(numbers)
    if not known.all():
        cells, numbers = cells[known], numbers[known]
    counts = np.bincount(cells, minlength=n_cells)
    means = np.full(n_cells, np.nan)
    np.divide(np.bincount(cells, numbers, n_cells), counts, out=means, where=counts > 0)
    return means


def pooled_means(cells: Ints, numbers: Floats, weights: Floats, fewest: int) -> Floats:
    """Each cell's mean, joined by the most similar cells' rows until there are at least `fewest`."""
    counts, means = count_codes(cells, len(weights)), mean_by_cell(cells, numbers, len(weights))
    known = np.flatnonzero(counts)
    nearest = known[nearest_cells(Rows.of(weights), weights[known], fewest)]
    joined = counts[nearest] * (counts[nearest].cumsum(axis=1) - counts[nearest] < fewest)
    pooled = (means[nearest] * (joined / joined.sum(axis=1, keepdims=True))).sum(axis=1)
    return np.where(counts >= fewest, means, pooled)


def majority_by_cell(cells: Ints, codes: Ints, n_cells: int) -> Ints:
    """The commonest code in each cell.

    -1 for a cell without a value. A draw goes to the code that is more common overall.
    """
    known = (cells >= 0) & (codes >= 0)
    overall = np.bincount(codes[known], minlength=1)
    pairs, counts = np.unique(cells[known].astype(np.int64) * len(overall) + codes[known], return_counts=True)
    pair_cells, pair_codes = np.divmod(pairs, len(overall))
    best_first = np.lexsort((-overall[pair_codes], -counts, pair_cells))
    present, first = np.unique(pair_cells[best_first], return_index=True)
    majority = np.full(n_cells, -1, np.int32)
    majority[present] = pair_codes[best_first[first]]
    return majority


def fill_from_nearest(values: Floats, weights: Floats) -> Floats:
    """Give each cell whose value is NaN that of the most similar cell that has one."""
    known = ~np.isnan(values)
    filled = values.copy()
    if known.any() and not known.all():
        filled[~known] = values[known][nearest_cells(Rows.of(weights[~known]), weights[known], 1)[:, 0]]
    return filled
