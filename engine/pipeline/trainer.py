"""One training of one network: its coded rows, its start, and the epochs that follow."""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import require
from engine.core.progress import Progress, part, unwatched
from engine.core.sampling import generator
from engine.features.coding import Coder
from engine.pipeline.prediction import holds_classes
from engine.pipeline.trained_network import matcher_for
from engine.pipeline.training_plan import TrainingPlan, stages_of, target_column, training_of
from engine.som.epochs import Rule, Snapshot, kohonen_rule, train
from engine.som.start import starting_weights, typical_rows
from engine.som.tiles import tiled


@dataclass(frozen=True)
class Start:
    """A Hamming network's patterns come with names, and with their classes if they were made from classes."""

    weights: Floats
    names: tuple[str, ...] = ()
    classes: Floats | None = None


class Trainer:
    def __init__(self, plan: TrainingPlan, progress: Progress = unwatched) -> None:
        self.plan = plan
        coder = Coder(plan.coding, plan.table)
        self.rows = coder.encode(plan.train_rows, part(progress, 0, 0.9))
        if plan.recipe.network.kind == "map" and plan.recipe.training.mode == "batch":
            self.rows = tiled(self.rows, plan.lattice.n_cells, generator(0, "tiles"))
        self.test_rows = coder.encode(plan.test_rows, part(progress, 0.9, 1))
        self.stages = stages_of(plan.recipe, plan.lattice, len(self.rows))
        self.start = self._patterns(coder) if plan.recipe.network.kind == "hamming" else Start(self._start())

    def ending_at(self, epoch: int | None) -> "Trainer":
        """The same training, cut short or drawn out to that epoch."""
        trainer = copy(self)
        trainer.plan = replace(self.plan, recipe=self.plan.recipe.ending_at(epoch))
        return trainer

    def run(
        self, progress: Progress = unwatched, after: Snapshot | None = None, watched: bool = False
    ) -> Iterator[Snapshot]:
        """Going on `after` a snapshot gives the same weights as a run that was never interrupted."""
        recipe = self.plan.recipe
        epochs = [stage for stage in self.stages for _ in range(stage.epochs)]
        if (end := recipe.stop.at_epoch) is not None:
            epochs = (epochs + epochs[-1:] * end)[:end]
        weights, done = (after.weights, after.epoch) if after else (self.start.weights, 0)
        rule, matcher = self._rule(), matcher_for(recipe.network.kind)
        return train(
            weights,
            self.rows,
            self.test_rows,
            rule,
            epochs[done:],
            recipe.stop,
            recipe.seed,
            progress,
            done,
            matcher,
            watched,
        )

    def _rule(self) -> Rule:
        recipe = self.plan.recipe
        if recipe.network.kind == "hamming":
            return lambda patterns, *_: patterns
        if recipe.network.kind == "maxnet":
            from engine.competitive.maxnet import maxnet_rule

            return maxnet_rule(recipe.training.reshuffle_every, recipe.seed)
        return kohonen_rule(
            recipe.training,
            self.plan.lattice,
            recipe.seed,
            sum(stage.epochs for stage in self.stages),
            self._anchor(),
        )

    def _anchor(self) -> Floats | None:
        """The point 1/sqrt(n) of a convex combination, in centred coordinates."""
        if not self.plan.recipe.training.convex_combination:
            return None
        return np.array(
            [1 / math.sqrt(self.rows.n_features) - each for each in self.plan.coding.centre], np.float32
        )

    def _start(self) -> Floats:
        recipe, lattice = self.plan.recipe, self.plan.lattice
        start, rng = training_of(recipe).start, generator(recipe.seed, "start")
        if recipe.network.kind == "maxnet":
            from engine.competitive.maxnet import maxnet_start

            shape = (lattice.n_cells, self.rows.n_features)
            return maxnet_start(
                rng.random(shape) if start == "random" else typical_rows(self.rows, shape[0], rng)
            )
        if (anchor := self._anchor()) is not None:
            return np.tile(anchor, (lattice.n_cells, 1))
        if recipe.network.kind == "layer" and start == "rows":
            return typical_rows(self.rows, lattice.n_cells, rng)
        assert start is not None
        return starting_weights(self.rows, lattice, start, rng)

    def _patterns(self, coder: Coder) -> Start:
        """In the order in which they win ties: the larger class first."""
        from engine.competitive.hamming import majority_patterns

        table, references = self.plan.table, self.plan.recipe.network.reference_rows
        target = target_column(table, self.plan.plans)
        codes, levels = (
            target.categories if target and holds_classes(target) else (np.full(table.n_rows, -1), ())
        )
        train_codes = codes[self.plan.train_rows]
        sizes = np.bincount(train_codes + 1, minlength=len(levels) + 1)[1:]
        if references:
            positions = np.array(list(dict.fromkeys(references))) - 1
            positions = positions[np.argsort(-np.append(sizes, 0)[codes[positions]], kind="stable")]
            return Start(
                coder.encode(positions).values.copy(), tuple(f"Like row {row + 1}" for row in positions)
            )
        require(sizes.any(), "The target has no class in the training rows.")
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        known = np.flatnonzero(train_codes >= 0)
        patterns = majority_patterns(self.rows.take(known), train_codes[known], len(levels))
        return Start(patterns[order], tuple(levels[code] for code in order), order.astype(float))
