"""What a row's missing values are likely to be: a blend of the cells that its other values resemble."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.threads import run_in_threads, spans
from engine.features.coded_rows import Rows
from engine.som.search import SCORES_PER_CHUNK, nearest_cells

_EMPTY_CELL_ROWS = 0.1
# Keeps float32 products clear of denormals, which are very slow.
_WEAKEST_EXPONENT = 40


def blend_cells(rows: Rows, weights: Floats, hits: Ints, progress: Progress = unwatched) -> Floats:
    """Each row's expected values (rows x features), given the values that it has.

    The cells are read as a mixture of Gaussians, weighted by their hits (Ghahramani and Jordan, 1994). Their
    variance is twice the row's own misfit plus the square of two steps between cells, both for one input.
    The winner alone would do worse than the mean wherever the other values say little about the missing one.
    """
    step_square = _step_square(weights, hits) / rows.total_weight
    masses = (hits + _EMPTY_CELL_ROWS).astype(np.float32)
    weighted, weight_squares = weights * masses[:, None], np.square(weights)
    blends = np.empty((len(rows), rows.n_features), np.float32)

    def blend_block(span: slice) -> None:
        block = rows.take(span)
        present = np.ones_like(block.values)
        present[:, block.gappy] = block.marks
        scores = present @ weight_squares.T - 2 * block.values @ weights.T
        least = scores.min(axis=1)
        misfits = np.maximum(least + np.square(block.values).sum(axis=1), 0) / (present @ rows.shares)
        variances = (2 * misfits + 4 * step_square + 1e-12).astype(np.float32)
        exponents = (scores - least[:, None]) / (2 * variances[:, None])
        likelihoods = np.exp(-np.minimum(exponents, _WEAKEST_EXPONENT))
        blends[span] = likelihoods @ weighted / (likelihoods @ masses)[:, None]

    run_in_threads(blend_block, spans(len(rows), max(64, SCORES_PER_CHUNK // len(weights))), progress)
    return blends


def _step_square(weights: Floats, hits: Ints) -> float:
    """The usual squared distance from a cell with rows to the nearest other one; 0 for a few neurons."""
    occupied = weights[hits > 0]
    # Among so few, a step leads into another cluster and says nothing of the spread within one.
    if len(occupied) < 20:
        return 0.0
    nearest = occupied[nearest_cells(Rows.of(occupied), occupied, 2)[:, 1]]
    return float(np.median(np.square(occupied - nearest).sum(axis=1)))
