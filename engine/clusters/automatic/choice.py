"""The automatic count: the natural groups if there are any, and else the steadiest usable segments."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.clusters.automatic.study import FAINT, REAL, Option, Study
from engine.clusters.rule import FEWEST_ROWS
from engine.clusters.verdict import FIRM, LISTED_COUNTS
from engine.core.arrays import Floats

# What a campaign can work with. Natural groups may be less even, but one must not be nearly all the rows.
_USABLE_COUNTS, _SMALLEST_SHARE, _LARGEST_SHARE, _NEARLY_ALL = range(3, 9), 0.03, 0.55, 0.95
# One more segment must be found again this much better to be worth having.
_PRICE_OF_A_SEGMENT = 0.1
# A plain border has this many times the strength of a real one.
_PLAIN = 1.5
# Clusters that cut a smaller share of the links lie wholly apart.
_APART = 0.015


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
    options, needed = {n: study.best(n) for n in study.counts}, -NormalDist().inv_cdf(significance)
    doubted = _doubted(study, options, needed)
    weighed = {n: options[n] for n in options if n not in doubted}
    # The weakest of dozens of borders looks weaker than it is.
    natural = tuple(n for n in weighed if _holds(weighed[n], needed if n in LISTED_COUNTS else needed / 2))
    if natural and (count := _by_borders(study, weighed, natural[-1], needed)):
        return Choice(count, natural, options)

    def merit(count: int) -> tuple[bool, bool, float]:
        candidate = (option := study.compact(count)).candidate
        stability = float(candidate.stability.mean()) - _PRICE_OF_A_SEGMENT * count
        return _is_usable(study, option), candidate.prototypes.fewest_rows >= FEWEST_ROWS, stability

    count = max((n for n in options if n in _USABLE_COUNTS), key=merit, default=study.most)
    return Choice(count, tuple(n for n in natural if n != count), {**options, count: study.compact(count)})


def _doubted(study: Study, options: dict[int, Option], needed: float) -> list[int]:
    """The counts whose borders only slice a ring or a bend, or the steps within groups that lie apart."""
    # Only a tree's clusters have several prototypes each.
    drawn = [n for n in options if study.sample.is_flat and len(options[n].candidate.prototypes.owners) > n]
    gapped = (n for n in options if (n in drawn or options[n].gap > REAL) and _holds(options[n], REAL))
    if last := max(gapped, default=0):
        return [n for n in LISTED_COUNTS if n > last and (last in drawn or options[last].valley < REAL)]
    apart = max(
        (n for n in options if n > 2 and study.sample.has_steps and options[n].cut < _APART), default=0
    )
    return [
        n for n in options if 0 < apart < n <= LISTED_COUNTS[-1] and not _holds(options[n], _PLAIN * needed)
    ]


def _by_borders(study: Study, options: dict[int, Option], groups: int, needed: float) -> int | None:
    """The count that follows the borders of rows with natural `groups`, if that is of use to an analyst."""
    faint = [n for n in options if n >= groups and _holds(options[n], FAINT * needed)]
    if study.sample.has_steps:
        # Blur weakens every border, so faint ones are followed too. Beyond a pair of groups it takes two.
        usable = (n for n in faint if n == groups > _USABLE_COUNTS[-1] or _is_usable(study, options[n]))
        return max(usable, default=None) if groups > 2 or {3, 4} <= {*faint} else None
    if groups == 2 and not study.sample.is_flat:
        # Among many measurements, a mere pair stands only if its border is plain and it hides no third group.
        if 3 in faint and not _is_usable(study, options[2]):
            return 3
        if not _holds(options[2], _PLAIN * needed):
            return None
    return groups if _shares(study, options[groups]).max() < _NEARLY_ALL else None


def _holds(option: Option, needed: float) -> bool:
    """Whether every border is as strong as `needed`, and every cluster is found again."""
    return option.strength > needed and bool(option.candidate.stability.min() >= FIRM)


def _shares(study: Study, option: Option) -> Floats:
    labels = option.candidate.prototypes.clusters(study.sample.everyone)
    return np.bincount(labels, minlength=len(option.candidate.stability)) / len(labels)


def _is_usable(study: Study, option: Option) -> bool:
    shares = _shares(study, option)
    return bool(shares.min() >= _SMALLEST_SHARE and shares.max() <= _LARGEST_SHARE)
