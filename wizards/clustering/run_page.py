"""Step 7: training, watched as it happens."""

from PySide6.QtCore import QTimer, Signal

from engine.core.formatting import count_text, duration_text
from engine.core.limits import MAX_EPOCHS
from engine.core.translation import later, tr, tr_n
from engine.describe.quality import ending_text
from engine.describe.verdict import verdict_text
from engine.pipeline.analysis import Analysis
from engine.pipeline.networks import NetworkKind
from engine.som.stopping import StopReason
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
_DOING = {
    "idle": later("Not trained"),
    "preparing": later("Preparing the rows…"),
    "concluding": later("Finding the clusters…"),
}


class RunPage(Page):
    """Starts or carries on the run when it is entered, and shows its state, its figures and its controls.

    Signals:
        restart_requested: the user wants to train again from the start.
    """

    topic = "run"
    restart_requested = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__(tr("Run"), "")
        self._draft, self.run = draft, Run(self, draft)
        self.status, self._bar, self.figures = label(look="heading", wrap=True), Bar(), RunFigures()
        self.pause_button = button(tr("&Pause"), self.run.toggle_pause, "pause")
        self.stop_button = button(tr("&Stop and keep"), self.run.stop_and_keep, "stop")
        self.restart_button = button(tr("R&estart"), self.restart_requested.emit, "restart")
        self.further_epochs = Whole(1, MAX_EPOCHS, tr("Epochs to train further"))
        self.further_button = button(
            tr("&Train further"), lambda: self.run.train_further(self.further_epochs.value()), "further"
        )
        controls = row(
            self.pause_button,
            self.stop_button,
            self.restart_button,
            None,
            label(tr("Further epochs")),
            self.further_epochs,
            self.further_button,
        )
        self.arrange(self.status, self._bar, (self.figures, 1), controls)
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._show_progress)
        self.run.changed.connect(self._show_state)
        self.run.failed.connect(self.show_problem)

    def enter(self) -> None:
        self.purpose.setText(_purpose(self._draft.kind))
        if self.run.serves(self._draft.recipe):
            self.show_problem("")
            self.run.go_on(self._draft.recipe)
        else:
            self.start()

    def leave(self) -> None:
        self.run.set_aside()

    def start(self) -> None:
        """Train from the first epoch, in place of any map so far."""
        self.show_problem("")
        self.figures.u_matrix.setVisible(self._draft.kind.has_lattice)
        self.run.start(self._draft.recipe)

    def isComplete(self) -> bool:
        return self.run.analysis is not None

    def _show_state(self) -> None:
        state = self.run.state
        training = state in ("training", "paused")
        self.pause_button.setEnabled(training)
        self.pause_button.setText(tr("Resu&me") if state == "paused" else tr("&Pause"))
        self.pause_button.setIcon(icon("play" if state == "paused" else "pause"))
        self.stop_button.setEnabled(training or state == "preparing")
        for control in (self.further_button, self.further_epochs):
            control.setEnabled(state == "finished" and not self._draft.kind.has_patterns)
        if state == "finished" or not self.further_epochs.hasFocus():
            self.further_epochs.set_value(self.run.epochs_not_done or _FURTHER_EPOCHS)
        if state in ("idle", "set aside", "finished"):
            self._refresh.stop()
        else:
            self._refresh.start()
        self._show_progress()
        self.completeChanged.emit()

    def _show_progress(self) -> None:
        self._bar.show_share(self.run.share)
        self.status.setText(self._status())
        self.figures.show_run(self.run)

    def _status(self) -> str:
        run, last = self.run, self.run.record.last
        if run.analysis is not None:
            return _result_text(run.analysis)
        if run.state in _DOING:
            return str(_DOING[run.state])
        parts = [tr("First epoch")]
        if last is not None:
            parts = [
                tr("Epoch {epoch} of {last}", epoch=count_text(last.epoch), last=count_text(last.last_epoch))
            ]
        if run.state == "paused":
            parts.append(tr("paused"))
        elif (left := run.seconds_left) is not None:
            parts.append(tr("time left: {duration}", duration=duration_text(left)))
        return " · ".join(parts)


def _purpose(kind: NetworkKind) -> str:
    if kind.has_lattice:
        return tr("The errors fall as the map settles. Light ridges in the U-matrix are borders.")
    if kind.has_patterns:
        return tr("The patterns are stored, not learnt. Each row goes to the nearest one.")
    return tr("The errors fall as the neurons settle among the rows that they win.")


def _result_text(analysis: Analysis) -> str:
    outcome, sentences = analysis.outcome, []
    if not analysis.model.network.kind.has_patterns:
        # This is how every default run ends, and a limit that "was reached" sounds like a failure.
        as_planned = outcome.stop_reason == StopReason.EPOCH_LIMIT and not outcome.unfinished
        complete = tr_n(
            "Training is complete after {n} epoch.", "Training is complete after {n} epochs.", outcome.epochs
        )
        sentences.append(complete if as_planned else ending_text(analysis))
    if outcome.unfinished:
        sentences.append(verdict_text(analysis))
    else:
        count = len(analysis.model.partition)
        sentences.append(
            tr_n("Press Finish to see the {n} cluster.", "Press Finish to see the {n} clusters.", count)
        )
    return " ".join(sentences)
