"""Ward's method over weighted points, joining only those that are linked."""

import heapq

import numpy as np

from engine.core.arrays import Floats, Ints

# Together these make any merge with an empty point cheaper than any merge of two full ones.
_NEXT_TO_NOTHING = 1e-100
_LEAST_SQUARE = 1e-30


def ward_merges(points: Floats, masses: Floats | Ints, edges: Ints, fewest: int = 1) -> Ints:
    """The merges in order, as pairs of keeper and joiner, until `fewest` clusters or no links are left.

    Points without mass join their nearest neighbours first, so they never form a cluster.
    """
    centres, masses = points.astype(np.float64), np.maximum(masses, _NEXT_TO_NOTHING, dtype=np.float64)
    neighbours: list[set[int]] = [set() for _ in masses]
    for first, second in edges.tolist():
        neighbours[first].add(second)
        neighbours[second].add(first)
    changed_at = [0] * len(masses)
    merges: list[tuple[int, int]] = []
    queue: list[tuple[float, int, int, int]] = []

    def offer_cheapest(cluster: int) -> None:
        if neighbours[cluster]:
            others = np.fromiter(neighbours[cluster], np.intp)
            gaps = centres[others] - centres[cluster]
            costs = (np.vecdot(gaps, gaps) + _LEAST_SQUARE) / (1 / masses[others] + 1 / masses[cluster])
            best = costs.argmin()
            heapq.heappush(queue, (float(costs[best]), cluster, int(others[best]), len(merges)))

    for cluster in range(len(masses)):
        offer_cheapest(cluster)
    while queue and len(masses) - len(merges) > fewest:
        _, keeper, joiner, offered_at = heapq.heappop(queue)
        if offered_at < changed_at[keeper]:
            continue
        if offered_at >= changed_at[joiner]:
            merges.append((keeper, joiner))
            changed_at[keeper] = changed_at[joiner] = len(merges)
            masses[keeper] += masses[joiner]
            centres[keeper] += (centres[joiner] - centres[keeper]) * (masses[joiner] / masses[keeper])
            for other in neighbours[joiner]:
                neighbours[other].discard(joiner)
                neighbours[other].add(keeper)
            neighbours[keeper] = (neighbours[keeper] | neighbours[joiner]) - {keeper, joiner}
        offer_cheapest(keeper)
    return np.array(merges, np.intp).reshape(-1, 2)


def labels_after(merges: Ints, n_points: int) -> Ints:
    """Each point's cluster, from 0, once the merges are made."""
    roots = np.arange(n_points)
    for keeper, joiner in merges[::-1].tolist():
        roots[joiner] = roots[keeper]
    return renumbered(roots)


def renumbered(labels: Ints) -> Ints:
    """The same clusters, numbered from 0 without holes."""
    return np.unique(labels, return_inverse=True)[1]
