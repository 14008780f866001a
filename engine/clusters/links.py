"""Which sites are joined by data, and the cuts that sever the least of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.clusters.kmeans import kmeans
from engine.clusters.survey import Survey
from engine.clusters.ward import renumbered
from engine.limits import MAX_CLUSTERS
from engine.som.batch import sum_by_group
from engine.som.rows import Rows
from engine.som.search import nearest_cells

_NEIGHBOUR_ROWS = 9
_FEWEST_NEIGHBOURS = 3
_LONGEST_LINK = 2.5
_SHARPNESS = 1.0
_FEWEST_ISLAND_ROWS = 8
_TELEPORT = 1e-3
_BLURRED = 2
_POWER = 0.5
_DENS = 0


@dataclass(frozen=True)
class Links:
    """`strengths` is symmetric, sites by sites."""

    strengths: Floats

    @cached_property
    def edges(self) -> Ints:
        return np.argwhere(np.triu(self.strengths, 1))

    def between(self, labels: Ints) -> Floats:
        """The links summed for each pair of clusters."""
        count = int(labels.max()) + 1
        return sum_by_group(sum_by_group(self.strengths, labels, count).T, labels, count)

    def cut(self, labels: Ints) -> float:
        """The normalised cut: the mean share of a cluster's links that leave it."""
        between = self.between(labels)
        return float(1 - np.mean(between.diagonal() / between.sum(axis=1)))

    @cached_property
    def places(self) -> Floats:
        """Coordinates in which sites are as far apart as a random walk along the links finds them."""
        # A faint link between all sites keeps a few loose rows from being the slowest to reach.
        strengths = self.strengths + _TELEPORT * self.strengths.mean()
        scales = strengths.sum(axis=1) ** -0.5
        values, modes = np.linalg.eigh(strengths * scales * scales[:, None])
        slowest = slice(-1, -MAX_CLUSTERS - 1, -1)
        self.__dict__["modes"] = modes[:, slowest]
        places: Floats = modes[:, slowest] * scales[:, None] / (1 + _TELEPORT - values[slowest]) ** _POWER
        return places

    def spectral(self, masses: Floats, count: int, rng: np.random.Generator) -> Ints:
        self.places
        modes = self.modes[:, :count]
        return kmeans(modes / np.linalg.norm(modes, axis=1, keepdims=True), masses, count, rng)


def links_of(survey: Survey) -> Links:
    """Each row links its site to the next nearest ones, the more weakly the farther they are by local standards."""
    rows, own, n_sites = survey.rows.copy(), survey.of_row, len(survey)
    rows[::_BLURRED] = survey.blurred[::_BLURRED]
    count = min(1 + round(_NEIGHBOUR_ROWS * n_sites / len(rows)), len(rows) // 5)
    nearest = nearest_cells(Rows.of(rows), survey.centres, max(count, _FEWEST_NEIGHBOURS))
    offsets = (rows - survey.centres[sites] for sites in nearest.T)
    squares = np.column_stack([np.einsum("ij,ij->i", each, each) for each in offsets])
    scales = np.sqrt(np.bincount(own, squares.mean(axis=1)) / survey.sizes) + 1e-30
    here, there = scales[own, None], scales[nearest]
    weights = np.exp(-_SHARPNESS * squares / (here * there))
    weights *= squares < (_LONGEST_LINK * np.minimum(here, there)) ** 2
    weights *= np.minimum(1, np.median(scales[own]) / np.maximum(here, there)) ** _DENS
    pairs = (own[:, None] * n_sites + nearest).ravel()
    strengths = np.bincount(pairs, weights.ravel(), n_sites**2).reshape(n_sites, n_sites)
    _tie_small_islands(strengths, survey)
    return Links(strengths + strengths.T)


def _tie_small_islands(strengths: Floats, survey: Survey) -> None:
    """A handful of rows falls apart from the rest by chance, and is no group."""
    fewest = min(_FEWEST_ISLAND_ROWS, len(survey.rows) / 10)
    while True:
        islands = _islands(strengths)
        small = np.flatnonzero(np.bincount(islands, survey.sizes) < fewest)
        if not len(small):
            return
        for island in small:
            inside, outside = np.flatnonzero(islands == island), np.flatnonzero(islands != island)
            nearest = nearest_cells(Rows.of(survey.centres[inside]), survey.centres[outside], 1)[:, 0]
            strengths[inside, outside[nearest]] += survey.sizes[inside]


def _islands(strengths: Floats) -> Ints:
    """Connected components. SciPy's would load its linear algebra, which takes longer than clustering."""
    first, second = np.nonzero(strengths)
    roots = np.arange(len(strengths))
    while (roots[first] != roots[second]).any():
        np.minimum.at(roots, roots[np.append(first, second)], roots[np.append(second, first)])
        roots = roots[roots]
    return renumbered(roots)
