"""One training of one network: its coded rows, its start, and the epochs that follow."""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.errors import require
from engine.features.encoding import Encoder
from engine.layout import Layout, stages_of, target_column, training_of
from engine.network import matcher_for
from engine.prediction import holds_classes
from engine.progress import Progress, part, unwatched
from engine.sampling import generator
from engine.som.start import starting_weights, typical_rows
from engine.som.tiles import tiled
from engine.som.training import Rule, Snapshot, kohonen_rule, train


@dataclass(frozen=True)
class Start:
    """A Hamming network's patterns come with names, and with their classes if they were made from classes."""

    weights: Floats
    names: tuple[str, ...] = ()
    classes: Floats | None = None


class Trainer:
    def __init__(self, layout: Layout, progress: Progress = unwatched) -> None:
        self.layout = layout
        encoder = Encoder(layout.encoding, layout.table)
        self.rows = encoder.encode(layout.train_rows, part(progress, 0, 0.9))
        if layout.recipe.network.kind == "map" and layout.recipe.training.mode == "batch":
            self.rows = tiled(self.rows, layout.lattice.n_cells, generator(0, "tiles"))
        self.test_rows = encoder.encode(layout.test_rows, part(progress, 0.9, 1))
        self.stages = stages_of(layout.recipe, layout.lattice, len(self.rows))
        self.start = (
            self._patterns(encoder) if layout.recipe.network.kind == "hamming" else Start(self._start())
        )

    def ending_at(self, epoch: int | None) -> "Trainer":
        """The same training, cut short or drawn out to that epoch."""
        trainer = copy(self)
        trainer.layout = replace(self.layout, recipe=self.layout.recipe.ending_at(epoch))
        return trainer

    def run(
        self, progress: Progress = unwatched, after: Snapshot | None = None, watched: bool = False
    ) -> Iterator[Snapshot]:
        """Going on `after` a snapshot gives the same weights as a run that was never interrupted."""
        recipe = self.layout.recipe
        epochs = [stage for stage in self.stages for _ in range(stage.epochs)]
        if (end := recipe.stop.at_epoch) is not None:
            epochs = (epochs + epochs[-1:] * end)[:end]
        weights, done = (after.weights, after.epoch) if after else (self.start.weights, 0)
        rule, matcher = self._rule(), matcher_for(recipe.network.kind)
        return train(
            weights, self.rows, self.test_rows, rule, epochs[done:], recipe, progress, done, matcher, watched
        )

    def _rule(self) -> Rule:
        recipe = self.layout.recipe
        if recipe.network.kind == "hamming":
            return lambda patterns, *_: patterns
        if recipe.network.kind == "maxnet":
            from engine.competitive.maxnet import maxnet_rule

            return maxnet_rule(recipe)
        return kohonen_rule(
            recipe, self.layout.lattice, sum(stage.epochs for stage in self.stages), self._anchor()
        )

    def _anchor(self) -> Floats | None:
        """The point 1/sqrt(n) of a convex combination, in centred coordinates."""
        if not self.layout.recipe.training.convex_combination:
            return None
        return np.array(
            [1 / math.sqrt(self.rows.n_features) - each for each in self.layout.encoding.centre], np.float32
        )

    def _start(self) -> Floats:
        recipe, lattice = self.layout.recipe, self.layout.lattice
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

    def _patterns(self, encoder: Encoder) -> Start:
        """In the order in which they win ties: the larger class first."""
        from engine.competitive.hamming import majority_patterns

        table, references = self.layout.table, self.layout.recipe.network.reference_rows
        target = target_column(table, self.layout.plans)
        codes, levels = (
            target.categories if target and holds_classes(target) else (np.full(table.n_rows, -1), ())
        )
        train_codes = codes[self.layout.train_rows]
        sizes = np.bincount(train_codes + 1, minlength=len(levels) + 1)[1:]
        if references:
            positions = np.array(list(dict.fromkeys(references))) - 1
            positions = positions[np.argsort(-np.append(sizes, 0)[codes[positions]], kind="stable")]
            return Start(
                encoder.encode(positions).values.copy(), tuple(f"Like row {row + 1}" for row in positions)
            )
        require(sizes.any(), "The target has no class in the training rows.")
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        known = np.flatnonzero(train_codes >= 0)
        patterns = majority_patterns(self.rows.take(known), train_codes[known], len(levels))
        return Start(patterns[order], tuple(levels[code] for code in order), order.astype(float))
