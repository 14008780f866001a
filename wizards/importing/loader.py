"""Reads the source in a job whenever the choices change: first a glimpse if it is large, then all of it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.core.progress import Progress, part
from engine.tables.read import read_pasted, read_table, sheet_names
from engine.tables.reading import Reading
from engine.tables.table import Table
from gui.work.document import Loaded
from gui.work.jobs import Lane

_GLIMPSE_ROWS = 500
_QUICK_BYTES = 4_000_000


class Loader(QObject):
    """Holds the reading in force and its result.

    `table` is what the preview shows. `loaded` is None until every row has been read.

    Signals:
        changed(): a reading started, gave a glimpse or the whole table, or failed.
    """

    changed = Signal()

    def __init__(self, source: Path | str, reading: Reading) -> None:
        super().__init__()
        self.source, self.reading, self.lane = source, reading, Lane(self)
        self.sheets: tuple[str, ...] = ()
        self.table: Table | None = None
        self.loaded: Loaded | None = None
        self.problem = ""

    def read(self, reading: Reading) -> None:
        """Call off the reading under way, and start this one."""
        self.reading, self.loaded, self.problem = reading, None, ""
        self.lane.start(
            lambda progress: _glimpse(self.source, reading, progress), self._glimpsed, self._failed
        )
        self.changed.emit()

    def _glimpsed(self, found: tuple[tuple[str, ...], Table | None]) -> None:
        source, reading = self.source, self.reading
        self.sheets, glimpse = found

        def load(progress: Progress) -> Loaded:
            within = part(progress, 0, 0.9)
            table = (
                read_table(source, reading, within)
                if isinstance(source, Path)
                else read_pasted(source, reading, within)
            )
            return Loaded.of(table, source, part(progress, 0.9, 1))

        self.lane.start(load, self._loaded, self._failed)
        if glimpse is not None:
            self.table = glimpse
            self.changed.emit()

    def _loaded(self, loaded: Loaded) -> None:
        self.table, self.loaded = loaded.table, loaded
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.table, self.problem = None, message
        self.changed.emit()


def _glimpse(
    source: Path | str, reading: Reading, progress: Progress
) -> tuple[tuple[str, ...], Table | None]:
    if isinstance(source, str):
        return (), None
    sheets = sheet_names(source)
    # A workbook's sheet is unpacked whole, however few of its rows are wanted.
    if sheets or source.stat().st_size < _QUICK_BYTES:
        return sheets, None
    return (), read_table(source, reading, part(progress, 0, 0), _GLIMPSE_ROWS)
