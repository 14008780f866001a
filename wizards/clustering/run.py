"""One training in a job, from the recipe to the analysis, with pause, stop and further training."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from engine.core.arrays import Floats
from engine.core.progress import Progress, part
from engine.pipeline.analysis import Analysis
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import conclude
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training
from engine.som.epochs import Snapshot
from engine.som.quality import Errors, u_matrix
from engine.som.stopping import StopReason
from gui.work.jobs import Job, Lane
from wizards.clustering.draft import Draft

State = Literal["idle", "preparing", "training", "paused", "set aside", "concluding", "finished"]
# The live U-matrix is worked out this often, or more rarely if it would take over this share of the time.
_PICTURE_SECONDS = 0.15
_PICTURE_SHARE = 0.03


@dataclass
class Record:
    """The errors after each epoch, the last snapshot and the latest U-matrix.

    A job writes it and the page reads it. Each job has its own, so a late one cannot mislead.
    """

    errors: list[tuple[int, Errors | None, Errors | None]] = field(default_factory=list)
    last: Snapshot | None = None
    heights: Floats | None = None

    def frozen(self) -> "Record":
        last = self.last
        return Record(self.errors[: last.epoch if last else 0], last, self.heights)


class Run(QObject):
    """Takes the draft's recipe to an analysis, through the states of `State`.

    Signals:
        changed: the state is another.
        failed(message): the run could not be done.
    """

    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self._draft, self._lane = draft, Lane(self)
        self.state: State = "idle"
        self.record, self.share = Record(), 0.0
        self.trainer: Trainer | None = None
        self.analysis: Analysis | None = None
        self._job: Job | None = None
        self._take: Callable[[Analysis], object] | None = None
        self._began = self._paused_at = 0.0
        self._lane.progressed.connect(self._progressed)

    @property
    def seconds_left(self) -> float | None:
        if self.state != "training" or self.share < 0.01:
            return None
        return (time.monotonic() - self._began) * (1 - self.share) / self.share

    @property
    def has_map(self) -> bool:
        """Whether an epoch has ended, so that discarding the run would lose something."""
        return self.record.last is not None

    def serves(self, recipe: Recipe) -> bool:
        """Whether the map so far is the one that this recipe would train."""
        return self.has_map and self.trainer is not None and self.trainer.plan.recipe.trains_like(recipe)

    def set_aside(self) -> None:
        """Stop training, but keep the last whole epoch to go on from."""
        if not self.has_map:
            self.discard()
        elif self.state in ("training", "paused"):
            self._lane.cancel()
            self.record = self.record.frozen()
            self._enter("set aside")

    def go_on(self, recipe: Recipe) -> None:
        """Carry on under a recipe that the map `serves`. No epoch is trained twice."""
        assert self.trainer is not None and self.record.last is not None
        former, self.trainer = self.trainer, self.trainer.concluding_by(recipe)
        self._take = None
        if self.record.last.stop_reason is None:
            self._train(self.trainer)
        elif self.analysis is None or self.trainer.plan.recipe != former.plan.recipe:
            self._conclude(self.record)

    def hand_over(self, take: Callable[[Analysis], object]) -> None:
        """Give `take` the analysis of the map so far, once its clusters are found."""
        if self.analysis is not None:
            take(self.analysis)
            return
        if self.state != "concluding":
            self.stop_and_keep()
        self._take = take

    def start(self, recipe: Recipe) -> None:
        self.discard()
        prepared, suggested = self._draft.prepared, self._draft.suggested

        def prepare(progress: Progress) -> Trainer:
            return Trainer(
                plan_training(prepared, recipe, suggested, part(progress, 0, 0.4)), part(progress, 0.4, 1)
            )

        self._lane.start(prepare, self._train, self._fail)
        self._enter("preparing")

    def discard(self) -> None:
        self._lane.cancel()
        self.record, self.trainer, self.analysis, self._take = Record(), None, None, None
        self._enter("idle")

    def toggle_pause(self) -> None:
        assert self._job is not None
        if self.state == "training":
            self._job.pause()
            self.state, self._paused_at = "paused", time.monotonic()
        elif self.state == "paused":
            self._job.resume()
            self.state, self._began = "training", self._began + time.monotonic() - self._paused_at
        self.changed.emit()

    def stop_and_keep(self) -> None:
        """Keeps the last whole epoch."""
        record = self.record.frozen()
        if self.trainer is None or record.last is None:
            self.discard()
            return
        self.trainer, record.last = self.trainer.stopped_after(record.last)
        self._conclude(record)

    @property
    def epochs_not_done(self) -> int:
        """Of the schedule, after the user has stopped it."""
        last = self.record.last
        return (
            last.last_epoch - last.epoch if last is not None and last.stop_reason == StopReason.BY_USER else 0
        )

    def train_further(self, epochs: int) -> None:
        assert self.trainer is not None and self.record.last is not None
        self._train(self.trainer.ending_at(self.record.last.epoch + epochs))

    def _train(self, trainer: Trainer) -> None:
        record = self.record.frozen()
        record.last = record.last and replace(record.last, stop_reason=None)
        self.trainer, self.record, self.analysis = trainer, record, None
        self._job = self._lane.start(
            lambda progress: _follow(trainer, record, progress), self._conclude, self._fail
        )
        self._began = time.monotonic()
        self._enter("training")

    def _conclude(self, record: Record) -> None:
        trainer, last = self.trainer, record.last
        assert trainer is not None and last is not None
        self.record, self.analysis = record, None
        self._lane.start(lambda progress: conclude(trainer, last, progress), self._finish, self._fail)
        self._enter("concluding")

    def _finish(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._enter("finished")
        take, self._take = self._take, None
        if take is not None:
            take(analysis)

    def _fail(self, message: str) -> None:
        self._take = None
        self._enter("idle")
        self.failed.emit(message)

    def _progressed(self, share: float) -> None:
        self.share = share

    def _enter(self, state: State) -> None:
        self.state, self.share = state, float(state == "finished")
        self.changed.emit()


def _follow(trainer: Trainer, record: Record, progress: Progress) -> Record:
    training_plan, picture_due = trainer.plan, 0.0
    for snapshot in trainer.run(progress, record.last, watched=True):
        if trainer.kind.has_lattice and (snapshot.stop_reason or time.monotonic() >= picture_due):
            began = time.monotonic()
            record.heights = u_matrix(snapshot.weights, training_plan.lattice)
            picture_due = began + max(_PICTURE_SECONDS, (time.monotonic() - began) / _PICTURE_SHARE)
        record.errors.append((snapshot.epoch, snapshot.train, snapshot.test))
        record.last = snapshot
    return record
