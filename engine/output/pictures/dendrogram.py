"""The last merges of Ward's method, as a tree."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from engine.clusters.ward import labels_after, ward_merges
from engine.core.arrays import Floats, Ints
from engine.core.formatting import count_text, number_text
from engine.core.translation import tr
from engine.output.pictures.canvas import (
    MARGIN,
    TITLE_HEIGHT,
    Picture,
    box,
    draw_title,
    pixel_size,
    text_width,
)
from engine.output.pictures.ink import Ink
from engine.pipeline.analysis import Analysis

DENDROGRAM = "dendrogram"
_LEAVES = (6, 60)
_PIXELS_PER_LEAF = 14
_MIXED = -1


@dataclass(frozen=True)
class WardTree:
    """Ward's `merges` of neighbouring cells, in order, as pairs of keeper and joiner, with their `heights`.

    A height is the root of twice the growth in the sum of squares, as in Murtagh and Legendre (2014), and
    never less than the one before: a merge may be cheap and yet come late, when the two first touch.
    """

    merges: Ints
    heights: Floats


def ward_tree(weights: Floats, hits: Ints, edges: Ints) -> WardTree:
    """The whole tree of a map's cells."""
    merges = ward_merges(weights, hits, edges)
    sums, masses = weights.astype(np.float64) * hits[:, None], hits.astype(np.float64)
    growths = np.zeros(len(merges))
    for step, (keeper, joiner) in enumerate(merges.tolist()):
        if masses[keeper] and masses[joiner]:
            gap = sums[keeper] / masses[keeper] - sums[joiner] / masses[joiner]
            growths[step] = gap @ gap / (1 / masses[keeper] + 1 / masses[joiner])
        sums[keeper] += sums[joiner]
        masses[keeper] += masses[joiner]
    return WardTree(merges, np.maximum.accumulate(np.sqrt(2 * growths)))


def dendrogram_picture(analysis: Analysis) -> Picture:
    """The top of the tree. A branch has its cluster's colour, and a dashed line cuts it into as many."""
    network, evidence = analysis.model.network, analysis.evidence
    hits = evidence.counted_hits(evidence.hits, len(analysis.model.partition))
    return partial(_draw, analysis, ward_tree(network.weights, hits, network.lattice.edges))


def _draw(analysis: Analysis, tree: WardTree, figure: Figure, ink: Ink) -> None:
    partition, (width, height) = analysis.model.partition, pixel_size(figure)
    wanted = max(int(np.clip((width - 60) / _PIXELS_PER_LEAF, *_LEAVES)), min(len(partition), _LEAVES[1]))
    n_leaves = min(wanted, int(np.count_nonzero(tree.heights)) + 1)
    first = len(tree.merges) + 1 - n_leaves
    leaf_of_cell = labels_after(tree.merges[:first], len(partition.of_cell))
    merges, heights = leaf_of_cell[tree.merges[first:]].tolist(), tree.heights[first:]
    rows = np.zeros((n_leaves, len(partition)), np.int64)
    np.add.at(rows, (leaf_of_cell, partition.of_cell), analysis.hits)

    members = {leaf: [leaf] for leaf in range(n_leaves)}
    for keeper, joiner in merges:
        members[keeper] += members.pop(joiner)
    (order,) = members.values()
    colours = [*(cluster.colour for cluster in partition.clusters), ink.faint]
    cluster_of = rows.argmax(axis=1)
    leaf_colours = [colours[cluster] for cluster in cluster_of[order]]
    tops = {leaf: (float(x), 0.0) for x, leaf in enumerate(order)}
    lines, line_colours = [], []
    for (keeper, joiner), level in zip(merges, heights.tolist(), strict=True):
        (x1, y1), (x2, y2) = tops[keeper], tops[joiner]
        lines += [[(x1, y1), (x1, level)], [(x2, y2), (x2, level)], [(x1, level), (x2, level)]]
        line_colours += [colours[cluster_of[keeper]], colours[cluster_of[joiner]]]
        if cluster_of[keeper] != cluster_of[joiner]:
            cluster_of[keeper] = _MIXED
        line_colours.append(colours[cluster_of[keeper]])
        tops[keeper] = (x1 + x2) / 2, level

    sizes = [count_text(count) for count in rows.sum(axis=1)[order]]
    top = 1.05 * heights.max(initial=0) or 1
    left = MARGIN + 8 + text_width(number_text(top, 2) + "0", 8)
    draw_title(figure, tr("Dendrogram"), tr("Ward's distance, and the rows of each branch"))
    bottom = MARGIN + 8 + max(text_width(size, 7) for size in sizes)
    axes = figure.add_axes(box(figure, left, TITLE_HEIGHT + 4, MARGIN, bottom))
    axes.add_collection(LineCollection(lines, colors=line_colours, linewidths=1.3, capstyle="projecting"))
    axes.scatter(
        range(n_leaves), np.zeros(n_leaves), s=12, c=leaf_colours, marker="s", clip_on=False, zorder=3
    )
    if 1 < len(partition) < n_leaves:
        axes.axhline(heights[-len(partition) :][:2].mean(), color=ink.text, linewidth=0.7, linestyle="--")
    axes.set(xlim=(-0.7, n_leaves - 0.3), ylim=(0, top))
    axes.set_xticks(range(n_leaves), sizes, rotation=90, size=7)
    axes.tick_params("x", length=0, pad=5)
    axes.tick_params("y", labelsize=8)
    axes.yaxis.set_major_locator(MaxNLocator(max(2, int(height / 70))))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value)))
