"""The export wizard's one page: which table, in which format, and where."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from engine.core.errors import require
from engine.core.formatting import rows_text
from engine.core.limits import EXCEL_ROWS
from engine.core.paths import RESOURCES
from engine.core.progress import Progress
from engine.core.translation import later, tr
from engine.describe.filling import filling_notes, filling_table
from engine.pipeline.filling_trial import FillQuality
from engine.tables.table import Table
from engine.tables.write import EXTENSIONS, check_writable
from gui.widgets.blocks import html_table
from gui.widgets.fields import Choice, Form, Tick
from gui.widgets.files import choose_name
from gui.widgets.layouts import button, panel, row
from gui.widgets.task_bar import TaskBar
from gui.widgets.text import Sheet, html_paragraph
from gui.window.wizard_port import Offer
from gui.work.jobs import Lane
from gui.work.preferences import last_folder, recall
from wizards.page import Page

CLIPBOARD = "clipboard"
_FILES = {"xlsx": later("Excel workbook"), "csv": later("CSV text"), "parquet": later("Parquet")}
_FIELD_WIDTH = 520


class ExportPage(Page):
    """The choice of an offer, a format and a file. The file's ending and the format follow each other."""

    topic = "export"

    def __init__(self, offers: Sequence[Offer], source: Path | None) -> None:
        super().__init__(
            tr("Export"), tr("Your own columns come back as they came, with the results after them.")
        )
        self._offers = offers
        self.what = Choice(
            {index: f"{offer.title} ({rows_text(offer.rows)})" for index, offer in enumerate(offers)}
        )
        self.format, self.file = Choice({**_FILES, CLIPBOARD: tr("The clipboard")}), QLineEdit()
        self.file.setAccessibleName(tr("File"))
        self._place, self.tasks = (
            panel(row((self.file, 1), button(tr("&Browse…"), self._browse))),
            TaskBar(self),
        )
        self._place.setFocusProxy(self.file)
        self._form = form = Form(70, _FIELD_WIDTH)
        form.add(tr("&Table"), self.what)
        form.add(tr("F&ormat"), self.format)
        form.add(tr("F&ile"), self._place)
        self.fill_gaps = Tick(tr("Fill them from the map, in new columns"))
        self.trial, self._trying = Sheet(tr("How well gaps are filled")), Lane(self)
        form.add(tr("&Gaps"), self.fill_gaps)
        self.arrange(form, (self.trial, 100), None, self.tasks)
        self._show_filling()
        self.watch(self._show_filling, self.what, self.fill_gaps)
        self._folder = _first_folder(source)
        wanted = recall("export format") or "xlsx"
        self.format.set_value(wanted if wanted != "xlsx" or offers[0].rows < EXCEL_ROWS else "csv")
        self._suggest_name()
        self.watch(self._suggest_name, self.what)
        self.watch(self._follow_format, self.format)
        self.file.textChanged.connect(self._follow_name)
        self.tasks.busy_changed.connect(self.completeChanged)

    @property
    def offer(self) -> Offer:
        offer: Offer = self._offers[self.what.value()]
        return offer

    @property
    def path(self) -> Path | None:
        """None for the clipboard. A name typed without a known ending gets the format's."""
        if self.format.value() == CLIPBOARD:
            return None
        text = self.file.text().strip().strip('"')
        require(text, tr("Give the file a name."))
        return self._folder / os.path.expanduser(text if _suffix(text) else f"{text}.{self.format.value()}")  # noqa: PTH111

    @property
    def table(self) -> Callable[[Progress], Table]:
        """Makes the table to write, in a job."""
        offer = self.offer
        return offer.filling.table if offer.filling and self.fill_gaps.value() else lambda _: offer.table()

    def _show_filling(self) -> None:
        filling = self.offer.filling
        self._form.show_line(self.fill_gaps, filling is not None)
        self.trial.setVisible(filling is not None and self.fill_gaps.value())
        self._trying.cancel()
        if filling is not None and self.fill_gaps.value():
            self._say_of_trial(tr("Trying it on values that are known…"))
            self._trying.start(filling.trial, self._show_trial, self._say_of_trial)

    def _say_of_trial(self, text: str) -> None:
        self.trial.show_parts([html_paragraph(text, faint=True)])

    def _show_trial(self, qualities: list[FillQuality]) -> None:
        heading, *lines = filling_table(qualities)
        table = html_table(heading, lines, numbers_from=1) if lines else ""
        self.trial.show_parts([html_paragraph(" ".join(filling_notes(qualities))), table])

    def isComplete(self) -> bool:
        return super().isComplete() and not self.tasks.busy

    def _suggest_name(self) -> None:
        """A name that the user gave stays."""
        if Path(self.file.text()).stem in ("", *(offer.file_stem for offer in self._offers)):
            folder = self._folder / Path(self.file.text()).parent
            self.file.setText(str(folder / self.offer.file_stem))
        self._follow_format()

    def _follow_format(self) -> None:
        chosen, text = self.format.value(), self.file.text().strip()
        self._form.show_line(self._place, chosen != CLIPBOARD)
        if chosen != CLIPBOARD:
            self.file.setText(f"{text[: len(text) - len(_suffix(text))]}.{chosen}")
        self._check()

    def _follow_name(self) -> None:
        if suffix := _suffix(self.file.text().strip()):
            with self.filling():
                self.format.set_value(suffix[1:] if suffix[1:] in _FILES else "csv")
        self._check()

    def _check(self) -> None:
        with self.explaining():
            if (path := self.path) is not None:
                check_writable(path, self.offer.rows, 0)

    def _browse(self) -> None:
        chosen = self.format.value()
        formats = {chosen: _FILES[chosen], **_FILES}
        choose_name(
            self,
            tr("Export to"),
            self.offer.file_stem,
            formats,
            lambda path: self.file.setText(str(path)),
            other_endings=EXTENSIONS,
        )


def _suffix(name: str) -> str:
    return next((suffix for suffix in EXTENSIONS if name.lower().endswith(suffix)), "")


def _first_folder(source: Path | None) -> Path:
    """Beside the source, unless that is one of the program's examples or cannot be written to."""
    usable = source is not None and RESOURCES not in source.parents and os.access(source.parent, os.W_OK)
    return source.parent.resolve() if source is not None and usable else last_folder()
