"""Room for labels on a picture, so that none is printed over another, or over a dot or a line.

Everything is in logical pixels from the top left.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints

_DOT_GAP = 4.0
# A label this near to its dot stands beside it.
BESIDE = 7.0
_STEP = 2
_PLACES_TRIED = 150
# A place beside another dot, where the label could be taken for that one's, counts as this much farther.
_DOUBT = 14.0


class Box(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    def gaps(self, points: Floats) -> Floats:
        """How far a point, or each of several, lies from it."""
        gaps: Floats = np.linalg.norm(self.nearest(points) - points, axis=-1)
        return gaps

    def nearest(self, point: Floats) -> Floats:
        """Its point that lies nearest to another."""
        nearest: Floats = np.clip(point, (self.left, self.top), (self.right, self.bottom))
        return nearest


class Space:
    """The free part of an area, as a grid of small squares. Labels are placed greedily, one by one."""

    def __init__(self, area: Box) -> None:
        self.area = area
        shape = max(int((area.bottom - area.top) / _STEP), 1), max(int((area.right - area.left) / _STEP), 1)
        self._labels: Bools = np.zeros(shape, bool)
        self._lines: Bools = np.zeros(shape, bool)
        self._dots: Ints = np.zeros(shape, np.int16)

    def copy(self) -> "Space":
        space = Space(self.area)
        space._labels, space._lines, space._dots = self._labels.copy(), self._lines.copy(), self._dots.copy()
        return space

    def take(self, box: Box) -> None:
        self._labels[self._squares(box)] = True

    def take_dot(self, point: Floats) -> None:
        self._dots[self._squares(_around(point, 2))] += 1

    def take_line(self, start: Floats, end: Floats) -> None:
        self._lines[self._along(start, end)] = True

    def is_free(self, box: Box) -> bool:
        squares = self._squares(box)
        return not (self._labels[squares].any() or self._lines[squares].any() or self._dots[squares].any())

    def has_label_at(self, point: Floats) -> bool:
        return bool(self._labels[self._squares(_around(point, 2))].any())

    def place(self, dot: Floats, width: float, height: float, reach: float) -> Box | None:
        """Take the nearest free place within `reach` of the dot that has a clear way to it."""
        across, down = math.ceil(width / _STEP), math.ceil(height / _STEP)
        x, y = dot
        window = self._squares(
            Box(x - reach - width - 2, y - reach - height - 2, x + reach + width + 2, y + reach + height + 2)
        )
        dots = self._dots[window]
        if dots.shape[0] < down or dots.shape[1] < across:
            return None
        lefts = self.area.left + _STEP * (window[1].start + np.arange(dots.shape[1] - across + 1))
        tops = self.area.top + _STEP * (window[0].start + np.arange(dots.shape[0] - down + 1))[:, None]
        off_x, off_y = np.abs(lefts + width / 2 - x), np.abs(tops + height / 2 - y)
        gaps = np.hypot(np.maximum(off_x - width / 2, 0), np.maximum(off_y - height / 2, 0))
        taken = _window_sums(self._labels[window] | self._lines[window] | (dots > 0), down, across) > 0
        others = np.pad((dots > 0) & ~self._mask(_around(dot, 2), window), 2)
        doubtful = _window_sums(others, down + 4, across + 4) > 0
        # Of places that are as near, the one that is centred on the dot reads best.
        costs = gaps + 4 * np.minimum(off_x / width, off_y / height) + _DOUBT * doubtful
        costs[taken | (gaps < _DOT_GAP) | (gaps > reach)] = np.inf
        for index in np.argsort(costs, axis=None, kind="stable")[:_PLACES_TRIED].tolist():
            line, column = divmod(index, costs.shape[1])
            if costs[line, column] == np.inf:
                break
            left, top = float(lefts[column]), float(tops[line, 0])
            box = Box(left, top, left + width, top + height)
            if self._is_clear(dot, box.nearest(dot)):
                self.take_line(dot, box.nearest(dot))
                self.take(box)
                return box
        return None

    def _is_clear(self, dot: Floats, end: Floats) -> bool:
        """Whether a line from the dot would meet no label and, once it is away, no other dot or line."""
        squares = self._along(dot, end)
        away = np.linspace(0, np.linalg.norm(end - dot), len(squares[0])) > BESIDE
        return not (self._labels[squares] | away & (self._lines[squares] | (self._dots[squares] > 0))).any()

    def _squares(self, box: Box) -> tuple[slice, slice]:
        def span(low: float, high: float, origin: float) -> slice:
            first, last = math.floor((low - origin) / _STEP + 1e-6), math.ceil((high - origin) / _STEP - 1e-6)
            return slice(max(first, 0), max(last, 0))

        return span(box.top, box.bottom, self.area.top), span(box.left, box.right, self.area.left)

    def _mask(self, box: Box, window: tuple[slice, slice]) -> Bools:
        """Which of the window's squares the box covers."""
        mask = np.zeros_like(self._labels[window])
        lines, columns = (
            slice(max(span.start - origin.start, 0), max(span.stop - origin.start, 0))
            for span, origin in zip(self._squares(box), window, strict=True)
        )
        mask[lines, columns] = True
        return mask

    def _along(self, start: Floats, end: Floats) -> tuple[Ints, Ints]:
        """The squares that a line passes."""
        shares = np.linspace(0, 1, int(np.abs(end - start).max()) + 2)[:, None]
        squares = ((start + shares * (end - start) - (self.area.left, self.area.top)) // _STEP).astype(
            np.intp
        )
        columns, lines = np.clip(squares, 0, np.array(self._labels.shape[::-1]) - 1).T
        # With a square in the corner of each diagonal step, two lines cannot cross without sharing one.
        return lines.repeat(2)[1:], columns.repeat(2)[:-1]


def _around(point: Floats, radius: float) -> Box:
    return Box(point[0] - radius, point[1] - radius, point[0] + radius, point[1] + radius)


def _window_sums(marks: Bools, down: int, across: int) -> Ints:
    """The count in every window of this size, from a summed-area table (Crow, 1984)."""
    table = np.zeros((marks.shape[0] + 1, marks.shape[1] + 1), np.int32)
    table[1:, 1:] = marks.cumsum(axis=0, dtype=np.int32).cumsum(axis=1)
    columns = table[down:] - table[:-down]
    sums: Ints = columns[:, across:] - columns[:, :-across]
    return sums
