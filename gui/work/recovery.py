"""A copy of the unsaved analysis, kept while the app runs, so that a crash loses nothing."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.output.project_file import SUFFIX, save_project
from gui.work.document import Document
from gui.work.jobs import Lane
from gui.work.preferences import data_folder

_PREFIX, _COPY, _LOCK = "recovery-", f"unsaved{SUFFIX}", "lock"
_QUIET_MS = 1500


class Recovery(QObject):
    """Copies the unsaved project to disk a moment after each change.

    Each running app locks a folder of its own. An unlocked folder was left by one that died.
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._lane = document, Lane(self)
        self._folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=data_folder()))
        self._lock = _lock_of(self._folder)
        self._lock.tryLock(0)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._copy)
        document.changed.connect(self._lane.cancel)
        document.state_changed.connect(self._follow)

    @property
    def path(self) -> Path:
        return self._folder / _COPY

    def adopt(self, orphan: Path) -> None:
        orphan.replace(self.path)
        discard_copy(orphan)

    def close(self) -> None:
        """Call once the jobs have stopped."""
        self._quiet.stop()
        self._lock.unlock()
        discard_copy(self.path)

    def _follow(self) -> None:
        if self._document.unsaved:
            self._quiet.start()
        else:
            self._quiet.stop()
            self._lane.cancel()
            with suppress(OSError):  # on Windows a scanner may hold the copy, which then goes at `close`
                self.path.unlink()

    def _copy(self) -> None:
        if (project := self._document.project) is not None:
            path = self.path
            # A full disk must not interrupt the work; a real save will report it.
            self._lane.start(
                lambda progress: save_project(project, path, progress), lambda _: None, lambda _: None
            )


def orphaned_copy() -> Path | None:
    """An analysis that a crash left behind, if there is one."""
    for folder in data_folder().glob(f"{_PREFIX}*"):
        if (lock := _lock_of(folder)).tryLock(0):
            lock.unlock()
            if (folder / _COPY).exists():
                return folder / _COPY
            discard_copy(folder / _COPY)
    return None


def discard_copy(path: Path) -> None:
    """Delete a recovery copy with its folder."""
    shutil.rmtree(path.parent, ignore_errors=True)


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / _LOCK))
    lock.setStaleLockTime(0)
    return lock
