"""Find unlabelled subtotals: rows that are the sum of the rows just above or just below them."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.tables.detect.sum_evidence import MARGIN_BITS, NEAR, parts_of, weigh

_DEEPEST_NESTING = 6
_PATIENCE = 300  # runs that are weighed in vain before the table is taken to have no more totals
_LONGEST_BREAKDOWN = 5
_MOST_BREAKDOWNS = 20


def sums_of_runs(
    rows: Floats, known: Bools, breakdowns: Ints, steps: Floats, tick: Callable[[], None]
) -> Bools:
    """A mask of the subtotals among `rows` (rows x columns).

    `known` marks the totals found by their labels, which are no part of any run. `breakdowns` are the rows
    labelled "of which". `steps` is each column's finest step.
    """
    found = np.zeros(len(rows), dtype=bool)
    commonness = cache(lambda: _commonness(rows, tick))  # most tables have no proposal to weigh
    # Once a total is found it stands for its parts, so that the total above it finds a run as well.
    standing = np.where(known[:, None], np.nan, rows)

    def search(left_out: Ints, tries: int) -> bool:
        """Mark the sums of runs that skip these rows, and say whether there were any."""
        needed_bits = MARGIN_BITS + np.log2(2 * len(rows) * tries)
        failures, before = 0, found.sum()
        held = standing[left_out]
        standing[left_out] = np.nan
        absorbed = np.zeros(len(rows), dtype=bool)
        for row, start, end in _proposals(standing, steps, tick).tolist():
            tick()
            # Outer totals must wait until every breakdown has been tried.
            if found[row] or (len(left_out) and found[start:end].any()):
                continue
            # A value that the column is full of, like a list price, agrees with a sum all too easily.
            total = np.where(commonness()[row] > 3, np.nan, standing[row])
            if weigh(total, parts_of(standing[start:end], total), steps, labelled=False).convinces(
                needed_bits
            ):
                found[row] = True
                standing[start:end, ~np.isnan(standing[row])] = np.nan
                absorbed[start:end] = True
            elif (failures := failures + 1) > _PATIENCE + found.sum():
                break
        standing[left_out] = np.where(absorbed[left_out, None], np.nan, held)
        return bool(found.sum() > before)

    any_found = search(breakdowns[:0], 1)
    choices = list(_breakdown_choices(rows, breakdowns))
    for left_out in choices:
        any_found |= search(left_out, len(choices))
    # The breakdown of a run's last row lies between that run and the next total.
    for start in breakdowns.tolist():
        following = np.flatnonzero(found[start : start + _LONGEST_BREAKDOWN + 2])
        if len(following) and np.isnan(standing[start - 1]).all():
            standing[start : start + following[0]] = np.nan
    for _ in range(_DEEPEST_NESTING - 1):
        any_found = any_found and search(breakdowns[:0], 1)
    return found


def _breakdown_choices(rows: Floats, breakdowns: Ints) -> Iterator[Ints]:
    """The sets of rows that may repeat a part of the row above them, and so be no part of its total.

    A row with numbers is its own breakdown. One without heads the next few rows, but does not say how many.
    """
    is_heading = np.isnan(rows[breakdowns]).all(axis=1)
    if not is_heading.all():
        yield breakdowns[~is_heading]
    for start in breakdowns.tolist() if len(breakdowns) <= _MOST_BREAKDOWNS else ():
        for end in range(start + 2, min(start + 1 + _LONGEST_BREAKDOWN, len(rows)) + 1):
            yield np.arange(start, end)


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
        after, before = running[row + 1], running[row]
        # The run below a row ends where its sum first reaches the row's value; likewise the run above.
        for own, end in _edges(running, after + least, after + most, row):
            keys.append(((own * size + own + 1) * size + end)[end > own + 2])
        for own, back in _edges(-running[::-1], least - before, most - before, row):
            start = len(rows) - back
            keys.append(((own * size + start) * size + own)[start < own - 1])
    distinct, votes = np.unique(np.concatenate(keys), return_counts=True)
    supported = distinct[votes >= 2][np.argsort(-votes[votes >= 2], kind="stable")]
    return np.stack([supported // size**2, supported // size % size, supported % size], axis=1)


def _edges(running: Floats, least: Floats, most: Floats, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The `rows` for which the running sums pass between their bounds, and the places where they do."""
    places = np.searchsorted(running, least)
    for _ in range(3):  # rows that add nothing to this column leave the run's end open
        inside = np.flatnonzero((places < len(running)) & (running.take(places, mode="clip") <= most))
        rows, places, most = rows[inside], places[inside], most[inside]
        yield rows, places
        places = places + 1
