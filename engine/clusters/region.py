"""A set of sites, and the shape of its rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.clusters.survey import Survey
from engine.core.arrays import Floats, Ints
from engine.core.distances import squared_distances
from engine.core.sampling import thinned

_SHAPE_ROWS = 240
_PROBES = 24
_HOLLOW = 1.2
_STRAIGHT = 1.0
_KEPT_SHARE = 0.6
_FEWEST_ROWS = 40
_FLATNESS_AXES = 3
_UNIFORM_KURTOSIS = -1.2


@dataclass(frozen=True)
class Region:
    """`members` are the positions of the sites' rows in the survey."""

    survey: Survey
    sites: Ints
    members: Ints

    def joined(self, other: "Region") -> "Region":
        return Region(self.survey, np.append(self.sites, other.sites), np.append(self.members, other.members))

    def rows(self, most: int) -> Floats:
        return self.survey.blurred.take(thinned(self.members, most), axis=0)

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = self.rows(_SHAPE_ROWS).mean(axis=0)
        return mean

    @cached_property
    def covariance(self) -> Floats:
        return self._offsets.T @ self._offsets / len(self._offsets)

    @cached_property
    def flatness(self) -> float:
        """By Mardia's kurtosis along the leading axes: 0 for a Gaussian hill, 1 for an even plateau."""
        variances, axes = (each[..., -_FLATNESS_AXES:] for each in np.linalg.eigh(self.covariance))
        squares = np.square(self._offsets @ axes) @ (1 / np.maximum(variances, 1e-9 * variances[-1] + 1e-300))
        n_rows, n_axes = len(squares), len(variances)
        gaussian = n_axes * (n_axes + 2) * (n_rows - 1) / (n_rows + 1)
        return float(np.square(squares).mean() - gaussian) / (_UNIFORM_KURTOSIS * n_axes)

    @property
    def is_curved(self) -> bool:
        return self._hollowness > _HOLLOW

    @cached_property
    def _hollowness(self) -> float:
        """How much farther the nearest rows are from the mean than from a usual site, as in a ring."""
        probes = self.survey.centres[self.survey.of_row[thinned(self.members, _PROBES)]] - self.mean
        rank = min(len(self._offsets) // 10 + 2, len(self._offsets) - 1)
        usual = np.sort(np.partition(squared_distances(probes, self._offsets), rank)[:, rank])[
            len(probes) // 2
        ]
        at_mean = np.partition(np.vecdot(self._offsets, self._offsets), rank)[rank]
        return math.sqrt(float(at_mean) / (float(usual) + 1e-100))

    def straight_near(self, place: Floats) -> "Region":
        """The region, or as much of it about that place as is not curved."""
        region = self
        while region._hollowness > _STRAIGHT and len(region.sites) > 2 and len(region.members) > _FEWEST_ROWS:
            region = region.near(place, _KEPT_SHARE)
        return region

    def near(self, place: Floats, share: float) -> "Region":
        """The share of its sites that is nearest to the place."""
        nearest = np.square(self.survey.centres[self.sites] - place).sum(axis=1).argsort(kind="stable")
        sites = self.sites[nearest[: max(1, round(share * len(nearest)))]]
        kept = np.zeros(len(self.survey), bool)
        kept[sites] = True
        return Region(self.survey, sites, self.members[kept[self.survey.of_row[self.members]]])

    @cached_property
    def _offsets(self) -> Floats:
        return self.rows(_SHAPE_ROWS) - self.mean
