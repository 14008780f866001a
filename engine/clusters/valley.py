"""Whether the points thin out between neighbouring clusters, seen along the line that parts them best."""

import numpy as np

from engine.clusters.neighbours import Neighbours
from engine.clusters.rule import FEWEST_ROWS
from engine.core.arrays import Floats, Ints, every_nth
from engine.core.distances import squared_distances

# The strength of a border that no link crosses, in standard deviations. None counts for more.
GAP = 10.0
_ROWS_PER_AXIS = 20
# Given enough rows any dent is significant, but one that keeps this share of the peak parts nothing.
_SHALLOW = 0.85
# Windows along the line from one cluster's median, 0, to the other's, 1.
_PEAK_REACH = 0.2
_WIDTHS, _STARTS = np.array(
    [
        (width, start)
        for width in (0.6, 0.3, 0.15, 0.075)
        for start in np.linspace(_PEAK_REACH, 1 - _PEAK_REACH - width, 1 + round(3 * (0.6 - width) / width))
    ]
).T
# Narrow windows are many, so one of them is often empty by luck. Taking the lower peak understates them all.
_ALLOWANCES = 0.5 * np.log(_WIDTHS[0] / _WIDTHS) - 0.3
HOLLOW = 1.5


def weakest_valley(neighbours: Neighbours, labels: Ints, floor: float = 0.0) -> float:
    """The strength of the weakest border, in standard deviations. The search ends at one below `floor`."""
    if np.bincount(labels).min() < FEWEST_ROWS:
        return -GAP
    links, weakest = np.triu(neighbours.links_between(labels), 1), GAP
    members = [neighbours.points[labels == label] for label in range(len(links))]
    # The most linked border is the likeliest to end the search. A small sample lacks links by chance.
    is_tested = np.triu((links > 0) | (len(labels) < 40 * len(links)), 1)
    for first, second in np.argwhere(is_tested)[np.argsort(-links[is_tested], kind="stable")]:
        weakest = min(weakest, valley_between(members[first], members[second]))
        if weakest < floor:
            return weakest
    # Seen along a line, a ring or a bend has dents of its own.
    return 0.0 if any(hollowness(points) > HOLLOW for points in members) else weakest


def valley_between(first: Floats, second: Floats) -> float:
    """The points in the emptiest window between two clusters, against those about the lower peak."""
    points = np.vstack([first, second], dtype=np.float64)
    points -= points.mean(axis=0)
    places = points @ _discriminant(points, len(first))
    start, end = (np.sort(side)[len(side) // 2] for side in (places[: len(first)], places[len(first) :]))
    if end <= start:
        return -GAP
    below = (np.sort(places - start) / (end - start)).searchsorted
    peak = (below(np.arange(2) + _PEAK_REACH) - below(np.arange(2) - _PEAK_REACH)).min() + 1e-9
    valley = below(_STARTS + _WIDTHS) - below(_STARTS) + 1e-9
    # The signed root of the likelihood ratio of two Poisson counts, which holds for small counts too.
    odds = _SHALLOW * _WIDTHS / (2 * _PEAK_REACH)
    expected = (valley + peak) * odds / (1 + odds)
    ratios = valley * np.log(valley / expected) + peak * np.log(peak * odds / expected)
    return float((np.sqrt(np.maximum(2 * ratios, 0)) * np.sign(expected - valley) - _ALLOWANCES).max())


def _discriminant(points: Floats, n_first: int) -> Floats:
    """Fisher's direction. With too many axes for the points, any two halves would seem to be apart."""
    variances, axes = np.linalg.eigh(points.T @ points)
    leading = slice(-max(2, len(points) // _ROWS_PER_AXIS), None)
    variances, axes = np.maximum(variances[leading], 1e-4 * variances[-1] + 1e-300), axes[:, leading]
    direction: Floats = axes @ (points[n_first:].sum(axis=0) @ axes / variances)
    return direction


def hollowness(points: Floats) -> float:
    """How much farther the nearest points are from the mean than from a usual point: under 1 for a hill."""
    offsets = points[every_nth(len(points), 1000)]
    offsets = offsets - offsets.mean(axis=0)
    rank = min(len(offsets) // 50 + 5, len(offsets) - 1)
    probes = np.vstack([np.zeros_like(offsets[0]), offsets[every_nth(len(offsets), 24)]])
    squares = np.partition(squared_distances(probes, offsets), rank, axis=1)[:, rank]
    return float(np.sqrt(squares[0] / (np.median(squares[1:]) + 1e-12)))
