"""The clustering wizard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.core.translation import tr
from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe, save_recipe
from gui.widgets.dialogs import ask, warn
from gui.widgets.files import choose_to_save
from gui.widgets.text import set_look
from gui.work.document import Loaded
from gui.work.jobs import Lane
from wizards.clustering.clusters_page import ClustersPage
from wizards.clustering.draft import Draft
from wizards.clustering.map_page import MapPage
from wizards.clustering.roles_page import RolesPage
from wizards.clustering.run_page import RunPage
from wizards.clustering.split_page import SplitPage
from wizards.clustering.stop_page import StopPage
from wizards.clustering.training_page import TrainingPage
from wizards.frame import Button, Option, Wizard

_SKIP, _SAVE = Button.CustomButton1, Button.CustomButton2
_BUTTONS = [
    Button.HelpButton,
    _SAVE,
    Button.Stretch,
    _SKIP,
    Button.BackButton,
    Button.NextButton,
    Button.FinishButton,
    Button.CancelButton,
]


class ClusteringWizard(Wizard):
    """From the roles to a trained map, which is never dropped without a question.

    `done` gets the last settings when the wizard closes, and each analysis that the user keeps.
    """

    def __init__(
        self,
        parent: QWidget,
        loaded: Loaded,
        recipe: Recipe,
        done: Callable[[Recipe, Analysis | None], object],
        prepare: Callable[[], object],
        at_once: bool,
    ) -> None:
        draft = Draft(loaded, recipe)
        roles, split, size, stop = RolesPage(draft), SplitPage(draft), MapPage(draft), StopPage(draft)
        training, clusters, run = TrainingPage(draft), ClustersPage(draft), RunPage(draft)
        super().__init__(
            parent,
            tr("Find clusters in {file}", file=loaded.table.name),
            (roles, split, size, stop, training, clusters, run),
        )
        draft.setParent(self)
        self._loaded, self._run_page = loaded, run
        self.draft, self._run, self._done, self._saver = draft, run.run, done, Lane(self)
        self.setOptions(self.options() | Option.HaveCustomButton1 | Option.HaveCustomButton2)
        self.setButtonText(_SKIP, tr("&Run with defaults"))
        self.setButtonText(_SAVE, tr("Save recipe…"))
        self.setButtonLayout(_BUTTONS)
        self.button(_SKIP).setToolTip(tr("Keeps what you have set, and skips the remaining pages."))
        self.button(_SKIP).clicked.connect(self.skip_to_run)
        self.button(_SAVE).clicked.connect(self.choose_recipe_file)
        self.currentIdChanged.connect(self._offer_skipping)
        draft.changed.connect(self.show_steps)
        roles.prepare_asked.connect(partial(self._hand_over, prepare))
        if at_once:
            self.restart()
            QTimer.singleShot(0, self, self.skip_to_run)
        run.restart_requested.connect(self._restart)

    @property
    def recipe(self) -> Recipe:
        """The draft's. If a run with these settings was ended by hand, it says where."""
        recipe, trainer = self.draft.recipe, self._run.trainer
        if trainer is None or not self._run.serves(recipe):
            return recipe
        return trainer.concluding_by(recipe).plan.recipe

    @property
    def holds_work(self) -> bool:
        return self._run.has_map

    def _offer_skipping(self) -> None:
        """It stands out on the first page, the only one that most users need."""
        self.button(_SKIP).setEnabled(self.nextId() >= 0)
        set_look(self.button(_SKIP), "primary" if self.currentId() == 0 else "")

    def skip_to_run(self) -> None:
        """Halts on a page that has a wrong setting."""
        self.go_to(self.pages.index(self._run_page))

    def validateCurrentPage(self) -> bool:
        if not super().validateCurrentPage():
            return False
        run_is_next = self.nextId() == self.pages.index(self._run_page)
        if run_is_next and self._run.has_map and not self._run.serves(self.draft.recipe):
            question = tr("These settings need a new training. Keep the map that you have trained as well?")
            self._ask_about_map(question, self.next)
            return False
        return True

    def reject(self) -> None:
        """Esc, Cancel and the title bar's button."""
        if self.holds_work:
            self.ask_to_close(lambda: None)
        else:
            super().reject()

    def ask_to_close(self, then: Callable[[], object]) -> None:
        def close() -> None:
            self.reject()
            then()

        self._ask_about_map(tr("The wizard is about to close. Keep the map that you have trained?"), close)

    def _restart(self) -> None:
        if self._run.has_map:
            question = tr("Training will start again. Keep the map that you have trained as well?")
            self._ask_about_map(question, self._run_page.start)
        else:
            self._run_page.start()

    def _ask_about_map(self, question: str, then: Callable[[], object]) -> None:
        """A map that is kept joins the project's analyses, as it stands after its last whole epoch."""

        def let_go() -> None:
            self._run.discard()
            then()

        def keep(analysis: Analysis) -> None:
            self._done(self.draft.recipe, analysis)
            let_go()

        ask(self, question, {tr("Keep"): partial(self._run.hand_over, keep), tr("Discard"): let_go})

    def _hand_over(self, then: Callable[[], object]) -> None:
        """A map whose clusters are found is kept. One that was left halfway is asked about."""
        if self._run.has_map and self._run.analysis is None:
            self.ask_to_close(then)
            return
        recipe, analysis = self.draft.recipe, self._run.analysis
        super().done(Wizard.DialogCode.Rejected)
        self._done(recipe, analysis)
        then()

    def save_recipe(self, path: Path) -> None:
        recipe, loaded = self.recipe, self._loaded
        self._saver.start(
            lambda _: save_recipe(loaded.pinned(recipe), path), lambda _: None, partial(warn, self)
        )

    def choose_recipe_file(self) -> None:
        name = tr("{name} recipe", name=Path(self.draft.table.name).stem)
        choose_to_save(self, tr("Save the recipe"), name, {"json": tr("Recipe")}, self.save_recipe)

    def done(self, result: int) -> None:
        recipe, analysis = (
            self.draft.recipe,
            self._run.analysis if result == Wizard.DialogCode.Accepted else None,
        )
        super().done(result)
        self._done(recipe, analysis)
