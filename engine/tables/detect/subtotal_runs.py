"""Find unlabelled subtotals: rows that are the sum of the rows just above or just below them."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.tables.detect.sum_evidence import MARGIN_BITS, NEAR, parts_of, weigh

_DEEPEST_NESTING = 6
_PATIENCE = 300  # runs that are weighed in vain before the table is taken to have no more totals


def sums_of_runs(rows: Floats, known: Bools, steps: Floats, tick: Callable[[], None]) -> Bools:
    """`known` marks the totals found by their labels, which are no part of any run."""
    found = np.zeros(len(rows), dtype=bool)
    needed_bits = MARGIN_BITS + np.log2(2 * len(rows))
    commonness = cache(lambda: _commonness(rows, tick))  # most tables have no proposal to weigh
    # Once a total is found it stands for its parts, so that the total above it finds a run as well.
    standing = np.where(known[:, None], np.nan, rows)
    for _ in range(_DEEPEST_NESTING):
        failures, before = 0, found.sum()
        for row, start, end in _proposals(standing, steps, tick).tolist():
            tick()
            if found[row]:
                continue
            # A value that the column is full of, like a list price, agrees with a sum all too easily.
            total = np.where(commonness()[row] > 3, np.nan, standing[row])
            if weigh(total, parts_of(standing[start:end], total), steps, False).convinces(needed_bits):
                found[row] = True
                standing[start:end, ~np.isnan(standing[row])] = np.nan
            elif (failures := failures + 1) > _PATIENCE + found.sum():
                break
        if found.sum() == before:
            break
    return found


def _commonness(rows: Floats, tick: Callable[[], None]) -> Ints:
    """How often each value occurs in its column."""
    counts = np.empty(rows.shape, dtype=np.int64)
    for index, values in enumerate(rows.T):
        tick()
        _, inverse, repeats = np.unique(values, return_inverse=True, return_counts=True)
        counts[:, index] = repeats[inverse]
    return counts


def _proposals(rows: Floats, steps: Floats, tick: Callable[[], None]) -> Ints:
    """(row, start, end) of the runs that add up to a row in two columns or more, best supported first."""
    size = len(rows) + 1
    keys: list[Ints] = [np.empty(0, dtype=np.int64)]
    for values, step in zip(np.nan_to_num(rows.T), steps, strict=True):
        tick()
        if (values < 0).any():
            continue  # the search below needs running sums that never fall
        running = np.concatenate([[0], np.cumsum(values)])
        row = np.flatnonzero(values >= 8 * step)
        least, most = values[row] * (1 - NEAR), values[row] * (1 + NEAR)
        ends = (
            np.searchsorted(running, running[row + 1] + least),
            np.searchsorted(running, running[row + 1] + most, "right"),
        )
        starts = (
            np.searchsorted(running, running[row] - most),
            np.searchsorted(running, running[row] - least, "right"),
        )
        for extra in range(3):  # rows that add nothing to this column leave the run's end open
            end, start = ends[0] + extra, starts[1] - 1 - extra
            below, above = (end < ends[1]) & (end > row + 2), (start >= starts[0]) & (start < row - 1)
            keys.append(((row * size + row + 1) * size + end)[below])
            keys.append(((row * size + start) * size + row)[above])
    distinct, votes = np.unique(np.concatenate(keys), return_counts=True)
    supported = distinct[votes >= 2][np.argsort(-votes[votes >= 2], kind="stable")]
    return np.stack([supported // size**2, supported // size % size, supported % size], axis=1)
