"""The key under a map: a colour scale, or a legend."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from engine.core.translation import tr
from engine.output.pictures.canvas import MARGIN, TITLE_HEIGHT, box, fitted, pixel_size, text_width
from engine.output.pictures.colours import middle_value, paled, ramp_colours, varies
from engine.output.pictures.ink import Ink
from engine.output.pictures.layers import Layer
from engine.tables.notation import Notation

# In logical pixels.
SCALE_HEIGHT, _LONGEST_SCALE, _LINE, _SWATCH = 34, 420, 14, 14
_NARROWEST_ENTRY = 85
# Of the height beyond that of a title and a scale.
_LEGEND_SHARE = 0.33


def draw_layer_key(layer: Layer, paleness: float, figure: Figure, ink: Ink) -> float:
    """Draw the layer's key at the bottom, and return the height that it takes."""
    if not layer.classes:
        return _draw_scale(layer, paleness, figure, ink)
    colours = [tuple(colour) for colour in paled(layer.colours, paleness, ink)]
    return draw_legend(list(zip(layer.classes, colours, strict=True)), 0, figure)


def draw_legend(
    entries: Sequence[tuple[str, str | tuple[float, ...]]], bottom: float, figure: Figure
) -> float:
    """Draw names with their colours, from `bottom` pixels above the lower edge. Returns the height taken."""
    width, height = pixel_size(figure)
    room = width - 2 * MARGIN
    most_lines = max(2, int((height - TITLE_HEIGHT - SCALE_HEIGHT - bottom) * _LEGEND_SHARE / _LINE))
    longest = max(text_width(name[:200], 8) for name, _ in entries[:100]) + _SWATCH + 12
    needed = min(math.ceil(len(entries) / most_lines), int(room / _NARROWEST_ENTRY))
    columns = min(max(int(room / longest), needed, 1), len(entries))
    if len(entries) > columns * most_lines:
        kept = columns * most_lines - 1
        entries = [*entries[:kept], (tr("+{count} more", count=len(entries) - kept), "none")]
    lines = math.ceil(len(entries) / columns)
    step = min(room / math.ceil(len(entries) / lines), longest + 6)
    for index, (name, colour) in enumerate(entries):
        column, line = divmod(index, lines)
        x, y = MARGIN + column * step, bottom + 7 + (lines - 1 - line) * _LINE
        figure.text(x / width, y / height, "■", color=colour, size=9)
        figure.text((x + _SWATCH) / width, y / height, fitted(name, step - _SWATCH - 2, 8), size=8)
    return 6 + lines * _LINE


def _draw_scale(layer: Layer, paleness: float, figure: Figure, ink: Ink) -> float:
    """Three labels are placed by hand: a full colour bar with ticks takes as long as all the rest."""
    if np.isnan(layer.values).all():
        return SCALE_HEIGHT
    (low, high), (width, height) = layer.limits, pixel_size(figure)
    length = min(width - 2 * MARGIN, _LONGEST_SCALE)
    side = (width - length) / 2
    axes = figure.add_axes(box(figure, side, height - 28, side, 20))
    axes.set_axis_off()
    shades = np.linspace(0, 1, 64) if varies(layer) else np.full(64, 0.5)
    axes.imshow(
        paled(ramp_colours(layer, shades, ink), paleness, ink)[None], aspect="auto", interpolation="bilinear"
    )
    texts = ["", layer.notation.value_text(low), ""]
    if varies(layer):
        texts = _distinct_texts([low, middle_value(layer), high], layer.notation)
    texts[0] = ("≤ " if np.nanmin(layer.values) < low else "") + texts[0]
    texts[2] = ("≥ " if np.nanmax(layer.values) > high else "") + texts[2]
    first, middle, last = (text_width(text, 8) for text in texts)
    if max(first, last) + middle / 2 + 6 > length / 2 and varies(layer):
        texts[1] = ""
    for place, align, text in zip((0, 0.5, 1), ("left", "center", "right"), texts, strict=True):
        axes.text(place, -0.4, text, transform=axes.transAxes, ha=align, va="top", color=ink.faint, size=8)
    return SCALE_HEIGHT


def _distinct_texts(values: list[float], notation: Notation) -> list[str]:
    texts = [notation.value_text(value) for value in values]
    for digits in range(4, 16):
        if len(set(texts)) == len(texts):
            break
        texts = [notation.value_text(value, digits) for value in values]
    return texts
