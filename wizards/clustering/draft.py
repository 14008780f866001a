"""The recipe that the pages edit together, and what it comes to on the table."""

from PySide6.QtCore import QObject, Signal

from engine.features.roles import ColumnPlan
from engine.pipeline.column_plans import plan_columns
from engine.pipeline.networks import NetworkKind, kind_of
from engine.pipeline.prediction import holds_classes
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import TrainingPlan, plan_training, target_column
from engine.som.schedule import Stage
from engine.tables.table import Column
from gui.work.document import Loaded
from gui.work.jobs import Lane


def _layout_settings(recipe: Recipe) -> Recipe:
    return Recipe(
        columns=recipe.columns,
        unit_rows=recipe.unit_rows,
        split=recipe.split,
        network=recipe.network,
        map=recipe.map,
        seed=recipe.seed,
        prepare=recipe.prepare,
    )


class Draft(QObject):
    """The recipe as the pages have left it.

    `training_plan` is worked out in a job. It is None until then, and while the settings allow none.

    Signals:
        changed: the recipe is another.
        laid_out: the training plan has arrived.
    """

    changed = Signal()
    laid_out = Signal()

    def __init__(self, loaded: Loaded, recipe: Recipe) -> None:
        super().__init__()
        self.table, self.suggested, self.recipe = loaded.table, loaded.suggested, recipe
        self.prepared = loaded.prepared
        self.training_plan: TrainingPlan | None = None
        self._lane = Lane(self)
        self._lay_out()

    @property
    def kind(self) -> NetworkKind:
        return kind_of(self.recipe)

    @property
    def plans(self) -> tuple[ColumnPlan, ...]:
        return plan_columns(self.table, self.suggested, self.recipe)

    @property
    def inputs(self) -> list[Column]:
        return [
            column
            for column, plan in zip(self.table.columns, self.plans, strict=True)
            if plan.role == "input"
        ]

    @property
    def target(self) -> Column | None:
        return target_column(self.table, self.plans)

    @property
    def has_classes(self) -> bool:
        return (target := self.target) is not None and holds_classes(target)

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Empty until the training plan is known."""
        if (plan := self.training_plan) is None:
            return ()
        return self.kind.stages(self.recipe, plan.lattice, len(plan.train_rows))

    def update(self, recipe: Recipe) -> None:
        if recipe == self.recipe:
            return
        # Where an earlier run was ended by hand says nothing about another training.
        former = self.recipe
        self.recipe = recipe if recipe.trains_like(former) else recipe.ending_at(None)
        if _layout_settings(former) != _layout_settings(recipe):
            self._lay_out()
        self.changed.emit()

    def _lay_out(self) -> None:
        prepared, settings, suggested = self.prepared, _layout_settings(self.recipe), self.suggested
        self.training_plan = None
        # The page that holds a wrong setting explains it.
        self._lane.start(
            lambda progress: plan_training(prepared, settings, suggested, progress),
            self._keep,
            lambda _: None,
        )

    def _keep(self, training_plan: TrainingPlan) -> None:
        self.training_plan = training_plan
        self.laid_out.emit()
