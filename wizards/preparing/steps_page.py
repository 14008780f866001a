"""The list of steps, the chosen step's editor, and the preview."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWizard

from engine.core.translation import tr
from engine.describe.preparation import step_text
from engine.prepare.formula.syntax import FormulaError
from engine.prepare.offer import GroupOffer
from engine.prepare.run import Prepared
from engine.prepare.steps import Filter, Group, LeaveOut, Merge, NewColumn, Rename, Step
from engine.tables.table import Table
from gui.widgets.layouts import button, column, row
from gui.widgets.text import hint, label, tip
from gui.work.jobs import Lane
from wizards.page import Page
from wizards.preparing.column_editor import ColumnEditor
from wizards.preparing.editor import StepEditor
from wizards.preparing.filter_editor import FilterEditor, PickedRowsEditor
from wizards.preparing.group_editor import GroupEditor
from wizards.preparing.name_editors import MergeEditor, RenameEditor
from wizards.preparing.preview import Preview
from wizards.preparing.stages import Stages

_TYPING_DELAY_MS = 250
_LIST_WIDTH, _EDITOR_HEIGHT = 320, 205


def editor_of(step: Step) -> StepEditor:
    """An editor that shows the step."""
    match step:
        case NewColumn():
            return ColumnEditor(step)
        case Filter():
            return FilterEditor(step)
        case LeaveOut():
            return PickedRowsEditor(step)
        case Group():
            return GroupEditor(step)
        case Rename():
            return RenameEditor(step)
        case Merge():
            return MergeEditor(step)


class StepsPage(Page):
    """`prepared` is the result of all the steps, once it is known and none of them is at fault.

    Signals:
        edited: a step was added, changed, moved or removed.
    """

    edited = Signal()

    def __init__(self, source: Table, steps: Sequence[Step], offer: GroupOffer | None, purpose: str) -> None:
        super().__init__(tr("Prepare"), purpose)
        self.editors: list[StepEditor] = []
        self.prepared: Prepared | None = None
        self._offer, self._stages = offer, Stages((), (Prepared.untouched(source),))
        self._lane = Lane(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_DELAY_MS)
        self.list, self._stack, self.preview = QListWidget(), QStackedWidget(), Preview()
        self.list.setAccessibleName(tr("Steps"))
        self.list.setFixedWidth(_LIST_WIDTH)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._no_steps = hint(tr("There are no steps, so the table is clustered as it was read."))
        self._no_steps.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._stack.addWidget(self._no_steps)
        self._stack.setMinimumHeight(_EDITOR_HEIGHT)
        adding: dict[str, Callable[[], object]] = {
            tr("One row per &customer"): self._add_grouping,
            tr("&New column"): lambda: self.add(ColumnEditor()),
            tr("F&ilter"): lambda: self.add(FilterEditor()),
            tr("Ren&ame a column"): lambda: self.add(RenameEditor()),
            tr("&Merge values"): lambda: self.add(MergeEditor()),
        }
        self._up, self._down = (
            button(tr("&Up"), partial(self._move, -1)),
            button(tr("&Down"), partial(self._move, 1)),
        )
        self._remove = button(tr("&Remove"), self._remove_current)
        self.arrange(
            row(label(tr("Add a step:")), *(button(text, add) for text, add in adding.items()), None),
            row(column((self.list, 1), row(self._up, self._down, self._remove)), (self._stack, 1)),
            (self.preview, 1),
        )
        self._typing.timeout.connect(self._work_out)
        self.list.currentRowChanged.connect(self._show_current)
        for step in steps:
            self.add(editor_of(step))
        self._work_out()

    @property
    def busy(self) -> bool:
        return self._typing.isActive() or self._lane.busy

    def add(self, editor: StepEditor) -> None:
        """As the last step."""
        self.editors.append(editor)
        self._stack.addWidget(editor)
        editor.changed.connect(self._edited)
        self._rearranged(len(self.editors) - 1)

    def isComplete(self) -> bool:
        return self.prepared is not None

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        self._offer_going_on()

    def _offer_going_on(self) -> None:
        # On completeChanged, QWizard hides its page for an instant, which shuts any open list of names.
        if (wizard := self.wizard()) is not None:
            wizard.button(QWizard.WizardButton.FinishButton).setEnabled(self.isComplete())

    def _add_grouping(self) -> None:
        grouped = any(isinstance(editor, GroupEditor) for editor in self.editors)
        if self._offer is None or grouped:
            self.add(GroupEditor())
        else:
            for step in self._offer.steps:
                self.add(editor_of(step))

    def _remove_current(self) -> None:
        position = self.list.currentRow()
        editor = self.editors.pop(position)
        self._stack.removeWidget(editor)
        editor.deleteLater()
        self._rearranged(min(position, len(self.editors) - 1))

    def _move(self, by: int) -> None:
        position = self.list.currentRow()
        self.editors.insert(position + by, self.editors.pop(position))
        self._rearranged(position + by)

    def _rearranged(self, current: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([""] * len(self.editors))
            self.list.setCurrentRow(current)
        self._edited()
        self._typing.start(0)
        self._show_current()

    def _edited(self) -> None:
        self.prepared = None
        self._lane.cancel()
        self._typing.start(_TYPING_DELAY_MS)
        self.preview.show_working()
        self._offer_going_on()
        self.edited.emit()
        for position, editor in enumerate(self.editors):
            text = step_text(editor.step) if editor.step else editor.title
            self.list.item(position).setText(f"{position + 1}  {text}")
            self.list.item(position).setToolTip(tip(text))

    def _work_out(self) -> None:
        self._typing.stop()
        steps = []
        for editor in self.editors:
            if editor.step is None:
                break
            steps.append(editor.step)
        self._lane.start(partial(self._stages.of, steps), self._show_stages, self.show_problem)

    def _show_stages(self, stages: Stages) -> None:
        self._stages = stages
        done, fault = len(stages.steps), stages.fault.cause if stages.fault else None
        for position, editor in enumerate(self.editors):
            editor.show_table(stages.results[position].table if position <= done else None)
            editor.mark(fault if position == done and isinstance(fault, FormulaError) else None)
        problem = ""
        if done < len(self.editors):
            if cause := str(fault or self.editors[done].lack):
                problem = tr("Step {number}: {cause}", number=done + 1, cause=cause)
        elif not stages.results[-1].table.is_data.any():
            problem = tr("The filters leave no rows.")
        else:
            self.prepared = stages.results[-1]
        self.show_problem(problem)
        self._show_current()

    def _show_current(self) -> None:
        position = self.list.currentRow()
        self._stack.setCurrentWidget(self.editors[position] if position >= 0 else self._no_steps)
        self._up.setEnabled(position > 0)
        self._down.setEnabled(0 <= position < len(self.editors) - 1)
        self._remove.setEnabled(position >= 0)
        if not self._lane.busy:
            results = self._stages.results[: position + 2]
            self.preview.show_result(results[-1], results[-2] if len(results) > 1 else None)
