"""Which sites are joined by data (after Taşdemir and Merényi), and the cuts that sever the least of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.clusters.kmeans import kmeans
from engine.clusters.survey import Survey, nearest_kept
from engine.clusters.ward import renumbered
from engine.core.arrays import Floats, Ints
from engine.core.limits import MAX_CLUSTERS
from engine.features.coded_rows import Rows
from engine.som.batch import sum_by_group
from engine.som.search import nearest_cells

_NEIGHBOUR_ROWS = 9
_FEWEST_NEIGHBOURS = 3
_LONGEST_LINK = 2.5
_FEWEST_ISLAND_ROWS = 8
# A faint link between all sites keeps a few loose rows from being the slowest to reach.
_FAINT = 1e-3


@dataclass(frozen=True)
class Links:
    """`strengths` is symmetric, sites by sites. `of_a_row` is what an average row adds to it."""

    strengths: Floats
    of_a_row: float

    @property
    def edges(self) -> Ints:
        return np.argwhere(np.triu(self.strengths, 1))

    def between(self, labels: Ints) -> Floats:
        """The links summed for each pair of clusters."""
        count = int(labels.max()) + 1
        return sum_by_group(sum_by_group(self.strengths, labels, count).T, labels, count)

    def cut(self, labels: Ints, doubt: float = 0.5) -> float:
        """The normalised cut: the mean share of a cluster's links that leave it.

        The links of `doubt` more rows are taken to leave each, as a small cluster is often loose by chance.
        """
        between = self.between(labels)
        totals = between.sum(axis=1) + doubt * self.of_a_row + 1e-300
        return float(1 - np.mean(between.diagonal() / totals))

    @cached_property
    def places(self) -> Floats:
        """Coordinates in which two sites are as far apart as a random walk along the links finds them."""
        rates, modes = self._walk
        places: Floats = modes / np.sqrt(rates + _FAINT)
        return places

    def spectral(self, masses: Floats, count: int, rng: np.random.Generator) -> Ints:
        modes = self._walk[1][:, :count]
        return kmeans(modes / np.linalg.norm(modes, axis=1, keepdims=True), masses, count, rng)

    @cached_property
    def _walk(self) -> tuple[Floats, Floats]:
        """The slowest modes of a random walk along the links, after the rates at which they fade."""
        strengths = self.strengths + _FAINT * self.strengths.mean()
        scales = strengths.sum(axis=1, keepdims=True) ** -0.5
        values, vectors = np.linalg.eigh(strengths * scales * scales.T)
        slowest = slice(-1, -MAX_CLUSTERS - 1, -1)
        return 1 - values[slowest], vectors[:, slowest] * scales


def links_of(survey: Survey) -> Links:
    """Each row links its site to the nearest ones, the more weakly the farther they are for that place."""
    rows, own, n_sites = survey.rows.copy(), survey.of_row, len(survey)
    # Blurred rows link across a single yes or no; the others keep the links sharp.
    rows[::2] = survey.blurred[::2]
    count = min(1 + round(_NEIGHBOUR_ROWS * n_sites / len(rows)), len(rows) // 5)
    nearest = nearest_cells(Rows.of(rows), survey.centres, max(count, _FEWEST_NEIGHBOURS))
    offsets = (rows - survey.centres[sites] for sites in nearest.T)
    squares = np.column_stack([np.vecdot(each, each) for each in offsets])
    scales = np.sqrt(np.bincount(own, squares.mean(axis=1)) / survey.sizes) + 1e-30
    here, there = scales[own, None], scales[nearest]
    weights = np.exp(-squares / (here * there)) * (squares < (_LONGEST_LINK * np.minimum(here, there)) ** 2)
    pairs = (own[:, None] * n_sites + nearest).ravel()
    strengths = (
        np.bincount(pairs, weights.ravel(), n_sites**2).astype(float, copy=False).reshape(n_sites, n_sites)
    )
    _tie_small_islands(strengths, survey)
    return Links(strengths + strengths.T, 2 * float(strengths.sum()) / len(rows))


def _tie_small_islands(strengths: Floats, survey: Survey) -> None:
    """A handful of rows falls apart from the rest by chance, and is no group."""
    islands = _islands(strengths)
    sizes = np.bincount(islands, survey.sizes)
    large = (sizes >= min(_FEWEST_ISLAND_ROWS, len(survey.rows) / 10, sizes.max()))[islands]
    nearest = np.flatnonzero(large)[nearest_kept(survey.centres, large)]
    strengths[~large, nearest[~large]] += survey.sizes[~large]


def _islands(strengths: Floats) -> Ints:
    """Connected components. SciPy's would load its linear algebra, which is slow to import."""
    first, second = np.nonzero(strengths)
    roots = np.arange(len(strengths))
    while (roots[first] != roots[second]).any():
        np.minimum.at(roots, roots[np.append(first, second)], roots[np.append(second, first)])
        roots = roots[roots]
    return renumbered(roots)
