"""Rows sorted into a few balls, so that the search can skip the cells that cannot win in a ball."""

from dataclasses import replace

import numpy as np

from engine.features.coded_rows import Rows, Tiles
from engine.som.batch import sum_by_group
from engine.som.search import match
from engine.som.start import typical_rows

_TILES = 12
_SAMPLE_ROWS = 600
# With fewer weights to compare a row with, or fewer rows, sorting them costs about as much as is saved.
_FEWEST_WEIGHTS, _FEWEST_ROWS = 12_000, 4000
_INSIDE = 0.99


def tiled(rows: Rows, n_cells: int, rng: np.random.Generator) -> Rows:
    """The same rows, with the same winners. A row with gaps is not a point, so it lies in no ball."""
    if n_cells * rows.n_features < _FEWEST_WEIGHTS or len(rows) < _FEWEST_ROWS or len(rows.gappy):
        return rows
    some = rows.sample(_SAMPLE_ROWS, rng)
    sums = sum_by_group(some.packed, match(some, typical_rows(some, _TILES, rng)).cells, _TILES)
    sums = sums[sums[:, -1] > 0]
    centres = sums[:, :-1] / sums[:, -1:]
    of_row, distances, _ = match(rows, centres)
    # A few far rows would widen every ball, so they share a last one that skips nothing.
    of_row[distances > np.quantile(distances, _INSIDE)] = len(centres)
    radii = np.zeros(len(centres) + 1, np.float32)
    np.maximum.at(radii, of_row, distances)
    radii[-1] = np.finfo(np.float32).max
    return replace(rows, tiles=Tiles(of_row.astype(np.uint8), np.vstack([centres, centres[:1]]), radii))
