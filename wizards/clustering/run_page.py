"""Step 7: training, watched as it happens."""

from PySide6.QtCore import QTimer

from engine.core.formatting import counted, duration_text
from engine.core.limits import MAX_EPOCHS
from engine.describe.quality import ending_text
from gui.widgets.fields import Whole
from gui.widgets.layouts import button, row
from gui.widgets.task_bar import Bar
from gui.widgets.text import label
from gui.widgets.theme import icon
from wizards.clustering.draft import Draft
from wizards.clustering.run import Run
from wizards.clustering.run_figures import RunFigures
from wizards.page import Page

_REFRESH_MS = 150
_FURTHER_EPOCHS = 10
_DOING = {"idle": "Not trained", "preparing": "Preparing the rows…", "concluding": "Finding the clusters…"}


class RunPage(Page):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            "Run",
            "The errors fall as the map settles. Light ridges in the U-matrix are borders between groups.",
        )
        self._draft, self.run = draft, Run(self, draft)
        self.status, self._bar, self.figures = label(look="heading", wrap=True), Bar(), RunFigures()
        self.pause_button = button("&Pause", self.run.toggle_pause, "pause")
        self.stop_button = button("&Stop and keep", self.run.stop_and_keep, "stop")
        self.restart_button = button("R&estart", self._start, "restart")
        self.further_epochs = Whole(1, MAX_EPOCHS, "Epochs to train further", " epochs")
        self.further_button = button(
            "&Train further", lambda: self.run.train_further(self.further_epochs.value()), "further"
        )
        controls = row(
            self.pause_button,
            self.stop_button,
            self.restart_button,
            None,
            self.further_button,
            self.further_epochs,
        )
        self.arrange(self.status, self._bar, (self.figures, 1), controls)
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._show_progress)
        self.run.changed.connect(self._show_state)
        self.run.failed.connect(self.show_problem)
        # A result outlives Back, but must not pass for that of other settings.
        draft.changed.connect(self.run.discard)

    def enter(self) -> None:
        if self.run.analysis is None:
            self._start()

    def leave(self) -> None:
        if self.run.analysis is None:
            self.run.discard()

    def _start(self) -> None:
        self.show_problem("")
        self.figures.u_matrix.setVisible(self._draft.recipe.network.kind == "map")
        self.run.start(self._draft.recipe)

    def isComplete(self) -> bool:
        return self.run.analysis is not None

    def _show_state(self) -> None:
        state = self.run.state
        training = state in ("training", "paused")
        self.pause_button.setEnabled(training)
        self.pause_button.setText("Resu&me" if state == "paused" else "&Pause")
        self.pause_button.setIcon(icon("play" if state == "paused" else "pause"))
        self.stop_button.setEnabled(training or state == "preparing")
        for control in (self.further_button, self.further_epochs):
            control.setEnabled(state == "finished" and self._draft.recipe.network.kind != "hamming")
        if state == "finished" or not self.further_epochs.hasFocus():
            self.further_epochs.set_value(self.run.epochs_not_done or _FURTHER_EPOCHS)
        self._refresh.stop() if state in ("idle", "finished") else self._refresh.start()
        self._show_progress()
        self.completeChanged.emit()

    def _show_progress(self) -> None:
        self._bar.show_share(self.run.share)
        self.status.setText(self._status())
        self.figures.show_run(self.run)

    def _status(self) -> str:
        run, last = self.run, self.run.record.last
        if (analysis := run.analysis) is not None:
            found = counted(len(analysis.model.partition), "cluster")
            ended = "" if analysis.model.network.kind.has_patterns else f"{ending_text(analysis)} "
            return f"{ended}Press Finish to see the {found}."
        if run.state in _DOING:
            return _DOING[run.state]
        epoch = f"Epoch {last.epoch:,} of {last.last_epoch:,}" if last else "First epoch"
        if run.state == "paused":
            return f"{epoch} · paused"
        return epoch if (left := run.seconds_left) is None else f"{epoch} · {duration_text(left)} left"
