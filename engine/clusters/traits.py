"""What sets a cluster apart, as stored facts. engine/describe words them as its name and description."""

from typing import Literal

import msgspec

from engine.clusters.profiles import Side, Statistic
from engine.clusters.series import Run
from engine.tables.notation import PLAIN, Notation

Degree = Literal[
    "zero", "almost_zero", "lowest", "very_low", "low", "slightly_low",
    "medium",
    "slightly_high", "high", "very_high", "highest",
]  # fmt: skip


class _Trait(msgspec.Struct, frozen=True, omit_defaults=True):
    """`strength` is from 0 to 1, and `rows` is how many of the cluster's rows the trait rests on."""

    column: str
    strength: float
    rows: int


class NumberTrait(_Trait, frozen=True, tag="number"):
    """A column whose numbers are low, medium or high in the cluster, alone or with a `run` of like columns.

    `figures` are the `statistic` in the cluster and overall; None where they would give a row away.
    A medium figure is the table's own, so such a trait also has the `usual` range, that of most members.
    """

    degree: Degree
    statistic: Statistic
    figures: tuple[float, float] | None
    notation: Notation = PLAIN
    run: Run | None = None
    usual: tuple[float, float] | None = None


class CategoryTrait(_Trait, frozen=True, tag="category"):
    """An answer that the cluster gives more often than the other rows: its share there, and overall.

    On a scale, the answer may take in a `side` of the level. A flag's level `means_yes` or no.
    """

    level: str
    share: float
    overall: float
    side: Side = "only"
    means_yes: bool | None = None


Trait = NumberTrait | CategoryTrait


def without_single_values(trait: Trait) -> Trait:
    """A median or an end of a range is one row's value, so a model that is handed on keeps neither."""
    if not isinstance(trait, NumberTrait):
        return trait
    figures = None if trait.statistic == "median" else trait.figures
    return msgspec.structs.replace(trait, figures=figures, usual=None)
