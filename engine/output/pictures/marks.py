"""What can be drawn over a map's colours, and the surface that it is drawn on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from engine.core.arrays import Floats, Ints
from engine.output.pictures.canvas import DPI, text_width
from engine.output.pictures.ink import Ink
from engine.output.pictures.space import BESIDE, Box, Space
from engine.som.lattice import Lattice

POINTS_PER_PIXEL = 72 / DPI
_LINE_SPACING = 1.2


@dataclass
class Surface:
    """A drawn map, with `axes` in logical pixels from the top left.

    `places` are the cells' centres (cells x 2) and `unit` is a cell's width. A projection has no `lattice`.
    """

    axes: Axes
    ink: Ink
    places: Floats
    unit: float
    lattice: Lattice | None
    space: Space

    def take_cells(self, cells: Ints) -> None:
        """Keep labels off these cells."""
        half = 0.4 * self.unit
        for x, y in self.places[cells].tolist():
            self.space.take(Box(x - half, y - half, x + half, y + half))

    def draw_dots(self, places: Floats, area: float | Floats, colour: str, rim: str = "none") -> None:
        """Dots (dots x 2) of an `area` in square points."""
        width = 0 if rim == "none" else 1.3
        self.axes.scatter(places[:, 0], places[:, 1], area, color=colour, edgecolors=rim, lw=width, zorder=4)


class Marks:
    """Something drawn over every map. This one draws nothing.

    `paleness` is how far the map's colours fade to let the marks be read. `margin` is the share of a large
    picture's width that is kept free for them at each side. Marks `within_cells` never cross a border.
    """

    paleness: float = 0.0
    margin: float = 0.0
    within_cells = False

    def legend(self, ink: Ink) -> Sequence[tuple[str, str]]:
        """Names with their colours."""
        return ()

    def draw(self, surface: Surface) -> str:
        """Draw, and return a caption that says what is shown."""
        return ""


@dataclass(frozen=True)
class Label:
    """Lines of text that belong to a dot."""

    dot: Floats
    lines: tuple[str, ...]
    size: float
    colour: str
    weight: str = "normal"

    @property
    def line_height(self) -> float:
        return self.size / POINTS_PER_PIXEL * _LINE_SPACING

    def place(self, space: Space, reach: float) -> Box | None:
        """Find it a free place, and take that."""
        width = max(text_width(line, self.size, self.weight) for line in self.lines)
        return space.place(self.dot, width + 4, len(self.lines) * self.line_height + 3, reach)


def draw_labels(surface: Surface, placed: Sequence[tuple[Label, Box]]) -> None:
    """Write each label in its box, aligned toward its dot, with a line to it where there is doubt."""
    leaders, colours, dots = [], [], np.array([label.dot for label, _ in placed])
    for label, box in placed:
        x, side = (box.left + box.right) / 2, "center"
        if label.dot[0] <= box.left:
            x, side = box.left + 1, "left"
        elif label.dot[0] >= box.right:
            x, side = box.right - 1, "right"
        for number, line in enumerate(label.lines):
            baseline = box.top + 1 + (number + 0.8) * label.line_height
            surface.axes.text(
                x, baseline, line, size=label.size, color=label.colour, weight=label.weight, ha=side
            )
        if box.gaps(label.dot) > BESIDE or np.count_nonzero(box.gaps(dots) < 1.5 * BESIDE) > 1:
            leaders.append([label.dot, box.nearest(label.dot)])
            colours.append(label.colour)
    surface.axes.add_collection(
        LineCollection(leaders, colors=colours, linewidths=0.45, alpha=0.8), autolim=False
    )
