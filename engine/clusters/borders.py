"""Whether the rows thin out between two clusters by more than chance would make them.

A border's strength is in standard deviations, so that it can be held against a significance level.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.clusters.kmeans import squared_distances
from engine.clusters.links import Links
from engine.clusters.survey import Survey

# The strength of a border that no link crosses.
GAP = 10.0
_MOST_ROWS = 2000
_FEWEST_THINNED_ROWS = 100
_ROWS_PER_AXIS = 20
# Given enough rows any dent is significant, but one that keeps this share of the peak parts nothing.
_SHALLOW = 0.85
_SH = 2.0
# Windows along the line from one cluster's median, 0, to the other's, 1.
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
_PROBES = 24
_HOLLOW = 1.2
_CROSSINGS = 6
_BALL_ROWS = np.array([10, 25, 60])
_BALLPEN = 0.3
_BEND = 1.0


@dataclass(frozen=True)
class Region:
    """Some sites, with the positions of their rows in the survey."""

    survey: Survey
    sites: Ints
    members: Ints

    def joined(self, other: "Region") -> "Region":
        return Region(self.survey, np.append(self.sites, other.sites), np.append(self.members, other.members))

    def rows(self, every: int) -> Floats:
        return self.survey.blurred.take(self.members[::every], axis=0)

    @cached_property
    def probes(self) -> Floats:
        """Places that are typical of the region."""
        return self.survey.centres[self.survey.of_row[self.members[:: -(-len(self.members) // _PROBES)]]]

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the covariance."""
        rows = self.rows(-(-len(self.members) // (10 * _PROBES)))
        mean = rows.mean(axis=0)
        return mean, (rows - mean).T @ (rows - mean) / len(rows)

    @cached_property
    def is_curved(self) -> bool:
        """Whether the rows' mean lies off them, as a ring's does."""
        rows = self.rows(-(-len(self.members) // (10 * _PROBES)))
        rank = min(len(rows) // 10 + 2, len(rows) - 1)
        reach = np.partition(squared_distances(np.vstack([rows.mean(axis=0), self.probes]), rows), rank)[
            :, rank
        ]
        return bool(reach[0] > _HOLLOW**2 * _median(reach[1:]))


@dataclass(frozen=True)
class Borders:
    survey: Survey
    links: Links

    def regions(self, labels: Ints) -> list[Region]:
        members = self.survey.members(labels)
        return [Region(self.survey, np.flatnonzero(labels == at), rows) for at, rows in enumerate(members)]

    def weakest(self, labels: Ints) -> float:
        regions, between = self.regions(labels), np.triu(self.links.between(labels), 1)
        weakest = GAP
        for first, second in np.argwhere(between):
            weakest = min(weakest, self.strength(regions[first], regions[second]))
            if not weakest:
                break
        return weakest

    def strength(self, first: Region, second: Region) -> float:
        """Of the border between two linked regions. Seen along a line, curved ones show false valleys."""
        sizes = len(first.members), len(second.members)
        every = max(1, min(-(-sum(sizes) // _MOST_ROWS), min(sizes) // _FEWEST_THINNED_ROWS))
        middles, links = self._crossings(first, second)
        if first.is_curved or second.is_curved or _is_bend(first, second, links @ middles / links.sum()):
            return max(0.0, _saddle(first, second, every, middles[:_CROSSINGS]))
        return max(0.0, _valley(first, second, every))

    def _crossings(self, first: Region, second: Region) -> tuple[Floats, Floats]:
        """The middles and the strengths of the links across a border, strongest first."""
        links = self.links.strengths[first.sites[:, None], second.sites].ravel()
        linked = np.flatnonzero(links)
        linked = linked[np.argsort(-links[linked], kind="stable")]
        ours, theirs = np.divmod(linked, len(second.sites))
        centres = self.survey.centres
        return (centres[first.sites[ours]] + centres[second.sites[theirs]]) / 2, links[linked]


def _is_bend(first: Region, second: Region, contact: Floats) -> bool:
    """Whether the two meet well off the line between their means, as the arms of a V do."""
    (start, spread), (end, other_spread) = first.moments, second.moments
    along = (end - start) / (np.linalg.norm(end - start) or 1)
    offset, spreads = contact - start, (spread + other_spread) / 2
    sideways = spreads.trace() - along @ spreads @ along
    return bool(offset @ offset - (offset @ along) ** 2 > _BEND**2 * sideways + 1e-9 * spreads.trace())


def _valley(first: Region, second: Region, every: int) -> float:
    """Project both on the line that parts them best, and look for a thin stretch between the two."""
    own = first.rows(every)
    rows = np.vstack([own, second.rows(every)])
    rows -= rows.mean(axis=0)
    places = rows @ _discriminant(rows, len(own))
    start, end = _median(places[: len(own)]), _median(places[len(own) :])
    if end <= start:
        return 0.0
    below = (np.sort(places - start) / (end - start)).searchsorted
    peak = (below(np.arange(2) + _PEAK_REACH) - below(np.arange(2) - _PEAK_REACH)).min()
    counts = below(_STARTS + _WIDTHS) - below(_STARTS)
    return float((_thinning(counts, peak, _WIDTHS / (2 * _PEAK_REACH)) - _HANDICAPS).max())


def _saddle(first: Region, second: Region, every: int, contacts: Floats) -> float:
    """Count the rows in a ball where the two are best joined, and in equal balls within the sparser one."""
    sides = [(each.probes, each.rows(every)) for each in (first, second)]
    peaks = np.minimum(_BALL_ROWS, min(len(rows) for _, rows in sides) // 2)
    radii = np.max([np.median(np.sort(squared_distances(*side))[:, peaks], axis=0) for side in sides], axis=0)
    squares = squared_distances(contacts, np.vstack([rows for _, rows in sides]))
    counts = np.array([(squares <= radius).sum(axis=1).max() for radius in radii])
    return float(_thinning(counts, peaks, 1.0).max()) - _BALLPEN


def _median(values: Floats) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _discriminant(rows: Floats, n_first: int) -> Floats:
    """Fisher's direction. With too many axes for the rows, any two halves would seem to be apart."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    leading = slice(-max(2, len(rows) // _ROWS_PER_AXIS), None)
    variances, axes = np.maximum(variances[leading], 1e-4 * variances[-1] + 1e-300), axes[:, leading]
    direction: Floats = axes @ (rows[n_first:].mean(axis=0) @ axes / variances)
    return direction


def _thinning(counts: Ints, peaks: Ints, ratios: Floats | float) -> Floats:
    """By how many standard deviations `counts` fall short of `peaks` times `ratios`."""
    low, high = counts + 1e-9, peaks + 1e-9
    odds = np.array([[1.0], [_SHALLOW]]) * ratios
    expected = (low + high) * odds / (1 + odds)
    # The signed root of the likelihood ratio holds for small counts too.
    deviances = low * np.log(low / expected) + high * np.log(high * odds / expected)
    real, deep = np.sqrt(np.maximum(2 * deviances, 0)) * np.sign(expected - low)
    strengths: Floats = np.minimum(real, _SH * deep)
    return strengths
