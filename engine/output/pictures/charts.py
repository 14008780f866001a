"""The chart of the stability of each number of clusters."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.core.formatting import number_text
from engine.core.translation import tr
from engine.output.pictures.canvas import Picture, box, draw_title, pixel_size
from engine.output.pictures.ink import Ink
from engine.pipeline.analysis import Analysis


def support_picture(analysis: Analysis) -> Picture:
    """A bar for each count of clusters that was weighed."""
    stabilities = tuple((facts.count, facts.stability) for facts in analysis.verdict.counts)
    return partial(_draw_support, stabilities, len(analysis.model.partition))


def _chart(figure: Figure, title: str, left: float, bottom: float) -> Axes:
    draw_title(figure, title)
    return figure.add_axes(box(figure, left, 32, 14, bottom))


def _draw_support(support: tuple[tuple[int, float], ...], chosen: int, figure: Figure, ink: Ink) -> None:
    axes = _chart(figure, tr("Stability of each number of clusters"), 40, 42)
    counts = [count for count, _ in support]
    colours = [ink.accent if count == chosen else ink.faint for count in counts]
    axes.bar(counts, [strength for _, strength in support], color=colours)
    axes.set(xlabel=tr("Clusters"), ylim=(0, 1.02))
    axes.set_yticks(ticks := (0, 0.5, 1), map(number_text, ticks))
    axes.xaxis.set_major_locator(
        MaxNLocator(max(2, int(pixel_size(figure)[0] / 30)), integer=True, steps=[1, 2, 5, 10])
    )
