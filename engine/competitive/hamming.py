"""The Hamming network: every row gets the stored pattern that differs from it in the fewest answers."""

import numpy as np

from engine.competitive.maxnet import NO_WINNER, contest
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.threads import run_in_threads, spans
from engine.features.coded_rows import Rows
from engine.som.batch import sum_by_group
from engine.som.search import Match

_ROWS_PER_BLOCK = 8192


def hamming_outputs(signs: Floats, patterns: Floats) -> Floats:
    """Minus the Hamming distance of rows to patterns of +1 and -1. A gap is 0 and is not counted."""
    outputs: Floats = signs @ (patterns.T / 2) - np.abs(signs).sum(axis=1, keepdims=True) / 2
    return outputs


def lifted(outputs: Floats, n_inputs: int) -> Floats:
    """The outputs as they enter the contest, where none may be negative."""
    return outputs + n_inputs


def majority_patterns(rows: Rows, classes: Ints, n_classes: int) -> Floats:
    """For each class, 1 where most of its rows that answered said yes."""
    return (sum_by_group(_signs(rows), classes, n_classes) > 0).astype(np.float32)


def hamming_match(rows: Rows, patterns: Floats, progress: Progress = unwatched) -> Match:
    """Each row's nearest pattern, by Lippmann's Hamming network (1987).

    `patterns` are ones and zeros, in the order in which they win ties.
    """
    cells, distances = np.empty(len(rows), np.int32), np.empty(len(rows), np.float32)
    tied = np.empty(len(rows), np.bool_)

    def match_block(span: slice) -> None:
        outputs = hamming_outputs(_signs(rows.take(span)), 2 * patterns - 1)
        winners = contest(lifted(outputs, rows.n_features))
        # A lone pattern that differs in every answer enters the contest with 0, but ties with nothing.
        tied[span] = (winners == NO_WINNER) & (len(patterns) > 1)
        cells[span] = np.where(winners == NO_WINNER, outputs.argmax(axis=1), winners)
        distances[span] = np.abs(outputs.max(axis=1))

    run_in_threads(match_block, spans(len(rows), _ROWS_PER_BLOCK), progress)
    return Match(cells, distances, tied)


def _signs(rows: Rows) -> Floats:
    signs = 2 * rows.values - 1
    signs[:, rows.gappy] *= rows.marks
    return signs
