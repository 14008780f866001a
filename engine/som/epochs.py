"""Training as a generator of snapshots: progress, pictures, pause, stop and continuing all come from it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator
from engine.features.coded_rows import Rows
from engine.som.batch import batch_epoch
from engine.som.lattice import Lattice
from engine.som.quality import Errors, errors_of
from engine.som.schedule import Stage, is_ordering
from engine.som.search import Matcher
from engine.som.settings import ErrorGoals, Stop, Training
from engine.som.stopping import StopReason, condition_met

# Live errors are measured on a few rows, so that they cost a small part of an epoch.
_PROBE_SHARE = 1 / 40
_PROBE_ROWS = (120, 600)

# Takes the weights, the epoch's rows, its stage and its number from 0; returns new weights.
Rule = Callable[[Floats, Rows, Stage, int, Progress], Floats]


@dataclass(frozen=True)
class Snapshot:
    """The state after an epoch.

    Only the last one has a `stop_reason`. While the map is `ordering`, its radius is still wide. The errors
    may be those of a sample: see their `rows`.
    """

    epoch: int
    last_epoch: int
    weights: Floats
    train: Errors | None
    test: Errors | None
    stop_reason: StopReason | None
    ordering: bool


def kohonen_rule(
    training: Training, lattice: Lattice, seed: int, epochs: int, anchor: Floats | None = None
) -> Rule:
    """Kohonen's batch or online rule (Self-Organizing Maps, 2001).

    `anchor` is the point that a convex combination pulls the rows toward.
    """
    kind = training.neighbourhood
    if training.mode == "batch":
        # Intervals that the user typed follow the textbook to the letter, and so does every last epoch.
        rough_epochs = epochs - 1 if training.intervals is None and kind == "gaussian" else 0
        return lambda weights, rows, stage, epoch, progress: batch_epoch(
            weights, rows, lattice, stage.radius, stage.rate, kind, progress, rough=epoch < rough_epochs
        )
    from engine.som.online import OnlineRule  # numba takes a second to load

    return OnlineRule(training, lattice, seed, epochs, anchor)


@dataclass(frozen=True)
class Course:
    """A network's whole training: what it is shown, how it learns, and when it ends."""

    rows: Rows
    test_rows: Rows
    rule: Rule
    matcher: Matcher
    stages: Sequence[Stage]
    stop: Stop
    seed: int

    @property
    def epochs(self) -> list[Stage]:
        """The stage of each epoch. Past the end of the schedule, its last stage goes on."""
        epochs = [stage for stage in self.stages for _ in range(stage.epochs)]
        end = self.stop.at_epoch or len(epochs)
        return [epochs[min(index, len(epochs) - 1)] for index in range(end)]

    def run(
        self, weights: Floats, epochs_done: int = 0, progress: Progress = unwatched, watched: bool = False
    ) -> Iterator[Snapshot]:
        """Train from `weights` (cells x features).

        Errors are measured only where a stop condition needs them, or if they are `watched`.
        """
        stop, seed, total_weight = self.stop, self.seed, self.rows.total_weight
        epochs = self.epochs[epochs_done:]
        usual_rows = np.median([stage.rows for stage in epochs])
        size = int(np.clip(usual_rows * _PROBE_SHARE, *_PROBE_ROWS)) if watched else 0
        probes = _probe(self.rows, stop.train, seed, size), _probe(self.test_rows, stop.test, seed, size)
        work = np.cumsum([0] + [stage.rows for stage in epochs]) / sum(stage.rows for stage in epochs)
        last_epoch = epochs_done + len(epochs)
        for index, stage in enumerate(epochs):
            before, epoch, (start, end) = weights, epochs_done + index + 1, work[index : index + 2]
            shown = self.rows.sample(stage.rows, generator(seed, f"epoch {epoch}"))
            weights = self.rule(before, shown, stage, epoch - 1, part(progress, start, end))
            train, test = (self._errors(probe, weights, part(progress, end, end)) for probe in probes)
            movement = float(np.linalg.norm(weights - before, axis=1).mean()) / math.sqrt(total_weight)
            ordering = is_ordering(stage, self.stages)
            reason = None
            if stop.at_epoch is None and not (ordering and stop.after_ordering):
                reason = condition_met(stop, train, test, movement)
            if reason is None and epoch == last_epoch:
                reason = StopReason.EPOCH_LIMIT if stop.at_epoch is None else StopReason.BY_USER
            yield Snapshot(epoch, last_epoch, weights, train, test, reason, ordering)
            if reason:
                return

    def _errors(self, probe: Rows, weights: Floats, progress: Progress) -> Errors | None:
        if not len(probe):
            return None
        distances = self.matcher(probe, weights, progress).distances
        return errors_of(distances, self.rows.total_weight, self.stop.threshold)


def _probe(rows: Rows, goals: ErrorGoals, seed: int, size: int) -> Rows:
    """A stop condition is judged on every row of its set."""
    if goals != ErrorGoals():
        return rows
    if size and len(rows) <= _PROBE_ROWS[1]:
        return rows
    return rows.sample(size, generator(seed, "probe"))
