"""Hands the wizards to the window. Each is imported when it is first used, so the window opens sooner."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe
from engine.prepare.run import Prepared
from engine.prepare.steps import Step
from engine.tables.reading import Reading
from gui.window.wizard_port import Offer
from gui.work.document import Loaded


class QtWizards:
    """The window's `Wizards`."""

    def importing(
        self, parent: QWidget, source: Path | str, reading: Reading, done: Callable[[Loaded, Reading], object]
    ) -> QDialog:
        from wizards.importing.wizard import ImportWizard

        return ImportWizard(parent, source, reading, done)

    def preparing(
        self,
        parent: QWidget,
        loaded: Loaded,
        steps: Sequence[Step] | None,
        done: Callable[[Prepared | None], object],
    ) -> QDialog:
        from wizards.preparing.wizard import PreparingWizard

        return PreparingWizard(parent, loaded, steps, done)

    def clustering(
        self,
        parent: QWidget,
        loaded: Loaded,
        recipe: Recipe,
        done: Callable[[Recipe, Analysis | None], object],
        prepare: Callable[[], object],
        at_once: bool,
    ) -> QDialog:
        from wizards.clustering.wizard import ClusteringWizard

        return ClusteringWizard(parent, loaded, recipe, done, prepare, at_once)

    def exporting(
        self, parent: QWidget, offers: Sequence[Offer], source: Path | None, done: Callable[[str], object]
    ) -> QDialog:
        from wizards.exporting.wizard import ExportWizard

        return ExportWizard(parent, offers, source, done)
