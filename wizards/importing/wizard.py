"""The import wizard."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.core.paths import shown_name
from engine.core.translation import tr
from engine.tables.reading import Reading
from gui.work.document import Loaded
from wizards.frame import Button, Option, Wizard
from wizards.importing.kinds_page import KindsPage
from wizards.importing.layout_page import LayoutPage
from wizards.importing.loader import Loader


class ImportWizard(Wizard):
    """Previews a file or pasted text, and hands `done` the table and the reading that the user accepts."""

    def __init__(
        self, parent: QWidget, source: Path | str, reading: Reading, done: Callable[[Loaded, Reading], object]
    ) -> None:
        loader = Loader(source, reading)
        title = (
            tr("Open {file}", file=shown_name(source))
            if isinstance(source, Path)
            else tr("Open the pasted table")
        )
        super().__init__(parent, title, (LayoutPage(loader), KindsPage(loader)))
        loader.setParent(self)
        self.loader, self._done = loader, done
        self._wanted: Reading | None = None
        self.setOption(Option.HaveFinishButtonOnEarlyPages)
        self.setButtonText(Button.FinishButton, tr("&Open"))
        loader.changed.connect(self._accept_if_wanted)
        loader.read(reading)

    def done(self, result: int) -> None:
        loader = self.loader
        if result != Wizard.DialogCode.Accepted:
            super().done(result)
        elif not self.validateCurrentPage():
            return
        elif (loaded := loader.loaded) is None:
            self._wanted = loader.reading
        else:
            super().done(result)
            self._done(loaded, loader.reading)

    def _accept_if_wanted(self) -> None:
        """Open was pressed while the rows were still being read."""
        if self.loader.loaded is not None and self._wanted is self.loader.reading:
            self.accept()
