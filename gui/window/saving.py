"""Getting work out of the window: the project, the recipe, the report, exports, and scored tables."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QMainWindow

from engine.core.arrays import Ints
from engine.core.progress import Progress, part
from engine.core.translation import later, tr
from engine.describe.quality import pooling_notes
from engine.output.all_pictures import save_all_pictures
from engine.output.export import Labelled, scored_rows
from engine.output.overwriting import Content, Revision, project_revision
from engine.output.project_file import SUFFIX, save_project, save_without_rows
from engine.output.report import write_report
from engine.pipeline.briefing import Briefing
from engine.pipeline.recipe import Recipe, save_recipe
from engine.pipeline.scoring import Scoring, reading_for, score
from engine.tables.reading import Reading
from engine.tables.table import Table
from gui.views.report_dialog import ReportDialog
from gui.views.score_dialog import ScoreDialog
from gui.widgets.dialogs import ask, inform, present
from gui.widgets.files import TABLE_PATTERNS, choose_folder, choose_to_open, choose_to_save, guard_writing
from gui.widgets.task_bar import TaskBar
from gui.window.offers import analysis_offers, scored_offers
from gui.window.wizard_port import Wizards
from gui.work.document import Document, Loaded
from gui.work.preferences import add_recent

_PROJECT = {SUFFIX.removeprefix("."): later("SOM Wizard project")}
_MESSAGE_MS = 15_000


class Saving:
    """The commands that write files. They run in the task bar, and report in the status bar."""

    def __init__(self, window: QMainWindow, document: Document, tasks: TaskBar, wizards: Wizards) -> None:
        self._window, self._document, self._tasks, self._wizards = window, document, tasks, wizards

    @property
    def _recipe(self) -> Recipe:
        return self._document.analysis.recipe if self._document.analysis else self._document.recipe

    def once_saved(self, then: Callable[[], object]) -> None:
        """Go on at once, or after asking what to do with the unsaved analysis."""
        if self._document.unsaved:
            ask(
                self._window,
                tr("The analysis has changes that are not saved."),
                {tr("Save"): partial(self.save, then), tr("Discard"): then},
            )
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if (path := self._document.path) is None:
            self.save_as(then)
            return
        guard_writing(
            self._tasks.lane,
            path,
            Content.PROJECT,
            self._document.files,
            partial(self.write_project, path, then),
            other_answers={tr("Save as…"): partial(self.save_as, then)},
        )

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        write = partial(self.write_project, then=then)
        choose_to_save(self._window, tr("Save the project"), self._stem(), _PROJECT, write, Content.PROJECT)

    def save_model(self) -> None:
        choose_to_save(
            self._window,
            tr("Save the model without its rows"),
            tr("{name} model", name=self._stem()),
            _PROJECT,
            self.write_model,
        )

    def write_project(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        if (project := self._document.project) is None:
            return

        def write(progress: Progress) -> Revision | None:
            save_project(project, path, progress)
            return project_revision(path)

        def saved(revision: Revision | None) -> None:
            self._document.mark_saved(project, path, revision)
            add_recent(path)
            self._say_saved(path)
            then()

        self._tasks.run(tr("Saving"), write, saved)

    def write_model(self, path: Path) -> None:
        if (analysis := self._document.analysis) is None:
            return
        self._tasks.run(
            tr("Saving"),
            partial(save_without_rows, analysis, path),
            lambda anonymous: inform(self._window, " ".join(pooling_notes(anonymous))),
        )

    def save_recipe(self) -> None:
        recipe, loaded = self._recipe, self._document.loaded
        choose_to_save(
            self._window,
            tr("Save the recipe"),
            tr("{name} recipe", name=self._stem()),
            {"json": tr("Recipe")},
            lambda path: self._tasks.run(
                tr("Saving"),
                lambda _: save_recipe(loaded.pinned(recipe) if loaded else recipe, path),
                lambda _: self._say_saved(path),
            ),
        )

    def report(self) -> None:
        if (analysis := self._document.analysis) is not None:
            present(ReportDialog(self._window, analysis, self._document.findings, self._choose_report))

    def _choose_report(self, briefing: Briefing, with_rows: bool) -> None:
        self._document.brief(lambda _: briefing)
        name = tr("{name} report", name=self._stem())
        write = partial(self.write_report, with_rows=with_rows)
        choose_to_save(self._window, tr("Save a report"), name, {"html": tr("Web page")}, write)

    def save_pictures(self) -> None:
        choose_folder(self._window, tr("Choose where to make a folder of pictures"), self.write_pictures)

    def write_pictures(self, parent: Path) -> None:
        """Into a new folder, so that nothing is replaced."""
        if (analysis := self._document.analysis) is None:
            return
        name = tr("{name} pictures", name=self._stem())

        def write(progress: Progress) -> Path:
            folders = (parent / (name if number == 1 else f"{name} {number}") for number in count(1))
            folder = next(path for path in folders if not path.exists())
            save_all_pictures(analysis, folder, progress)
            return folder

        self._tasks.run(tr("Saving"), write, self._say_saved)

    def write_report(self, path: Path, with_rows: bool = False) -> None:
        if (analysis := self._document.analysis) is not None:
            self._tasks.run(
                tr("Writing the report"),
                partial(write_report, analysis, path, with_rows=with_rows),
                lambda _: self._say_saved(path),
            )

    def export(self, shown: Ints | None, shown_first: bool = False) -> None:
        """`shown` are the rows that the table is filtered to, if it is."""
        analysis, labelled = self._document.analysis, self._document.labelled
        if analysis is None or labelled is None:
            return
        offers = analysis_offers(analysis, labelled, self._stem(), shown, shown_first)
        present(self._wizards.exporting(self._window, offers, analysis.table.source.path, self._say))

    def score(self) -> None:
        choose_to_open(
            self._window, tr("Choose a table to score"), {TABLE_PATTERNS: tr("Tables")}, self.score_file
        )

    def score_file(self, path: Path) -> None:
        if (model := self._document.model) is None:
            return
        recipe, analysis = self._recipe, self._document.analysis

        def scored(table: Table, progress: Progress) -> tuple[Scoring, Labelled]:
            scoring = score(model, recipe, table, part(progress, 0, 0.6))
            return scoring, scored_rows(model, scoring, part(progress, 0.6, 1))

        def export(dialog: ScoreDialog) -> None:
            present(self._wizards.exporting(dialog, scored_offers(dialog, path.stem), path, self._say))

        def imported(loaded: Loaded, _: object) -> None:
            self._tasks.run(
                tr("Scoring"),
                partial(scored, loaded.table),
                lambda result: present(ScoreDialog(self._window, model, analysis, *result, export)),
            )

        self._tasks.run(
            tr("Reading"),
            lambda _: reading_for(model, recipe, path, Reading()),
            lambda reading: present(self._wizards.importing(self._window, path, reading, imported)),
        )

    def _stem(self) -> str:
        return Path(self._document.title).stem

    def _say_saved(self, path: Path) -> None:
        self._say(tr("Saved {path}", path=path))

    def _say(self, message: str) -> None:
        self._window.statusBar().showMessage(message, _MESSAGE_MS)
