"""Getting work into the window: files, pasted cells, examples, recipes, and the clustering wizard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from engine.core.arrays import Ints
from engine.core.errors import UserError, require
from engine.core.progress import Progress, part
from engine.core.translation import tr
from engine.output.overwriting import Revision, project_revision
from engine.output.project_file import SUFFIX, SavedModel, is_project, open_project
from engine.pipeline.analysis import Analysis
from engine.pipeline.column_plans import only_reading, plan_columns, with_steps
from engine.pipeline.project import Project
from engine.pipeline.recipe import Recipe, load_recipe
from engine.prepare.chosen_rows import leave_out
from engine.prepare.run import Prepared, prepare
from engine.tables.read import is_read_so, read_table
from engine.tables.reading import Reading
from gui.views.start_view import Example
from gui.widgets.dialogs import ask, close_dialogs, inform, present, warn
from gui.widgets.files import TABLE_PATTERNS, choose_to_open
from gui.widgets.task_bar import TaskBar
from gui.window.saving import Saving
from gui.window.wizard_port import Wizards
from gui.work.document import Document, Loaded
from gui.work.preferences import add_recent
from gui.work.recovery import Recovery, discard_copy, orphaned_copy

_PAINT_MS = 100


class Opening:
    """The commands that bring work in. Each asks about unsaved work before it replaces any."""

    def __init__(
        self, window: QWidget, document: Document, tasks: TaskBar, wizards: Wizards, saving: Saving
    ) -> None:
        self._window, self._document, self._tasks = window, document, tasks
        self._wizards, self._saving = wizards, saving

    def choose_file(self) -> None:
        filters = {f"{TABLE_PATTERNS} *{SUFFIX}": tr("Tables and projects")}
        choose_to_open(self._window, tr("Open a table or a project"), filters, self.open_path)

    def open_path(self, path: Path) -> None:
        self._replacing_work(
            partial(self._open_project, path) if is_project(path) else partial(self._import, path, Recipe())
        )

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self._replacing_work(partial(self._import, text, Recipe()))
        else:
            warn(self._window, tr("The clipboard holds no cells. Copy a table from your spreadsheet first."))

    def open_example(self, example: Example) -> None:
        self._replacing_work(partial(self._read, example.path, example.recipe))

    def close_work(self) -> None:
        self._replacing_work(lambda: self._document.begin(None, Recipe()))

    def offer_recovery(self, recovery: Recovery, otherwise: Callable[[], object]) -> None:
        if (orphan := orphaned_copy()) is None:
            otherwise()
            return

        def discard() -> None:
            discard_copy(orphan)
            otherwise()

        answers: dict[str, Callable[[], object]] = {
            tr("Restore"): partial(self._open_project, orphan, recovery),
            tr("Discard"): discard,
        }
        ask(
            self._window,
            tr("SOM Wizard closed last time with an analysis that was not saved. Restore it?"),
            answers,
            otherwise,
        )

    def cluster(self, recipe: Recipe | None = None, at_once: bool = False) -> None:
        """Open the clustering wizard on the table as the recipe prepares it; `at_once`, on its run."""
        if (loaded := self._document.loaded) is None:
            return
        wanted = recipe or self._document.recipe.ending_at(None)

        def open_wizard(ready: Loaded) -> None:
            settled = replace(wanted, prepare=ready.prepared.steps)
            if not self._suits(ready, settled):
                return
            if ready is not loaded:
                self._document.take_up(ready, settled)
            resume = partial(self.prepare, resume=True)
            wizard = self._wizards.clustering(self._window, ready, settled, self._clustered, resume, at_once)
            QTimer.singleShot(0, wizard, partial(present, wizard))

        self._once_prepared(loaded, wanted, open_wizard)

    def prepare(self, propose: bool = False, resume: bool = False) -> None:
        """Open the preparing wizard, and then the clustering one; with `resume`, even after Cancel."""
        if (loaded := self._document.loaded) is None:
            return
        recipe = self._document.recipe

        def done(prepared: Prepared | None) -> None:
            if prepared is not None:
                self._train_on(loaded, recipe, lambda _: prepared)
            elif resume:
                QTimer.singleShot(0, self._window, go_back)

        def go_back() -> None:
            # The wizard is also cancelled when the window closes, or other work is opened.
            if self._window.isVisible() and not QApplication.activeModalWidget():
                self.cluster()

        present(self._wizards.preparing(self._window, loaded, None if propose else recipe.prepare, done))

    def leave_out(self, positions: Ints) -> None:
        """Train again without these rows of the analysis in view."""
        loaded, analysis = self._document.loaded, self._document.analysis
        if loaded is not None and analysis is not None and not self._tasks.busy:
            before = analysis.prepared
            self._train_on(
                loaded,
                analysis.recipe,
                lambda progress: before.then(leave_out(before.table, positions), progress),
                at_once=True,
            )

    def _train_on(
        self, loaded: Loaded, recipe: Recipe, prepared: Callable[[Progress], Prepared], at_once: bool = False
    ) -> None:
        def work(progress: Progress) -> tuple[Loaded, Recipe]:
            after, before = prepared(part(progress, 0, 0.5)), loaded.prepared
            with suppress(UserError):  # the steps may have been opened to mend them
                before = prepare(before, recipe.prepare)
            require(after.table.is_data.any(), tr("The filters leave no rows."))
            return loaded.showing(after, part(progress, 0.5, 1)), with_steps(recipe, before, after)

        def ready(result: tuple[Loaded, Recipe]) -> None:
            self._document.take_up(*result)
            self.cluster(at_once=at_once)

        self._tasks.run(tr("Preparing"), work, ready)

    def _once_prepared(self, loaded: Loaded, recipe: Recipe, then: Callable[[Loaded], object]) -> None:
        if loaded.prepared.steps == recipe.prepare:
            then(loaded)
        else:
            self._tasks.run(tr("Preparing"), partial(loaded.after, recipe.prepare), then)

    def choose_recipe(self) -> None:
        choose_to_open(self._window, tr("Apply a recipe"), {"*.json": tr("Recipes")}, self.apply_recipe)

    def read_again(self, recipe: Recipe | None = None) -> None:
        """Back to the import wizard, with the roles and other settings kept."""
        if (loaded := self._document.loaded) is not None and loaded.source is not None:
            self._replacing_work(partial(self._import, loaded.source, recipe or self._document.recipe))

    def apply_recipe(self, path: Path) -> None:
        self._tasks.run(tr("Reading the recipe"), lambda _: load_recipe(path), self._apply)

    def _apply(self, recipe: Recipe) -> None:
        if (loaded := self._document.loaded) is None:
            return
        if is_read_so(loaded.prepared.source, recipe.reading):
            self.cluster(recipe)
        elif loaded.source is not None:
            self.read_again(recipe)
        else:
            warn(
                self._window,
                tr("This recipe reads its table in another way. Open the table's own file first."),
            )

    def _suits(self, loaded: Loaded, recipe: Recipe) -> bool:
        try:
            plan_columns(loaded.table, loaded.suggested, recipe)
        except UserError as error:
            warn(self._window, str(error))
            return False
        return True

    def _replacing_work(self, then: Callable[[], object]) -> None:
        if self._tasks.busy:
            inform(self._window, tr("Wait for the work in the status bar to end, or cancel it."))
            return
        close_dialogs(self._window, partial(self._saving.once_saved, then))

    def _import(self, source: Path | str, recipe: Recipe) -> None:
        def imported(loaded: Loaded, reading: Reading) -> None:
            if isinstance(source, Path):
                add_recent(source)
            wanted = replace(recipe, reading=reading)
            if wanted.prepare:
                # If a step fails on this table, the steps stay, to be mended in their wizard.
                self._document.begin(loaded, wanted)
                self.cluster()
            elif self._suits(loaded, wanted):
                self._begin(loaded, wanted)
            else:
                self._document.begin(loaded, only_reading(wanted, loaded.table))

        present(self._wizards.importing(self._window, source, recipe.reading, imported))

    def _read(self, path: Path, recipe: Recipe) -> None:
        self._tasks.run(
            tr("Reading"),
            lambda progress: Loaded.of(read_table(path), path, progress),
            lambda loaded: self._begin(loaded, recipe),
        )

    def _begin(self, loaded: Loaded, recipe: Recipe) -> None:
        def open_wizard() -> None:
            if self._document.loaded is not loaded or QApplication.activeModalWidget():
                return
            if loaded.offer is not None and not recipe.columns:
                self.prepare(propose=True)
            else:
                self.cluster()

        self._document.begin(loaded, recipe)
        # The table is painted, the wizard built and the wizard shown in three turns, to keep each short.
        QTimer.singleShot(_PAINT_MS, self._window, open_wizard)

    def _clustered(self, recipe: Recipe, analysis: Analysis | None) -> None:
        self._document.recipe = recipe
        if analysis is not None:
            self._document.trained(analysis)

    def _open_project(self, path: Path, recovery: Recovery | None = None) -> None:
        def work(progress: Progress) -> tuple[Project, Loaded, Revision | None] | SavedModel:
            # Taken first, so that a change made while the file is read is noticed too.
            revision = project_revision(path)
            project = open_project(path, part(progress, 0, 0.8))
            if isinstance(project, SavedModel):
                return project
            return project, Loaded.of(project.analysis.prepared, None, part(progress, 0.8, 1)), revision

        def opened(result: tuple[Project, Loaded, Revision | None] | SavedModel) -> None:
            if isinstance(result, SavedModel):
                self._document.begin(None, result.recipe, model=result.model, path=path)
            else:
                project, loaded, revision = result
                self._document.begin(
                    loaded,
                    project.analysis.recipe,
                    project,
                    path=None if recovery else path,
                    revision=revision,
                )
            if recovery:
                recovery.adopt(path)
            else:
                add_recent(path)

        self._tasks.run(tr("Opening"), work, opened)
