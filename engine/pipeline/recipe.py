"""Every setting of an analysis as one frozen value. None means "choose it from the data"."""

from pathlib import Path
from typing import Literal

import msgspec

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.core.atomic import replacing
from engine.core.errors import UserError, require
from engine.core.formatting import (
    listed,
)
from engine.core.limits import MAX_CLUSTERS, check_limit
from engine.core.settings import Settings, require_within
from engine.core.translation import later, tr
from engine.features.settings import ColumnChoice, Role, Split
from engine.prepare.steps import Step
from engine.som.settings import MapSize, Stop, Training
from engine.tables.reading import Reading

NetworkKey = Literal["map", "layer", "maxnet", "hamming"]

MAX_SEED = 2**31 - 1


class Network(Settings, frozen=True):
    """The kind of network. `neurons` sizes a layer or a MAXNET.

    A Hamming network's patterns are the `pattern_rows`, numbered as the spreadsheet shows them, or the
    `reference_rows`, which count the table's own rows from 1.
    """

    kind: NetworkKey = "map"
    neurons: int = 4
    reference_rows: tuple[int, ...] = ()
    pattern_rows: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        require_within(self.neurons, 1, MAX_CLUSTERS, tr("number of neurons"))
        check_limit(
            len(self.reference_rows) + len(self.pattern_rows),
            MAX_CLUSTERS,
            later("There are too many pattern rows ({amount}); the limit is {limit}."),
        )


class Recipe(Settings, frozen=True):
    """Every stage's settings. The wizard, the commands and a project hold the same one."""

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
    prepare: tuple[Step, ...] = ()

    def __post_init__(self) -> None:
        require_within(self.seed, 0, MAX_SEED, tr("seed"))
        targets = [name for name, choice in self.columns.items() if choice.role == "target"]
        require(
            len(targets) <= 1, tr("Only one column can be the target, not {names}.", names=listed(targets))
        )
        require(
            self.unit_rows or not self.training.convex_combination,
            tr("Convex combination needs rows scaled to unit length."),
        )

    @property
    def target(self) -> str | None:
        return next((name for name, choice in self.columns.items() if choice.role == "target"), None)

    def ending_at(self, epoch: int | None) -> "Recipe":
        """The recipe of a run that is cut short or drawn out to that epoch."""
        return msgspec.structs.replace(self, stop=msgspec.structs.replace(self.stop, at_epoch=epoch))

    def trains_like(self, other: "Recipe") -> bool:
        """Whether the two give the same weights, and so differ only in what is done with them."""
        after_training = {"clustering": other.clustering, "lvq": other.lvq}
        return msgspec.structs.replace(self, **after_training).ending_at(None) == other.ending_at(None)

    def with_role(self, name: str, role: Role) -> "Recipe":
        """A new target turns the former one into information."""
        columns = dict(self.columns)
        if role == "target" and self.target is not None:
            columns[self.target] = msgspec.structs.replace(columns[self.target], role="info")
        columns[name] = msgspec.structs.replace(columns.get(name, ColumnChoice()), role=role)
        return msgspec.structs.replace(self, columns=columns)


def save_recipe(recipe: Recipe, path: Path) -> None:
    """Write the recipe as JSON."""
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(recipe)) + b"\n")


def load_recipe(path: Path) -> Recipe:
    """Read a recipe's JSON. An unknown key is an error."""
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except OSError as error:
        raise UserError(
            tr("The recipe {path} cannot be opened: {cause}.", path=path, cause=error.strerror)
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError, UserError) as error:
        raise UserError(tr("The recipe {file} is not valid. {cause}", file=path.name, cause=error)) from error
