"""How a few members move over the map in time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection

from engine.core.arrays import Floats, Ints
from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.output.pictures.ink import DARK, LIGHT, Ink
from engine.output.pictures.marks import Label, Marks, Surface, draw_labels
from engine.output.pictures.space import Box
from engine.pipeline.members import Members

# Each must be read as text on a pale map.
PATH_COLOURS = {
    LIGHT: ("#b2182b", "#1b3f8f", "#1c1c1c", "#7b3294", "#00695c", "#a85400", "#c2187c", "#5d6b00"),
    DARK: ("#ff9c94", "#9cc7ff", "#ffffff", "#dcb0ff", "#7fe8d4", "#ffc266", "#ff9ed6", "#dcec70"),
}
MOST_PATHS = len(PATH_COLOURS[LIGHT])
_MOST_STOPS = 200
_ARROW_LENGTH = 8.0
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Track:
    """The cells in which a member stayed, in order, each with its time or span of times."""

    name: str
    cells: Ints
    times: tuple[str, ...]


def track_of(members: Members, member: int) -> Track:
    """A member's way. Of very many stops, some are kept at even steps."""
    assert members.times is not None
    rows = members.rows_of(member)
    cells = members.analysis.placement.cells[rows]
    arrivals = np.flatnonzero(np.diff(cells, prepend=-1))
    departures = np.append(arrivals[1:], len(rows)) - 1
    kept = np.linspace(0, len(arrivals) - 1, min(len(arrivals), _MOST_STOPS)).round().astype(np.intp)
    spans = zip(
        members.times.texts(rows[arrivals[kept]]), members.times.texts(rows[departures[kept]]), strict=True
    )
    times = (
        first if first == last else tr("{first}–{last}", first=first, last=last) for first, last in spans
    )
    return Track(
        shortened(members.names.texts(rows[:1])[0], _LONGEST_NAME), cells[arrivals[kept]], tuple(times)
    )


class Paths(Marks):
    """A line of arrows for each of the `followed` members, from a ring at its first time to its name."""

    paleness, margin = 0.7, 0.04

    def __init__(self, members: Members, followed: Sequence[int]) -> None:
        self.tracks = [track_of(members, member) for member in followed[:MOST_PATHS]]

    def legend(self, ink: Ink) -> Sequence[tuple[str, str]]:
        return list(zip((track.name for track in self.tracks), PATH_COLOURS[ink], strict=False))

    def draw(self, surface: Surface) -> str:
        axes, ink, space = surface.axes, surface.ink, surface.space
        names, ends, between = [], [], []
        for number, track in enumerate(self.tracks):
            colour = PATH_COLOURS[ink][number]
            stops = surface.places[track.cells] + self._shift(number, surface.unit)
            lines = [line for start, end in pairwise(stops) for line in _legs(start, end, surface)]
            for start, end in lines:
                space.take_line(start, end)
            for stop in stops:
                space.take_dot(stop)
            axes.add_collection(LineCollection(lines, colors=colour, linewidths=1.3, zorder=3), autolim=False)
            axes.add_collection(
                PolyCollection(_arrowheads(lines), color=colour, lw=0, zorder=3), autolim=False
            )
            surface.draw_dots(stops[1:-1], 12, colour)
            surface.draw_dots(stops[:1], 30, ink.paper, rim=colour)
            surface.draw_dots(stops[-1:], 44, colour)
            names.append(Label(stops[-1], (track.name, track.times[-1]), 8.5, colour, "bold"))
            times = [Label(stop, (time,), 7.5, colour) for stop, time in zip(stops, track.times, strict=True)]
            ends += times[:-1][:1]
            between += times[1:-1]
        placed: list[tuple[Label, Box]] = []
        for labels, reach in ((names, 60), (ends, 36), (between, min(surface.unit, 22))):
            placed += [(label, box) for label in labels if (box := label.place(space, reach))]
        draw_labels(surface, placed)
        return ""

    def _shift(self, number: int, unit: float) -> Floats:
        """Each path keeps to its own side of the cells, so that none hides another."""
        angle = 2 * np.pi * number / len(self.tracks) + 0.4
        length = min(unit / 5, 5) if len(self.tracks) > 1 else 0
        return np.array([length * np.cos(angle), length * np.sin(angle)])


def _legs(start: Floats, end: Floats, surface: Surface) -> list[Floats]:
    """The line from one stop to the next, in pieces where the short way leads over a joined edge."""
    lattice, unit = surface.lattice, surface.unit
    if lattice is None or not lattice.wrap:
        return [np.array([start, end])]
    x, y = ((end - start) / unit)[:, None]
    step = np.hstack([lattice.across(x), lattice.down(y)]) * unit
    period = np.array([lattice.width, lattice.height * lattice.row_gap]) * unit
    corner = (surface.places.min(axis=0) + surface.places.max(axis=0) - period) / 2
    seams = np.where(step > 0, corner + period, corner)
    crossed = ~np.isclose(start + step, end)
    shares = np.sort(np.clip((seams - start)[crossed] / step[crossed], 0, 1))
    legs = [start + np.array([[low], [high]]) * step for low, high in pairwise([0, *shares, 1])]
    return [leg - (leg.mean(axis=0) - corner) // period * period * crossed for leg in legs]


def _arrowheads(lines: Sequence[Floats]) -> list[Floats]:
    """A triangle in the middle of each line that is long enough for one."""
    heads = []
    for start, end in lines:
        if (length := np.linalg.norm(end - start)) >= 2 * _ARROW_LENGTH:
            ahead = (end - start) / length * _ARROW_LENGTH / 2
            aside = ahead[::-1] * [0.8, -0.8]
            heads.append((start + end) / 2 + np.array([ahead, aside - ahead, -aside - ahead]))
    return heads
