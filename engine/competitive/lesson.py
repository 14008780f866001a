"""A small network that is shown one row at a time, by the same rules that train and score a table.

The rules are imported where they are used, because they load numba.
"""

import string
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.competitive.lesson_kinds import LessonKind, refuse
from engine.core.arrays import Bools, Floats, Ints
from engine.core.limits import MAX_LESSON_INPUTS, MAX_LESSON_NEURONS, MAX_LESSON_ROWS, check_limit
from engine.core.translation import later
from engine.features.coded_rows import Rows

LARGEST_VALUE = 1e12


class Vectors(NamedTuple):
    """Named vectors: `values` is names x inputs."""

    names: tuple[str, ...]
    values: Floats

    def with_value(self, position: int, feature: int, value: float) -> "Vectors":
        values = self.values.copy()
        values[position, feature] = value
        return self._replace(values=values)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A network's `neurons` with their weights, and the `rows` to show it, where NaN is a gap.

    A Hamming network's neurons hold its patterns. `wins` counts each neuron's wins for the conscience, and
    is None before the first. `colours` are those of a trained network's clusters.
    """

    kind: LessonKind
    inputs: tuple[str, ...]
    neurons: Vectors
    rows: Vectors
    rate: float = 0.5
    conscience: bool = False
    wins: Ints | None = None
    colours: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_size(len(self.neurons.names), len(self.inputs))
        refusal = later("There are too many rows to step through ({amount}); the limit is {limit}.")
        check_limit(len(self.rows.names), MAX_LESSON_ROWS, refusal)
        weights, values = self.neurons.values.ravel(), self.rows.values[~np.isnan(self.rows.values)]
        both = np.append(weights, values)
        self.kind.check(weights, values)
        refuse(both[np.abs(both) > LARGEST_VALUE], later("{value} is too large to step through."))

    def resized(self, n_neurons: int, n_inputs: int, n_rows: int) -> "Lesson":
        """Cut, or filled up with values that are there to be typed over."""
        no = self.kind.no
        weights = _resized(self.neurons.values, n_neurons, n_inputs, no)
        weights[len(self.neurons.names) :] = self.kind.new_weight(n_inputs)
        row_names = [str(number) for number in range(1, n_rows + len(self.rows.names) + 1)]
        return replace(
            self,
            inputs=_extended(self.inputs, input_names(n_inputs + len(self.inputs)), n_inputs),
            neurons=Vectors(_extended(self.neurons.names, NEURON_NAMES, n_neurons), weights),
            rows=Vectors(
                _extended(self.rows.names, tuple(row_names), n_rows),
                _resized(self.rows.values, n_rows, n_inputs, no),
            ),
            wins=None,
        )

    def winners(self) -> Ints:
        """Each row's winner at the present weights, with no neuron sitting out; -1 if it has none."""
        from engine.competitive.maxnet import contest

        if not self.kind.has_contest:
            rows = Rows.of(self.rows.values)
            nearest: Ints = np.argmin([rows.distances(weights) for weights in self.neurons.values], axis=0)
            return nearest
        return contest(self.kind.outputs(self.rows.values, self.neurons.values)[1])

    def present(self, position: int, learning: bool) -> "Step":
        """Show the network one of its rows."""
        if self.kind.has_contest:
            return self._contest(position, learning)
        return self._layer_step(position, learning)

    def _contest(self, position: int, learning: bool) -> "Step":
        from engine.competitive.maxnet import contest, contest_rounds

        row, after = self.rows.values[[position]], self
        outputs, entering = self.kind.outputs(row, self.neurons.values)
        if learning and not self.kind.has_patterns:
            weights = self.kind.learnt(self.neurons.values, row, float(self.rate))
            after = replace(self, neurons=self.neurons._replace(values=weights))
        winner, nobody = int(contest(entering)[0]), np.zeros(len(self.neurons.names), bool)
        return Step(self, position, outputs[0], contest_rounds(entering[0]), nobody, winner, after)

    def _layer_step(self, position: int, learning: bool) -> "Step":
        from engine.som.online import winner_only_step

        row, weights = Rows.of(self.rows.values[[position]]), self.neurons.values
        wins: Ints = np.zeros(0, np.int64)
        if self.conscience and learning:
            wins = np.zeros(len(weights), np.int64) if self.wins is None else self.wins.copy()
        moved, squares = winner_only_step(weights, row, self.rate, wins)
        winner, after = int(squares.argmin()), self
        if learning:
            learnt = weights.copy()
            learnt[winner] = moved[winner]
            after = replace(
                self, neurons=self.neurons._replace(values=learnt), wins=wins if len(wins) else None
            )
        distances = row.take(np.zeros(len(weights), np.intp)).distances(weights)
        return Step(self, position, distances, np.empty((0, len(weights))), np.isinf(squares), winner, after)


class Step(NamedTuple):
    """What showing the row at `position` did, from the lesson `before` it to the one `after`.

    A winner-only layer's `outputs` are distances, and it has no `rounds` (rounds x neurons, from the start of
    the contest). `winner` is -1 if there is none.
    """

    before: Lesson
    position: int
    outputs: Floats
    rounds: Floats
    sat_out: Bools
    winner: int
    after: Lesson


NEURON_NAMES = (*string.ascii_uppercase, *(f"A{letter}" for letter in string.ascii_uppercase))


def input_names(count: int) -> tuple[str, ...]:
    """x1, x2 and so on."""
    return tuple(f"x{number}" for number in range(1, count + 1))


def check_size(n_neurons: int, n_inputs: int) -> None:
    """Refuse a network that is too large to be read on screen."""
    refusal = later("There are too many neurons to step through ({amount}); the limit is {limit}.")
    check_limit(n_neurons, MAX_LESSON_NEURONS, refusal)
    refusal = later("There are too many inputs to step through ({amount}); the limit is {limit}.")
    check_limit(n_inputs, MAX_LESSON_INPUTS, refusal)


def _resized(values: Floats, height: int, width: int, filler: float) -> Floats:
    resized = np.full((height, width), filler, np.float64)
    resized[: len(values), : values.shape[1]] = values[:height, :width]
    return resized


def _extended(names: tuple[str, ...], spare: tuple[str, ...], count: int) -> tuple[str, ...]:
    taken = set(names)
    return (*names, *(name for name in spare if name not in taken))[:count]
