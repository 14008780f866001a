"""One training of one network: its coded rows, its start, and the epochs that follow."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from engine.core.progress import Progress, part, unwatched
from engine.features.coding import Coder
from engine.pipeline.networks import TrainingSet, kind_of
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import TrainingPlan, class_column, target_column
from engine.som.epochs import Course, Snapshot
from engine.som.stopping import StopReason


class Trainer:
    """A plan made ready to run. It never changes, so a run can be repeated, cut short or drawn out."""

    def __init__(self, plan: TrainingPlan, progress: Progress = unwatched) -> None:
        recipe = plan.recipe
        self.plan, self.kind = plan, kind_of(recipe)
        coder = Coder(plan.coding, plan.table)
        self.rows = coder.encode(plan.train_rows, part(progress, 0, 0.9))
        self.test_rows = coder.encode(plan.test_rows, part(progress, 0.9, 1))
        self.stages = self.kind.stages(recipe, plan.lattice, len(self.rows))
        classes = class_column(target_column(plan.table, plan.plans))
        given = TrainingSet(plan.table, plan.coding, self.rows, plan.train_rows, classes)
        self.beginning = self.kind.begin(recipe, plan.lattice, given)

    def ending_at(self, epoch: int | None) -> "Trainer":
        """The same training, cut short or drawn out to that epoch."""
        return self._with_recipe(self.plan.recipe.ending_at(epoch))

    def concluding_by(self, recipe: Recipe) -> "Trainer":
        """The same training under a recipe that `trains_like` its own, with another count or classifier."""
        return self._with_recipe(recipe.ending_at(self.plan.recipe.stop.at_epoch))

    def stopped_after(self, last: Snapshot) -> tuple["Trainer", Snapshot]:
        """Stop and keep: the training whose recipe repeats a run that ends there, and its last snapshot."""
        if last.stop_reason is not None:
            return self, last
        return self.ending_at(last.epoch), replace(last, stop_reason=StopReason.BY_USER)

    def run(
        self, progress: Progress = unwatched, after: Snapshot | None = None, watched: bool = False
    ) -> Iterator[Snapshot]:
        """A snapshot an epoch. Going on `after` one gives the weights of a run that was never interrupted."""
        plan, recipe = self.plan, self.plan.recipe
        course = Course(
            rows=self.rows,
            test_rows=self.test_rows,
            rule=self.kind.rule(
                recipe, plan.lattice, plan.coding, sum(stage.epochs for stage in self.stages)
            ),
            matcher=self.kind.matcher,
            stages=self.stages,
            stop=recipe.stop,
            seed=recipe.seed,
        )
        weights, done = (after.weights, after.epoch) if after else (self.beginning.weights, 0)
        return course.run(weights, done, progress, watched)

    def _with_recipe(self, recipe: Recipe) -> "Trainer":
        trainer = copy(self)
        trainer.plan = replace(self.plan, recipe=recipe)
        return trainer
