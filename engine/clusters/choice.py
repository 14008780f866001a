"""The automatic count: the natural groups if there are any, and else the steadiest usable segments."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.study import REAL, Option, Study
from engine.clusters.valley import HOLLOW, hollowness
from engine.clusters.verdict import FIRM, LISTED_COUNTS
from engine.core.arrays import Floats

# What a campaign can work with.
_USABLE_COUNTS, _SMALLEST_SHARE, _LARGEST_SHARE = range(3, 9), 0.03, 0.55
# One more segment must be found again this much better to be worth having.
_PRICE_OF_A_SEGMENT = 0.035
_MARGIN = 1.0


@dataclass(frozen=True)
class Choice:
    """The automatic `count`, and what each count comes to. The `natural` ones are listed in rising order."""

    count: int
    natural: tuple[int, ...]
    options: dict[int, Option]

    @property
    def groups(self) -> int:
        """The number of natural groups, or 1 for none."""
        return max(self.natural, default=1)


def choose(study: Study, significance: float) -> Choice:
    """A stricter `significance` never gives more natural groups."""
    options, needed = (
        {count: study.best(count) for count in study.counts},
        -NormalDist().inv_cdf(significance),
    )
    natural = [count for count in options if _holds(study, count, needed)]
    # With many axes to look along, a chance dent or two is easily found. Few groups must pass by a margin.
    if not study.sample.is_flat and all(n <= 3 and options[n].strength < needed + _MARGIN for n in natural):
        natural = []
    groups = max(natural, default=1)
    if study.sample.has_steps and groups > 2:
        # The weakest of many blurred borders looks weaker than it is, so a faint one counts there too.
        faint = max(count for count in options if _holds(study, count, needed / 2)) if groups > 3 else groups
        for count in (faint, groups):
            if count > _USABLE_COUNTS[-1] or _is_usable(study, options[count]):
                return Choice(count, tuple(natural), options)
    elif not study.sample.has_steps and groups > 1:
        # A pair that leaves most rows together is of little use, if those show signs of a border too.
        is_lopsided = (
            groups == 2 and not study.sample.is_flat and _shares(study, options[2]).max() > _LARGEST_SHARE
        )
        return Choice(
            3 if is_lopsided and 3 in options and _holds(study, 3, needed / 4) else groups,
            tuple(natural),
            options,
        )

    def merit(count: int) -> tuple[bool, bool, float]:
        candidate = (option := study.compact(count)).candidate
        stability = float(candidate.stability.mean()) - _PRICE_OF_A_SEGMENT * count
        return _is_usable(study, option), candidate.prototypes.fewest_rows >= FEWEST_ROWS, stability

    count = max((count for count in options if count in _USABLE_COUNTS), key=merit, default=study.most)
    natural = [other for other in natural if other != count]
    return Choice(count, tuple(natural), {**options, count: study.compact(count)})


def _holds(study: Study, count: int, needed: float) -> bool:
    """Whether every border is as strong as `needed`, and every cluster is found again."""
    option = study.best(count)
    if option.strength <= needed or option.candidate.stability.min() < FIRM:
        return False
    if option.gap > needed or not study.sample.is_flat or count not in LISTED_COUNTS:
        return True
    # Slices of a ring or a bend show dents too, so in a drawing of such shapes only gaps count.
    return not any(_has_bends(study, study.best(fewer)) for fewer in range(2, count))


def _has_bends(study: Study, option: Option) -> bool:
    labels, points = option.candidate.labels, study.sample.blurred
    return option.gap > REAL and any(
        hollowness(points[labels == label]) > HOLLOW for label in np.unique(labels)
    )


def _shares(study: Study, option: Option) -> Floats:
    labels = option.candidate.prototypes.clusters(study.sample.everyone)
    return np.bincount(labels, minlength=len(option.candidate.stability)) / len(labels)


def _is_usable(study: Study, option: Option) -> bool:
    shares = _shares(study, option)
    return bool(shares.min() >= _SMALLEST_SHARE and shares.max() <= _LARGEST_SHARE)
