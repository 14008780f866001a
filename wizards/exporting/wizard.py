"""The export wizard."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

from engine.core.formatting import counted
from engine.core.paths import same_file
from engine.tables.write import clipboard_text
from gui.widgets.dialogs import ask, inform
from gui.window.wizard_port import Offer
from gui.work.preferences import remember
from wizards.exporting.export_page import ExportPage
from wizards.frame import Button, Wizard

_SIZE = QSize(680, 300)


class ExportWizard(Wizard):
    def __init__(
        self, parent: QWidget, offers: Sequence[Offer], source: Path | None, done: Callable[[str], object]
    ) -> None:
        page = ExportPage(offers, source)
        super().__init__(parent, "Export", (page,), _SIZE)
        self._page, self._source, self._done, self._owner = page, source, done, parent
        self.setButtonText(Button.FinishButton, "&Export")

    def accept(self) -> None:
        """Stays open until the table is written, so that after a failure another place can be tried."""
        offer, path = self._page.offer, self._page.path
        if path is None:
            self._page.tasks.run(
                "Copying",
                lambda progress: clipboard_text(offer.table(), progress),
                partial(self._copied, offer),
            )
        elif not path.exists():
            self._write(offer, path)
        elif self._source is not None and same_file(path, self._source):
            question = (
                f"{path.name} is the file that the table came from. Everything in it would be replaced."
            )
            ask(self, question, {"Overwrite the source": partial(self._write, offer, path)})
        else:
            ask(self, f"{path.name} already exists.", {"Replace": partial(self._write, offer, path)})

    def _write(self, offer: Offer, path: Path) -> None:
        def written(notes: tuple[str, ...]) -> None:
            remember("export format", self._page.format.value())
            remember("folder", str(path.parent))
            self._close(f"Wrote {counted(offer.rows, 'row')} to {path}")
            if notes:
                inform(self._owner, " ".join(notes))

        self._page.tasks.run("Writing", lambda progress: offer.write(offer.table(), path, progress), written)

    def _copied(self, offer: Offer, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._close(f"Copied {counted(offer.rows, 'row')}")

    def _close(self, message: str) -> None:
        super().accept()
        self._done(message)
