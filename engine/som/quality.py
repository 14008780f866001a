"""How well a map fits its rows."""

import math

import msgspec
import numpy as np

from engine.core.arrays import Floats
from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice
from engine.som.search import nearest_cells


class Errors(msgspec.Struct, frozen=True):
    """How well some rows are fitted: their mean and largest error, and the share recognised.

    A row's error is its distance over the root of the total weight, so it ignores the column count.
    """

    mean: float
    largest: float
    recognised: float
    rows: int


def errors_of(distances: Floats, total_weight: float, threshold: float) -> Errors | None:
    """The errors of rows at these distances from their winners; None without any."""
    errors = distances[~np.isnan(distances)] / math.sqrt(total_weight)
    if not len(errors):
        return None
    return Errors(
        float(errors.mean(dtype=np.float64)),
        float(errors.max()),
        float((errors < threshold).mean()),
        len(errors),
    )


def topographic_error(rows: Rows, weights: Floats, lattice: Lattice) -> float:
    """The share of rows whose two best cells do not touch."""
    best, second = nearest_cells(rows, weights, 2).T
    return float(1 - lattice.touching(best, second).mean())


def u_matrix(weights: Floats, lattice: Lattice) -> Floats:
    """Each cell's mean distance to the cells that share a side with it."""
    first, second = lattice.edges.T
    lengths = np.linalg.norm(weights[first] - weights[second], axis=1)
    ends = lattice.edges.ravel()
    return np.bincount(ends, np.repeat(lengths, 2)) / np.bincount(ends)
