"""From a layer's values to colours."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array

from engine.core.arrays import Floats
from engine.output.pictures.ink import Ink
from engine.output.pictures.layers import Layer


def cell_colours(layer: Layer, ink: Ink) -> Floats:
    """RGBA from 0 to 1, as cells x 4."""
    if layer.classes or np.isnan(layer.values).all():
        codes = np.nan_to_num(layer.values, nan=-1).astype(int)
        return to_rgba_array([*layer.colours, ink.blank]).take(codes, axis=0)
    low, high = _warped(layer, np.array(layer.limits))
    along = (
        (_warped(layer, layer.values) - low) / (high - low)
        if varies(layer)
        else np.where(np.isnan(layer.values), np.nan, 0.5)
    )
    colours: Floats = colormaps[layer.ramp].with_extremes(bad=ink.blank)(np.clip(along, 0, 1))
    return colours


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
