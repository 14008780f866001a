"""Every setting of an analysis as one frozen value. None means "choose it from the data"."""

from pathlib import Path
from typing import Literal

import msgspec

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.core.atomic import replacing
from engine.core.errors import UserError, require
from engine.core.limits import MAX_CLUSTERS
from engine.core.settings import Settings, require_within
from engine.features.settings import ColumnChoice, Role, Split
from engine.som.settings import MapSize, Stop, Training
from engine.tables.reading import Reading

NetworkKind = Literal["map", "layer", "maxnet", "hamming"]

MAX_SEED = 2**31 - 1


class Network(Settings, frozen=True):
    """`neurons` sizes a layer or a MAXNET. `reference_rows` (from 1) are a Hamming network's patterns."""

    kind: NetworkKind = "map"
    neurons: int = 4
    reference_rows: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        require_within(self.neurons, 1, MAX_CLUSTERS, "The number of neurons")
        require_within(len(self.reference_rows), 0, MAX_CLUSTERS, "The number of reference rows")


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
        require_within(self.seed, 0, MAX_SEED, "The seed")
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
