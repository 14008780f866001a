"""Each point's nearest neighbours, and how many of those links a clustering cuts."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.distances import squared_distances
from engine.core.threads import in_threads, spans

_NEIGHBOURS, _LINKS = 16, 8
# Beyond this many axes SciPy's k-d tree is slower than comparing all pairs.
_MOST_TREE_AXES = 6
_BLOCK_ROWS = 250
# Cuts that differ by less than this share differ by chance.
CHANCE_CUT = 0.005


@dataclass(frozen=True)
class Neighbours:
    """`nearest` and `distances` are points x neighbours, nearest first."""

    points: Floats
    nearest: Ints
    distances: Floats

    @classmethod
    def of(cls, points: Floats) -> "Neighbours":
        count = min(_NEIGHBOURS, len(points) - 1)
        if points.shape[1] <= _MOST_TREE_AXES:
            from scipy.spatial import KDTree  # slow to load

            distances, nearest = KDTree(points).query(points, count + 1)
            return cls(points, np.asarray(nearest)[:, 1:], np.asarray(distances)[:, 1:])

        def search(span: slice) -> tuple[Ints, Floats]:
            squares = squared_distances(points[span], points)
            nearest = np.argpartition(squares, count, axis=1)[:, : count + 1]
            squares = np.take_along_axis(squares, nearest, axis=1)
            order = np.lexsort((nearest, squares))[:, 1:]
            return np.take_along_axis(nearest, order, axis=1), np.take_along_axis(squares, order, axis=1)

        found, squares = zip(*in_threads(search, spans(len(points), _BLOCK_ROWS)), strict=True)
        return cls(points, np.vstack(found), np.sqrt(np.vstack(squares)))

    def links_between(self, labels: Ints) -> Ints:
        """Clusters x clusters: how many times a point of one has a point of the other among its nearest."""
        count, linked = int(labels.max()) + 1, self.nearest[:, : max(2, min(_LINKS, len(labels) // 6))]
        links = cross_counts(np.repeat(labels, linked.shape[1]), labels[linked].ravel(), count, count)
        return links + links.T

    def joined(self, labels: Ints) -> dict[int, Ints]:
        """The labels for each smaller count, as the two clusters that are most linked for their size join."""
        labels, found = np.unique(labels, return_inverse=True)[1], {}
        for count in range(int(labels.max()), 1, -1):
            links = self.links_between(labels)
            shares = links / links.sum(axis=1, keepdims=True)
            kept, gone = divmod(int(np.triu(1 + shares + shares.T, 1).argmax()), len(links))
            found[count] = labels = np.where(labels == gone, kept, labels - (labels > gone))
        return found

    def cut(self, labels: Ints) -> float:
        """The normalised cut (Shi and Malik, 2000): the mean share of a cluster's links that leave it."""
        links = self.links_between(labels)
        # One more point's links are taken to leave each cluster, since a small one is often loose by chance.
        return float(1 - np.mean(links.diagonal() / (links.sum(axis=1) + _LINKS)))
