"""The settings of the columns and of the test rows."""

import math
from typing import Literal

from engine.core.errors import require
from engine.core.settings import Settings, require_within

Role = Literal["input", "target", "info", "unused"]
Scaling = Literal["zscore", "range", "log", "robust", "none"]
MAX_WEIGHT = 1000.0


class ColumnChoice(Settings, frozen=True, omit_defaults=True):
    role: Role | None = None
    scaling: Scaling | None = None
    weight: float = 1.0

    def __post_init__(self) -> None:
        require_within(self.weight, 1 / MAX_WEIGHT, MAX_WEIGHT, "A column's weight")


class Split(Settings, frozen=True):
    """The test rows: `count` of them if given, else a `share`."""

    share: float = 0.05
    count: int | None = None
    method: Literal["random", "ordered", "stratified"] = "random"

    def __post_init__(self) -> None:
        require(0 <= self.share < 1, f"The test share must be from 0 to under 1, not {self.share}.")
        require_within(self.count, 0, math.inf, "The number of test rows")
