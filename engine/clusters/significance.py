"""From the strength of each count's evidence, in standard deviations, to a count and its chart."""

from collections.abc import Mapping
from statistics import NormalDist

_CHARTED_COUNTS = 10


def deviations(chance: float) -> float:
    return -NormalDist().inv_cdf(chance)


def count_at(strengths: Mapping[int, float], significance: float) -> int:
    """The largest count that passes, so a stricter level never gives more."""
    needed = deviations(significance)
    return max((count for count, strength in strengths.items() if strength > needed), default=1)


def support_of(strengths: Mapping[int, float], significance: float) -> tuple[tuple[int, float], ...]:
    """A count is supported as far as its own borders are real and those of every larger count are not."""
    needed = deviations(significance)
    # A half at the significance level itself.
    real = {count: 1 / (1 + 4 ** (2 * (needed - each))) for count, each in strengths.items() if each > 0}
    real[1] = 1.0
    support = []
    for count in range(1, max(_CHARTED_COUNTS, count_at(strengths, significance) + 2) + 1):
        beyond = max((each for larger, each in real.items() if larger > count), default=0.0)
        support.append((count, round(max(real.get(count, 0.0) - beyond, 0.0), 3)))
    return tuple(support)
