"""The online rule: after each row, the winner and its neighbours move toward it."""

import math

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress
from engine.core.sampling import generator
from engine.core.threads import spans
from engine.features.coded_rows import Rows
from engine.som.kernels import online_steps
from engine.som.lattice import SLACK, Lattice
from engine.som.neighbourhood import influence
from engine.som.schedule import Stage
from engine.som.search import match
from engine.som.settings import Training

# A Gaussian pull is below 0.04% of the winner's this many radii away, and is left out.
GAUSSIAN_REACH = 4
_WEAKEST_PULL = 1e-12
_OPERATIONS_PER_CALL = 1 << 26
# A convex combination shows the rows as they are after this share of the epochs.
_BLENDING_SHARE = 0.5


class OnlineRule:
    """Kohonen's online rule, with DeSieno's conscience and the convex combination as options."""

    def __init__(
        self, training: Training, lattice: Lattice, seed: int, epochs: int, anchor: Floats | None
    ) -> None:
        self._training, self._lattice, self._seed = training, lattice, seed
        self._anchor = np.zeros(0, np.float32) if anchor is None else anchor.astype(np.float32)
        self._blending_epochs = epochs * _BLENDING_SHARE if anchor is not None else 0

    def __call__(self, weights: Floats, rows: Rows, stage: Stage, epoch: int, progress: Progress) -> Floats:
        order = row_order(len(rows), epoch, self._training.reshuffle_every, self._seed)
        blend = np.zeros(0)
        if epoch < self._blending_epochs:
            blend = np.minimum((epoch + np.arange(1, len(rows) + 1) / len(rows)) / self._blending_epochs, 1)
        pulls = self._pulls(stage)
        # A conscience keeps the wins within one of each other, so no count need be carried between epochs.
        wins = np.zeros(len(weights) if self._training.conscience else 0, np.int64)
        moving = np.array(weights.T, np.float32, order="C")
        for span in spans(len(rows), max(1, _OPERATIONS_PER_CALL // weights.size)):
            online_steps(
                moving,
                packed=rows.packed,
                gappy=rows.gappy,
                order=order[span],
                pulls=pulls,
                wrap=self._lattice.wrap,
                wins=wins,
                anchor=self._anchor,
                blend=blend[span],
            )
            progress(span.stop / len(rows))
        # Neighbours pull each other along, so only neurons without any can be left behind.
        if len(self._anchor) and not stage.radius:
            share = float(blend[-1]) if len(blend) else 1.0
            _rejoin(moving.T, rows, self._anchor, share, generator(self._seed, f"rejoining {epoch}"))
        return np.ascontiguousarray(moving.T)

    def _pulls(self, stage: Stage) -> Floats:
        lattice, kind = self._lattice, self._training.neighbourhood
        reach = stage.radius * (GAUSSIAN_REACH if kind == "gaussian" else 1)
        farthest = lattice.height // 2 if lattice.wrap else lattice.height - 1
        lines = min(math.floor(reach / lattice.row_gap + SLACK), farthest)
        columns = np.arange(lattice.width)
        parity, winner_x, dy, x = np.ix_(np.arange(2), columns, np.arange(-lines, lines + 1), columns)
        dx = lattice.across(x - winner_x + ((parity + dy) % 2 - parity) * lattice.row_shift)
        pulls = stage.rate * influence(np.hypot(dx, dy * lattice.row_gap), stage.radius, kind)
        if lattice.wrap and 2 * lines == lattice.height:
            # The line opposite the winner is reached both ways round, and must move only once.
            pulls[:, :, -1] = 0
        # Denormal float32 products would slow the kernel many times over.
        return np.where(pulls > _WEAKEST_PULL, pulls, 0).astype(np.float32).reshape(2, lattice.width, -1)


def _rejoin(weights: Floats, rows: Rows, anchor: Floats, share: float, rng: np.random.Generator) -> None:
    """Put each neuron that wins no row onto a row as it is now shown, a `share` of the way from `anchor`.

    The rows of a convex combination leave its starting point in company, and their first winners travel with
    them and take them all. A row is drawn by its squared distance to its winner, as in k-means++.
    """
    found = match(rows, anchor + (weights - anchor) / share)
    winners, squares = found.cells, found.distances.astype(np.float64) ** 2
    for _ in range(len(weights)):
        dead = np.flatnonzero(np.bincount(winners, minlength=len(weights)) == 0)
        if not len(dead) or not squares.any():
            return
        row = rows.values[rng.choice(len(rows), p=squares / squares.sum())]
        weights[dead[0]] = anchor + share * (row - anchor)
        new_squares = rows.distances(row) ** 2
        winners, squares = np.where(new_squares < squares, dead[0], winners), np.minimum(new_squares, squares)


def winner_only_step(weights: Floats, row: Rows, rate: float, wins: Ints) -> tuple[Floats, Floats]:
    """One `row` shown to neurons without neighbours: the new weights, and the squared distances before.

    `wins` is counted on in place, or is empty without a conscience. A neuron that sat out is infinitely far.
    """
    moving = np.array(weights.T, np.float32, order="C")
    winner_alone = np.eye(len(weights), dtype=np.float32)[None]
    squares = online_steps(
        moving,
        packed=row.packed,
        gappy=row.gappy,
        order=np.arange(1),
        pulls=np.float32(rate) * winner_alone,
        wrap=False,
        wins=wins,
        anchor=np.zeros(0, np.float32),
        blend=np.zeros(0),
    )
    return moving.T, squares


def row_order(n_rows: int, epoch: int, reshuffle_every: int, seed: int) -> np.ndarray:
    """The order in which an epoch shows the rows."""
    if not reshuffle_every:
        return np.arange(n_rows)
    return generator(seed, f"order {epoch // reshuffle_every}").permutation(n_rows)
