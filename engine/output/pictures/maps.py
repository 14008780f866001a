"""Pictures of the cells: a layer on the lattice or on the Sammon projection, and what is marked on it."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from engine.clusters.partition import Partition
from engine.core.arrays import Floats, Ints
from engine.core.translation import tr
from engine.output.pictures.canvas import MARGIN, TITLE_HEIGHT, Picture, box, draw_title, pixel_size
from engine.output.pictures.colours import cell_colours, paled
from engine.output.pictures.ink import DARK_LINE, FOUND, MARKED, VEIL, Ink
from engine.output.pictures.key import SCALE_HEIGHT, draw_layer_key, draw_legend
from engine.output.pictures.layers import CLUSTERS, SAMMON, Layer, cluster_layer, layer_of
from engine.output.pictures.marks import POINTS_PER_PIXEL, Marks, Surface
from engine.output.pictures.space import Box, Space
from engine.pipeline.analysis import Analysis
from engine.som.lattice import Lattice
from engine.som.neighbourhood import spread
from engine.som.sammon import sammon

# In logical pixels.
DOT_RADIUS, _SMALLEST_MARKER = 6.0, 8.0
_BADGE_RADIUS, _LARGE_PICTURE = 9.0, 500
_FEW_MARKERS = 40


@dataclass(frozen=True)
class Look:
    """What the user chose for all maps: one of `RAMPS` instead of each layer's own, and marks."""

    ramp: str = ""
    marks: Marks = field(default_factory=Marks)


@dataclass(frozen=True)
class Highlights:
    """The cells that are `selected`, and those that hold a `found` or a `marked` row."""

    selected: frozenset[int] = frozenset()
    found: frozenset[int] = frozenset()
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True)
class MapPicture:
    """A `Picture` of a layer, with the borders of the `clusters`.

    With `projection` (cells x 2), the cells are dots there, as large as their `hits`.
    """

    layer: Layer
    lattice: Lattice
    clusters: Ints
    numbered: bool = False
    projection: Floats | None = None
    hits: Ints | None = None
    look: Look = field(default_factory=Look)
    highlights: Highlights = Highlights()

    def __call__(self, figure: Figure, ink: Ink) -> Floats:
        layer, marks = replace(self.layer, ramp=self.look.ramp or self.layer.ramp), self.look.marks
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        key_height = draw_layer_key(layer, marks.paleness, figure, ink) if layer.has_key else MARGIN
        if legend := marks.legend(ink):
            key_height += draw_legend(legend, key_height - 2, figure) - 2
        points = self.lattice.positions if self.projection is None else self.projection
        surface = self._surface(
            points, axes, max(key_height, SCALE_HEIGHT if layer.has_key else 0), figure, ink
        )
        colours = paled(cell_colours(layer, ink), marks.paleness, ink)
        if self.projection is None:
            self._draw_cells(colours, axes, surface)
        else:
            self._draw_projection(colours, axes, figure, ink)
        # Names need their cells' own places, so the clusters' numbers take what those leave.
        # Among marks within cells, they would be read as a cell's own figure.
        caption = marks.draw(surface)
        if self.numbered and not marks.within_cells:
            self._draw_numbers(surface)
        self._draw_highlights(surface)
        draw_title(figure, layer.title if self.projection is None else tr("Sammon projection"), caption)
        return points

    def _surface(self, points: Floats, axes: Axes, key_height: float, figure: Figure, ink: Ink) -> Surface:
        """Fits the points between the title and the key, and lays axes in pixels over them."""
        width, height = pixel_size(figure)
        area = Box(MARGIN / 2, TITLE_HEIGHT, width - MARGIN / 2, max(height - key_height, TITLE_HEIGHT + 1))
        size = np.array([area.right - area.left, area.bottom - area.top])
        low, high = points.min(axis=0), points.max(axis=0)
        rim = np.ptp(self.lattice.outline, axis=0) + 0.1 if self.projection is None else 0.1 * max(high - low)
        sides = 2 * self.look.marks.margin * width if width > _LARGE_PICTURE else MARGIN
        unit = float(min(np.maximum(size - (max(sides, MARGIN), 0), 1) / np.maximum(high - low + rim, 1e-9)))
        middle = (low + high) / 2
        axes.set_position(box(figure, area.left, area.top, width - area.right, height - area.bottom))
        (left, top), (right, bottom) = middle - size / unit / 2, middle + size / unit / 2
        axes.set(xlim=(left, right), ylim=(bottom, top))
        overlay = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        overlay.set_axis_off()
        places = (points - (left, top)) * unit + (area.left, area.top)
        return Surface(
            overlay, ink, places, unit, self.lattice if self.projection is None else None, Space(area)
        )

    def _draw_cells(self, colours: Floats, axes: Axes, surface: Surface) -> None:
        lattice, pale = self.lattice, self.look.marks.paleness > 0
        corners = lattice.positions[:, None] + lattice.outline
        # On a pale map a faint grid shows which marks share a cell.
        grid = paled(colours, 0.5, surface.ink) if pale and surface.unit > 12 else colours
        cells = PolyCollection(list(corners), facecolors=colours, edgecolors=grid, linewidths=0.4, snap=False)
        axes.add_collection(cells, autolim=False)
        thickness = min(1.3, 0.1 * surface.unit + 0.1)
        strokes = [(DARK_LINE, 1.9), ("#ffffff", 0.9)]
        if pale:
            # A dark line would strike names through.
            strokes = [(surface.ink.text, 0.8) if self.look.marks.within_cells else (surface.ink.paper, 1.7)]
        borders = list(lattice.borders(self.clusters))
        for colour, factor in strokes:
            lines = LineCollection(borders, colors=colour, linewidths=thickness * factor, capstyle="round")
            axes.add_collection(lines, autolim=False)

    def _draw_projection(self, colours: Floats, axes: Axes, figure: Figure, ink: Ink) -> None:
        points, hits = self.projection, self.hits
        assert points is not None and hits is not None
        faintness = 0.5 * (1 - self.look.marks.paleness)
        net = LineCollection(
            list(points[self.lattice.edges]), colors=ink.faint, linewidths=0.3, alpha=faintness
        )
        axes.add_collection(net, autolim=False)
        largest = np.clip(0.06 * math.prod(pixel_size(figure)) / len(points), 6, 90)
        axes.scatter(
            points[:, 0],
            points[:, 1],
            s=largest * np.sqrt(hits / hits.max()) + 0.5,
            c=colours,
            linewidths=0,
            zorder=2,
        )

    def _draw_numbers(self, surface: Surface) -> None:
        """Each cluster's number goes on the free cell that has most of the cluster around it."""
        members = np.eye(self.clusters.max() + 1)[self.clusters]
        around = spread(members, replace(self.lattice, wrap=False), math.sqrt(len(members)) / 10, "gaussian")
        badge = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.9}
        for cluster in range(members.shape[1]):
            cells = np.flatnonzero(self.clusters == cluster)
            centres = surface.places[cells[np.argsort(-around[cells, cluster], kind="stable")]]
            # Where every centre is taken, there may be room toward a corner.
            corners = (centres[:100, None] + 0.55 * surface.unit * self.lattice.outline).reshape(-1, 2)
            for x, y in np.vstack([centres, corners]).tolist():
                room = Box(x - _BADGE_RADIUS, y - _BADGE_RADIUS, x + _BADGE_RADIUS, y + _BADGE_RADIUS)
                if surface.space.is_free(room):
                    surface.space.take(room)
                    surface.axes.text(
                        x,
                        y,
                        str(cluster + 1),
                        color=DARK_LINE,
                        size=8,
                        ha="center",
                        va="center_baseline",
                        bbox=badge,
                    )
                    break

    def _draw_highlights(self, surface: Surface) -> None:
        """What the window paints over the pixels, for a picture that is saved."""
        highlights, axes = self.highlights, surface.axes
        lattice, places = surface.lattice, surface.places
        if highlights.selected:
            others = np.delete(places, list(highlights.selected), axis=0)
            corners = others[:, None] + (
                lattice.outline * surface.unit if lattice else marker_for(None, 0).corners
            )
            veil = PolyCollection(
                list(corners), color=surface.ink.paper, alpha=VEIL, lw=0, antialiaseds=False, zorder=5
            )
            axes.add_collection(veil, autolim=False)
        for cells, colour in ((highlights.found, FOUND), (highlights.marked, MARKED)):
            corners, widths = marker_for(lattice, surface.unit, len(cells))
            outlines = places[sorted(cells)][:, None] + corners
            for edge, pixels in zip((DARK_LINE, colour), widths, strict=True):
                width = pixels * POINTS_PER_PIXEL
                marker = PolyCollection(
                    list(outlines), facecolors="none", edgecolors=edge, linewidths=width, zorder=6
                )
                axes.add_collection(marker, autolim=False)


class Marker(NamedTuple):
    """A cell's marker in pixels: its corners about 0, and the widths of a dark and a coloured line."""

    corners: Floats
    widths: tuple[float, float]


def marker_for(lattice: Lattice | None, unit: float, count: int = 1) -> Marker:
    """The marker of each of `count` cells: an outline, a ring on a projection, or a dot if there are many."""
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    # Many small outlines would hide the map.
    if count > _FEW_MARKERS and (lattice is None or unit < 2 * _SMALLEST_MARKER):
        radius = 0.9 if lattice is None else max(0.1 * unit, 0.6)
        return Marker(ring * radius, (2 * radius + 1, 2 * radius))
    if lattice is None:
        return Marker(ring * DOT_RADIUS, (2.8, 1.4))
    return Marker(lattice.outline * max(0.9 * unit, _SMALLEST_MARKER), (4, 2) if unit > 14 else (2.8, 1.4))


def map_picture(analysis: Analysis, key: str) -> tuple[MapPicture, Layer]:
    """The plain picture of the layer with this key, and that layer."""
    network, layer = analysis.model.network, layer_of(analysis, key)
    picture = MapPicture(
        layer, network.lattice, analysis.model.partition.of_cell, numbered=key == CLUSTERS or layer.numbered
    )
    if key == SAMMON:
        picture = replace(picture, projection=sammon(network.weights), hits=analysis.hits)
    return picture, layer


def cluster_picture(lattice: Lattice, partition: Partition) -> Picture:
    """The map of the clusters, for a model without its rows."""
    return MapPicture(cluster_layer(partition), lattice, partition.of_cell, numbered=True)
