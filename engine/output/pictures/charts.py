"""Charts that are not maps: the stability of each number of clusters, and a what-if sweep."""

import math
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.core.translation import tr
from engine.describe.names import cluster_titles
from engine.features.coding import Input, NumberInput
from engine.output.pictures.canvas import Picture, box, draw_title, fitted, pixel_size, text_width
from engine.output.pictures.ink import Ink
from engine.pipeline.analysis import Analysis
from engine.pipeline.what_if import Trial, Values, choices, sweep_values, try_rows
from engine.tables.notation import PLAIN, Notation

# In logical pixels.
_TICK_GAP, _NARROWEST_CHOICE, _UPRIGHT_CHOICE = 12, 40, 70


def support_picture(analysis: Analysis) -> Picture:
    """A bar for each count of clusters that was weighed."""
    stabilities = tuple((facts.count, facts.stability) for facts in analysis.verdict.counts)
    return partial(_draw_support, stabilities, len(analysis.model.partition))


def sweep_picture(analysis: Analysis, values: Values, swept: Input) -> Picture:
    """What happens to a made-up row as one input runs over its range."""
    return partial(_draw_sweep, analysis, swept, values[swept.name], try_rows(analysis, values, swept))


def _round_ticks(limits: tuple[float, float], count: int, notation: Notation) -> dict[float, str]:
    """Up to `count` round numbers within the limits, each with all its digits."""
    low, high = limits
    values = np.asarray(
        MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=1).tick_values(low, high)
    ).tolist()
    return {
        value: notation.value_text(round(value, 12), digits=12) for value in values if low <= value <= high
    }


def _ticks_that_fit(limits: tuple[float, float], pixels: float, notation: Notation) -> dict[float, str]:
    """As many round numbers as can stand side by side along an axis of this length."""
    for count in range(8, 0, -1):
        ticks = _round_ticks(limits, count, notation)
        step = min(np.diff(list(ticks)), default=np.inf) / (limits[1] - limits[0]) * pixels
        if all(text_width(text) + _TICK_GAP <= step for text in ticks.values()):
            break
    return ticks


def _chart(figure: Figure, title: str, left: float, bottom: float) -> Axes:
    draw_title(figure, title)
    return figure.add_axes(box(figure, left, 32, 14, bottom))


def _draw_support(support: tuple[tuple[int, float], ...], chosen: int, figure: Figure, ink: Ink) -> None:
    axes = _chart(figure, tr("Stability of each number of clusters"), 40, 42)
    counts = [count for count, _ in support]
    colours = [ink.accent if count == chosen else ink.faint for count in counts]
    axes.bar(counts, [strength for _, strength in support], color=colours)
    axes.set(xlabel=tr("Clusters"), ylim=(0, 1.02), yticks=(0, 0.5, 1))
    axes.xaxis.set_major_locator(
        MaxNLocator(max(2, int(pixel_size(figure)[0] / 30)), integer=True, steps=[1, 2, 5, 10])
    )


def _draw_sweep(
    analysis: Analysis, swept: Input, current: float, trial: Trial, figure: Figure, ink: Ink
) -> None:
    """Dots take their cluster's colour. Their height is the prediction or, with no target, the cluster."""
    clusters, predictor = analysis.model.clusters, analysis.model.predictor
    heights, names = (
        trial.clusters.astype(float),
        cluster_titles(analysis.model.partition),
    )
    title = tr("Cluster as the input changes")
    if predictor is not None and trial.predicted is not None:
        heights, names, title = (
            trial.predicted,
            predictor.target.classes,
            tr("Predicted {target} as the input changes", target=predictor.target.name),
        )
    placed, steps = trial.clusters >= 0, sweep_values(swept)
    ticks, width = [], pixel_size(figure)[0]
    if names:
        met, positions = np.unique(heights[placed].astype(int), return_inverse=True)
        heights, ticks = np.full(len(steps), np.nan), [fitted(names[code], width / 3) for code in met]
        heights[placed] = positions
    axes = _chart(figure, title, 0, 0)
    if isinstance(swept, NumberInput):
        axes.plot(steps, heights, color=ink.faint, linewidth=0.8, drawstyle="steps-mid")
    colours = [clusters[cluster].colour for cluster in trial.clusters[placed]]
    axes.scatter(steps[placed], heights[placed], c=colours, s=26 if len(steps) > 20 else 90, zorder=3)
    if not np.isnan(current):
        axes.axvline(current, color=ink.accent, linewidth=1, linestyle="--")
    if names:
        axes.set_yticks(range(len(ticks)), ticks)
        axes.set_ylim(len(ticks) - 0.5, -0.5 - 1e-6)
    else:
        amounts = _round_ticks(axes.get_ylim(), 6, analysis.target.notation if analysis.target else PLAIN)
        ticks = list(amounts.values())
        axes.set_yticks(list(amounts), ticks)
    left, right, bottom = 16 + max(map(text_width, ticks), default=0), 14.0, 46
    if isinstance(swept, NumberInput):
        # The last label may stand at the very end of the axis.
        right = max(right, text_width(swept.shown_as.value_text(axes.get_xlim()[1])) / 2 + 2)
        numbers = _ticks_that_fit(axes.get_xlim(), width - left - right, swept.shown_as)
        axes.set_xticks(list(numbers), list(numbers.values()))
    else:
        room = max(width - left - right, 1) / len(steps)
        if room >= _NARROWEST_CHOICE:
            axes.set_xticks(steps, [fitted(choice, room - 4) for choice in choices(swept)])
        else:
            every, bottom = math.ceil(_TICK_GAP / room), 34 + _UPRIGHT_CHOICE
            texts = [fitted(choice, _UPRIGHT_CHOICE) for choice in choices(swept)[::every]]
            axes.set_xticks(steps[::every], texts, rotation=90)
        axes.set_xlim(-0.5, len(steps) - 0.5)
    axes.set_position(box(figure, left, 32, right, bottom))
    axes.set_xlabel(fitted(swept.name, width - left - 20))
