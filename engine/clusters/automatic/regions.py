"""Shares out a map's cells among clusters that were fitted on rows, in regions without specks."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.core.arrays import Floats, Ints, cross_counts

# The rows of a cell's neighbours together count as much as its own.
_NEIGHBOURS_SAY = 1.0
# An island with a smaller share of its cluster's rows, or with fewer cells, joins the region about it.
_ISLAND_SHARE, _ISLAND_CELLS = 0.05, 3


def regions_of(cells: Ints, labels: Ints, leanings: Ints, edges: Ints, count: int) -> Ints:
    """Each cell's cluster, given the rows' nearest `cells` and `labels`. Each of the clusters gets a cell.

    `leanings` are the clusters of the cells' own weights, and `edges` the pairs of neighbouring cells.
    """
    rows = cross_counts(cells, labels, len(leanings), count)
    # A cell's weights count as half a row, which settles the empty cells.
    votes = rows + 0.5 * np.eye(count)[leanings]
    votes /= votes.sum(axis=1, keepdims=True)
    around = _summed_around(votes, edges)
    scores = votes + _NEIGHBOURS_SAY * around / np.maximum(around.sum(axis=1, keepdims=True), 1e-9)
    of_cell: Ints = scores.argmax(axis=1)
    for missing in np.setdiff1d(np.arange(count), of_cell):
        can_spare = np.bincount(of_cell)[of_cell] > 1
        of_cell[
            np.where(can_spare, rows[:, missing] * votes[:, missing] + votes[:, missing], -1).argmax()
        ] = missing
    return _without_islands(of_cell, rows, edges)


def _summed_around(values: Floats, edges: Ints) -> Floats:
    sums = np.zeros_like(values)
    np.add.at(sums, edges.ravel(), values[edges[:, ::-1].ravel()])
    return sums


def _without_islands(of_cell: Ints, rows: Ints, edges: Ints) -> Ints:
    n_cells, count = rows.shape
    inner = edges[of_cell[edges[:, 0]] == of_cell[edges[:, 1]]]
    graph = coo_array((np.ones(len(inner)), (inner[:, 0], inner[:, 1])), (n_cells, n_cells))
    islands = connected_components(graph, directed=False)[1]
    shares = np.bincount(
        islands, rows[np.arange(n_cells), of_cell] / np.maximum(rows.sum(axis=0), 1)[of_cell]
    )
    is_kept = (shares >= _ISLAND_SHARE) & (np.bincount(islands) >= _ISLAND_CELLS)
    for cluster in range(count):
        own = islands[of_cell == cluster]
        is_kept[own[shares[own].argmax()]] = True
    # The regions that stay grow into the others, a ring of cells at a time.
    of_cell, is_settled = of_cell.copy(), is_kept[islands]
    while True:
        around = _summed_around(np.eye(count)[of_cell] * is_settled[:, None], edges)
        reached = ~is_settled & around.any(axis=1)
        if not reached.any():
            return of_cell
        of_cell[reached], is_settled[reached] = around[reached].argmax(axis=1), True
