"""Training as a generator of snapshots: progress, pictures, pause, stop and continuing all come from it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator
from engine.features.coded_rows import Rows
from engine.som.batch import batch_epoch
from engine.som.lattice import Lattice
from engine.som.quality import Errors, errors_of
from engine.som.schedule import Stage
from engine.som.search import Match, match
from engine.som.settings import ErrorGoals, Stop, Training
from engine.som.stopping import stop_reason

# Live errors are measured on a few rows, so that they cost a small part of an epoch.
_PROBE_SHARE = 1 / 40
_PROBE_ROWS = (120, 600)

# Takes the weights, the epoch's rows, its stage and its number from 0; returns new weights.
Rule = Callable[[Floats, Rows, Stage, int, Progress], Floats]


@dataclass(frozen=True)
class Snapshot:
    """The state after an epoch. Only the last one has a `stop_reason`."""

    epoch: int
    last_epoch: int
    weights: Floats
    train: Errors | None
    test: Errors | None
    stop_reason: str | None


def kohonen_rule(
    training: Training, lattice: Lattice, seed: int, epochs: int, anchor: Floats | None = None
) -> Rule:
    """`anchor` is the point that a convex combination pulls the rows toward."""
    kind = training.neighbourhood
    if training.mode == "batch":
        return lambda weights, rows, stage, _, progress: batch_epoch(
            weights, rows, lattice, stage.radius, stage.rate, kind, progress
        )
    from engine.som.online import OnlineRule  # numba takes a second to load

    return OnlineRule(training, lattice, seed, epochs, anchor)


def train(
    weights: Floats,
    rows: Rows,
    test_rows: Rows,
    rule: Rule,
    epochs: Sequence[Stage],
    stop: Stop,
    seed: int,
    progress: Progress = unwatched,
    epochs_done: int = 0,
    matcher: Callable[[Rows, Floats, Progress], Match] = match,
    watched: bool = False,
) -> Iterator[Snapshot]:
    """`epochs` holds the stage of each epoch that is still to be done.

    Errors are measured only where a stop condition needs them, or if they are `watched`.
    """
    usual_rows = np.median([stage.rows for stage in epochs])
    size = int(np.clip(usual_rows * _PROBE_SHARE, *_PROBE_ROWS)) if watched else 0
    probes = _probe(rows, stop.train, seed, size), _probe(test_rows, stop.test, seed, size)
    work = np.cumsum([0] + [stage.rows for stage in epochs]) / sum(stage.rows for stage in epochs)
    last_epoch = epochs_done + len(epochs)
    for index, stage in enumerate(epochs):
        before, epoch, (start, end) = weights, epochs_done + index + 1, work[index : index + 2]
        shown = rows.sample(stage.rows, generator(seed, f"epoch {epoch}"))
        weights = rule(before, shown, stage, epoch - 1, part(progress, start, end))
        train_errors, test_errors = (
            errors_of(
                matcher(probe, weights, part(progress, end, end)).distances, rows.total_weight, stop.threshold
            )
            if probe
            else None
            for probe in probes
        )
        movement = float(np.linalg.norm(weights - before, axis=1).mean()) / math.sqrt(rows.total_weight)
        reason = stop_reason(stop, train_errors, test_errors, movement, epoch == last_epoch)
        yield Snapshot(epoch, last_epoch, weights, train_errors, test_errors, reason)
        if reason:
            return


def _probe(rows: Rows, goals: ErrorGoals, seed: int, size: int) -> Rows:
    """A stop condition is judged on every row of its set."""
    if goals != ErrorGoals():
        return rows
    # Skipping cells does not pay on so few rows.
    return replace(rows.sample(size, generator(seed, "probe")), tiles=None)
