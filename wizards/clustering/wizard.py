"""The clustering wizard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.core.translation import tr
from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe, save_recipe
from gui.widgets.dialogs import warn
from gui.widgets.files import choose_to_save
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
    """From the roles to a trained map. `done` gets the last settings, and the analysis if any."""

    def __init__(
        self,
        parent: QWidget,
        loaded: Loaded,
        recipe: Recipe,
        done: Callable[[Recipe, Analysis | None], object],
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
        self._loaded = loaded
        self.draft, self._run, self._done, self._saver = draft, run.run, done, Lane(self)
        self.setOptions(self.options() | Option.HaveCustomButton1 | Option.HaveCustomButton2)
        self.setButtonText(_SKIP, tr("&Run with defaults"))
        self.setButtonText(_SAVE, tr("Save recipe…"))
        self.setButtonLayout(_BUTTONS)
        self.button(_SKIP).setToolTip(tr("Keeps what you have set, and skips the remaining pages."))
        self.button(_SKIP).clicked.connect(self.skip_to_run)
        self.button(_SAVE).clicked.connect(self.choose_recipe_file)
        self.currentIdChanged.connect(lambda: self.button(_SKIP).setEnabled(self.nextId() >= 0))
        draft.changed.connect(self.show_steps)

    @property
    def recipe(self) -> Recipe:
        """After a run, the recipe that repeats it."""
        return self._run.analysis.recipe if self._run.analysis else self.draft.recipe

    def skip_to_run(self) -> None:
        """Halts on a page that has a wrong setting."""
        while self.nextId() >= 0 and self.currentPage().isComplete():
            self.next()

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
