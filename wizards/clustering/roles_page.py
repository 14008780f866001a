"""Step 1: what each column is for."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from engine.core.errors import UserError
from engine.core.formatting import rows_text, shortened
from engine.core.translation import later, tr, tr_n
from engine.describe import labels
from engine.describe.preparation import preparation_notes
from engine.features.fitting import checked_inputs
from engine.features.settings import ColumnChoice
from engine.pipeline.column_plans import plan_columns, with_own_names
from engine.pipeline.recipe import Recipe
from engine.prepare.ordering import can_be_ordered
from gui.widgets.dialogs import present, warn
from gui.widgets.editors import FieldDelegate
from gui.widgets.fields import Choice, Tick
from gui.widgets.layouts import button, row
from gui.widgets.rows import plain_table, selected_ranges, widen_columns
from gui.widgets.text import hint, label, tip
from wizards.clustering.advice_panel import AdvicePanel
from wizards.clustering.draft import Draft
from wizards.clustering.roles_model import NAME, VALUES, HistogramDelegate, RolesModel, weight_field
from wizards.clustering.settings_page import SettingsPage
from wizards.preparing.order_dialog import OrderDialog

_ROLE_BUTTONS = {
    "input": later("&Input"),
    "target": later("&Target"),
    "info": later("Inf&ormation"),
    "unused": later("&Unused"),
}
_LONGEST_NOTES = 260


class RolesPage(SettingsPage):
    """Each column's role, scaling and weight, set in the table or for all the selected at once.

    Signals:
        prepare_asked: the user wants the preparing wizard.
    """

    topic = "column-roles"
    prepare_asked = Signal()

    def __init__(self, draft: Draft) -> None:
        purpose = tr(
            "Inputs decide the clusters. A target is laid over the map but never trained on. "
            "Information is carried along to the export, and unused columns are left out of it."
        )
        super().__init__(draft, tr("Column roles"), purpose)
        self.model, self.view = RolesModel(self, draft.table, draft.suggested), plain_table(tr("Columns"), 26)
        self.view.setModel(self.model)
        self.view.setItemDelegate(FieldDelegate(self.view, self.model.field_for))
        self.view.setItemDelegateForColumn(VALUES, HistogramDelegate(self.view))
        self.view.setEditTriggers(self.view.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.view.verticalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        role, scaling = (
            max(self.fontMetrics().horizontalAdvance(str(word)) for word in words.values())
            for words in (labels.ROLES, labels.SCALINGS)
        )
        widen_columns(self.view, (76, 56, 104, role + 36, scaling + 12, 56, 176), NAME + 1)
        self.role_buttons = {
            role: button(str(text), partial(self._set_selected, "role", role))
            for role, text in _ROLE_BUTTONS.items()
        }
        self.scaling = Choice(labels.SCALINGS, tr("Scaling of the selected columns"))
        self.weight = weight_field(tr("Weight of the selected columns"))
        self.unit_rows, self._counts = Tick(tr("Scale each row to unit &length")), label(look="hint")
        self.unit_rows.setToolTip(tr("Compares rows by their proportions, whatever their size."))
        sentences = [*preparation_notes(draft.prepared), *draft.table.source.sentences]
        notes = hint(shortened(" ".join(sentences), _LONGEST_NOTES))
        notes.setToolTip(tip("\n".join(sentences)))
        preparing = button(tr("&Prepare the table…"), self.prepare_asked.emit)
        preparing.setToolTip(tr("New columns, filters, one row per customer, shorter names."))
        self.order_button = button(tr("Ord&er…"), self._choose_order)
        self.order_button.setToolTip(tr("Puts a category's values in order, so that they train as ranks."))
        tools = row(
            label(tr("Role of the selection")),
            *self.role_buttons.values(),
            None,
            self.order_button,
            label(tr("Scaling")),
            self.scaling,
            label(tr("Weight")),
            self.weight,
        )
        self.advice = AdvicePanel()
        self.arrange(
            (self.view, 1), tools, self.advice, row(preparing, self.unit_rows, None, self._counts), notes
        )
        notes.setVisible(bool(notes.text()))

        self.model.chosen.connect(lambda position, setting, value: self._set([position], setting, value))
        self.advice.role_chosen.connect(self._follow_advice)
        self.view.selectionModel().selectionChanged.connect(self._follow_selection)
        self.watch(lambda: self._set_selected("scaling", self.scaling.value()), self.scaling)
        self.watch(lambda: self._set_selected("weight", self.weight.value()), self.weight)
        self.watch(self.apply, self.unit_rows)

    def fill(self, recipe: Recipe) -> None:
        self.unit_rows.set_value(recipe.unit_rows)

    def edited(self, recipe: Recipe) -> Recipe:
        unit_rows = self.unit_rows.value()
        training = replace(
            recipe.training, convex_combination=recipe.training.convex_combination and unit_rows
        )
        return replace(
            recipe, unit_rows=unit_rows, training=training, lvq=recipe.lvq if self.draft.has_classes else None
        )

    def show_effects(self) -> None:
        plans = self.draft.plans
        self.model.show_plans(plans)
        self.advice.follow(self.draft.table, plans)
        self._follow_selection()
        roles = Counter(plan.role for plan in plans)
        target = self.draft.target
        parts = (
            rows_text(self.draft.table.n_rows),
            tr_n("{n} input", "{n} inputs", roles["input"]),
            tr("target: {name}", name=shortened(target.name, 30)) if target else tr("no target"),
        )
        self._counts.setText(" · ".join(parts))
        checked_inputs(self.draft.table, plans)

    def _selected(self) -> list[int]:
        return sorted({position for top, end in selected_ranges(self.view) for position in range(top, end)})

    def _follow_selection(self) -> None:
        selected = self._selected()
        for role, opener in self.role_buttons.items():
            opener.setEnabled(len(selected) == 1 if role == "target" else bool(selected))
        self.order_button.setEnabled(
            len(selected) == 1 and can_be_ordered(self.draft.table.columns[selected[0]])
        )
        with self.filling():
            for setting, field in (("scaling", self.scaling), ("weight", self.weight)):
                values = [
                    getattr(self.model.plans[position], setting)
                    for position in selected
                    if self.model.takes(position, setting)
                ]
                field.setEnabled(bool(values))
                if field is self.scaling:
                    self.scaling.set_value(values[0] if len(set(values)) == 1 else None)
                elif not field.hasFocus():
                    field.set_value(values[0] if values else 1)

    def _choose_order(self) -> None:
        [position] = self._selected()
        column, order = self.draft.table.columns[position], self.model.plans[position].order
        present(OrderDialog(self, column, order, partial(self._set, [position], "order")))

    def _follow_advice(self, names: list[str], role: str) -> None:
        """The columns are scrolled to, so that the change is seen."""
        positions = [position for position, plan in enumerate(self.model.plans) if plan.name in names]
        self._set(positions, "role", role)
        self.view.scrollTo(self.model.index(positions[0], NAME))

    def _set_selected(self, setting: str, value: Any) -> None:
        self._set(
            [position for position in self._selected() if self.model.takes(position, setting)], setting, value
        )

    def _set(self, positions: Iterable[int], setting: str, value: Any) -> None:
        draft = self.draft
        recipe = with_own_names(draft.recipe, draft.table)
        names = [draft.table.columns[position].name for position in positions]
        if (setting, value) == ("role", "target"):
            recipe = recipe.with_role(names[0], value)
        else:
            changed = {
                name: replace(recipe.columns.get(name, ColumnChoice()), **{setting: value}) for name in names
            }
            recipe = replace(recipe, columns=recipe.columns | changed)
        try:
            plan_columns(draft.table, draft.suggested, recipe)
        except UserError as error:
            # The choice is not made, so nothing is wrong and Next stays open.
            warn(self, str(error))
            return
        draft.update(recipe)
        self.apply()
