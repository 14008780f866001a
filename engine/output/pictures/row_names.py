"""The rows' names on a map: a dot in each cell, and beside it as many of its names as there is room for."""

import textwrap
from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.formatting import count_text, shortened
from engine.core.translation import tr, tr_n
from engine.output.pictures.marks import Label, Marks, Surface, draw_labels
from engine.output.pictures.space import BESIDE, Box, Space
from engine.pipeline.members import Members

_MOST_NAMES = 4000
_MOST_DRAWN = 1200
_LONGEST_NAME, _LONGEST_LINE = 56, 20
# In points. The larger is used if every name fits.
_SIZES = (9.0, 7.5)
_LETTER_WIDTH = 0.62
# Names can be packed about this densely while each stays near its dot.
_FILL = 0.5
_REACH = 60.0
_TRIES = 6

Placed = dict[int, tuple[Label, Box, int]]


class RowNames(Marks):
    """The names of these `rows`. A cell's most typical rows come first.

    A name's time is written after it where a member has several rows among them, and in the caption if all
    have the same.
    """

    paleness, margin = 0.62, 0.08

    def __init__(self, members: Members, rows: Ints) -> None:
        placement, times = members.analysis.placement, members.times
        self._count, self._time = len(rows), ""
        if times is not None and len(rows) and members.are_at_one_time(rows):
            self._time = times.texts(rows[:1])[0]
        rows = rows[np.lexsort((placement.distances[rows], placement.cells[rows]))]
        cells = placement.cells[rows]
        self._hits = np.bincount(cells)
        ranks = np.arange(len(rows)) - (np.cumsum(self._hits) - self._hits)[cells]
        kept = ranks < max(1, np.searchsorted(np.cumsum(np.bincount(ranks)), _MOST_NAMES, "right"))
        texts = [shortened(text, _LONGEST_NAME) for text in members.names.texts(rows[kept])]
        if times is not None and not self._time and len(rows) > len(members.last_rows):
            timed = zip(texts, times.texts(rows[kept]), strict=True)
            texts = [tr("{name} ({time})", name=name, time=time) for name, time in timed]
        self.by_cell: dict[int, list[str]] = {}
        for cell, text in zip(cells[kept].tolist(), texts, strict=True):
            self.by_cell.setdefault(cell, []).append(text)

    def draw(self, surface: Surface) -> str:
        placed: Placed = {}
        for size in _SIZES:
            depth, roomy = self._depth(surface, size)
            if size == _SIZES[-1] or (roomy and depth >= self._hits.max(initial=0)):
                placed, space = self._arrange(surface, size, depth, roomy)
                if _named(placed) == self._count:
                    break
        surface.space = space
        dots = surface.places[list(self.by_cell if roomy else placed)]
        surface.draw_dots(dots, 7, surface.ink.text)
        draw_labels(surface, [(label, box) for label, box, _ in placed.values()])
        parts = [self._time]
        if _named(placed) < self._count:
            shown = count_text(_named(placed))
            parts.append(tr_n("{shown} of {n} name", "{shown} of {n} names", self._count, shown=shown))
        return " · ".join(filter(None, parts))

    def _depth(self, surface: Surface, size: float) -> tuple[int, bool]:
        """How many names a cell may show, and whether there is room for one in every cell."""
        area = surface.space.area
        room = _FILL * (area.right - area.left) * (area.bottom - area.top)
        letters: Counter[int] = Counter()
        for names in self.by_cell.values():
            letters.update({rank: len(name) + 1 for rank, name in enumerate(names)})
        letter_area = _LETTER_WIDTH * 1.2 * (size * 4 / 3) ** 2
        depth = int(np.searchsorted(np.cumsum(list(letters.values())) * letter_area, room))
        return max(depth, 1), depth > 0 and len(self.by_cell) <= _MOST_DRAWN

    def _arrange(self, surface: Surface, size: float, depth: int, roomy: bool) -> tuple[Placed, Space]:
        """With room, every cell keeps its dot, and those that fell short go first in the next try."""
        cells = np.array(list(self.by_cell), np.intp)
        if not roomy:
            return self._try(
                surface, cells[np.argsort(-self._hits[cells], kind="stable")], size, depth, roomy
            )
        order = cells[np.argsort(-_crowding(surface.places[cells], self._hits[cells]), kind="stable")]
        tries = []
        for _ in range(_TRIES if depth >= self._hits.max(initial=0) else 1):
            placed, space = self._try(surface, order, size, depth, roomy)
            faults = np.array([self._fault(cell, placed) for cell in order.tolist()])
            tries.append((-_named(placed), faults.sum(), placed, space))
            if not faults.any():
                break
            order = order[np.argsort(-faults, kind="stable")]
        return min(tries, key=lambda attempt: attempt[:2])[2:]

    def _fault(self, cell: int, placed: Placed) -> float:
        """How far the cell's names lie from it, beyond a short line; more if some are left out."""
        if cell not in placed or placed[cell][2] < self._hits[cell]:
            return 2 * _REACH
        label, box, _ = placed[cell]
        return max(float(box.gaps(label.dot)) - 2 * BESIDE, 0)

    def _try(
        self, surface: Surface, order: Ints, size: float, depth: int, roomy: bool
    ) -> tuple[Placed, Space]:
        space, placed, drawn = surface.space.copy(), Placed(), 0
        reach = min(_REACH, 2.5 * surface.unit if surface.lattice else _REACH / 2) if roomy else BESIDE
        if roomy:
            for dot in surface.places[order]:
                space.take_dot(dot)
        for cell in order.tolist():
            dot, names = surface.places[cell], self.by_cell[cell][:depth]
            while names and drawn < _MOST_DRAWN and not space.has_label_at(dot):
                label = Label(dot, _lines(names), size, surface.ink.text)
                if box := label.place(space, max(reach, BESIDE)):
                    placed[cell], drawn = (label, box, len(names)), drawn + len(names)
                    space.take_dot(dot)
                    break
                names = names[: len(names) * 2 // 3]
        return placed, space


def _named(placed: Placed) -> int:
    return sum(count for _, _, count in placed.values())


def _crowding(dots: Floats, hits: Ints) -> Floats:
    """About how many names lie around each dot."""
    squares = np.square(dots[:, None] - dots).sum(axis=2)
    crowding: Floats = np.exp(-squares / _REACH**2) @ hits
    return crowding


def _lines(names: Sequence[str]) -> tuple[str, ...]:
    """Each name starts a line. Commas tell a cell's names from the lines of a long one, and from others."""
    wrapped = [_wrapped(name) for name in sorted(names, key=str.casefold)]
    for lines in wrapped[:-1]:
        lines[-1] += ","
    return tuple(line for lines in wrapped for line in lines)


def _wrapped(name: str) -> list[str]:
    """In as few lines as possible, of about equal length."""
    lines = textwrap.wrap(name, _LONGEST_LINE, break_long_words=False) or [name]
    for width in range(len(name) // len(lines), _LONGEST_LINE):
        if len(narrower := textwrap.wrap(name, max(width, 1), break_long_words=False)) == len(lines):
            return narrower
    return lines
