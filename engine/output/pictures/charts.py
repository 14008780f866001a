"""Charts that are not maps: the stability of each number of clusters, and a what-if sweep."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from engine.core.translation import tr
from engine.describe.names import cluster_titles
from engine.features.coding import Input, NumberInput
from engine.output.pictures.canvas import Picture, box, draw_title, fitted, pixel_size
from engine.output.pictures.ink import Ink
from engine.pipeline.analysis import Analysis
from engine.pipeline.what_if import Trial, Values, choices, sweep_values, try_rows
from engine.tables.notation import PLAIN, Notation


def support_picture(analysis: Analysis) -> Picture:
    """A bar for each count of clusters that was weighed."""
    stabilities = tuple((facts.count, facts.stability) for facts in analysis.verdict.counts)
    return partial(_draw_support, stabilities, len(analysis.model.partition))


def sweep_picture(analysis: Analysis, values: Values, swept: Input) -> Picture:
    """What happens to a made-up row as one input runs over its range."""
    return partial(_draw_sweep, analysis, swept, values[swept.name], try_rows(analysis, values, swept))


def _tick_texts(notation: Notation) -> FuncFormatter:
    """Ticks are round numbers, so all their digits are shown."""
    return FuncFormatter(lambda value, _: notation.value_text(round(value, 12), digits=12))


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
    left = 20 + 7 * max(map(len, ticks), default=7)
    axes = _chart(figure, title, left, 46)
    if names:
        axes.set_yticks(range(len(ticks)), ticks)
        axes.set_ylim(len(ticks) - 0.5, -0.5 - 1e-6)
    else:
        axes.yaxis.set_major_formatter(_tick_texts(analysis.target.notation if analysis.target else PLAIN))
    if isinstance(swept, NumberInput):
        axes.plot(steps, heights, color=ink.faint, linewidth=0.8, drawstyle="steps-mid")
        axes.xaxis.set_major_formatter(_tick_texts(swept.shown_as))
    else:
        axes.set_xticks(
            steps, [fitted(choice, (width - left - 20) / len(steps)) for choice in choices(swept)]
        )
        axes.set_xlim(-0.5, len(steps) - 0.5)
    colours = [clusters[cluster].colour for cluster in trial.clusters[placed]]
    axes.scatter(steps[placed], heights[placed], c=colours, s=26 if len(steps) > 20 else 90, zorder=3)
    if not np.isnan(current):
        axes.axvline(current, color=ink.accent, linewidth=1, linestyle="--")
    axes.set_xlabel(fitted(swept.name, width - left - 20))
