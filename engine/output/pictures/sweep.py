"""The what-if chart: what happens to a made-up row as one input runs over its values."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.core.arrays import Floats, Ints
from engine.core.translation import tr
from engine.describe.names import cluster_titles
from engine.describe.target.rates import class_text, counted_subject
from engine.describe.trait_words import answer_label
from engine.features.coding import Input, NumberInput
from engine.output.pictures.canvas import Picture, box, draw_title, fitted, pixel_size, text_width
from engine.output.pictures.ink import Ink
from engine.pipeline.analysis import Analysis
from engine.pipeline.what_if import Trial, Values, choices, sweep_values, try_rows
from engine.tables.entries import all_whole
from engine.tables.notation import PLAIN, Notation

# In logical pixels.
_TICK_GAP, _NARROWEST_CHOICE, _UPRIGHT_CHOICE = 12, 40, 70


@dataclass(frozen=True)
class Sweep:
    """The `steps` of the input, and at each the row's cluster and the height to draw.

    With `levels`, the heights are positions in them.
    """

    title: str
    steps: Floats
    clusters: Ints
    heights: Floats
    notation: Notation = PLAIN
    levels: tuple[str, ...] = ()


def sweep_of(analysis: Analysis, values: Values, swept: Input) -> Sweep:
    """The target's probability or amount at each step; without a target, the cluster."""
    steps, trial = sweep_values(analysis, swept), try_rows(analysis, values, swept)
    sweep, predictor = partial(Sweep, steps=steps, clusters=trial.clusters), analysis.predictor
    if predictor is None or trial.predicted is None or analysis.target is None:
        heights, levels = _levels_met(trial.clusters, cluster_titles(analysis.model.partition), trial)
        return sweep(tr("Cluster as the input changes"), heights=heights, levels=levels)
    target = predictor.target
    if trial.probabilities is not None:
        subject = counted_subject(target)
        if target.rarer is None:
            own = np.nan_to_num(np.asarray(try_rows(analysis, values).predicted))
            subject = answer_label(target.name, class_text(target, int(own[0])))
        return sweep(
            tr("Probability of {target}", target=subject),
            heights=trial.probabilities,
            notation=Notation("percent"),
        )
    title = tr("Predicted {target}", target=target.name)
    if target.classes:
        heights, levels = _levels_met(trial.predicted, target.classes, trial)
        return sweep(title, heights=heights, levels=levels)
    return sweep(title, heights=trial.predicted, notation=analysis.target.notation)


def sweep_picture(analysis: Analysis, values: Values, swept: Input) -> Picture:
    """Dots take their cluster's colour, and a dashed line marks the value as typed."""
    colours = [cluster.colour for cluster in analysis.model.clusters]
    return partial(_draw, sweep_of(analysis, values, swept), swept, values[swept.name], colours)


def _levels_met(codes: Floats | Ints, names: tuple[str, ...], trial: Trial) -> tuple[Floats, tuple[str, ...]]:
    placed, heights = trial.clusters >= 0, np.full(len(codes), np.nan)
    met, heights[placed] = np.unique(codes[placed].astype(int), return_inverse=True)
    return heights, tuple(names[code] for code in met)


def _round_ticks(
    limits: tuple[float, float], count: int, notation: Notation, whole: bool = False
) -> dict[float, str]:
    """Up to `count` round numbers within the limits, each with all its digits."""
    low, high = limits
    values = np.asarray(
        MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=1, integer=whole).tick_values(low, high)
    ).tolist()
    return {
        value: notation.value_text(round(value, 12), digits=12) for value in values if low <= value <= high
    }


def _ticks_that_fit(
    limits: tuple[float, float], pixels: float, notation: Notation, whole: bool
) -> dict[float, str]:
    """As many round numbers as can stand side by side along an axis of this length."""
    for count in range(8, 0, -1):
        ticks = _round_ticks(limits, count, notation, whole)
        step = min(np.diff(list(ticks)), default=np.inf) / (limits[1] - limits[0]) * pixels
        if all(text_width(text) + _TICK_GAP <= step for text in ticks.values()):
            break
    return ticks


def _draw(sweep: Sweep, swept: Input, current: float, colours: list[str], figure: Figure, ink: Ink) -> None:
    width, steps, placed = pixel_size(figure)[0], sweep.steps, sweep.clusters >= 0
    draw_title(figure, sweep.title)
    axes = figure.add_axes((0, 0, 1, 1))
    if isinstance(swept, NumberInput):
        axes.plot(steps, sweep.heights, color=ink.faint, linewidth=0.8, drawstyle="steps-mid")
    dots = [colours[cluster] for cluster in sweep.clusters[placed]]
    axes.scatter(
        steps[placed], sweep.heights[placed], c=dots, s=26 if len(steps) > 20 else 90, zorder=3, clip_on=False
    )
    if not np.isnan(current):
        axes.axvline(current, color=ink.accent, linewidth=1, linestyle="--")
    if ticks := [fitted(level, width / 3) for level in sweep.levels]:
        axes.set_yticks(range(len(ticks)), ticks)
        axes.set_ylim(-0.5, len(ticks) - 0.5)
    else:
        if sweep.notation.measure == "percent" and np.nanmin(sweep.heights, initial=0) >= 0:
            axes.set_ylim(0, 1.05 * float(np.nanmax(sweep.heights, initial=0.05)))
        amounts = _round_ticks(axes.get_ylim(), 6, sweep.notation)
        ticks = list(amounts.values())
        axes.set_yticks(list(amounts), ticks)
    left, right, bottom = 16 + max(map(text_width, ticks), default=0), 14.0, 46
    if isinstance(swept, NumberInput):
        # The last label may stand at the very end of the axis.
        right = max(right, text_width(swept.shown_as.value_text(axes.get_xlim()[1])) / 2 + 2)
        numbers = _ticks_that_fit(axes.get_xlim(), width - left - right, swept.shown_as, all_whole(steps))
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
