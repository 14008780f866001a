"""What a recipe comes to on a table: the rows of each set, their coding and the lattice."""

from dataclasses import dataclass

import msgspec
import numpy as np

from engine.core.arrays import Ints
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, sample_indices
from engine.core.translation import tr, tr_n
from engine.features.coding import Coder, Coding
from engine.features.fitting import fit_coding, usable_rows, yes_no_coding
from engine.features.roles import ColumnPlan
from engine.features.row_order import shuffled_rows
from engine.features.split import choose_test_rows
from engine.pipeline.column_plans import in_planned_order, plan_columns, suggest_plans
from engine.pipeline.networks import kind_of
from engine.pipeline.prediction import holds_classes
from engine.pipeline.recipe import Recipe
from engine.prepare.run import Prepared, prepare
from engine.som.lattice import Lattice
from engine.som.settings import ErrorGoals
from engine.som.size import suggest_lattice
from engine.tables.table import Column, Table

_SIZING_ROWS = 2000
_STRATA = 10


@dataclass(frozen=True)
class TrainingPlan:
    """All that is settled before the first epoch.

    `train_rows` and `test_rows` are positions in the table. `shuffled` are those of all rows, in the order in
    which samples take them.
    """

    table: Table
    recipe: Recipe
    plans: tuple[ColumnPlan, ...]
    train_rows: Ints
    test_rows: Ints
    shuffled: Ints
    coding: Coding
    lattice: Lattice
    prepared: Prepared


def target_column(table: Table, plans: tuple[ColumnPlan, ...]) -> Column | None:
    """The column whose role is target, if there is one."""
    return next((table.column(plan.name) for plan in plans if plan.role == "target"), None)


def class_column(target: Column | None) -> Column | None:
    """The target, if it holds classes and not amounts."""
    return target if target is not None and holds_classes(target) else None


def plan_training(
    source: Table | Prepared,
    recipe: Recipe,
    suggested: tuple[ColumnPlan, ...] | None = None,
    progress: Progress = unwatched,
) -> TrainingPlan:
    """Check the recipe against the table, and fill in what it leaves open. `suggested` saves some work."""
    kind = kind_of(recipe)
    prepared = prepare(source, recipe.prepare, part(progress, 0, 0.1))
    require(prepared.table.is_data.any() or not prepared.steps, tr("The filters leave no rows."))
    recipe = msgspec.structs.replace(recipe, prepare=prepared.steps)
    suggested = suggested or suggest_plans(prepared, part(progress, 0.1, 0.3))
    plans = plan_columns(prepared.table, suggested, recipe)
    table = in_planned_order(prepared.table, plans)
    target, is_usable = target_column(table, plans), usable_rows(table, plans)
    shuffled = shuffled_rows(table, plans)
    usable = np.flatnonzero(is_usable) if recipe.split.method == "ordered" else shuffled[is_usable[shuffled]]
    _check_refinement(recipe, target)
    kind.check(recipe, table, class_column(target))
    strata = _strata(target)[usable] if target is not None and recipe.split.method == "stratified" else None
    is_test = choose_test_rows(len(usable), recipe.split, strata, recipe.seed)
    train_rows, test_rows = np.sort(usable[~is_test]), np.sort(usable[is_test])
    check_test_goals(recipe, len(test_rows))
    progress(0.5)
    if kind.needs_yes_no:
        coding = yes_no_coding(table, plans)
    else:
        coding = fit_coding(table, plans, usable[~is_test], recipe.unit_rows)
    if (lattice := kind.lattice(recipe)) is None:
        some = train_rows[sample_indices(len(train_rows), _SIZING_ROWS, generator(0, "size"))]
        sample = Coder(coding, table).encode(some).values
        lattice = suggest_lattice(sample, len(train_rows), recipe.map.shape, recipe.map.wrap)
    check_count(recipe, lattice)
    return TrainingPlan(table, recipe, plans, train_rows, test_rows, shuffled, coding, lattice, prepared)


def check_count(recipe: Recipe, lattice: Lattice) -> None:
    """Refuse more clusters than the map has cells."""
    count = recipe.clustering.count
    require(
        not kind_of(recipe).has_lattice or count is None or count <= lattice.n_cells,
        tr_n(
            "A map of {size} cannot hold {n} cluster. Choose fewer, or a larger map.",
            "A map of {size} cannot hold {n} clusters. Choose fewer, or a larger map.",
            count or 0,
            size=f"{lattice.width} × {lattice.height}",
        ),
    )


def check_test_goals(recipe: Recipe, n_test_rows: int) -> None:
    """Refuse a condition that nothing could be measured for."""
    require(
        n_test_rows or recipe.stop.test == ErrorGoals(),
        tr("A stop condition on the test rows needs test rows. Hold some out, or turn the condition off."),
    )


def _check_refinement(recipe: Recipe, target: Column | None) -> None:
    if recipe.lvq is not None:
        require(class_column(target), tr("LVQ needs a target column that holds classes."))
        require(kind_of(recipe).follows_kohonen, tr("LVQ refines a Kohonen map or a winner-only layer."))


def _strata(target: Column) -> Ints:
    if holds_classes(target):
        return target.categories.codes
    return np.searchsorted(
        np.nanquantile(target.data_numbers(), np.arange(1, _STRATA) / _STRATA), target.numbers
    )
