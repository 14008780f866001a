"""Weigh the evidence that a row is the sum of some others.

Evidence is counted in bits: a sum that agrees to one part in a thousand would do so by chance about once
in a thousand tries, which is 10 bits. Small counts give almost none, so they never make a total.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats

MARGIN_BITS = 17  # beyond what the number of tries explains: a false total in about one table of 100,000
NEAR = 1e-3  # published totals are summed before rounding, so they are a little off


class Evidence(NamedTuple):
    """How well a row agrees with the sum of some others."""

    bits: float
    columns: int  # that add up, not counting those proportional to one another
    share: float  # of the columns that could be checked, how many add up

    def convinces(self, needed_bits: float) -> bool:
        """Rates, codes and years stand beside the sums, so ample evidence makes up for a small share."""
        if self.columns >= 3 and self.bits >= 3 * needed_bits:
            return True
        return self.columns >= 2 and self.bits >= needed_bits and self.share >= 0.5


class Parts(NamedTuple):
    """Some rows in brief, a value for each column."""

    sums: Floats
    sizes: Floats  # the sum without signs
    largest: Floats
    terms: Floats  # how many are not zero
    has_total_itself: Bools  # one part equals the total, as a repeated entry beside a reversed one does


def parts_of(rows: Floats, total: Floats) -> Parts:
    """The summary of `rows` (rows x columns) that `weigh` compares with `total` (columns)."""
    sizes = np.nan_to_num(np.abs(rows))
    largest, terms = sizes.max(axis=0, initial=0), (sizes > 0).sum(axis=0)
    return Parts(np.nansum(rows, axis=0), sizes.sum(axis=0), largest, terms, (rows == total).any(axis=0))


def weigh(total: Floats, parts: Parts, steps: Floats, labelled: bool) -> Evidence:
    """The evidence that `total` (columns) is the sum of the parts.

    `steps` is each column's finest step. A row labelled as a total may be off by its parts' rounding.
    """
    checked = (np.abs(total) > 0) & (parts.terms >= (1 if labelled else 2))
    miss = np.abs(total - parts.sums)
    allowed = NEAR * np.abs(total)
    if labelled:
        allowed = np.maximum(allowed, np.minimum(steps * (parts.terms + 1) / 2, 0.02 * np.abs(total)))
    agreeing = np.flatnonzero(checked & (miss <= allowed) & (labelled | ~parts.has_total_itself))
    if not len(agreeing):
        return Evidence(0, 0, 0)
    if len(agreeing) == 1 and not labelled and miss[agreeing[0]] > steps[agreeing[0]] / 2:
        return Evidence(0, 0, 0)  # alone, a column must add up exactly
    size, largest, step = np.abs(total)[agreeing], parts.largest[agreeing], steps[agreeing]
    # That the total is near its largest part proves nothing; only the rest counts.
    rest = np.minimum(parts.sizes[agreeing] - largest, size)
    bits = np.log2(np.maximum(1, rest / np.maximum(2 * miss[agreeing], step)))
    # Price, tax and price with tax add up together or not at all, so they count once.
    order = np.argsort(largest / size)
    shapes, blur = np.log(largest / size)[order], np.minimum(step / largest, 0.01)[order] + 1e-7
    starts = np.flatnonzero([True, *(np.diff(shapes) > blur[1:] + blur[:-1])])
    independent = np.maximum.reduceat(bits[order], starts)
    return Evidence(
        float(independent.sum()), int((independent >= 2).sum()), len(agreeing) / int(checked.sum())
    )


def finest_step(values: Floats) -> float:
    """The largest amount that all the values are multiples of: 0.01 for prices, 500 for round budgets."""
    sizes = np.abs(values[np.abs(values) > 0])
    if not len(sizes):
        return 1.0
    for digits in range(7):
        if sizes.max() > 1e13 / 10**digits:
            break
        scaled = sizes * 10**digits
        whole = np.round(scaled)
        if (np.abs(scaled - whole) <= 1e-13 * scaled).all():
            return float(np.gcd.reduce(whole.astype(np.int64)) / 10**digits)
    return float(np.median(sizes)) * 1e-9 + 1e-300
