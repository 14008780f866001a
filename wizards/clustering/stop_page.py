"""Step 4: when training ends."""

from msgspec.structs import replace

from engine.core.formatting import count_text
from engine.core.limits import MAX_EPOCHS
from engine.core.translation import tr
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import check_test_goals
from engine.som.settings import ErrorGoals
from gui.widgets.fields import Form, Optional, Real, Share, Tick, Whole
from gui.widgets.layouts import panel, row
from gui.widgets.text import hint, label
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_LARGEST_ERROR = 1e9


def _error_field() -> Real:
    return Real(0, _LARGEST_ERROR, 0.05, 4)


class GoalFields:
    """The three conditions on one set of rows."""

    def __init__(self, form: Form, heading: str) -> None:
        self.mean_error, self.largest_error = Optional(_error_field(), 0.2), Optional(_error_field(), 1)
        self.recognised = Optional(Share(), 0.95)
        self.fields = (self.mean_error, self.largest_error, self.recognised)
        form.add_heading(heading)
        form.add(
            tr("Mean error at most"),
            self.mean_error,
            tr("A row's error is its distance to its cell, per input."),
        )
        form.add(tr("Largest error at most"), self.largest_error, tr("The worst-fitted row decides."))
        form.add(
            tr("Recognised at least"),
            self.recognised,
            tr("The share of rows under the recognition threshold."),
        )
        for field in self.fields:
            field.setAccessibleName(f"{heading}: {field.field.accessibleName()}")

    def value(self) -> ErrorGoals:
        return ErrorGoals(*(field.value() for field in self.fields))

    def set_value(self, goals: ErrorGoals) -> None:
        for field, value in zip(
            self.fields, (goals.mean_error, goals.largest_error, goals.recognised), strict=True
        ):
            field.set_value(value)


class StopPage(SettingsPage):
    """The epoch limit, and the conditions that end training sooner."""

    topic = "stop-conditions"

    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            tr("Stop conditions"),
            tr("Training ends at the epoch limit, or as soon as a ticked condition is met."),
        )
        self.epochs, self.automatic = Whole(1, MAX_EPOCHS, tr("Epoch limit")), Tick(tr("Automatic"))
        self.automatic.setAccessibleName(tr("Automatic epoch limit"))
        self.threshold, self.movement = _error_field(), Optional(Real(0, _LARGEST_ERROR, 0.001, 6), 0.001)
        limit = panel(row((self.epochs, 1), self.automatic))
        limit.setFocusProxy(self.epochs)
        form = Form()
        form.add(
            tr("&Epoch limit"), limit, tr("The sum of the training intervals. Changing it rescales them.")
        )
        form.add(
            tr("Recognition &threshold"),
            self.threshold,
            tr("A row is recognised when its error is under this."),
        )
        form.add(
            tr("&Movement at most"),
            self.movement,
            tr("Stop when the cells move no further than this in an epoch."),
        )
        self.train, self.test = (
            GoalFields(form, tr("Stop early on the training rows")),
            GoalFields(form, tr("Stop early on the test rows")),
        )
        self.after_ordering = Tick(tr("&Wait until the map is in order"))
        self._why_wait = hint(tr("A map that stops while its radius is wide is unfinished."))
        self.repeating = label(look="heading", wrap=True)
        self.arrange(form, row(self.after_ordering, (self._why_wait, 1)), self.repeating, None)
        self.watch(self._limit_by_hand, self.epochs)
        self.watch(
            self.apply,
            self.automatic,
            self.threshold,
            self.movement,
            self.after_ordering,
            *self.train.fields,
            *self.test.fields,
        )

    def applies(self) -> bool:
        return not self.draft.kind.has_patterns

    def fill(self, recipe: Recipe) -> None:
        self.automatic.set_value(recipe.stop.epochs is None)
        self.epochs.set_value(recipe.stop.epochs or self.epochs.value())
        self.threshold.set_value(recipe.stop.threshold)
        self.movement.set_value(recipe.stop.movement)
        self.train.set_value(recipe.stop.train)
        self.test.set_value(recipe.stop.test)
        # A recipe that comes with conditions keeps its meaning. New ones wait.
        self.after_ordering.set_value(recipe.stop.after_ordering or not recipe.stop.has_conditions)

    def edited(self, recipe: Recipe) -> Recipe:
        stop = replace(
            recipe.stop,
            epochs=None if self.automatic.value() else self.epochs.value(),
            threshold=self.threshold.value(),
            train=self.train.value(),
            test=self.test.value(),
            movement=self.movement.value(),
        )
        waits = stop.has_conditions and self.after_ordering.value()
        return replace(recipe, stop=replace(stop, after_ordering=waits))

    def show_effects(self) -> None:
        for widget in (self.after_ordering, self._why_wait):
            widget.setVisible(self.draft.kind.has_lattice and self.draft.recipe.stop.has_conditions)
        end = self.draft.recipe.stop.at_epoch
        note = tr(
            "This recipe repeats a run that was ended by hand at epoch {epoch}. "
            "Any change to the training undoes that.",
            epoch=count_text(end or 0),
        )
        self.repeating.setText(note if end else "")
        if (training_plan := self.draft.training_plan) is not None:
            if self.automatic.value():
                self.epochs.set_value(sum(stage.epochs for stage in self.draft.stages))
            check_test_goals(self.draft.recipe, len(training_plan.test_rows))

    def _limit_by_hand(self) -> None:
        with self.filling():
            self.automatic.set_value(False)
        self.apply()
