"""The chart that compares all clusters on the leading columns."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from engine.clusters.partition import Cluster
from engine.core.translation import tr
from engine.describe.profile_grid import ProfileLine
from engine.output.pictures.canvas import MARGIN, Picture, box, draw_title, fitted, pixel_size, text_width
from engine.output.pictures.ink import Ink

# In logical pixels.
_NARROWEST_PANEL, _NUMBERS, _TOP, _LETTER, _GAP = 125, 30, 54, 6.6, 4
_LOWEST_BAR, _HIGHEST_BAR = 11, 64
# In points: a title that is too long gets smaller before it loses words.
_TEXT_SIZE, _SMALLER = 8.5, 7.3


def comparison_picture(lines: Sequence[ProfileLine], clusters: Sequence[Cluster]) -> Picture:
    """A panel for each of the first lines that fit, with a bar for each cluster."""
    return partial(_draw, lines, [cluster.colour for cluster in clusters])


def comparison_height(count: int) -> int:
    """The height in logical pixels that shows so many clusters well."""
    return _TOP + MARGIN + count * (_LOWEST_BAR + 4)


def _draw(lines: Sequence[ProfileLine], colours: Sequence[str], figure: Figure, ink: Ink) -> None:
    width, height = pixel_size(figure)
    shown = min(len(colours), max(1, int((height - _TOP - MARGIN) // _LOWEST_BAR)))
    if not lines:
        draw_title(figure, tr("No column sets the clusters apart."))
        return
    if shown < len(colours):
        draw_title(figure, tr("The largest clusters compared (the line is the whole table)"))
    else:
        draw_title(figure, tr("The clusters compared (the line is the whole table)"))
    lines = lines[: max(1, int((width - _NUMBERS) // _NARROWEST_PANEL))]
    step, bottom = (width - _NUMBERS) / len(lines), max(MARGIN, height - _TOP - shown * _HIGHEST_BAR)
    for index, line in enumerate(lines):
        left = _NUMBERS + index * step
        axes = figure.add_axes(box(figure, left, _TOP, width - left - step + MARGIN, bottom))
        axes.set_axis_off()
        for offset, text, colour in ((17, line.name, ink.text), (4, line.measure, ink.faint)):
            size = _TEXT_SIZE if text_width(text, _TEXT_SIZE) <= step - MARGIN else _SMALLER
            place = left / width, 1 - (_TOP - offset) / height
            figure.text(*place, fitted(text, step - MARGIN, size), color=colour, size=size)
        entries = line.entries[:shown]
        values = np.nan_to_num([entry.value for entry in (*entries, line.entries[-1])])
        # Halved, so that the difference of two huge values stays finite.
        lengths = values / 2 - _origin(line, values) / 2
        lengths /= lengths.max() or 1
        axes.barh(range(shown), lengths[:-1], 0.72, color=colours[:shown])
        axes.axvline(lengths[-1], color=ink.text, linewidth=0.8)
        # The figures stand in a column of their own, where no bar or line crosses them.
        room = min(0.6, (max(len(entry.text) for entry in entries) * _LETTER + _GAP + 2) / (step - MARGIN))
        axes.set(xlim=(-room / (1 - room), 1.02), ylim=(shown - 0.5, -0.5))
        gap = _GAP / (step - MARGIN) / (1 - room)
        for position, entry in enumerate(entries):
            axes.text(-gap, position, entry.text, ha="right", va="center_baseline", size=8)
            if not index:
                middle = 1 - (_TOP + (position + 0.5) * (height - _TOP - bottom) / shown) / height
                figure.text(
                    MARGIN / width, middle, str(position + 1), va="center_baseline", weight="bold", size=8
                )


def _origin(line: ProfileLine, values: np.ndarray) -> float:
    """Bars start at 0, unless the values go below it or, like years, do not count from it."""
    low, high = float(values.min()), float(values.max())
    return low - (high / 4 - low / 4) if low < 0 or line.notation.measure == "year" else 0.0
