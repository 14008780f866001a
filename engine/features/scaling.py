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

# The distance between two rows that differ in one flag or category, in standard deviations of a number.
# Scaled to unit variance instead, a flag that 1% of the rows have would lie ten deviations out.
MISMATCH = 1.7
# The automatic scaling leaves a skew up to the first as it is, and takes all of one from the second on.
_MILD_SKEW, _STRONG_SKEW = 0.5, 1.5
# It compresses whatever lies beyond this many spreads from the middle.
_AUTO_FENCE = 3.0
_GROUPED_SLACK, _GROUPED_GAP = (0.6, 1.1), (0.15, 0.35)
_QUANTILES = 1000
_TAIL_SHARE, _FEWEST_TAIL_VALUES = 0.01, 5


class Scale(msgspec.Struct, frozen=True):
    """(x - origin) / spread. A log scale first takes asinh(x / knee), which allows zeros and negatives.

    An automatic scale with a `foot` first takes log(1 + (x - foot) / knee) of the values above the foot.
    """

    kind: Scaling
    origin: float = 0.0
    spread: float = 1.0
    knee: float = 1.0
    foot: float | None = None

    @property
    def is_straight(self) -> bool:
        """Whether the column was found to need no bending: its usual values are near its largest."""
        return self.kind == "zscore" or (self.kind == "auto" and self.foot is None)

    def apply(self, numbers: Floats) -> Floats:
        if self.kind == "auto":
            with np.errstate(over="ignore"):
                bent = numbers if self.foot is None else _bent((numbers - self.foot) / self.knee)
                return _fenced((bent - self.origin) / self.spread)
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
            if self.kind == "auto":
                beyond = np.maximum(np.abs(scaled) - _AUTO_FENCE, 0)
                bent = (
                    scaled + np.copysign(np.expm1(2 * beyond) / 2 - beyond, scaled)
                ) * self.spread + self.origin
                return _unbent(bent, self.foot, self.knee)
            if self.kind == "robust":
                beyond = np.maximum(np.abs(scaled) - _FENCE, 0)
                scaled = scaled + np.copysign(np.expm1(np.expm1(beyond)) - beyond, scaled)
            numbers: Floats = scaled * self.spread + self.origin
            return np.sinh(numbers) * self.knee if self.kind == "log" else numbers


def fit_scale(numbers: Floats, kind: Scaling) -> Scale:
    """`numbers` are the training rows' values, without gaps."""
    if not len(numbers) or kind == "none":
        return Scale(kind)
    if kind == "auto":
        return _automatic_scale(np.sort(numbers))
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


def _automatic_scale(ranked: Floats) -> Scale:
    """Each step is smooth in the values, so that two samples of one table are scaled alike."""
    low, high = float(ranked[0]), float(ranked[-1])
    if ranked.searchsorted(low, "right") >= ranked.searchsorted(high):
        return Scale("auto", low, high / MISMATCH - low / MISMATCH or 1.0)
    values = ranked[(2 * np.arange(_QUANTILES) + 1) * len(ranked) // (2 * _QUANTILES)]
    values = ranked if len(ranked) <= _QUANTILES or values[0] == values[-1] else values
    foot, knee = _bend(values)
    bent = values if foot is None else _bent((values - foot) / knee)
    origin, spread = _mean_and_spread(bent)
    # Measured again within the fence, a few extreme values do not flatten the others.
    if np.mean(values == values[len(values) // 2]) < 0.75:
        origin, spread = _mean_and_spread(_without_outliers(bent))
        for _ in range(4):
            scores = Scale("auto", origin, spread).apply(bent).clip(-_FENCE, _FENCE)
            origin, spread = origin + spread * float(scores.mean()), spread * float(scores.std()) or 1.0
    return Scale("auto", origin, spread, knee, foot)


def _bend(ranked: Floats) -> tuple[float | None, float]:
    """The foot and the knee of the logarithm that takes the skew out of a long tail of large values."""
    tail = max(_FEWEST_TAIL_VALUES, int(_TAIL_SHARE * len(ranked)))
    if len(ranked) < 3 * tail:
        return None, 1.0
    # The ends are left out: a few extreme values are no skew.
    end = len(ranked) // 100 + 1
    trimmed = np.clip(ranked, ranked[end], ranked[-1 - end])
    # The foot and the knee are stored, so they rest on means: a quantile would be one row's value.
    foot = _mean_and_spread(ranked[end : end + _FEWEST_TAIL_VALUES])[0]
    with np.errstate(over="ignore"):
        heights = np.maximum(trimmed - foot, 0)
    if not 0 < heights[-1] < np.inf or (skew := _skew(heights / heights[-1])) <= _MILD_SKEW:
        return None, 1.0
    wanted = skew * max(0.0, (_STRONG_SKEW - skew) / (_STRONG_SKEW - _MILD_SKEW))
    wanted += (skew - wanted) * _groupedness(heights / heights[-1], skew, 2 * tail)
    if wanted >= skew:
        return None, 1.0
    # A lower knee would tear the zeros away from the small amounts.
    raised = heights[heights > 0]
    outer = max(0, (len(raised) - max(_FEWEST_TAIL_VALUES, len(raised) // 5)) // 2)
    lowest = float(np.log(_mean_and_spread(raised[outer : len(raised) - outer])[0] / 4))
    highest = float(np.log(_mean_and_spread(raised)[0])) + 7
    for _ in range(12):
        middle = (lowest + highest) / 2
        if _skew(np.log1p(heights / np.exp(middle))) > wanted:
            highest = middle
        else:
            lowest = middle
    return foot, float(np.exp(middle))


def _groupedness(ranked: Floats, skew: float, tail: int) -> float:
    """From 0 to 1: how far a skew comes from separate groups, which bending would squeeze together.

    Groups leave a wide gap below the last `tail` values, which run up to 1. Or their kurtosis is little more
    than skew² + 1, which is that of two heaps; a bell or a long tail has about 2 more.
    """
    offsets = ranked - ranked.mean()
    slack = float(np.mean(offsets**4) / np.mean(offsets**2) ** 2) - skew**2 - 1
    gap = float(np.diff(ranked[:-tail]).max())
    return float(max(np.interp(slack, _GROUPED_SLACK, (1, 0)), np.interp(gap, _GROUPED_GAP, (0, 1))))


def _skew(values: Floats) -> float:
    offsets = values - values.mean()
    squares = offsets * offsets
    return float(squares @ offsets / len(values) / (squares.mean() ** 1.5 or 1))


def _bent(heights: Floats) -> Floats:
    bent: Floats = np.log1p(np.maximum(heights, 0))
    bent += np.minimum(heights, 0)
    return bent


def _unbent(bent: Floats, foot: float | None, knee: float) -> Floats:
    return bent if foot is None else np.where(bent > 0, np.expm1(bent), bent) * knee + foot


def _fenced(scores: Floats) -> Floats:
    far = np.flatnonzero(np.abs(scores) > _AUTO_FENCE)
    beyond = np.minimum(np.abs(scores[far]), _LARGEST) - _AUTO_FENCE
    scores[far] = np.copysign(_AUTO_FENCE + np.log1p(2 * beyond) / 2, scores[far])
    return scores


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
