"""Whether the rows thin out between two regions, seen along the line that parts them best."""

from typing import NamedTuple

import numpy as np

from engine.clusters.region import Region
from engine.core.arrays import Floats

_MOST_ROWS = 2000
_FEWEST_THINNED_ROWS = 100
_ROWS_PER_AXIS = 20
# Windows along the line from one region's median, 0, to the other's, 1.
_PEAK_REACH = 0.2
_WIDTHS, _STARTS = np.array(
    [
        (width, start)
        for width in (0.6, 0.4, 0.25, 0.15, 0.08)
        for start in np.linspace(_PEAK_REACH, 1 - _PEAK_REACH - width, 1 + round(3 * (0.6 - width) / width))
    ]
).T
# Narrow windows are many, so one of them is often empty by luck.
_HANDICAPS = np.maximum(0.6 * np.log(0.4 / _WIDTHS), 0)
# Taking the lower of two peaks understates a valley. This offset was set on tables without groups.
_LOWER_PEAK_BIAS = 0.8


class Valley(NamedTuple):
    """The rows in each window between two peaks, and the rows about the lower peak."""

    counts: Floats
    peak: float

    def depth(self, shallow: float) -> float:
        """In standard deviations. The floor must also lie under `shallow` times the peak, by half as many."""
        low, high = self.counts + 1e-9, self.peak + 1e-9
        odds = np.array([[1.0], [shallow]]) * _WIDTHS / (2 * _PEAK_REACH)
        expected = (low + high) * odds / (1 + odds)
        # The signed root of the likelihood ratio holds for small counts too.
        ratios = low * np.log(low / expected) + high * np.log(high * odds / expected)
        real, deep = np.sqrt(np.maximum(2 * ratios, 0)) * np.sign(expected - low)
        return float((np.minimum(real + _LOWER_PEAK_BIAS, 2 * deep) - _HANDICAPS).max())


def valley_between(first: Region, second: Region) -> Valley:
    sizes = len(first.members), len(second.members)
    # Both are thinned alike, so that their densities can still be compared.
    share = max(_MOST_ROWS / sum(sizes), _FEWEST_THINNED_ROWS / min(sizes))
    own = first.rows(round(share * sizes[0]))
    rows = np.vstack([own, second.rows(round(share * sizes[1]))])
    rows -= np.ones(len(rows)) @ rows / len(rows)
    places = rows @ _discriminant(rows, len(own))
    start, end = (np.sort(side)[len(side) // 2] for side in (places[: len(own)], places[len(own) :]))
    if end <= start:
        return Valley(np.zeros(len(_WIDTHS)), 0)
    below = (np.sort(places - start) / (end - start)).searchsorted
    peaks = below(np.arange(2) + _PEAK_REACH) - below(np.arange(2) - _PEAK_REACH)
    return Valley((below(_STARTS + _WIDTHS) - below(_STARTS)).astype(float), float(peaks.min()))


def _discriminant(rows: Floats, n_first: int) -> Floats:
    """Fisher's direction. With too many axes for the rows, any two halves would seem to be apart."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    leading = slice(-max(2, len(rows) // _ROWS_PER_AXIS), None)
    variances, axes = np.maximum(variances[leading], 1e-4 * variances[-1] + 1e-300), axes[:, leading]
    direction: Floats = axes @ (np.ones(len(rows) - n_first) @ rows[n_first:] @ axes / variances)
    return direction
