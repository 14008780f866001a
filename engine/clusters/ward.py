"""Ward's method over weighted points, joining only those that are linked."""

import heapq

import numpy as np

from engine.arrays import Floats, Ints


def ward_merges(points: Floats, masses: Floats, edges: Ints, fewest: int = 1) -> Ints:
    """The merges in order, as pairs of keeper and joiner, until `fewest` clusters or no links are left.

    Points without mass join their nearest neighbours first, so they never form a cluster.
    """
    centres, weights = points.astype(np.float64), masses.tolist()
    neighbours: list[set[int]] = [set() for _ in weights]
    changed_at = [0] * len(weights)
    merges: list[tuple[int, int]] = []

    def offer(first: int, second: int, square: float) -> tuple[bool, float, int, int, int]:
        product = weights[first] * weights[second]
        cost = square * product / (weights[first] + weights[second]) if product else square
        return product > 0, cost, first, second, len(merges)

    queue = []
    for first, second in edges.tolist():
        neighbours[first].add(second)
        neighbours[second].add(first)
        gap = centres[first] - centres[second]
        queue.append(offer(first, second, float(gap @ gap)))
    heapq.heapify(queue)
    while queue and len(weights) - len(merges) > fewest:
        *_, keeper, joiner, offered_at = heapq.heappop(queue)
        if offered_at < changed_at[keeper] or offered_at < changed_at[joiner]:
            continue
        merges.append((keeper, joiner))
        changed_at[keeper] = changed_at[joiner] = len(merges)
        weights[keeper] += weights[joiner]
        share = weights[joiner] / weights[keeper] if weights[keeper] else 0.5
        centres[keeper] += share * (centres[joiner] - centres[keeper])
        for other in neighbours[joiner]:
            neighbours[other].discard(joiner)
            neighbours[other].add(keeper)
        neighbours[keeper] = (neighbours[keeper] | neighbours[joiner]) - {keeper, joiner}
        others = list(neighbours[keeper])
        squares = np.square(centres[others] - centres[keeper]).sum(axis=1)
        for other, square in zip(others, squares.tolist(), strict=True):
            heapq.heappush(queue, offer(keeper, other, square))
    return np.array(merges, np.intp).reshape(-1, 2)


def labels_after(merges: Ints, n_points: int) -> Ints:
    """Each point's cluster, from 0, once the merges are made."""
    roots = np.arange(n_points)
    for keeper, joiner in merges[::-1].tolist():
        roots[joiner] = roots[keeper]
    return renumbered(roots)


def renumbered(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]
