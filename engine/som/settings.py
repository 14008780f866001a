"""The settings of the map, of its training and of when that ends."""

import math
from typing import Literal

from engine.core.errors import UserError, require
from engine.core.formatting import (
    exact_text,
)
from engine.core.limits import MAX_CELLS, MAX_EPOCHS, MAX_MAP_SIDE, check_limit
from engine.core.settings import Settings, require_within
from engine.core.translation import later, tr

Shape = Literal["hex", "rect"]
Mode = Literal["batch", "online"]
Start = Literal["pca", "rows", "random"]
Neighbourhood = Literal["gaussian", "step"]


def fitting_height(height: int, shape: Shape, wrap: bool) -> int:
    """The height, raised by one if the last row of hexagons would not fit the first. One row is a ring."""
    return height + height % 2 if wrap and shape == "hex" and height > 1 else height


class MapSize(Settings, frozen=True):
    """The map's cells along X and Y, and their shape. `wrap` joins opposite edges."""

    width: int | None = None
    height: int | None = None
    shape: Shape = "hex"
    wrap: bool = False

    def __post_init__(self) -> None:
        require((self.width is None) == (self.height is None), tr("Give both sides of the map, or neither."))
        if self.width is not None and self.height is not None:
            require_within(self.width, 1, MAX_MAP_SIDE, tr("cells along X"))
            require_within(self.height, 1, MAX_MAP_SIDE, tr("cells along Y"))
            require(self.width * self.height >= 2, tr("The map needs at least two cells."))
            require(
                self.height == fitting_height(self.height, self.shape, self.wrap),
                tr(
                    "A hexagonal map without edges needs an even number of cells along Y, not {height}. "
                    "Add one, or choose rectangular cells.",
                    height=self.height,
                ),
            )
            check_limit(
                self.width * self.height,
                MAX_CELLS,
                later("The map has too many cells ({amount}); the limit is {limit}. Choose a smaller one."),
            )


class ErrorGoals(Settings, frozen=True, omit_defaults=True):
    """Training ends when any goal that is set is reached."""

    mean_error: float | None = None
    largest_error: float | None = None
    recognised: float | None = None

    def __post_init__(self) -> None:
        require_within(self.mean_error, 0, math.inf, tr("mean error"))
        require_within(self.largest_error, 0, math.inf, tr("largest error"))
        require_within(self.recognised, 0, 1, tr("share recognised"))


class Stop(Settings, frozen=True):
    """When training ends.

    With `after_ordering`, the conditions wait until the radius is narrow. `at_epoch` repeats a run that the
    user stopped or trained further, and overrides the conditions.
    """

    epochs: int | None = None
    threshold: float = 0.5
    train: ErrorGoals = ErrorGoals()
    test: ErrorGoals = ErrorGoals()
    movement: float | None = None
    at_epoch: int | None = None
    after_ordering: bool = False

    def __post_init__(self) -> None:
        require_within(self.at_epoch, 1, 2 * MAX_EPOCHS, tr("epoch to end at"))
        require_within(self.epochs, 1, MAX_EPOCHS, tr("epoch limit"))
        require_within(self.threshold, 0, math.inf, tr("recognition threshold"))
        require_within(self.movement, 0, math.inf, tr("movement"))

    @property
    def has_conditions(self) -> bool:
        """Whether anything but the epoch limit can end the run."""
        return self.movement is not None or self.train != ErrorGoals() or self.test != ErrorGoals()


class Interval(Settings, frozen=True):
    """Some epochs with one radius, in cells, and one rate."""

    epochs: int
    radius: float
    rate: float

    def __post_init__(self) -> None:
        require_within(self.epochs, 1, MAX_EPOCHS, tr("epochs of an interval"))
        require_within(self.radius, 0, MAX_MAP_SIDE, tr("radius"))
        if not 0 < self.rate <= 1:
            raise UserError(
                tr(
                    "An interval's rate must be above 0 and at most 1, not {rate}.",
                    rate=exact_text(self.rate),
                )
            )


class Training(Settings, frozen=True):
    """The learning rule and its schedule.

    `reshuffle_every` 0 keeps the file's order.
    """

    mode: Mode = "batch"
    start: Start | None = None
    neighbourhood: Neighbourhood = "gaussian"
    reshuffle_every: int = 1
    intervals: tuple[Interval, ...] | None = None
    conscience: bool = False
    convex_combination: bool = False

    def __post_init__(self) -> None:
        require_within(self.reshuffle_every, 0, MAX_EPOCHS, tr("epochs between reshuffles"))
        if self.intervals is not None:
            require(self.intervals, tr("Training needs at least one interval."))
            check_limit(
                sum(interval.epochs for interval in self.intervals),
                MAX_EPOCHS,
                later("The intervals have too many epochs ({amount}); the limit is {limit}."),
            )
        require(
            self.mode == "online" or not (self.conscience or self.convex_combination),
            tr("Conscience and convex combination need online training."),
        )
