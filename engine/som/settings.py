"""The settings of the map, of its training and of when that ends."""

import math
from typing import Literal

from engine.core.errors import require
from engine.core.limits import MAX_CELLS, MAX_EPOCHS, MAX_MAP_SIDE, check_limit
from engine.core.settings import Settings, require_within

Shape = Literal["hex", "rect"]
Mode = Literal["batch", "online"]
Start = Literal["pca", "rows", "random"]
Neighbourhood = Literal["gaussian", "step"]


class MapSize(Settings, frozen=True):
    width: int | None = None
    height: int | None = None
    shape: Shape = "hex"

    def __post_init__(self) -> None:
        require((self.width is None) == (self.height is None), "Give both sides of the map, or neither.")
        if self.width is not None and self.height is not None:
            for side in (self.width, self.height):
                require_within(side, 1, MAX_MAP_SIDE, "A side of the map")
            require(self.width * self.height >= 2, "The map needs at least two cells.")
            check_limit(self.width * self.height, MAX_CELLS, "The map", "cells", "Choose a smaller one.")


class ErrorGoals(Settings, frozen=True, omit_defaults=True):
    """Training ends when any goal that is set is reached."""

    mean_error: float | None = None
    largest_error: float | None = None
    recognised: float | None = None

    def __post_init__(self) -> None:
        require_within(self.mean_error, 0, math.inf, "The mean error to stop at")
        require_within(self.largest_error, 0, math.inf, "The largest error to stop at")
        require_within(self.recognised, 0, 1, "The share of recognised rows to stop at")


class Stop(Settings, frozen=True):
    """`at_epoch` repeats a run that the user stopped or trained further. It overrides the conditions."""

    epochs: int | None = None
    threshold: float = 0.5
    train: ErrorGoals = ErrorGoals()
    test: ErrorGoals = ErrorGoals()
    movement: float | None = None
    at_epoch: int | None = None

    def __post_init__(self) -> None:
        require_within(self.at_epoch, 1, 2 * MAX_EPOCHS, "The epoch to end at")
        require_within(self.epochs, 1, MAX_EPOCHS, "The epoch limit")
        require_within(self.threshold, 0, math.inf, "The recognition threshold")
        require_within(self.movement, 0, math.inf, "The movement to stop at")


class Interval(Settings, frozen=True):
    epochs: int
    radius: float
    rate: float

    def __post_init__(self) -> None:
        require_within(self.epochs, 1, MAX_EPOCHS, "An interval's epochs")
        require_within(self.radius, 0, MAX_MAP_SIDE, "An interval's radius")
        require(0 < self.rate <= 1, f"An interval's rate must be above 0 and at most 1, not {self.rate}.")


class Training(Settings, frozen=True):
    """`reshuffle_every` 0 keeps the file's order."""

    mode: Mode = "batch"
    start: Start | None = None
    neighbourhood: Neighbourhood = "gaussian"
    reshuffle_every: int = 1
    intervals: tuple[Interval, ...] | None = None
    conscience: bool = False
    convex_combination: bool = False

    def __post_init__(self) -> None:
        require_within(self.reshuffle_every, 0, MAX_EPOCHS, "The epochs between reshuffles")
        if self.intervals is not None:
            require_within(
                sum(each.epochs for each in self.intervals), 1, MAX_EPOCHS, "The sum of the epochs"
            )
        require(
            self.mode == "online" or not (self.conscience or self.convex_combination),
            "Conscience and convex combination need online training.",
        )
