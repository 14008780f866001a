"""Whether the points thin out between neighbouring clusters, seen along the line that parts them best."""

from statistics import NormalDist

import numpy as np

from engine.clusters.automatic.neighbours import Neighbours
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.sample import Sample
from engine.core.arrays import Floats, Ints, every_nth
from engine.core.distances import squared_distances

# The strength of a border that no link crosses, in standard deviations. None counts for more.
_GAP = 10.0
_ROWS_PER_AXIS = 20
# Given enough rows any dent is significant, but one that keeps this share of the peak parts nothing.
_SHALLOW = 0.85
# Windows along the line from one cluster's median, 0, to the other's, 1.
_PEAK_REACH = 0.2
_WIDTHS, _STARTS = np.array(
    [
        (width, start)
        for width in 0.6 / 2 ** np.arange(4)
        for start in np.linspace(_PEAK_REACH, 1 - _PEAK_REACH - width, round(1.8 / width) - 2)
    ]
).T
# Narrow windows are many, so one of them is often empty by luck. Taking the lower peak understates them all.
_ALLOWANCES = 0.5 * np.log(_WIDTHS[0] / _WIDTHS) - 0.3
_NORMAL_SCORES = np.array([NormalDist().inv_cdf((rank + 0.5) / 32) for rank in range(32)])
_HOLLOW = 1.5


def weakest_valley(sample: Sample, neighbours: Neighbours, labels: Ints, floor: float = 0.0) -> float:
    """The strength of the weakest border, in standard deviations. The search ends at one below `floor`."""
    if np.bincount(labels).min() < FEWEST_ROWS:
        return -_GAP
    links, weakest = neighbours.links_between(labels), _GAP
    members = [sample.points[labels == label] for label in range(len(links))]
    # The most linked border is the likeliest to end the search. A small sample lacks links by chance.
    is_tested = np.triu((links > 0) | (len(labels) < 40 * len(links)), 1)
    for first, second in np.argwhere(is_tested)[np.argsort(-links[is_tested], kind="stable")]:
        weakest = min(weakest, _valley_between(members[first], members[second], sample.blur))
        if weakest < floor:
            return weakest
    # Seen along a line, a ring or a bend has dents of its own.
    return 0.0 if not sample.has_steps and any(map(_is_hollow, members)) else weakest


def _valley_between(first: Floats, second: Floats, blur: Floats) -> float:
    """The blurred points in the emptiest window between two clusters, against those about the lower peak."""
    points = np.vstack([first, second], dtype=np.float64)
    points -= points.mean(axis=0)
    # Fisher's direction. With too many axes for the points, any two halves would seem to be apart.
    variances, axes = np.linalg.eigh(points.T @ points + len(points) * blur)
    leading = slice(-max(2, len(points) // _ROWS_PER_AXIS), None)
    variances, axes = np.maximum(variances[leading], 1e-4 * variances[-1] + 1e-300), axes[:, leading]
    direction = axes @ (points[len(first) :].sum(axis=0) @ axes / variances)
    places = points @ direction
    start, end = (np.sort(side)[len(side) // 2] for side in np.split(places, [len(first)]))
    if end <= start:
        return -_GAP
    ranked, spread = (
        np.sort(places - start) / (end - start),
        np.sqrt(abs(direction @ blur @ direction)) / (end - start),
    )

    def held(starts: Floats, widths: Floats | float) -> Floats:
        edges = np.array([starts, starts + widths])[..., None] + spread * _NORMAL_SCORES
        counts: Floats = np.diff(ranked.searchsorted(edges), axis=0)[0].mean(axis=1)
        return counts + 1e-9

    peak, valley = held(np.arange(2) - _PEAK_REACH, 2 * _PEAK_REACH).min(), held(_STARTS, _WIDTHS)
    # The signed root of the likelihood ratio of two Poisson counts, which holds for small counts too.
    odds = _SHALLOW * _WIDTHS / (2 * _PEAK_REACH)
    expected = (valley + peak) * odds / (1 + odds)
    ratios = valley * np.log(valley / expected) + peak * np.log(peak * odds / expected)
    # A blurred point is shared between windows, so their counts vary less by chance.
    ratios *= np.sqrt(1 + 4 * np.pi * (spread / _PEAK_REACH) ** 2)
    return float((np.sqrt(np.maximum(2 * ratios, 0)) * np.sign(expected - valley) - _ALLOWANCES).max())


def _is_hollow(points: Floats) -> bool:
    """Whether the nearest points are much farther from the mean than from a usual point."""
    probes = np.vstack([points.mean(axis=0), points[every_nth(len(points), 24)]])
    rank = min(len(points) // 50 + 5, len(points) - 1)
    radii = np.sqrt(np.partition(squared_distances(probes, points), rank, axis=1)[:, rank])
    return bool(radii[0] > _HOLLOW * np.median(radii[1:]) + 1e-2)
