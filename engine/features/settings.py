"""The settings of the columns and of the test rows."""

import math
from typing import Literal

from engine.core.errors import require
from engine.core.formatting import (
    exact_text,
)
from engine.core.settings import Settings, require_within
from engine.core.translation import tr

Role = Literal["input", "target", "info", "unused"]
Scaling = Literal["auto", "zscore", "range", "log", "robust", "none"]
MAX_WEIGHT = 1000.0


class ColumnChoice(Settings, frozen=True, omit_defaults=True):
    """What the user chose for one column. None leaves it as suggested."""

    role: Role | None = None
    scaling: Scaling | None = None
    weight: float = 1.0
    order: tuple[str, ...] | None = None  # a category's values from low to high; empty for no order

    def __post_init__(self) -> None:
        require_within(self.weight, 1 / MAX_WEIGHT, MAX_WEIGHT, tr("column weight"))


class Split(Settings, frozen=True):
    """The test rows: `count` of them if given, else a `share`."""

    share: float = 0.05
    count: int | None = None
    method: Literal["random", "ordered", "stratified"] = "random"

    def __post_init__(self) -> None:
        require(
            0 <= self.share < 1,
            tr("The test share must be from 0 to under 1, not {share}.", share=exact_text(self.share)),
        )
        require_within(self.count, 0, math.inf, tr("number of test rows"))
