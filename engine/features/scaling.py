"""Putting a number column on a common scale, and back."""

import msgspec
import numpy as np

from engine.core.arrays import Floats, every_nth
from engine.features.settings import Scaling

# Squares of scaled values must still fit float32 when thousands of them are added.
_LARGEST = 1e15
# Robust scaling compresses whatever lies beyond this many spreads from the middle.
_FENCE = 5.0
_FIT_ROWS = 200_000
_SKEWED = 1.5
_FAR_OUT = 8.0


class Scale(msgspec.Struct, frozen=True):
    """(x - origin) / spread. A log scale first takes asinh(x / knee), which allows zeros and negatives."""

    kind: Scaling
    origin: float = 0.0
    spread: float = 1.0
    knee: float = 1.0

    def apply(self, numbers: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled: Floats = (
                np.arcsinh(numbers / self.knee) if self.kind == "log" else numbers
            ) - self.origin
            scaled /= self.spread
        np.clip(scaled, -_LARGEST, _LARGEST, out=scaled)
        if self.kind == "robust":
            far = np.abs(scaled) > _FENCE
            scaled[far] = np.copysign(_FENCE + np.log1p(np.log1p(np.abs(scaled[far]) - _FENCE)), scaled[far])
        return scaled

    def restore(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore"):
            if self.kind == "robust":
                beyond = np.maximum(np.abs(scaled) - _FENCE, 0)
                scaled = scaled + np.copysign(np.expm1(np.expm1(beyond)) - beyond, scaled)
            numbers: Floats = scaled * self.spread + self.origin
            return np.sinh(numbers) * self.knee if self.kind == "log" else numbers


def fit_scale(numbers: Floats, kind: Scaling) -> Scale:
    """`numbers` are the training rows' values, without gaps."""
    if not len(numbers) or kind == "none":
        return Scale(kind)
    if kind == "range":
        low, high = float(numbers.min()), float(numbers.max())
        return Scale(kind, low, min(high - low, np.finfo(float).max) or 1.0)
    if kind == "zscore":
        return Scale(kind, *_mean_and_spread(numbers))
    sample = numbers[every_nth(len(numbers), _FIT_ROWS)]
    if kind == "robust":
        return Scale(kind, *_mean_and_spread(_without_outliers(sample)))
    sizes = np.abs(sample[sample != 0])
    knee = float(np.quantile(sizes, 0.1)) if len(sizes) else 1.0
    return Scale(kind, *_mean_and_spread(Scale(kind, knee=knee).apply(sample)), knee)


def suggest_scaling(numbers: Floats) -> tuple[Scaling, str]:
    """The scaling for a sample of a column without its gaps, and the reason if it is not the usual one."""
    if len(numbers) < 10 or len(np.unique(numbers)) <= 2:
        return "zscore", ""
    bulk = _without_outliers(numbers)
    standard = fit_scale(bulk, "zscore")
    scores = standard.apply(bulk)
    if numbers.min() >= 0 and np.mean(scores**2 * scores) > _SKEWED:
        return "log", "long tail of large values"
    if np.abs(standard.apply(numbers)).max() > _FAR_OUT:
        return "robust", "a few extreme values"
    return "zscore", ""


def _without_outliers(numbers: Floats) -> Floats:
    low, high = np.quantile(numbers / 4, [0.05, 0.95])
    width = high - low
    return numbers[(numbers / 4 >= low - width) & (numbers / 4 <= high + width)] if width > 0 else numbers


def _mean_and_spread(numbers: Floats) -> tuple[float, float]:
    low, high = float(numbers.min()), float(numbers.max())
    if low == high:
        return low, 1.0
    # Dividing by a power of two is exact, and keeps the squares of 1e300 finite.
    unit = 2.0 ** (np.frexp(max(-low, high))[1] - 1)
    shrunk = numbers / unit
    return float(shrunk.mean() * unit), float(shrunk.std() * unit) or 1.0
