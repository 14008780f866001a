"""The inputs that the target varies with most, each taken alone."""

from dataclasses import dataclass

import numpy as np

from engine.clusters.profiles import yes_level
from engine.core.arrays import Floats, Ints, cross_counts
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.core.threads import in_threads
from engine.core.translation import tr
from engine.describe.trait_words import answer_text
from engine.pipeline.analysis import Analysis
from engine.pipeline.prediction import Target
from engine.tables.table import Column

_SAMPLED_ROWS = 100_000
_BANDS = 5
_MOST_CLASSES = 200
_SLIGHT = 0.005
_CHANCE_ERRORS = 4
# A value of the input is quoted only if this share of the rows, and this many, have it.
_QUOTED_SHARE, _QUOTED_ROWS = 0.01, 5


@dataclass(frozen=True)
class Driver:
    """An input, and the share of the target's variation that it explains.

    `highest` and `lowest` pair the input's value, in words, with the target's rate or mean there. A target of
    more than two classes has neither. It `is_notable` if the link is neither slight nor likely to be chance.
    """

    column: str
    strength: float
    highest: tuple[str, float] | None
    lowest: tuple[str, float] | None
    is_notable: bool = False


def find_drivers(analysis: Analysis, progress: Progress = unwatched) -> list[Driver]:
    """Every input, the strongest first.

    The strength is the correlation ratio over the input's categories or fifths (for classes, Goodman and
    Kruskal's tau), less what that many parts explain by chance (Kelley's epsilon squared).
    """
    column = analysis.target
    if column is None or len((target := Target.of(column)).classes) > _MOST_CLASSES:
        return []
    rows = np.flatnonzero((analysis.membership.labels >= 0) & ~column.gaps)
    rows = rows[sample_indices(len(rows), _SAMPLED_ROWS, generator(0, "drivers"))]
    truth = target.truth(column)[rows]
    inputs = [analysis.table.column(plan.name) for plan in analysis.plans if plan.role == "input"]
    drivers = in_threads(lambda found: _driver(found, rows, target, truth), inputs, progress)
    return sorted(drivers, key=lambda driver: -round(driver.strength, 9))


def _driver(column: Column, rows: Ints, target: Target, truth: Floats) -> Driver:
    parts, names = _parts(column, rows)
    parts, truth = parts[parts >= 0], truth[parts >= 0]
    sizes = np.bincount(parts, minlength=len(names))
    used = np.flatnonzero(sizes)
    if not 1 < len(used) < len(parts):
        return Driver(column.name, 0.0, None, None)
    if target.classes:
        sums = cross_counts(parts, truth.astype(int), len(names), len(target.classes))[used].astype(float)
        squares, middle, unit = float(len(parts)), 0.0, 1.0
    else:
        unit = float(np.abs(truth).max()) or 1.0
        middle = float(np.mean(truth / unit))
        offsets = truth / unit - middle
        sums, squares = np.bincount(parts, offsets)[used, None], float(offsets @ offsets)
    total = squares - np.square(sums.sum(axis=0)).sum() / len(parts)
    within = squares - (np.square(sums).sum(axis=1) / sizes[used]).sum()
    strength = 0.0
    if total > 1e-20:
        strength = float(np.clip(1 - within / (len(parts) - len(used)) / (total / (len(parts) - 1)), 0, 1))
    # By chance alone the strength scatters about 0 by this much.
    chance = np.sqrt(2 * (len(used) - 1)) / len(parts)
    is_notable = bool(strength >= max(_SLIGHT, _CHANCE_ERRORS * chance))

    quoted = np.flatnonzero(sizes[used] >= max(_QUOTED_ROWS, _QUOTED_SHARE * len(parts)))
    if len(quoted) < 2 or (target.classes and target.rarer is None):
        return Driver(column.name, strength, None, None, is_notable)
    values = (sums[:, target.rarer or 0] / sizes[used] + middle) * unit
    lowest, *_, highest = (
        (names[used[part]], float(values[part])) for part in quoted[values[quoted].argsort()]
    )
    return Driver(column.name, strength, highest, lowest, is_notable)


def _parts(column: Column, rows: Ints) -> tuple[Ints, list[str]]:
    """Each row's category or fifth (-1 for a gap), and their names."""
    if column.kind != "number":
        codes, levels = column.categories
        return codes[rows], _level_names(levels)
    numbers = column.numbers[rows]
    known = np.sort(numbers[~np.isnan(numbers)])
    tops = np.unique(known)
    if len(tops) > _BANDS:
        tops = np.unique(np.quantile(known, np.arange(1, _BANDS + 1) / _BANDS, method="inverted_cdf"))
    bottoms = np.append(known[:1], known[np.searchsorted(known, tops[:-1], "right")])
    names = [
        column.value_text(low)
        if low == high
        else tr("{first} to {last}", first=column.value_text(low), last=column.value_text(high))
        for low, high in zip(bottoms.tolist(), tops.tolist(), strict=True)
    ]
    # The table's extremes are single rows' values, and may be far from all the others.
    if len(tops) > 1 and bottoms[0] < tops[0]:
        names[0] = answer_text(column.value_text(float(tops[0])), "or_lower")
    if len(tops) > 1 and bottoms[-1] < tops[-1]:
        names[-1] = answer_text(column.value_text(float(bottoms[-1])), "or_higher")
    if tops.tolist() == [0, 1]:
        names = [tr("no"), tr("yes")]
    return np.where(np.isnan(numbers), -1, np.searchsorted(tops, numbers)), names


def _level_names(levels: tuple[str, ...]) -> list[str]:
    yes = yes_level(levels)
    return [
        answer_text(level, means_yes=None if yes is None else code == yes)
        for code, level in enumerate(levels)
    ]
