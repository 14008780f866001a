"""The amounts, such as revenue, whose share each cluster can be said to bring."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.clusters.profiles import NumberProfile, Profile
from engine.clusters.series import find_families
from engine.core.arrays import Floats
from engine.core.formatting import words_of
from engine.core.translation import tr, tr_n
from engine.tables.table import Column

# Starts of words in English, Russian and Czech: for takings, for other money, and for what has no sum.
_TAKINGS = re.compile(
    r"spen[dt]|revenue|sales|amount|amt$|mnt$|monetary|charges|turnover|profit|margin|purchases$|paid$|billing"
    r"|выручк|сумм|продаж|оборот|прибыл|покуп|трат|tržb|trzb|obrat|částk|castk|útrat|utrat|zisk|prodej"
)
_MONEY = re.compile(
    r"income|salary|balance|cost|expense|payment|price|доход|зарплат|остат|расход|стоимост|příjem|příjm|mzd|náklad"
)
_NO_SUM = re.compile(
    r"(avg|average|mean|median|rate|ratio|share|score|index|percent|pct|per|frequency|num|number|count|days"
    r"|hike|средн\w*|доля|индекс|балл|количество|число|průměr\w*|podíl|počet)$"
)
# Without a telling name, only large and very unequal numbers are taken for an amount.
_LEAST_UNNAMED_MEAN = 1000
_MANY_ROWS = 10


@dataclass(frozen=True)
class Amount:
    """The sum of one column or of a family of them, with its total in each cluster.

    `promise` is how likely it is the one that matters: 0 for one that is never suggested.
    """

    columns: tuple[str, ...]
    stem: str
    totals: Floats
    promise: int

    @property
    def label(self) -> str:
        """As a sentence names it. A bare year would read as a figure, and a last point as a full stop."""
        is_plain = len(self.columns) == 1 and self.stem[:1].isalpha() and not self.stem.endswith(".")
        return self.stem if is_plain else tr("the {stem} total", stem=self.stem)

    @property
    def title(self) -> str:
        """As a list offers it."""
        if len(self.columns) == 1:
            return self.stem
        return tr_n(
            "{stem} total ({n} column)", "{stem} total ({n} columns)", len(self.columns), stem=self.stem
        )

    @property
    def shares(self) -> Floats:
        shares: Floats = self.totals / self.totals.sum()
        return shares


def find_amounts(profiles: Sequence[Profile]) -> list[Amount]:
    """Every amount on offer: the columns that add up to more than nothing, and families of takings."""
    singles = {
        profile.column.name: Amount(
            (profile.column.name,),
            profile.column.name,
            np.nan_to_num(profile.means[:-1]) * profile.filled,
            _promise(profile),
        )
        for profile in profiles
        if isinstance(profile, NumberProfile)
        and profile.column.notation.measure in ("amount", "duration")
        and 0 < float(profile.means[-1]) * int(profile.filled.sum()) < np.inf
    }
    families = [
        Amount(tuple(names), stem, np.sum([singles[name].totals for name in names], axis=0), promise=4)
        for stem, names in find_families(singles).items()
        if _named(stem, _TAKINGS) and not any(_named(name, _NO_SUM) for name in names)
    ]
    columns = {profile.column.name: profile.column for profile in profiles}
    return [
        replace(amount, promise=0) if _is_one_rows(amount, columns) else amount
        for amount in (*families, *singles.values())
    ]


def chosen_amount(amounts: Sequence[Amount], choice: tuple[str, ...] | None) -> Amount | None:
    """The amount of these columns or, for None, the suggested one: the largest of the most promising."""
    if choice is not None:
        return next((amount for amount in amounts if amount.columns == choice), None)
    promising = (amount for amount in amounts if amount.promise)
    return max(promising, key=lambda amount: (amount.promise, amount.totals.sum()), default=None)


def _is_one_rows(amount: Amount, columns: Mapping[str, Column]) -> bool:
    """Whether a single entry is most of the total, so that a cluster's share would only be that row's."""
    summed = [columns[name] for name in amount.columns]
    largest = max(column.extent[1] for column in summed)
    return len(summed[0]) >= _MANY_ROWS and bool(largest > amount.totals.sum() / 2)


def _promise(profile: NumberProfile) -> int:
    column, mean = profile.column, profile.means[-1]
    if _named(column.name, _NO_SUM):
        return 0
    if _named(column.name, _TAKINGS):
        return 3
    if _named(column.name, _MONEY) or column.notation.is_money:
        return 2
    return int(_LEAST_UNNAMED_MEAN <= mean <= profile.spreads[-1] and column.extent[0] >= 0)


def _named(name: str, pattern: re.Pattern[str]) -> bool:
    return any(pattern.match(word.strip(" _/-,()[]").casefold()) for word in words_of(name))
