"""How well gaps are filled: known values are hidden, filled from the map and compared with the mean."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np

from engine.core.arrays import Floats, Ints, count_codes
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator, thinned
from engine.features.coding import Coder, input_columns
from engine.pipeline.analysis import Analysis
from engine.pipeline.filling import GappyInput, expected_values, gappy_inputs
from engine.pipeline.model import Model
from engine.pipeline.trained_network import Placement, TrainedNetwork
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import TrainingPlan
from engine.som.settings import Stop, Training
from engine.tables.table import Table

_ENOUGH_ROWS, _MOST_ROWS = 500, 2000
_FOLDS = 5
_MOST_PASSES = 20


@dataclass(frozen=True)
class FillQuality:
    """How well one column is filled, from `hidden` known values.

    For numbers, `by_map` and `by_mean` are mean absolute errors. For categories they are shares filled
    wrongly, and the commonest category stands for the mean. Both are None where nothing could be hidden.
    """

    column: str
    is_number: bool
    gaps: int
    hidden: int
    by_map: float | None
    by_mean: float | None


class _Round(NamedTuple):
    """A map with its hits, and the positions of some rows that it was not trained on."""

    network: TrainedNetwork
    hits: Ints
    unseen: Ints


def trial_on_new_rows(model: Model, table: Table, placement: Placement) -> list[FillQuality]:
    """How well the gaps are filled in a table that the model was not trained on."""
    unseen = thinned(np.flatnonzero(placement.cells >= 0), _MOST_ROWS)
    return _qualities(model.network, table, [_Round(model.network, model.hits, unseen)])


def trial_on_own_rows(analysis: Analysis, progress: Progress = unwatched) -> list[FillQuality]:
    """How well the gaps of the analysis's own table are filled."""
    return _qualities(analysis.model.network, analysis.table, _rounds(analysis, progress))


def _rounds(analysis: Analysis, progress: Progress) -> Iterator[_Round]:
    """A map remembers its training rows. With few test rows, like maps are trained without a fifth each."""
    network, test_rows = analysis.model.network, np.flatnonzero(analysis.is_test)
    if len(test_rows) >= _ENOUGH_ROWS:
        yield _Round(network, analysis.model.hits, thinned(test_rows, _MOST_ROWS))
        return
    recipe = msgspec.structs.replace(analysis.recipe, training=Training(), stop=Stop())
    rows = generator(recipe.seed, "filling").permutation(np.flatnonzero(analysis.is_train | analysis.is_test))
    for done, unseen in enumerate(np.array_split(rows[: _FOLDS * _MOST_ROWS], _FOLDS)):
        if done * len(unseen) >= _ENOUGH_ROWS or not 0 < len(unseen) < len(rows):
            return
        plan = TrainingPlan(
            table=analysis.table,
            recipe=recipe,
            plans=analysis.plans,
            train_rows=np.setdiff1d(rows, unseen),
            test_rows=rows[:0],
            shuffled=rows,
            coding=network.coding,
            lattice=network.lattice,
            prepared=analysis.prepared,
        )
        trainer = Trainer(plan)
        weights = deque(trainer.run(part(progress, done / _FOLDS, (done + 1) / _FOLDS)), maxlen=1)[0].weights
        hits = count_codes(network.kind.matcher(trainer.rows, weights, unwatched).cells, len(weights))
        yield _Round(replace(network, weights=weights), hits, unseen)


def _qualities(network: TrainedNetwork, table: Table, rounds: Iterable[_Round]) -> list[FillQuality]:
    inputs = gappy_inputs(network, table)
    if not inputs:
        return []
    pairs = {gappy.column.name: [np.empty((2, 0))] for gappy in inputs}
    inputs_only = table.with_columns(input_columns(network.coding.inputs, table))
    for trained, hits, unseen in rounds:
        some = inputs_only.take(unseen)
        # One column is hidden at a time, or a few where there are very many.
        for first in range(min(len(inputs), _MOST_PASSES)):
            hidden = inputs[first::_MOST_PASSES]
            coder = Coder(network.coding, _without_values(some, hidden))
            usable = np.flatnonzero(coder.usable)
            for gappy, guess in zip(
                hidden, expected_values(trained, hits, coder, usable, hidden), strict=True
            ):
                pairs[gappy.column.name].append(np.stack([gappy.values[unseen[usable]], guess]))
    return [_quality(gappy, table, *np.hstack(pairs[gappy.column.name])) for gappy in inputs]


def _without_values(table: Table, hidden: list[GappyInput]) -> Table:
    nothing = np.full(table.n_rows, np.nan)
    blanks = {gappy.column.name: gappy.as_column(gappy.column.name, nothing) for gappy in hidden}
    return table.with_columns(blanks.get(column.name, column) for column in table.columns)


def _quality(gappy: GappyInput, table: Table, truth: Floats, guesses: Floats) -> FillQuality:
    column, is_number = gappy.column, gappy.levels is None
    gaps = int(np.count_nonzero(column.gaps & table.is_placeable))
    truth, guesses = truth[~np.isnan(truth)], guesses[~np.isnan(truth)]
    if not len(truth):
        return FillQuality(column.name, is_number, gaps, hidden=0, by_map=None, by_mean=None)
    known = gappy.values[~column.gaps & table.is_placeable]
    if is_number:
        by_map, by_mean = np.abs(guesses - truth), np.abs(gappy.rounded(known.mean(keepdims=True)) - truth)
    else:
        by_map, by_mean = guesses != truth, np.bincount(known.astype(np.intp)).argmax() != truth
    return FillQuality(column.name, is_number, gaps, len(truth), float(by_map.mean()), float(by_mean.mean()))
