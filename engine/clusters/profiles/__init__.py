"""How each column looks within each cluster, and how strongly it sets the cluster apart.

Arrays have an entry for each cluster and a last one for the whole table. Means, medians, spreads and shares
count every row. The distributions and effects of numbers come from a sample of each cluster.
"""

from collections.abc import Iterable

import numpy as np

from engine.clusters.profiles.categories import Answer, CategoryProfile, Side, yes_level
from engine.clusters.profiles.membership import Membership
from engine.clusters.profiles.numbers import NOTABLE, NumberProfile, Statistic
from engine.tables.table import Column

__all__ = [
    "NOTABLE",
    "Answer",
    "CategoryProfile",
    "Membership",
    "NumberProfile",
    "Profile",
    "Side",
    "Statistic",
    "importance",
    "profile_of",
    "ranked_names",
    "yes_level",
]

MOST_PROFILED_LEVELS = 200

Profile = NumberProfile | CategoryProfile


def profile_of(column: Column, membership: Membership) -> Profile | None:
    """The column's profile; None for dates, free text and empty columns."""
    if column.kind == "number" and not _has_two_values(column):
        return NumberProfile(column, membership)
    if (
        column.kind in ("number", "category", "text")
        and 0 < len(column.categories.levels) <= MOST_PROFILED_LEVELS
    ):
        return CategoryProfile(column, membership)
    return None


def _has_two_values(column: Column) -> bool:
    numbers = column.data_numbers()
    low, high = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    return bool(low < high) and not any(
        ((part > low) & (part < high)).any() for part in (numbers[:100], numbers)
    )


def importance(profile: Profile) -> float:
    """How strongly the column sets the average row's cluster apart, from 0 to 1."""
    sizes = profile.membership.sizes
    return float(profile.separations @ sizes / max(sizes.sum(), 1))


def ranked_names(profiles: Iterable[Profile]) -> tuple[str, ...]:
    """The columns' names, the most important first."""
    return tuple(
        profile.column.name
        for profile in sorted(profiles, key=lambda profile: -round(importance(profile), 9))
    )
