"""The kinds of network. Each says what it needs, and how it starts, learns and finds a row's winner.

The competitive networks are imported where they are used, because they load numba.
"""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.clusters.partition import Cluster
from engine.core.arrays import Floats, Ints, count_codes
from engine.core.errors import require
from engine.core.limits import MAX_CLUSTERS, check_limit
from engine.core.sampling import generator
from engine.core.translation import later, tr
from engine.features.coded_rows import Rows
from engine.features.coding import Coder, Coding
from engine.pipeline.recipe import Network, NetworkKey, Recipe
from engine.som.epochs import Rule, kohonen_rule
from engine.som.lattice import Lattice
from engine.som.schedule import Stage, plan_stages
from engine.som.search import Matcher, match
from engine.som.settings import Start, Training
from engine.som.start import starting_weights, typical_rows
from engine.tables.table import Column, Table


@dataclass(frozen=True)
class TrainingSet:
    """The training rows, coded, with their `positions` in the table and the target if it holds classes."""

    table: Table
    coding: Coding
    rows: Rows
    positions: Ints
    classes: Column | None


@dataclass(frozen=True)
class Beginning:
    """The first weights. Patterns also bring their clusters and, if made from classes, their class codes."""

    weights: Floats
    clusters: tuple[Cluster, ...] = ()
    classes: Floats | None = None


class NetworkKind:
    """What the kinds share: by default, a few neurons that follow Kohonen's rule, each a cluster."""

    key: NetworkKey
    has_lattice = False  # its cells have neighbours, and are joined into clusters
    has_patterns = False  # it stores its weights instead of learning them
    needs_yes_no = False  # it takes ones and zeros, and has a distance of its own
    follows_kohonen = True  # batch or online, with a conscience or LVQ if wanted
    starts: tuple[Start, ...] = ("rows", "pca", "random")  # the usual one first

    @property
    def has_neuron_count(self) -> bool:
        """Whether the user sets the number of neurons."""
        return not (self.has_lattice or self.has_patterns)

    def check(self, recipe: Recipe, table: Table, classes: Column | None) -> None:
        """Refuse settings that do not suit the table."""

    def lattice(self, recipe: Recipe) -> Lattice | None:
        """None where the size is left to the data."""
        return line_of(recipe.network.neurons)

    def training(self, recipe: Recipe) -> Training:
        """The training settings with what this kind implies filled in."""
        training = recipe.training
        mode = training.mode if self.follows_kohonen or self.has_patterns else "online"
        return replace(training, start=training.start or self.starts[0], mode=mode)

    def stages(self, recipe: Recipe, lattice: Lattice, n_rows: int) -> tuple[Stage, ...]:
        """The schedule for so many training rows."""
        neighbours = lattice if self.has_lattice else None
        return plan_stages(self.training(recipe), recipe.stop.epochs, neighbours, n_rows, lattice.n_cells)

    def begin(self, recipe: Recipe, lattice: Lattice, given: TrainingSet) -> Beginning:
        """The weights that training starts from."""
        start, rng = recipe.training.start or self.starts[0], generator(recipe.seed, "start")
        if (anchor := _anchor(recipe, given.coding)) is not None:
            return Beginning(np.tile(anchor, (lattice.n_cells, 1)))
        if start == "rows" and not self.has_lattice:
            return Beginning(typical_rows(given.rows, lattice.n_cells, rng))
        return Beginning(starting_weights(given.rows, lattice, start, rng))

    def rule(self, recipe: Recipe, lattice: Lattice, coding: Coding, epochs: int) -> Rule:
        """What one epoch does to the weights."""
        return kohonen_rule(recipe.training, lattice, recipe.seed, epochs, _anchor(recipe, coding))

    @property
    def matcher(self) -> Matcher:
        """How rows find their winners."""
        return match


class KohonenMap(NetworkKind):
    """Cells on a lattice, whose neighbours follow the winner."""

    key = "map"
    has_lattice = True
    starts = ("pca", "rows", "random")

    def lattice(self, recipe: Recipe) -> Lattice | None:
        size = recipe.map
        if size.width is None or size.height is None:
            return None
        return Lattice(size.width, size.height, size.shape, size.wrap)


class WinnerOnlyLayer(NetworkKind):
    """A few neurons with no neighbours."""

    key = "layer"


class MaxnetLayer(NetworkKind):
    """Neurons that compete for yes/no rows."""

    key = "maxnet"
    needs_yes_no = True
    follows_kohonen = False
    starts = ("rows", "random")

    def begin(self, recipe: Recipe, lattice: Lattice, given: TrainingSet) -> Beginning:
        from engine.competitive.maxnet import maxnet_start

        rng = generator(recipe.seed, "start")
        if recipe.training.start == "random":
            return Beginning(maxnet_start(rng.random((lattice.n_cells, given.rows.n_features))))
        return Beginning(maxnet_start(typical_rows(given.rows, lattice.n_cells, rng)))

    def rule(self, recipe: Recipe, lattice: Lattice, coding: Coding, epochs: int) -> Rule:
        from engine.competitive.maxnet import maxnet_rule

        return maxnet_rule(recipe.training.reshuffle_every, recipe.seed)

    @property
    def matcher(self) -> Matcher:
        from engine.competitive.maxnet import maxnet_match

        return maxnet_match


class HammingNetwork(NetworkKind):
    """Stored yes/no patterns: rows that the user picked, or the majority row of each class."""

    key = "hamming"
    has_patterns = True
    needs_yes_no = True
    follows_kohonen = False

    def check(self, recipe: Recipe, table: Table, classes: Column | None) -> None:
        if len(pattern_positions(recipe.network, table)):
            return
        require(
            classes,
            tr("A Hamming network needs patterns: choose pattern rows, or a target that holds classes."),
        )
        assert classes is not None
        check_limit(
            len(classes.categories.levels),
            MAX_CLUSTERS,
            later(
                "The target has too many classes ({amount}); the limit is {limit}. Choose pattern rows "
                "instead."
            ),
        )

    def stages(self, recipe: Recipe, lattice: Lattice, n_rows: int) -> tuple[Stage, ...]:
        return (Stage(epochs=1, radius=0, rate=1, rows=n_rows),)

    def begin(self, recipe: Recipe, lattice: Lattice, given: TrainingSet) -> Beginning:
        """The patterns stand in the order in which they win ties: the larger class first."""
        from engine.competitive.hamming import majority_patterns

        table = given.table
        codes, levels = given.classes.categories if given.classes else (np.full(table.n_rows, -1), ())
        train_codes = codes[given.positions]
        sizes = count_codes(train_codes, len(levels))
        if len(positions := pattern_positions(recipe.network, table)):
            positions = positions[np.argsort(-np.append(sizes, 0)[codes[positions]], kind="stable")]
            clusters = tuple(Cluster(pattern_row=number) for number in table.row_numbers[positions].tolist())
            return Beginning(Coder(given.coding, table).encode(positions).values.copy(), clusters)
        require(sizes.any(), tr("The target has no class in the training rows."))
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        known = np.flatnonzero(train_codes >= 0)
        patterns = majority_patterns(given.rows.take(known), train_codes[known], len(levels))
        return Beginning(
            patterns[order], tuple(Cluster(name=levels[code]) for code in order), order.astype(float)
        )

    def rule(self, recipe: Recipe, lattice: Lattice, coding: Coding, epochs: int) -> Rule:
        return lambda patterns, *_: patterns

    @property
    def matcher(self) -> Matcher:
        from engine.competitive.hamming import hamming_match

        return hamming_match


NETWORK_KINDS: dict[NetworkKey, NetworkKind] = {
    kind.key: kind for kind in (KohonenMap(), WinnerOnlyLayer(), MaxnetLayer(), HammingNetwork())
}


def kind_of(recipe: Recipe) -> NetworkKind:
    """The kind of network that the recipe asks for."""
    return NETWORK_KINDS[recipe.network.kind]


def line_of(neurons: int) -> Lattice:
    """Neurons without neighbours merely stand in a line."""
    return Lattice(neurons, 1, "rect")


def pattern_positions(network: Network, table: Table) -> Ints:
    """Where in the table the rows lie that the user picked as patterns, each once."""
    positions = []
    for row in network.reference_rows:
        require(
            1 <= row <= table.n_rows,
            tr("There is no reference row {row}: rows go from 1 to {last}.", row=row, last=table.n_rows),
        )
        positions.append(row - 1)
    positions += [table.position_of(row) for row in network.pattern_rows]
    return np.array(list(dict.fromkeys(positions)), np.intp)


def _anchor(recipe: Recipe, coding: Coding) -> Floats | None:
    """The point 1/sqrt(n) of a convex combination, in centred coordinates."""
    if not recipe.training.convex_combination:
        return None
    return np.array([1 / math.sqrt(len(coding.centre)) - centre for centre in coding.centre], np.float32)
