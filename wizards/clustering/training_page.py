"""Step 5: the learning rule and its schedule."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from engine.core.errors import UserError
from engine.core.limits import MAX_EPOCHS
from engine.core.translation import tr
from engine.describe import labels
from engine.pipeline.networks import kind_of
from engine.pipeline.recipe import Recipe
from engine.som.settings import Interval, Training
from gui.widgets.dialogs import warn
from gui.widgets.editors import FieldDelegate
from gui.widgets.fields import Choice, Form, Tick, Whole
from gui.widgets.layouts import button, column, row
from gui.widgets.rows import plain_table
from gui.widgets.sketches import Curve, CurveSketch
from gui.widgets.theme import ink
from wizards.clustering.draft import Draft
from wizards.clustering.intervals_model import RADIUS, IntervalsModel
from wizards.clustering.settings_page import SettingsPage


class TrainingPage(SettingsPage):
    """The rule, the start and the aids to learning, with the intervals as a table and as charts."""

    topic = "training"

    def __init__(self, draft: Draft) -> None:
        purpose = tr(
            "A wide radius puts the map in order, and a narrow one fits it to the rows. "
            "Double-click a value to change it."
        )
        super().__init__(draft, tr("Training"), purpose)
        self.mode, self.start, self.neighbourhood = (
            Choice(labels.MODES),
            Choice(),
            Choice(labels.NEIGHBOURHOODS),
        )
        self.reshuffle, self.conscience, self.convex = (
            Whole(0, MAX_EPOCHS),
            Tick(tr("On")),
            Tick(tr("On")),
        )
        self.reshuffle.setSpecialValueText(tr("never"))
        self._form = form = Form()
        form.add(
            tr("R&ule"),
            self.mode,
            tr("Batch is faster and steadier. Online moves the cells after every row."),
        )
        form.add(tr("&Start from"), self.start, tr("Where the cells lie before the first epoch."))
        form.add(
            tr("Nei&ghbourhood"),
            self.neighbourhood,
            tr("How the winner's neighbours follow it: fading out, or all alike."),
        )
        form.add(
            tr("&Epochs between reshuffles"),
            self.reshuffle,
            tr("A new order of the rows keeps the last ones from dominating."),
        )
        form.add(tr("&Conscience"), self.conscience)
        form.add(tr("Con&vex combination"), self.convex)
        self.model, self.view = IntervalsModel(self), plain_table(tr("Training intervals"), 22)
        self.view.setModel(self.model)
        self.view.setItemDelegate(FieldDelegate(self.view, self.model.field_for))
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.add_button, self.remove_button = (
            button(tr("&Add interval"), self._add),
            button(tr("Re&move"), self._remove),
        )
        self.automatic_button = button(tr("Fill in au&tomatically"), lambda: self._set_intervals(None))
        self.radius_chart, self.rate_chart = CurveSketch(tr("Radius")), CurveSketch(tr("Rate"))
        table = column((self.view, 1), row(self.add_button, self.remove_button, None, self.automatic_button))
        self.arrange(form, (row((table, 3), (column(self.radius_chart, self.rate_chart), 2)), 1))
        self.watch(
            self.apply,
            self.mode,
            self.start,
            self.neighbourhood,
            self.reshuffle,
            self.conscience,
            self.convex,
        )
        self.model.edited.connect(self._set_intervals)

    def applies(self) -> bool:
        return not self.draft.kind.has_patterns

    def fill(self, recipe: Recipe) -> None:
        training, kind = recipe.training, kind_of(recipe)
        self.start.offer({start: name for start, name in labels.STARTS.items() if start in kind.starts})
        self.start.set_value(kind_of(recipe).training(recipe).start)
        self.mode.set_value(training.mode)
        self.neighbourhood.set_value(training.neighbourhood)
        self.reshuffle.set_value(training.reshuffle_every)

    def edited(self, recipe: Recipe) -> Recipe:
        online, start = self.mode.value() == "online", self.start.value()
        training = Training(
            mode=self.mode.value(),
            # Left as it was found, the start goes on following the kind of network.
            start=recipe.training.start if start == kind_of(recipe).training(recipe).start else start,
            neighbourhood=self.neighbourhood.value(),
            reshuffle_every=self.reshuffle.value(),
            intervals=recipe.training.intervals,
            conscience=online and self.conscience.value(),
            convex_combination=online and recipe.unit_rows and self.convex.value(),
        )
        return replace(recipe, training=training)

    def show_effects(self) -> None:
        recipe, stages = self.draft.recipe, self.draft.stages
        kind, training = self.draft.kind, self.draft.kind.training(recipe)
        online = training.mode == "online"
        # A batch map, the usual choice, has no use for the aids and does not list them.
        has_aids = kind.follows_kohonen and (online or not kind.has_lattice)
        for field, visible in (
            (self.mode, kind.follows_kohonen),
            (self.neighbourhood, kind.has_lattice),
            (self.reshuffle, online),
            (self.conscience, has_aids),
            (self.convex, has_aids),
        ):
            self._form.show_line(field, visible)
        self._explain_aids(training, recipe.unit_rows)
        self.start.setEnabled(not training.convex_combination)
        self.model.show_stages(stages)
        self.view.setColumnHidden(RADIUS, not kind.has_lattice)
        self.radius_chart.setVisible(kind.has_lattice)
        self.add_button.setEnabled(bool(stages))
        self.remove_button.setEnabled(len(stages) > 1)
        self.automatic_button.setEnabled(training.intervals is not None or recipe.stop.epochs is not None)
        ends = np.cumsum([0, *(stage.epochs for stage in stages)])
        for chart, values in (
            (self.radius_chart, [stage.radius for stage in stages]),
            (self.rate_chart, [stage.rate for stage in stages]),
        ):
            chart.show_curves(
                [Curve("", ink().accent, np.repeat(ends, 2)[1:-1], np.repeat(values, 2))], int(ends[-1])
            )

    def _explain_aids(self, training: Training, unit_rows: bool) -> None:
        """An aid that cannot be used is greyed, with the reason in place of its help."""
        online = training.mode == "online"
        conscience = tr("A neuron that wins too often sits out, so that none stays dead.")
        convex = tr("All neurons start at one point, and the rows move out from it.")
        if not online:
            conscience = convex = tr("Needs the online rule.")
        if not unit_rows:
            convex = tr("Needs the online rule, and “Scale each row to unit length” on Column roles.")
        self._form.explain(self.conscience, conscience)
        self._form.explain(self.convex, convex)
        self.conscience.setEnabled(online)
        self.convex.setEnabled(online and unit_rows)
        self.conscience.set_value(training.conscience)
        self.convex.set_value(training.convex_combination)

    def _current(self) -> int:
        return self.view.currentIndex().row() % len(self.model.stages)

    def _add(self) -> None:
        intervals, current = self.model.intervals, self._current()
        self._set_intervals([*intervals[: current + 1], *intervals[current:]])

    def _remove(self) -> None:
        intervals, current = self.model.intervals, self._current()
        self._set_intervals([*intervals[:current], *intervals[current + 1 :]])

    def _set_intervals(self, intervals: list[Interval] | None) -> None:
        """The epoch limit becomes their sum."""
        recipe = self.draft.recipe
        try:
            training = replace(recipe.training, intervals=None if intervals is None else tuple(intervals))
        except UserError as error:
            warn(self, str(error))
            return
        self.draft.update(replace(recipe, training=training, stop=replace(recipe.stop, epochs=None)))
        self.apply()
