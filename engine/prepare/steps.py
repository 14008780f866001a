"""The steps as a recipe stores them.

A key marked "settled" is filled in by the first run, so that a later file is treated as the first one was.
"""

import datetime
from typing import Literal

from engine.core.errors import require
from engine.core.settings import Settings
from engine.core.translation import tr

Statistic = Literal["sum", "mean", "min", "max", "count", "commonest"]


class _Step(Settings, frozen=True, omit_defaults=True, tag_field="step"):
    """The key "step" says which kind it is."""


class NewColumn(_Step, frozen=True, tag="column"):
    """A column from a formula. `replaces` names an input that it stands for, as an age for a year of birth.

    Settled: `today` is what TODAY() gives, and `orders` ranks the worded answers that it counts with.
    """

    name: str
    formula: str
    replaces: str | None = None
    today: datetime.date | None = None
    orders: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  (msgspec copies it)

    def __post_init__(self) -> None:
        require(self.name.strip(), tr("Give the new column a name."))


class Filter(_Step, frozen=True, tag="filter"):
    """Leaves out the rows for which the formula is false. With `label` they still get a cluster.

    `today` and `orders` are settled as for a new column.
    """

    formula: str
    label: bool = False
    today: datetime.date | None = None
    orders: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


class LeaveOut(_Step, frozen=True, tag="leave_out"):
    """Leaves out chosen rows, known by a fingerprint of their values in `columns`, wherever they stand."""

    columns: tuple[str, ...]
    fingerprints: tuple[int, ...]
    label: bool = False


class Summary(Settings, frozen=True):
    """One more column of a grouped table."""

    column: str
    statistic: Statistic


class Group(_Step, frozen=True, tag="group"):
    """One row for each key in `by`.

    Settled: `levels` are the values of `shares` that get a column, and `keep` the columns carried over.
    """

    by: tuple[str, ...]
    date: str | None = None
    amount: str | None = None
    order: str | None = None
    shares: str | None = None
    summaries: tuple[Summary, ...] = ()
    levels: tuple[str, ...] | None = None
    keep: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        require(self.by, tr("Choose the column that says whose line it is."))


class Rename(_Step, frozen=True, tag="rename"):
    """Gives `column` another name."""

    column: str
    name: str

    def __post_init__(self) -> None:
        require(self.name.strip(), tr("Give the column a new name."))


class Merge(_Step, frozen=True, tag="merge"):
    """Turns some `values` of a column into the one value `into`."""

    column: str
    values: tuple[str, ...]
    into: str

    def __post_init__(self) -> None:
        require(self.values, tr("Choose the values to merge."))
        require(self.into.strip(), tr("Give the merged value a name."))


Step = NewColumn | Filter | LeaveOut | Group | Rename | Merge
