"""The weights that training starts from."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.threads import one_thread
from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice
from engine.som.principal import principal_plane
from engine.som.settings import Start

_SAMPLE_ROWS = 4000
_RANDOM_SPREAD = 0.1
_TYPICAL_SAMPLE = 2000
_TYPICAL_DRAWS = 20


def starting_weights(rows: Rows, lattice: Lattice, start: Start, rng: np.random.Generator) -> Floats:
    """Cells x features: training rows, small random values, or the principal plane."""
    if start == "rows":
        return rows.values[rng.choice(len(rows), lattice.n_cells, replace=len(rows) < lattice.n_cells)]
    values = rows.sample(_SAMPLE_ROWS, rng).values
    if start == "random":
        offsets = rng.uniform(-1, 1, (lattice.n_cells, rows.n_features)) * _RANDOM_SPREAD * values.std(axis=0)
    else:
        spreads, axes = principal_plane(values)
        places = _flat_places(lattice)
        places = places[:, ::-1] if lattice.height > lattice.width else places
        offsets = (places / np.maximum(places.std(axis=0), 0.5) * spreads) @ axes
    weights: Floats = (values.mean(axis=0) + offsets).astype(np.float32)
    return weights


def _flat_places(lattice: Lattice) -> Floats:
    """Where the cells lie on a plane, about 0. A torus is pressed flat, so that its seams stay closed."""
    places = lattice.positions
    if lattice.wrap:
        periods = np.array([lattice.width, lattice.height * lattice.row_gap])
        # An eighth of a cell keeps the two sides of a fold from lying on each other and tying.
        places = -periods / 2 * np.cos(2 * np.pi * (places + 1 / 8) / periods)
    centred: Floats = places - places.mean(axis=0)
    return centred


def typical_rows(rows: Rows, count: int, rng: np.random.Generator) -> Floats:
    """Rows that stand for the table well, by k-means++. They repeat if there are fewer than `count`."""
    from sklearn.cluster import kmeans_plusplus  # slow to load

    values = rows.sample(_TYPICAL_SAMPLE, rng).values
    with one_thread():
        _, chosen = kmeans_plusplus(
            values,
            min(count, len(values)),
            random_state=int(rng.integers(1 << 31)),
            n_local_trials=_TYPICAL_DRAWS,
        )
    typical: Floats = values[np.resize(chosen, count)]
    return typical
