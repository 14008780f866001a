"""MAXNET: a recurrent contest, and the layer that learns from it on rows of ones and zeros."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.threads import run_in_threads, spans
from engine.features.coded_rows import Rows
from engine.som.epochs import Rule
from engine.som.kernels import compiled
from engine.som.online import row_order
from engine.som.schedule import Stage
from engine.som.search import Match

NO_WINNER = -1
# Outputs this close are equal: 0.2 + 0.3 must tie with 0.3 + 0.2 however they were rounded.
_TIE = 1e-6
_OPERATIONS_PER_CALL = 1 << 22
_LEAST_WEIGHT = 0.05


def inhibition(n_neurons: int) -> float:
    """The share of every other neuron's output that each loses in a round. It must be under 1/M."""
    return 1 / (n_neurons + 1)


_inhibition = compiled(inhibition)


@compiled
def _level_leaders(outputs: Floats) -> None:
    best = outputs.max()
    for neuron in range(len(outputs)):
        if outputs[neuron] > best - _TIE:
            outputs[neuron] = best


@compiled
def _play_round(outputs: Floats) -> bool:
    """Update all outputs at once, or give False if those that are left are equal and the contest is over."""
    total, least, most = 0.0, np.inf, 0.0
    for output in outputs:
        if output > 0:
            total, least, most = total + output, min(least, output), max(most, output)
    if least >= most:
        return False
    share = _inhibition(len(outputs))
    for neuron in range(len(outputs)):
        outputs[neuron] = max(0.0, outputs[neuron] - share * (total - outputs[neuron]))
    return True


@compiled
def compete(outputs: Floats) -> int:
    """The winner of Lippmann's MAXNET (1987) among `outputs`, which it overwrites.

    Each neuron feeds itself and inhibits the rest until one is left. Equal leaders cancel each other.
    """
    _level_leaders(outputs)
    while _play_round(outputs):
        pass
    winner, left = NO_WINNER, 0
    for neuron in range(len(outputs)):
        if outputs[neuron] > 0:
            winner, left = neuron, left + 1
    return winner if left == 1 else NO_WINNER


def contest_rounds(outputs: Floats) -> Floats:
    """One row's contest as rounds x neurons: the `outputs`, then what is left of them after each round."""
    left = outputs.astype(np.float64)
    _level_leaders(left)
    rounds = [left.copy()]
    while _play_round(left):
        rounds.append(left.copy())
    return np.array(rounds)


@compiled
def _compete_by_row(outputs: Floats, winners: Ints) -> None:
    for row in range(len(outputs)):
        winners[row] = compete(outputs[row].copy())


def contest(outputs: Floats) -> Ints:
    """The winner for each row of outputs, or NO_WINNER."""
    winners = np.empty(len(outputs), np.int32)
    _compete_by_row(outputs.astype(np.float64), winners)
    return winners


@compiled
def learn(weights: Floats, rows: Floats, order: Ints, rate: float) -> None:
    """Move each winner toward its row divided by the row's count of ones, in place."""
    n_neurons, n_inputs = weights.shape
    outputs = np.empty(n_neurons)
    for index in order:
        row = rows[index, :n_inputs]
        outputs[:] = 0
        for neuron in range(n_neurons):
            for feature in range(n_inputs):
                outputs[neuron] += weights[neuron, feature] * row[feature]
        winner = compete(outputs)
        if winner != NO_WINNER and row.sum() > 0:
            weights[winner] += rate * (row / row.sum() - weights[winner])
            weights[winner] /= weights[winner].sum()


def maxnet_outputs(values: Floats, weights: Floats) -> Floats:
    """Rows x neurons: each neuron's weights times each row of ones and zeros."""
    outputs: Floats = values @ weights.T.astype(np.float64)
    return outputs


def maxnet_start(patterns: Floats) -> Floats:
    """Positive weights that sum to 1, leaning toward the patterns."""
    weights = patterns + _LEAST_WEIGHT
    normalised: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised


def maxnet_rule(reshuffle_every: int, seed: int) -> Rule:
    """The learning rule of a MAXNET layer."""

    def epoch_of(weights: Floats, rows: Rows, stage: Stage, epoch: int, progress: Progress) -> Floats:
        moving = weights.astype(np.float64)
        order = row_order(len(rows), epoch, reshuffle_every, seed)
        for span in spans(len(rows), max(1, _OPERATIONS_PER_CALL // weights.size)):
            learn(moving, rows.packed, order[span], stage.rate)
            progress(span.stop / len(rows))
        return moving.astype(np.float32)

    return epoch_of


def maxnet_match(rows: Rows, weights: Floats, progress: Progress = unwatched) -> Match:
    """Each row's winner in the contest.

    The distance is from the row to its winner's weights times the row's count of ones.
    """
    found = Match(np.empty(len(rows), np.int32), np.empty(len(rows), np.float32))

    def match_block(span: slice) -> None:
        block = rows.take(span)
        found.cells[span] = winners = contest(maxnet_outputs(block.values, weights))
        distances = block.distances(weights[winners] * block.values.sum(axis=1, keepdims=True))
        found.distances[span] = np.where(winners == NO_WINNER, np.nan, distances)

    run_in_threads(match_block, spans(len(rows), max(1, _OPERATIONS_PER_CALL // weights.size)), progress)
    return found
