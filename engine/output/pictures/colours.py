"""From a layer's values to colours."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array

from engine.core.arrays import Floats, as_codes
from engine.core.translation import later
from engine.output.pictures.ink import Ink
from engine.output.pictures.layers import Layer

# matplotlib's names. The empty one leaves each layer its own.
RAMPS = {
    "": later("Automatic"),
    "viridis": later("Violet to yellow"),
    "RdYlBu_r": later("Blue to red"),
    "turbo": later("Rainbow"),
    "YlOrBr": later("Light to dark brown"),
    "Greys": later("Greys, for print"),
}


def cell_colours(layer: Layer, ink: Ink) -> Floats:
    """RGBA from 0 to 1, as cells x 4."""
    if layer.classes or np.isnan(layer.values).all():
        codes = as_codes(layer.values)
        return to_rgba_array([*layer.colours, ink.blank]).take(codes, axis=0)
    low, high = _warped(layer, np.array(layer.limits))
    along = (
        (_warped(layer, layer.values) - low) / (high - low)
        if varies(layer)
        else np.where(np.isnan(layer.values), np.nan, 0.5)
    )
    return ramp_colours(layer, np.clip(along, 0, 1), ink)


def ramp_colours(layer: Layer, along: Floats, ink: Ink) -> Floats:
    """The colours at these shares of the way along the layer's ramp."""
    if layer.ramp == "Greys":
        # Its lightest greys would pass for a cell without a value.
        along = 0.3 + 0.65 * along
    colours: Floats = colormaps[layer.ramp].with_extremes(bad=ink.blank)(along)
    return colours


def paled(colours: Floats | Sequence[str], share: float, ink: Ink) -> Floats:
    """The colours as RGBA, moved this share of the way to the paper's."""
    mixed: Floats = (1 - share) * to_rgba_array(colours) + share * to_rgba_array(ink.paper)
    return np.clip(mixed, 0, 1)


def varies(layer: Layer) -> bool:
    """Whether the layer's values differ by more than rounding."""
    low, high = layer.limits
    return high - low > 1e-13 * max(abs(low), abs(high))


def middle_value(layer: Layer) -> float:
    """The value that is painted in the ramp's middle colour."""
    middle = float(_warped(layer, np.array(layer.limits)).mean())
    return math.sinh(middle) * _knee(layer) if layer.logarithmic else middle


def _knee(layer: Layer) -> float:
    return max(abs(layer.limits[1]), 1e-300) / 200


def _warped(layer: Layer, values: Floats) -> Floats:
    return np.arcsinh(values / _knee(layer)) if layer.logarithmic else values
