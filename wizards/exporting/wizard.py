"""The export wizard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

from engine.core.progress import part
from engine.core.translation import tr, tr_n
from engine.output.overwriting import Content
from engine.tables.write import clipboard_text
from gui.widgets.dialogs import inform
from gui.widgets.files import files_in_use, guard_writing
from gui.window.wizard_port import Offer
from gui.work.preferences import remember, user_dialect
from wizards.exporting.export_page import ExportPage
from wizards.frame import Button, Wizard

_SIZE, _HEIGHT_WITH_TRIAL = QSize(680, 300), 480


class ExportWizard(Wizard):
    """Writes one of the offers to a file or the clipboard."""

    def __init__(
        self, parent: QWidget, offers: Sequence[Offer], source: Path | None, done: Callable[[str], object]
    ) -> None:
        page = ExportPage(offers, source)
        super().__init__(parent, tr("Export"), (page,), _SIZE)
        self._page, self._source, self._done, self._owner = page, source, done, parent
        self._dialect = user_dialect()
        self.setButtonText(Button.FinishButton, tr("&Export"))
        page.fill_gaps.changed.connect(
            lambda: self.resize(self.width(), max(self.height(), _HEIGHT_WITH_TRIAL))
        )

    def accept(self) -> None:
        """Stays open until the table is written, so that after a failure another place can be tried."""
        offer, path, table = self._page.offer, self._page.path, self._page.table
        if path is None:
            self._page.tasks.run(
                tr("Copying"),
                lambda progress: clipboard_text(
                    table(part(progress, 0, 0.1)), part(progress, 0.1, 1), self._dialect
                ),
                partial(self._copied, offer),
            )
        else:
            in_use = replace(files_in_use(self), scored=self._source)
            guard_writing(
                self._page.tasks.lane, path, Content.TABLE, in_use, partial(self._write, offer, path)
            )

    def _write(self, offer: Offer, path: Path) -> None:
        def written(notes: tuple[str, ...]) -> None:
            remember("export format", self._page.format.value())
            remember("folder", str(path.parent))
            self._close(tr_n("Wrote {n} row to {path}", "Wrote {n} rows to {path}", offer.rows, path=path))
            if notes:
                inform(self._owner, " ".join(notes))

        table = self._page.table
        self._page.tasks.run(
            tr("Writing"),
            lambda progress: offer.write(
                table(part(progress, 0, 0.1)), path, part(progress, 0.1, 1), dialect=self._dialect
            ),
            written,
        )

    def _copied(self, offer: Offer, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._close(tr_n("Copied {n} row", "Copied {n} rows", offer.rows))

    def _close(self, message: str) -> None:
        super().accept()
        self._done(message)
