"""Small drawings inside each cell: its number of rows, a pie of their categories, or bars of its weights."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from engine.core.arrays import Floats, cross_counts
from engine.core.formatting import count_text
from engine.core.threads import spans
from engine.core.translation import tr, tr_n
from engine.output.pictures.ink import Ink
from engine.output.pictures.marks import POINTS_PER_PIXEL, Marks, Surface
from engine.pipeline.analysis import Analysis
from engine.tables.table import Column

# Paul Tol's muted set, which stands out on a pale map.
_COLOURS = ("#4a3aa8", "#cc6677", "#44aa99", "#ddcc77", "#882255", "#88ccee", "#117733", "#999933", "#aa4499")
_OTHERS_COLOUR = "#8d939c"
# Letter heights in logical pixels.
_SMALLEST_DIGITS, _LARGEST_DIGITS = 7.5, 13.0
_PIE_CORNERS = 24


class _InCells(Marks):
    within_cells = True
    key: tuple[tuple[str, str], ...] = ()

    def legend(self, ink: Ink) -> Sequence[tuple[str, str]]:
        return self.key


class HitCounts(_InCells):
    """Each cell's number of rows or, where digits would be too small to read, a dot of that area."""

    paleness = 0.55

    def __init__(self, analysis: Analysis) -> None:
        self._hits = analysis.hits

    def draw(self, surface: Surface) -> str:
        if surface.lattice is None:
            return ""
        cells = np.flatnonzero(self._hits)
        surface.take_cells(cells)
        hits, places, colour = self._hits[cells], surface.places[cells], surface.ink.text
        widest = np.ptp(np.asarray(_outline(count_text(hits.max())).vertices)[:, 0])
        size = min(0.85 * surface.unit / widest, 0.62 * surface.unit, _LARGEST_DIGITS)
        if size < _SMALLEST_DIGITS:
            areas = (0.8 * surface.unit * POINTS_PER_PIXEL) ** 2 * hits / hits.max()
            surface.draw_dots(places, areas, colour)
            return tr_n("largest dot: {n} row", "largest dot: {n} rows", hits.max())
        outlines = (_outline(count_text(count)) for count in hits.tolist())
        paths = [
            Path(np.asarray(outline.vertices) * [size, -size] + place, outline.codes)
            for outline, place in zip(outlines, places, strict=True)
        ]
        surface.axes.add_collection(
            PathCollection(paths, color=colour, linewidths=0, zorder=3), autolim=False
        )
        return tr("rows in each cell")


@lru_cache(maxsize=4096)
def _outline(text: str) -> Path:
    """The text at size 1, centred on 0. A thousand outlines draw far faster than a thousand texts."""
    path = TextPath((0, 0), text, size=1)
    low, high = path.get_extents().get_points()
    return Path(np.asarray(path.vertices) - [(low[0] + high[0]) / 2, 0.365], path.codes)


class Pies(_InCells):
    """The shares of a column's categories among each cell's rows. A pie's area follows their number.

    `counts` are cells x slices; the rarest of too many categories share the last slice.
    """

    paleness = 0.8

    def __init__(self, analysis: Analysis, column: Column) -> None:
        cells, (codes, levels) = analysis.placement.cells, column.categories
        known = (cells >= 0) & (codes >= 0)
        uses = np.bincount(codes[known], minlength=len(levels))
        shown = np.sort(np.argsort(-uses, kind="stable")[: min(len(_COLOURS), np.count_nonzero(uses))])
        self.key = tuple(zip((levels[code] for code in shown), _COLOURS, strict=False))
        if len(shown) < np.count_nonzero(uses):
            self.key += ((tr("others"), _OTHERS_COLOUR),)
        slices = np.full(len(levels), len(shown))
        slices[shown] = np.arange(len(shown))
        self.counts = cross_counts(cells[known], slices[codes[known]], len(analysis.hits), len(self.key))
        self._column = column.name

    def draw(self, surface: Surface) -> str:
        if surface.lattice is None or not self.counts.any():
            return ""
        cells, slices = np.nonzero(self.counts)
        totals = self.counts.sum(axis=1)
        surface.take_cells(np.flatnonzero(totals))
        ends = (self.counts.cumsum(axis=1)[cells, slices] / totals[cells])[:, None]
        shares = (self.counts[cells, slices] / totals[cells])[:, None]
        angles = 2 * np.pi * (ends - shares * np.linspace(0, 1, _PIE_CORNERS))
        # A few crowded cells must not shrink all other pies to nothing.
        full = np.quantile(totals[totals > 0], 0.9)
        radii = 0.47 * surface.unit * np.sqrt(np.clip(totals[cells] / full, 0.15, 1))
        rims = np.stack([np.sin(angles), -np.cos(angles)], axis=2) * radii[:, None, None]
        wedges = np.concatenate([np.zeros_like(rims[:, :1]), rims], axis=1) + surface.places[cells, None]
        _fill(surface, wedges, [self.key[index][1] for index in slices.tolist()])
        return self._column


class WeightBars(_InCells):
    """A bar for each of the first number inputs, from its lowest weight on the map to its highest.

    `heights` are cells x bars, from 0 to 1, on the scale that was trained on.
    """

    paleness = 0.8

    def __init__(self, analysis: Analysis) -> None:
        network, features, start = analysis.model.network, {}, 0
        for coded in network.coding.inputs:
            if coded.width == 1:
                features[coded.name] = start
            start += coded.width
        self.key = tuple(zip(features, _COLOURS, strict=False))
        self._inputs = len(features)
        weights = network.weights[:, list(features.values())[: len(self.key)]]
        ranges = np.ptp(weights, axis=0)
        self.heights: Floats = (weights - weights.min(axis=0)) / np.where(ranges > 0, ranges, 1)

    def draw(self, surface: Surface) -> str:
        if surface.lattice is None:
            return ""
        if not self.key:
            return tr("no input is a number")
        surface.take_cells(np.arange(len(self.heights)))
        width, height = 0.76 * surface.unit, 0.62 * surface.unit
        sides = np.linspace(-width / 2, width / 2, len(self.key) + 1)
        x = np.column_stack([sides[:-1], sides[:-1], sides[1:], sides[1:]]) + surface.places[:, None, :1]
        tops = (0.05 + 0.95 * self.heights)[:, :, None] * np.array([0, 1, 1, 0])
        y = surface.places[:, None, 1:] + height * (0.5 - tops)
        bars = np.stack([x, y], axis=3).reshape(-1, 4, 2)
        _fill(surface, bars, [colour for _, colour in self.key] * len(self.heights))
        if self._inputs > len(self.key):
            return tr_n("{shown} of {n} input", "{shown} of {n} inputs", self._inputs, shown=len(self.key))
        return tr("weights")


def _fill(surface: Surface, polygons: Floats, colours: list[str]) -> None:
    """In batches, since matplotlib keeps every other thread waiting while it draws one."""
    for batch in spans(len(polygons), 2000):
        shapes = PolyCollection(
            list(polygons[batch]), facecolors=colours[batch], linewidths=0, snap=False, zorder=3
        )
        surface.axes.add_collection(shapes, autolim=False)
