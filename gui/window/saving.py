"""Getting work out of the window: the project, the recipe, the report, exports, and scored tables."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QWidget

from engine.core.arrays import Ints
from engine.core.paths import same_file
from engine.core.progress import Progress, part
from engine.describe.quality import pooling_notes
from engine.output.export import Labelled, cell_table, cluster_table, scored_rows, write_clustered
from engine.output.project_file import SUFFIX, save_project, save_without_rows
from engine.output.report import write_report
from engine.pipeline.recipe import Recipe, save_recipe
from engine.pipeline.scoring import Scoring, reading_for, score
from engine.tables.reading import Reading
from engine.tables.table import Table
from engine.tables.write import write_table
from gui.views.score_dialog import ScoreDialog
from gui.widgets.dialogs import TABLE_PATTERNS, ask, choose_to_open, choose_to_save, inform, present, warn
from gui.widgets.task_bar import TaskBar
from gui.window.wizard_port import Offer, Wizards
from gui.work.document import Document, Loaded
from gui.work.preferences import add_recent

_PROJECT = {SUFFIX.removeprefix("."): "SOM Wizard project"}
_MESSAGE_MS = 15_000


class Saving:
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
                "The analysis has changes that are not saved.",
                {"Save": partial(self.save, then), "Discard": then},
            )
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path is None:
            self.save_as(then)
        else:
            self.write_project(self._document.path, then=then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self._choose("Save the project", "", _PROJECT, lambda path: self.write_project(path, then=then))

    def save_model(self) -> None:
        self._choose(
            "Save the model without its rows",
            " model",
            _PROJECT,
            self.write_model,
        )

    def write_project(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        if (project := self._document.project) is None:
            return

        def saved(_: None) -> None:
            self._document.mark_saved(project, path)
            add_recent(path)
            self._say(f"Saved {path}")
            then()

        self._tasks.run("Saving", partial(save_project, project, path), saved)

    def write_model(self, path: Path) -> None:
        if (analysis := self._document.analysis) is None:
            return
        if self._document.path is not None and same_file(path, self._document.path):
            warn(
                self._window,
                f"{path.name} is the open project, and its rows would be lost. Choose another name.",
            )
            return
        self._tasks.run(
            "Saving",
            partial(save_without_rows, analysis, path),
            lambda anonymous: inform(self._window, " ".join(pooling_notes(anonymous))),
        )

    def save_recipe(self) -> None:
        recipe = self._recipe if (loaded := self._document.loaded) is None else loaded.pinned(self._recipe)
        self._choose(
            "Save the recipe",
            " recipe",
            {"json": "Recipe"},
            lambda path: self._tasks.run(
                "Saving", lambda _: save_recipe(recipe, path), lambda _: self._say(f"Saved {path}")
            ),
        )

    def report(self) -> None:
        self._choose("Save a report", " report", {"html": "Web page"}, self.write_report)

    def write_report(self, path: Path) -> None:
        if (analysis := self._document.analysis) is not None:
            self._tasks.run(
                "Writing the report",
                partial(write_report, analysis, path),
                lambda _: self._say(f"Wrote {path}"),
            )

    def export(self, shown: Ints | None, shown_first: bool = False) -> None:
        """`shown` are the rows that the table is filtered to, if it is."""
        analysis, labelled = self._document.analysis, self._document.labelled
        if analysis is None or labelled is None:
            return
        table, stem, write = labelled.table, self._stem(), partial(write_clustered, analysis)
        model = analysis.model
        offers = [
            Offer("Every row with its cluster", table.n_rows, f"{stem} clustered", lambda: table, write),
            Offer(
                "A row a cluster, with its profile",
                len(model.partition),
                f"{stem} clusters",
                partial(cluster_table, analysis),
                write_table,
            ),
            Offer(
                "A row a cell, with its weights",
                len(model.hits),
                f"{stem} cells",
                partial(cell_table, analysis),
                write_table,
            ),
        ]
        if shown is not None:
            offer = Offer(
                "The rows now shown", len(shown), f"{stem} selection", partial(table.take, shown), write_table
            )
            offers.insert(0 if shown_first else 1, offer)
        present(self._wizards.exporting(self._window, offers, analysis.table.source.path, self._say))

    def score(self) -> None:
        choose_to_open(
            self._window, "Choose a table to score", [f"Tables ({TABLE_PATTERNS})"], self.score_file
        )

    def score_file(self, path: Path) -> None:
        if (model := self._document.model) is None:
            return
        recipe = self._recipe

        def scored(table: Table, progress: Progress) -> tuple[Scoring, Labelled]:
            scoring = score(model, recipe, table, part(progress, 0, 0.6))
            return scoring, scored_rows(model, scoring, part(progress, 0.6, 1))

        def export(table: Table, parent: QWidget) -> None:
            offer = Offer(
                "Every row with its cluster", table.n_rows, f"{path.stem} scored", lambda: table, write_table
            )
            present(self._wizards.exporting(parent, [offer], path, self._say))

        def imported(loaded: Loaded, _: object) -> None:
            self._tasks.run(
                "Scoring",
                partial(scored, loaded.table),
                lambda result: present(
                    ScoreDialog(self._window, model, *result, partial(export, result[1].table))
                ),
            )

        self._tasks.run(
            "Reading",
            lambda _: reading_for(model, recipe, path, Reading()),
            lambda reading: present(self._wizards.importing(self._window, path, reading, imported)),
        )

    def _stem(self) -> str:
        return Path(self._document.title).stem

    def _choose(
        self, title: str, ending: str, formats: Mapping[str, str], chosen: Callable[[Path], object]
    ) -> None:
        choose_to_save(self._window, title, self._stem() + ending, formats, chosen)

    def _say(self, message: str) -> None:
        self._window.statusBar().showMessage(message, _MESSAGE_MS)
