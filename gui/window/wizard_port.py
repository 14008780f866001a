"""What the window asks of the wizards. main.py hands them in, so this package never imports them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.progress import Progress
from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe
from engine.prepare.run import Prepared
from engine.prepare.steps import Step
from engine.tables.dialect import Dialect
from engine.tables.reading import Reading
from engine.tables.table import Table
from gui.window.gap_filling import GapFilling
from gui.work.document import Loaded


class Writer(Protocol):
    """Writes a table to a file, and returns notes for the user."""

    def __call__(
        self, table: Table, path: Path, progress: Progress, /, *, dialect: Dialect
    ) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Offer:
    """Something to export. `table` and `write` run in a job. `filling` is there if it has gaps to fill."""

    title: str
    rows: int
    file_stem: str
    table: Callable[[], Table]
    write: Writer
    filling: GapFilling | None = None


class Wizards(Protocol):
    """Makes each wizard, ready to be shown. It calls `done` when it ends."""

    def importing(
        self, parent: QWidget, source: Path | str, reading: Reading, done: Callable[[Loaded, Reading], object]
    ) -> QDialog:
        """`source` is a file, or pasted text. `done` also gets the user's choices."""

    def preparing(
        self,
        parent: QWidget,
        loaded: Loaded,
        steps: Sequence[Step] | None,
        done: Callable[[Prepared | None], object],
    ) -> QDialog:
        """Without `steps` it proposes the table's own offer. `done` gets None if it is cancelled."""

    def clustering(
        self,
        parent: QWidget,
        loaded: Loaded,
        recipe: Recipe,
        done: Callable[[Recipe, Analysis | None], object],
        prepare: Callable[[], object],
        at_once: bool,
    ) -> QDialog:
        """`done` gets the last settings even when the wizard is cancelled.

        `prepare` follows it if the user asks to prepare the table. `at_once` starts the run.
        """

    def exporting(
        self, parent: QWidget, offers: Sequence[Offer], source: Path | None, done: Callable[[str], object]
    ) -> QDialog:
        """`done` gets a sentence on what was written."""
