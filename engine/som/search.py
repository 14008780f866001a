"""The nearest cell of each row. No rows x cells matrix is ever held."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, ceil_div
from engine.core.progress import Progress, unwatched
from engine.core.threads import run_in_threads, spans
from engine.features.coded_rows import Rows
from engine.som.principal import leading_axes

# A chunk's scores stay in the processor's cache between the product and the argmin.
SCORES_PER_CHUNK = 1 << 17
_MIN_CHUNK_ROWS = 128
_SCORES_PER_BLOCK = 1 << 22


class Match(NamedTuple):
    """Each row's winner, and its distance to it.

    A network whose contest can be drawn gives cell -1 for no winner, or marks the rows that `tied`.
    """

    cells: Ints
    distances: Floats
    tied: Bools | None = None


# Takes rows, the weights and a progress callback.
Matcher = Callable[[Rows, Floats, Progress], Match]


class Search:
    """Finds winners with one matrix product for each chunk of rows.

    It scores rows by |w|^2 - 2 x.w over the features present: the squared distance less the row's |x|^2.
    """

    def __init__(self, weights: Floats, rows: Rows, rank: int | None = None) -> None:
        """It then takes those `rows`, or any part of them.

        With a `rank`, wide rows without gaps are compared only along that many directions: those in which
        the cells differ most.
        """
        gappy = rows.gappy
        squares = np.square(weights, dtype=np.float64)
        always_present = np.delete(squares, gappy, axis=1).sum(axis=1)
        scorer: Floats = np.vstack([-2 * weights.T, squares.T[gappy], always_present], dtype=np.float32)
        self._axes: Floats | None = None
        if rank is not None and not len(gappy) and min(scorer.shape) > 3 * rank:
            # What all cells' scores share decides nothing.
            scorer -= scorer.mean(axis=1, keepdims=True)
            self._axes = leading_axes(scorer.T, rank, steps=1)
            scorer = self._axes.T @ scorer
        self._scorer = np.ascontiguousarray(scorer)
        self._chunk_rows = max(_MIN_CHUNK_ROWS, SCORES_PER_CHUNK // len(weights))

    def blocks(self, n_rows: int) -> list[slice]:
        """Work for one thread at a time. The cuts depend on the sizes alone, so every machine sums alike."""
        chunks = ceil_div(n_rows, self._chunk_rows)
        most = max(1, _SCORES_PER_BLOCK // (self._chunk_rows * self._scorer.shape[1]))
        # An even number of blocks keeps two cores busy to the end.
        count = 2 * ceil_div(chunks, 2 * most) if chunks >= 4 else 1
        return spans(n_rows, max(1, ceil_div(n_rows, count)))

    def winners(self, rows: Rows) -> Ints:
        return self.best(rows, 1)[0, :]

    def best(self, rows: Rows, count: int) -> Ints:
        """The `count` nearest cells of each row, nearest first, as count x rows."""
        packed = rows.packed if self._axes is None else rows.packed @ self._axes
        cells = np.empty((count, len(packed)), np.intp)
        buffer = np.empty((min(self._chunk_rows, len(packed)), self._scorer.shape[1]), np.float32)
        for chunk in spans(len(packed), self._chunk_rows):
            scores = np.matmul(packed[chunk], self._scorer, out=buffer[: chunk.stop - chunk.start])
            scores.argmin(axis=1, out=cells[0, chunk])
            for place in range(1, count):
                scores[np.arange(len(scores)), cells[place - 1, chunk]] = np.inf
                scores.argmin(axis=1, out=cells[place, chunk])
        return cells


def match(rows: Rows, weights: Floats, progress: Progress = unwatched) -> Match:
    """The nearest of the `weights` (cells x features) to each row.

    Distances come from the differences themselves: the scores would lose small ones to rounding.
    """
    search = Search(weights, rows)
    found = Match(np.empty(len(rows), np.int32), np.empty(len(rows), np.float32))

    def match_block(span: slice) -> None:
        block, distances = rows.take(span), found.distances[span]
        found.cells[span] = winners = search.winners(block)
        for chunk in spans(len(block), max(_MIN_CHUNK_ROWS, SCORES_PER_CHUNK // rows.n_features)):
            distances[chunk] = block.take(chunk).distances(weights.take(winners[chunk], axis=0))

    run_in_threads(match_block, search.blocks(len(rows)), progress)
    return found


def nearest_cells(rows: Rows, weights: Floats, count: int) -> Ints:
    """The `count` nearest cells of each row, nearest first, as rows x count."""
    count = min(count, len(weights))
    search = Search(weights, rows)
    cells = np.empty((len(rows), count), np.intp)

    def rank_block(span: slice) -> None:
        cells[span] = search.best(rows.take(span), count).T

    run_in_threads(rank_block, search.blocks(len(rows)))
    return cells
