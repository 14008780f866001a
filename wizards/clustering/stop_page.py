"""Step 4: when training ends."""

from msgspec.structs import replace

from engine.core.limits import MAX_EPOCHS
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import check_test_goals
from engine.som.settings import ErrorGoals, Stop
from gui.widgets.fields import Form, Optional, Real, Share, Tick, Whole
from gui.widgets.layouts import panel, row
from gui.widgets.text import label
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_LARGEST_ERROR = 1e9


def _error_field() -> Real:
    return Real(0, _LARGEST_ERROR, 0.05, 4)


class GoalFields:
    """The three conditions on one set of rows."""

    def __init__(self, form: Form, sample: str) -> None:
        self.mean_error, self.largest_error = Optional(_error_field(), 0.2), Optional(_error_field(), 1)
        self.recognised = Optional(Share(), 0.95)
        self.fields = (self.mean_error, self.largest_error, self.recognised)
        form.add_heading(f"Stop early on the {sample} rows")
        form.add(
            "Mean error at most", self.mean_error, "A row's error is its distance to its cell, per input."
        )
        form.add("Largest error at most", self.largest_error, "The worst-fitted row decides.")
        form.add("Recognised at least", self.recognised, "The share of rows under the recognition threshold.")
        for field in self.fields:
            field.setAccessibleName(f"{field.field.accessibleName()}, {sample} rows")

    def value(self) -> ErrorGoals:
        return ErrorGoals(*(field.value() for field in self.fields))

    def set_value(self, goals: ErrorGoals) -> None:
        for field, value in zip(
            self.fields, (goals.mean_error, goals.largest_error, goals.recognised), strict=True
        ):
            field.set_value(value)


class StopPage(SettingsPage):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            "Stop conditions",
            "Training ends at the epoch limit, or as soon as a ticked condition is met.",
        )
        self.epochs, self.automatic = Whole(1, MAX_EPOCHS, "Epoch limit"), Tick("Automatic")
        self.automatic.setAccessibleName("Automatic epoch limit")
        self.threshold, self.movement = _error_field(), Optional(Real(0, _LARGEST_ERROR, 0.001, 6), 0.001)
        limit = panel(row((self.epochs, 1), self.automatic))
        limit.setFocusProxy(self.epochs)
        form = Form()
        form.add("&Epoch limit", limit, "The sum of the training intervals. Changing it rescales them.")
        form.add(
            "Recognition &threshold", self.threshold, "A row is recognised when its error is under this."
        )
        form.add(
            "&Movement at most", self.movement, "Stop when the cells move no further than this in an epoch."
        )
        self.train, self.test = GoalFields(form, "training"), GoalFields(form, "test")
        self.repeating = label(look="heading", wrap=True)
        self.arrange(form, self.repeating, None)
        self.watch(self._limit_by_hand, self.epochs)
        self.watch(
            self.apply, self.automatic, self.threshold, self.movement, *self.train.fields, *self.test.fields
        )

    def applies(self) -> bool:
        return self.draft.recipe.network.kind != "hamming"

    def fill(self, recipe: Recipe) -> None:
        self.automatic.set_value(recipe.stop.epochs is None)
        self.epochs.set_value(recipe.stop.epochs or self.epochs.value())
        self.threshold.set_value(recipe.stop.threshold)
        self.movement.set_value(recipe.stop.movement)
        self.train.set_value(recipe.stop.train)
        self.test.set_value(recipe.stop.test)

    def edited(self, recipe: Recipe) -> Recipe:
        epochs = None if self.automatic.value() else self.epochs.value()
        return replace(
            recipe,
            stop=Stop(
                epochs, self.threshold.value(), self.train.value(), self.test.value(), self.movement.value()
            ),
        )

    def show_effects(self) -> None:
        end = self.draft.recipe.stop.at_epoch
        note = f"This recipe repeats a run that was ended by hand at epoch {end}. Any change undoes that."
        self.repeating.setText(note if end else "")
        if (training_plan := self.draft.training_plan) is not None:
            if self.automatic.value():
                self.epochs.set_value(sum(stage.epochs for stage in self.draft.stages))
            check_test_goals(self.draft.recipe, len(training_plan.test_rows))

    def _limit_by_hand(self) -> None:
        with self.filling():
            self.automatic.set_value(False)
        self.apply()
