"""A progress bar with Cancel, for work that the user waits for."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.core.progress import Progress
from engine.core.translation import tr
from gui.widgets.dialogs import warn
from gui.widgets.layouts import button, row
from gui.widgets.text import label
from gui.work.jobs import Lane

Result = TypeVar("Result")
_STEPS = 1000


class Bar(QProgressBar):
    """A thin bar that shows a share from 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Progress"))
        self.setRange(0, _STEPS)
        self.setTextVisible(False)
        self.setFixedHeight(10)

    def show_share(self, share: float) -> None:
        self.setValue(round(share * _STEPS))


class TaskBar(QWidget):
    """A job's title, its progress and Cancel, visible only while it runs.

    Signals:
        busy_changed(busy): a job began or ended.
    """

    busy_changed = Signal(bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lane, self._title, self._bar = Lane(self), label(), Bar()
        self._bar.setMinimumWidth(180)
        self.setLayout(row(self._title, (self._bar, 1), button(tr("Cancel"), self.lane.cancel)))
        self.lane.progressed.connect(self._bar.show_share)
        self.lane.busy_changed.connect(self.setVisible)
        self.lane.busy_changed.connect(self.busy_changed)
        self.hide()

    @property
    def busy(self) -> bool:
        return self.lane.busy

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        self._title.setText(title)
        self._bar.show_share(0)
        self.lane.start(work, done, failed or (lambda message: warn(self, message)))
