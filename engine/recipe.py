"""Every setting of an analysis as one frozen value. None means "choose it from the data"."""

import math
from pathlib import Path
from typing import Literal

import msgspec

from engine.atomic import replacing
from engine.errors import UserError, require
from engine.limits import MAX_CELLS, MAX_CLUSTERS, MAX_EPOCHS, MAX_LVQ_STEPS, MAX_MAP_SIDE, check_limit
from engine.tables.reading import Reading

Role = Literal["input", "target", "info", "unused"]
Scaling = Literal["zscore", "range", "log", "robust", "none"]
Shape = Literal["hex", "rect"]
Mode = Literal["batch", "online"]
Start = Literal["pca", "rows", "random"]
Neighbourhood = Literal["gaussian", "step"]
ClusterMethod = Literal["auto", "ward", "kmeans", "threshold"]
NetworkKind = Literal["map", "layer", "maxnet", "hamming"]
LvqRule = Literal["lvq1", "lvq2", "lvq3"]

MAX_WEIGHT = 1000.0
MAX_SEED = 2**31 - 1


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of settings that checks itself when it is made."""


def _within(value: float | None, low: float, high: float, subject: str) -> None:
    allowed = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    require(value is None or low <= value <= high, f"{subject} must be {allowed}, not {value}.")


class ColumnChoice(Settings, frozen=True, omit_defaults=True):
    role: Role | None = None
    scaling: Scaling | None = None
    weight: float = 1.0

    def __post_init__(self) -> None:
        _within(self.weight, 1 / MAX_WEIGHT, MAX_WEIGHT, "A column's weight")


class Split(Settings, frozen=True):
    """The test rows: `count` of them if given, else a `share`."""

    share: float = 0.05
    count: int | None = None
    method: Literal["random", "ordered", "stratified"] = "random"

    def __post_init__(self) -> None:
        require(0 <= self.share < 1, f"The test share must be from 0 to under 1, not {self.share}.")
        _within(self.count, 0, math.inf, "The number of test rows")


class Network(Settings, frozen=True):
    """`neurons` sizes a layer or a MAXNET. `reference_rows` (from 1) are a Hamming network's patterns."""

    kind: NetworkKind = "map"
    neurons: int = 4
    reference_rows: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        _within(self.neurons, 1, MAX_CLUSTERS, "The number of neurons")
        _within(len(self.reference_rows), 0, MAX_CLUSTERS, "The number of reference rows")


class MapSize(Settings, frozen=True):
    width: int | None = None
    height: int | None = None
    shape: Shape = "hex"

    def __post_init__(self) -> None:
        require((self.width is None) == (self.height is None), "Give both sides of the map, or neither.")
        if self.width is not None and self.height is not None:
            for side in (self.width, self.height):
                _within(side, 1, MAX_MAP_SIDE, "A side of the map")
            require(self.width * self.height >= 2, "The map needs at least two cells.")
            check_limit(self.width * self.height, MAX_CELLS, "The map", "cells", "Choose a smaller one.")


class ErrorGoals(Settings, frozen=True, omit_defaults=True):
    """Training ends when any goal that is set is reached."""

    mean_error: float | None = None
    largest_error: float | None = None
    recognised: float | None = None

    def __post_init__(self) -> None:
        _within(self.mean_error, 0, math.inf, "The mean error to stop at")
        _within(self.largest_error, 0, math.inf, "The largest error to stop at")
        _within(self.recognised, 0, 1, "The share of recognised rows to stop at")


class Stop(Settings, frozen=True):
    """`at_epoch` repeats a run that the user stopped or trained further. It overrides the conditions."""

    epochs: int | None = None
    threshold: float = 0.5
    train: ErrorGoals = ErrorGoals()
    test: ErrorGoals = ErrorGoals()
    movement: float | None = None
    at_epoch: int | None = None

    def __post_init__(self) -> None:
        _within(self.at_epoch, 1, 2 * MAX_EPOCHS, "The epoch to end at")
        _within(self.epochs, 1, MAX_EPOCHS, "The epoch limit")
        _within(self.threshold, 0, math.inf, "The recognition threshold")
        _within(self.movement, 0, math.inf, "The movement to stop at")


class Interval(Settings, frozen=True):
    epochs: int
    radius: float
    rate: float

    def __post_init__(self) -> None:
        _within(self.epochs, 1, MAX_EPOCHS, "An interval's epochs")
        _within(self.radius, 0, MAX_MAP_SIDE, "An interval's radius")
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
        _within(self.reshuffle_every, 0, MAX_EPOCHS, "The epochs between reshuffles")
        if self.intervals is not None:
            _within(sum(each.epochs for each in self.intervals), 1, MAX_EPOCHS, "The sum of the epochs")
        require(
            self.mode == "online" or not (self.conscience or self.convex_combination),
            "Conscience and convex combination need online training.",
        )


class Clustering(Settings, frozen=True):
    """The two thresholds and the metric belong to the threshold method, which finds its own count."""

    method: ClusterMethod = "auto"
    count: int | None = None
    significance: float = 0.01
    output_threshold: float = 0.1
    merge_threshold: float | None = None
    metric: Literal["euclidean", "hamming"] = "euclidean"

    def __post_init__(self) -> None:
        _within(self.count, 1, MAX_CLUSTERS, "The number of clusters")
        _within(self.significance, 1e-6, 0.5, "The significance level")
        _within(self.output_threshold, 0.001, 1, "The output threshold")
        _within(self.merge_threshold, 0, math.inf, "The merging threshold")
        require(
            self.method != "threshold" or self.count is None,
            "Clustering by threshold finds the number of clusters itself: set the count to automatic.",
        )


class Lvq(Settings, frozen=True):
    rule: LvqRule = "lvq3"
    rate: float = 0.02
    window: float = 0.3
    epsilon: float = 0.3
    steps: int | None = None

    def __post_init__(self) -> None:
        _within(self.rate, 0.0001, 1, "The LVQ rate")
        _within(self.window, 0, 1, "The LVQ window")
        _within(self.epsilon, 0, 1, "The LVQ epsilon")
        _within(self.steps, 1, MAX_LVQ_STEPS, "The number of LVQ steps")


class Recipe(Settings, frozen=True):
    reading: Reading = msgspec.field(default_factory=Reading)
    columns: dict[str, ColumnChoice] = msgspec.field(default_factory=dict)
    unit_rows: bool = False
    split: Split = Split()
    network: Network = Network()
    map: MapSize = MapSize()
    stop: Stop = Stop()
    training: Training = Training()
    clustering: Clustering = Clustering()
    lvq: Lvq | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        _within(self.seed, 0, MAX_SEED, "The seed")
        targets = [name for name, choice in self.columns.items() if choice.role == "target"]
        require(len(targets) <= 1, f"Only one column can be the target, not {' and '.join(targets)}.")
        require(
            self.unit_rows or not self.training.convex_combination,
            "Convex combination needs rows scaled to unit length.",
        )

    @property
    def target(self) -> str | None:
        return next((name for name, choice in self.columns.items() if choice.role == "target"), None)

    def ending_at(self, epoch: int | None) -> "Recipe":
        return msgspec.structs.replace(self, stop=msgspec.structs.replace(self.stop, at_epoch=epoch))

    def with_role(self, name: str, role: Role) -> "Recipe":
        """A new target turns the former one into information."""
        columns = dict(self.columns)
        if role == "target" and self.target is not None:
            columns[self.target] = msgspec.structs.replace(columns[self.target], role="info")
        columns[name] = msgspec.structs.replace(columns.get(name, ColumnChoice()), role=role)
        return msgspec.structs.replace(self, columns=columns)


def save_recipe(recipe: Recipe, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(recipe)) + b"\n")


def load_recipe(path: Path) -> Recipe:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except OSError as error:
        raise UserError(f"The recipe {path} cannot be opened: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, UserError) as error:
        raise UserError(f"The recipe {path.name} is not valid. {error}") from error
