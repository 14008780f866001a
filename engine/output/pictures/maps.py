"""Pictures of the cells: a layer on the lattice, and the Sammon projection."""

import math
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from engine.clusters.partition import Partition
from engine.core.arrays import Floats, Ints
from engine.core.translation import tr
from engine.output.pictures.canvas import MARGIN, Picture, box, draw_title, fitted, pixel_size
from engine.output.pictures.colours import cell_colours, middle_value, varies
from engine.output.pictures.ink import Ink
from engine.output.pictures.layers import CLUSTERS, SAMMON, Layer, cluster_layer, layer_of
from engine.pipeline.analysis import Analysis
from engine.som.lattice import Lattice
from engine.som.neighbourhood import spread
from engine.som.sammon import sammon
from engine.tables.notation import Notation

# In logical pixels.
_TITLE, _SCALE, _LEGEND_LINE, _LETTER = 28, 42, 15, 6.4
_LEGEND_SHARE = 0.33


def map_picture(analysis: Analysis, key: str) -> tuple[Picture, Layer]:
    """The picture of the layer with this key, and that layer."""
    network, partition = analysis.model.network, analysis.model.partition
    layer = layer_of(analysis, key)
    if key == SAMMON:
        return partial(
            _draw_projection, layer, network.lattice, sammon(network.weights), analysis.hits
        ), layer
    return partial(_draw_map, layer, network.lattice, partition.of_cell, key == CLUSTERS), layer


def cluster_picture(lattice: Lattice, partition: Partition) -> Picture:
    """The map of the clusters, for a model without its rows."""
    return partial(_draw_map, cluster_layer(partition), lattice, partition.of_cell, True)


def _frame(title: str, layer: Layer, figure: Figure, ink: Ink) -> Axes:
    """The title above, the key below, and the axes that are left for the cells."""
    axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
    axes.set_axis_off()
    draw_title(figure, title)
    key_height = _draw_legend(layer, figure, ink) if layer.classes else _draw_scale(layer, figure, ink)
    axes.set_position(box(figure, MARGIN, _TITLE, MARGIN, key_height))
    return axes


def _draw_map(
    layer: Layer, lattice: Lattice, clusters: Ints, numbered: bool, figure: Figure, ink: Ink
) -> Floats:
    axes = _frame(layer.title, layer, figure, ink)
    colours, corners = cell_colours(layer, ink), lattice.positions[:, None] + lattice.outline
    axes.add_collection(
        PolyCollection(list(corners), facecolors=colours, edgecolors=colours, linewidths=0.3), autolim=False
    )
    borders = list(lattice.borders(clusters))
    thickness = min(1.3, 0.12 * min(pixel_size(figure)) / max(lattice.width, lattice.height, 1) + 0.2)
    for colour, factor in (("#10141c", 1.9), ("#ffffff", 0.9)):
        axes.add_collection(
            LineCollection(borders, colors=colour, linewidths=thickness * factor, capstyle="round"),
            autolim=False,
        )
    (left, top), (right, bottom) = corners.min(axis=(0, 1)) - 0.05, corners.max(axis=(0, 1)) + 0.05
    axes.set(xlim=(left, right), ylim=(bottom, top))
    if numbered:
        badge = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.9}
        for cluster, (x, y) in enumerate(lattice.positions[_hearts(lattice, clusters)]):
            axes.text(
                x, y, str(cluster + 1), color="#10141c", size=8, ha="center", va="center_baseline", bbox=badge
            )
    return lattice.positions


def _hearts(lattice: Lattice, clusters: Ints) -> Ints:
    """For each cluster, the cell that has most of it around."""
    members = np.eye(clusters.max() + 1)[clusters]
    radius = math.sqrt(lattice.n_cells) / 10
    hearts: Ints = (spread(members, lattice, radius, "gaussian") * members).argmax(axis=0)
    return hearts


def _draw_projection(
    layer: Layer, lattice: Lattice, points: Floats, hits: Ints, figure: Figure, ink: Ink
) -> Floats:
    axes = _frame(tr("Sammon projection"), layer, figure, ink)
    axes.add_collection(
        LineCollection(list(points[lattice.edges]), colors=ink.faint, linewidths=0.3, alpha=0.5)
    )
    largest = np.clip(0.06 * math.prod(pixel_size(figure)) / len(points), 6, 90)
    axes.scatter(
        points[:, 0],
        points[:, 1],
        s=largest * np.sqrt(hits / hits.max()) + 0.5,
        c=cell_colours(layer, ink),
        linewidths=0,
        zorder=2,
    )
    return points


def _draw_scale(layer: Layer, figure: Figure, ink: Ink) -> float:
    """Three labels are placed by hand: a full colour bar with ticks takes as long as all the rest."""
    if np.isnan(layer.values).all():
        return _SCALE
    low, high = layer.limits
    axes = figure.add_axes(box(figure, MARGIN, pixel_size(figure)[1] - 32, MARGIN, 23))
    axes.set_axis_off()
    shades = np.linspace(0, 1, 64) if varies(layer) else np.full(64, 0.5)
    axes.imshow(colormaps[layer.ramp](shades)[None], aspect="auto", interpolation="bilinear")
    texts = ["", layer.notation.value_text(low), ""]
    if varies(layer):
        texts = _distinct_texts([low, middle_value(layer), high], layer.notation)
    texts[0] = ("≤ " if np.nanmin(layer.values) < low else "") + texts[0]
    texts[2] = ("≥ " if np.nanmax(layer.values) > high else "") + texts[2]
    for place, side, text in zip((0, 0.5, 1), ("left", "center", "right"), texts, strict=True):
        axes.text(place, -0.45, text, transform=axes.transAxes, ha=side, va="top", color=ink.faint, size=8)
    return _SCALE


def _distinct_texts(values: list[float], notation: Notation) -> list[str]:
    texts = [notation.value_text(value) for value in values]
    for digits in range(4, 16):
        if len(set(texts)) == len(texts):
            break
        texts = [notation.value_text(value, digits) for value in values]
    return texts


def _draw_legend(layer: Layer, figure: Figure, ink: Ink) -> float:
    width, height = pixel_size(figure)
    room, most_lines = width - 2 * MARGIN, max(2, int(height * _LEGEND_SHARE / _LEGEND_LINE))
    longest = max(map(len, layer.classes)) * _LETTER + 24
    columns = max(
        int(room / longest), min(math.ceil(len(layer.classes) / most_lines), max(1, int(room / 85))), 1
    )
    columns = min(columns, len(layer.classes))
    entries = list(zip(layer.classes, layer.colours, strict=True))
    if len(entries) > columns * most_lines:
        kept = columns * most_lines - 1
        entries = [*entries[:kept], (tr("+{count} more", count=len(entries) - kept), ink.paper)]
    lines = math.ceil(len(entries) / columns)
    step = min(room / columns, longest + 6)
    for index, (name, colour) in enumerate(entries):
        column, line = divmod(index, lines)
        x, y = MARGIN + column * step, MARGIN + (lines - 1 - line) * _LEGEND_LINE
        figure.text(x / width, y / height, "■", color=colour, size=9)
        figure.text((x + 14) / width, y / height, fitted(name, step - 16, 8), size=8)
    return max(_SCALE, 2 * MARGIN + lines * _LEGEND_LINE - 4)
