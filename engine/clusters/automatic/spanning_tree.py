"""Clusters of any shape: a spanning tree of the points, cut where it crosses the emptiest gaps.

The tree is that of HDBSCAN (Campello, Moulavi and Sander, 2013): an edge is at least as long as either end's
distance to its `core`-th neighbour, so it keeps to where the points are dense. scikit-learn's HDBSCAN
neither cuts it at a given count nor tells how strong a gap is.
"""

import math
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from engine.clusters.automatic.neighbours import Neighbours
from engine.clusters.rule import FEWEST_ROWS
from engine.core.arrays import Floats, Ints, every_nth
from engine.core.distances import squared_distances

# A small core follows thin strands, and a large one sees through scattered rows. Each comes with the
# strength, in standard deviations, that the widest of many chance gaps has over an ordinary one.
CORES = {4: 2.8, 16: 1.2}
_EDGES = 12
_PROBES = 24
_RESAMPLES = 3
_DENSE_QUANTILE = 0.8


class SpanningTree:
    """`strengths[i]` is that of the weakest gap that parts i + 2 clusters, in standard deviations."""

    def __init__(self, neighbours: Neighbours, core: int) -> None:
        self._points, self._core = neighbours.points, core
        ends, lengths = _spanning_edges(neighbours, core)
        strengths = _gap_strengths(neighbours.points, ends, lengths, core) - CORES[core]
        order = np.argsort(-strengths, kind="stable")
        self._ends = ends[order]
        self.strengths: Floats = strengths[order][: np.isfinite(strengths).sum()]

    @property
    def most_clusters(self) -> int:
        return len(self.strengths) + 1

    def cut(self, count: int) -> Ints:
        """Each point's cluster."""
        return _components(self._ends[count - 1 :], len(self._points))

    def resampled_cuts(self, count: int) -> Ints:
        """Resamples x points: the clusters in trees of part of the points, with -1 for those left out."""
        labels = np.full((_RESAMPLES, len(self._points)), -1, np.int8)
        for line, (kept, tree) in zip(labels, self._resampled, strict=True):
            line[kept] = tree.cut(min(count, tree.most_clusters))
        return labels

    @cached_property
    def _resampled(self) -> list[tuple[Ints, "SpanningTree"]]:
        # Half of the rows would leave gaps in any thin strand, so only a tenth is left out.
        parts = (np.flatnonzero(np.arange(len(self._points)) % 10 != index) for index in range(_RESAMPLES))
        return [(kept, SpanningTree(Neighbours.of(self._points[kept]), self._core)) for kept in parts]


def _components(ends: Ints, n_points: int) -> Ints:
    graph = coo_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), (n_points, n_points))
    return connected_components(graph, directed=False)[1]


def _spanning_edges(neighbours: Neighbours, core: int) -> tuple[Ints, Floats]:
    """The tree's edges, shortest first: their two ends (edges x 2) and their lengths."""
    points, n_points = neighbours.points, len(neighbours.points)
    reach = neighbours.distances[:, :core][:, -1]
    nearest = neighbours.nearest[:, :_EDGES]
    ends = np.column_stack([np.repeat(np.arange(n_points), nearest.shape[1]), nearest.ravel()])
    while (islands := _components(ends, n_points)).any():
        ends = np.vstack([ends, *(_bridge(points, islands == island) for island in range(islands.max() + 1))])
    distances = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1).astype(np.float64)
    # The distance itself breaks the many ties, and SciPy takes a length of 0 for no edge.
    lengths = np.maximum(distances, reach[ends].max(axis=1)) + 1e-3 * distances + 1e-12
    tree = minimum_spanning_tree(coo_array((lengths, (ends[:, 0], ends[:, 1])), (n_points, n_points))).tocoo()
    order = np.argsort(tree.data, kind="stable")
    return np.column_stack([tree.row, tree.col])[order], tree.data[order]


def _bridge(points: Floats, is_inside: Ints) -> list[int]:
    """About the shortest edge from an island to any other point."""
    inside, outside = np.flatnonzero(is_inside), np.flatnonzero(~is_inside)
    probes = points[inside[every_nth(len(inside), 4 * _PROBES)]]
    there = outside[squared_distances(probes, points[outside]).min(axis=0).argmin()]
    return [inside[squared_distances(points[[there]], points[inside]).argmin()], there]


def _gap_strengths(points: Floats, ends: Ints, lengths: Floats, core: int) -> Floats:
    """For each edge, how much denser both sides are than the gap that it crosses; -inf if a side is tiny.

    A ball as wide as the edge holds `core` points in the gap. That is set against what it holds in the
    dense part of the thinner side. The square root of a count has a standard deviation of a half.
    """
    owners, members = list(range(len(points))), [[point] for point in range(len(points))]
    strengths = np.full(len(ends), -np.inf)
    for edge, (first, second) in enumerate(ends.tolist()):
        smaller, larger = members[owners[first]], members[owners[second]]
        if len(smaller) > len(larger):
            smaller, larger = larger, smaller
        if len(smaller) >= max(FEWEST_ROWS, core // 2):
            held = min(_held(points, side, float(lengths[edge])) for side in (smaller, larger))
            strengths[edge] = 2 * (math.sqrt(min(held, len(smaller) + core)) - math.sqrt(core))
        for point in smaller:
            owners[point] = owners[larger[0]]
        larger += smaller
    return strengths


def _held(points: Floats, side: list[int], radius: float) -> int:
    probes = points[side[every_nth(len(side), _PROBES)]]
    counts = np.sort(np.count_nonzero(squared_distances(probes, points) < radius**2, axis=1))
    return int(counts[round(_DENSE_QUANTILE * (len(counts) - 1))])
