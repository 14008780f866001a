"""What a recipe comes to on a table: the rows of each set, their coding, the lattice and the schedule."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Ints
from engine.core.errors import require
from engine.core.limits import MAX_CLUSTERS, check_limit
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, sample_indices
from engine.features.coding import Coder, Coding, fit_coding, usable_rows, yes_no_coding
from engine.features.roles import ColumnPlan, suggest_columns
from engine.features.split import choose_test_rows
from engine.pipeline.column_plans import plan_columns
from engine.pipeline.prediction import holds_classes
from engine.pipeline.recipe import Recipe
from engine.som.lattice import Lattice
from engine.som.schedule import Stage, plan_stages
from engine.som.settings import ErrorGoals, Training
from engine.som.size import suggest_lattice
from engine.tables.table import Column, Table

_SIZING_ROWS = 2000
_STRATA = 10


@dataclass(frozen=True)
class TrainingPlan:
    table: Table
    recipe: Recipe
    plans: tuple[ColumnPlan, ...]
    train_rows: Ints
    test_rows: Ints
    coding: Coding
    lattice: Lattice


def target_column(table: Table, plans: tuple[ColumnPlan, ...]) -> Column | None:
    return next((table.column(plan.name) for plan in plans if plan.role == "target"), None)


def plan_training(
    table: Table,
    recipe: Recipe,
    suggested: tuple[ColumnPlan, ...] | None = None,
    progress: Progress = unwatched,
) -> TrainingPlan:
    """`suggested` saves working the roles out again."""
    plans = plan_columns(table, suggested or suggest_columns(table, part(progress, 0, 0.3)), recipe)
    target, usable = target_column(table, plans), np.flatnonzero(usable_rows(table, plans))
    check_refinement(recipe, target)
    check_patterns(recipe, table, target)
    strata = _strata(target)[usable] if target is not None and recipe.split.method == "stratified" else None
    is_test = choose_test_rows(len(usable), recipe.split, strata, recipe.seed)
    train_rows, test_rows = usable[~is_test], usable[is_test]
    check_test_goals(recipe, len(test_rows))
    progress(0.5)
    if recipe.network.kind in ("maxnet", "hamming"):
        coding = yes_no_coding(table, plans)
    else:
        coding = fit_coding(table, plans, train_rows, recipe.unit_rows)
    if (lattice := given_lattice(recipe)) is None:
        some = train_rows[sample_indices(len(train_rows), _SIZING_ROWS, generator(0, "size"))]
        lattice = suggest_lattice(Coder(coding, table).encode(some).values, len(train_rows), recipe.map.shape)
    check_count(recipe, lattice)
    return TrainingPlan(table, recipe, plans, train_rows, test_rows, coding, lattice)


def given_lattice(recipe: Recipe) -> Lattice | None:
    """None where the size is left to the data."""
    size = recipe.map
    if recipe.network.kind != "map":
        return Lattice(recipe.network.neurons, 1, "rect")
    if size.width is None or size.height is None:
        return None
    return Lattice(size.width, size.height, size.shape)


def check_refinement(recipe: Recipe, target: Column | None) -> None:
    if recipe.lvq is not None:
        require(target is not None and holds_classes(target), "LVQ needs a target column that holds classes.")
        require(recipe.network.kind in ("map", "layer"), "LVQ refines a Kohonen map or a winner-only layer.")


def check_patterns(recipe: Recipe, table: Table, target: Column | None) -> None:
    if recipe.network.kind != "hamming":
        return
    for row in recipe.network.reference_rows:
        require(
            1 <= row <= table.n_rows, f"There is no reference row {row}: rows go from 1 to {table.n_rows:,}."
        )
    if not recipe.network.reference_rows:
        require(
            target is not None and holds_classes(target),
            "A Hamming network needs patterns: choose reference rows, or a target that holds classes.",
        )
        assert target is not None
        check_limit(
            len(target.categories.levels),
            MAX_CLUSTERS,
            "The target",
            "classes",
            "Choose reference rows instead.",
        )


def check_count(recipe: Recipe, lattice: Lattice) -> None:
    count = recipe.clustering.count
    require(
        recipe.network.kind != "map" or count is None or count <= lattice.n_cells,
        f"A map of {lattice.n_cells:,} cells cannot hold {count} clusters. Choose fewer, or a larger map.",
    )


def check_test_goals(recipe: Recipe, n_test_rows: int) -> None:
    require(
        n_test_rows or recipe.stop.test == ErrorGoals(),
        "A stop condition on the test rows needs test rows. Hold some out, or turn the condition off.",
    )


def training_of(recipe: Recipe) -> Training:
    """The training settings with what the kind of network implies filled in."""
    training, kind = recipe.training, recipe.network.kind
    start = training.start or ("pca" if kind == "map" else "rows")
    return replace(training, start=start, mode="online" if kind == "maxnet" else training.mode)


def stages_of(recipe: Recipe, lattice: Lattice, n_rows: int) -> tuple[Stage, ...]:
    if recipe.network.kind == "hamming":
        return (Stage(1, 0, 1, n_rows),)
    neighbours = lattice if recipe.network.kind == "map" else None
    return plan_stages(training_of(recipe), recipe.stop.epochs, neighbours, n_rows, lattice.n_cells)


def _strata(target: Column) -> Ints:
    if holds_classes(target):
        return target.categories.codes
    return np.searchsorted(np.nanquantile(target.numbers, np.arange(1, _STRATA) / _STRATA), target.numbers)
