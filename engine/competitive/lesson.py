"""A small network that is shown one row at a time, by the same rules that train and score a table.

The rules are imported where they are used, because they load numba.
"""

import string
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import UserError
from engine.core.formatting import exact_text
from engine.core.limits import MAX_LESSON_INPUTS, MAX_LESSON_NEURONS, MAX_LESSON_ROWS, check_limit
from engine.core.translation import later, tr
from engine.features.coded_rows import Rows

LessonKind = Literal["maxnet", "hamming", "layer"]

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
        if self.kind == "hamming":
            _refuse(both[np.abs(both) != 1], tr("A Hamming network takes only +1 and −1, not {value}."))
        if self.kind == "maxnet":
            _refuse(values[~np.isin(values, (0, 1))], tr("MAXNET's rows hold only 1 and 0, not {value}."))
            _refuse(weights[(weights < 0) | (weights > 1)], tr("MAXNET's weights are 0 to 1, not {value}."))
        _refuse(both[np.abs(both) > LARGEST_VALUE], tr("{value} is too large to step through."))

    def resized(self, n_neurons: int, n_inputs: int, n_rows: int) -> "Lesson":
        """Cut, or filled up with values that are there to be typed over."""
        no = -1 if self.kind == "hamming" else 0
        weights = _resized(self.neurons.values, n_neurons, n_inputs, no)
        if self.kind == "maxnet":
            weights[len(self.neurons.names) :] = 1 / n_inputs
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

        if self.kind == "layer":
            rows = Rows.of(self.rows.values)
            nearest: Ints = np.argmin([rows.distances(weights) for weights in self.neurons.values], axis=0)
            return nearest
        return contest(self._outputs(self.rows.values)[1])

    def present(self, position: int, learning: bool) -> "Step":
        """Show the network one of its rows."""
        return (
            self._layer_step(position, learning)
            if self.kind == "layer"
            else self._contest(position, learning)
        )

    def _outputs(self, values: Floats) -> tuple[Floats, Floats]:
        """The neurons' outputs for some rows, and the same as they enter the contest."""
        from engine.competitive.hamming import hamming_outputs, lifted
        from engine.competitive.maxnet import maxnet_outputs

        if self.kind == "hamming":
            outputs = hamming_outputs(np.nan_to_num(values), self.neurons.values)
            return outputs, lifted(outputs, len(self.inputs))
        outputs = maxnet_outputs(np.nan_to_num(values), self.neurons.values)
        return outputs, outputs

    def _contest(self, position: int, learning: bool) -> "Step":
        from engine.competitive.maxnet import contest, contest_rounds, learn

        row, after = self.rows.values[[position]], self
        outputs, entering = self._outputs(row)
        if learning and self.kind == "maxnet":
            weights = self.neurons.values.astype(np.float64)
            learn(weights, Rows.of(row).packed, np.arange(1), float(self.rate))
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


def _refuse(wrong: Floats, message: str) -> None:
    if len(wrong):
        raise UserError(message.format(value=exact_text(float(wrong[0]))))


def _resized(values: Floats, height: int, width: int, filler: float) -> Floats:
    resized = np.full((height, width), filler, np.float64)
    resized[: len(values), : values.shape[1]] = values[:height, :width]
    return resized


def _extended(names: tuple[str, ...], spare: tuple[str, ...], count: int) -> tuple[str, ...]:
    taken = set(names)
    return (*names, *(name for name in spare if name not in taken))[:count]
