"""Learning vector quantization: named cells refined into a classifier."""

import numpy as np

from engine.competitive.settings import Lvq
from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, unwatched
from engine.core.sampling import generator, sample_indices
from engine.core.threads import spans
from engine.features.coded_rows import Rows
from engine.som.kernels import compiled, least, measure_cells, unpack_row
from engine.som.search import nearest_cells

_RULE_NUMBERS = {"lvq1": 1, "lvq2": 2, "lvq3": 3}
_STEPS_PER_CELL = 200
# LVQ2 only pushes borders, and degrades when it runs longer.
_LVQ2_STEPS = 5000
_VOTES = 5
_MOST_VOTERS = 20_000
_OPERATIONS_PER_CALL = 1 << 26


@compiled
def _move(weights: Floats, cell: int, values: Floats, present: Floats, rate: float) -> None:
    for feature in range(len(values)):
        weights[feature, cell] += rate * present[feature] * (values[feature] - weights[feature, cell])


@compiled
def _lvq_steps(
    weights: Floats,
    cell_classes: Ints,
    packed: Floats,
    gappy: Ints,
    row_classes: Ints,
    order: Ints,
    rates: Floats,
    rule: int,
    window: float,
    epsilon: float,
) -> None:
    n_features, n_cells = weights.shape
    values, present = np.empty(n_features, np.float32), np.ones(n_features, np.float32)
    squares = np.empty(n_cells, np.float32)
    least_ratio = ((1 - window) / (1 + window)) ** 2
    for step in range(len(order)):
        rate, wanted = rates[step], row_classes[order[step]]
        unpack_row(packed[order[step]], gappy, values, present)
        measure_cells(weights, values, present, squares)
        first = least(squares)
        first_right = cell_classes[first] == wanted
        if rule == 1:
            _move(weights, first, values, present, rate if first_right else -rate)
            continue
        nearest, squares[first] = squares[first], np.inf
        second = least(squares)
        second_right = cell_classes[second] == wanted
        if first_right != second_right and nearest > least_ratio * squares[second]:
            _move(weights, first, values, present, rate if first_right else -rate)
            _move(weights, second, values, present, rate if second_right else -rate)
        elif rule == 3 and first_right and second_right:
            _move(weights, first, values, present, epsilon * rate)
            _move(weights, second, values, present, epsilon * rate)


def trusted_cells(
    weights: Floats, cell_classes: Ints, hits: Ints, rows: Rows, row_classes: Ints, seed: int
) -> Ints:
    """The cells that LVQ starts from.

    All but those that a few stray rows named against the rows around, which LVQ would entrench.
    """
    known = np.flatnonzero(row_classes >= 0)
    voters = known[sample_indices(len(known), _MOST_VOTERS, generator(seed, "voters"))]
    votes = row_classes[voters][nearest_cells(Rows.of(weights), rows.values[voters], _VOTES)]
    leading = (votes[:, :, None] == votes[:, None]).sum(axis=2).max(axis=1)
    trusted = (hits >= _VOTES) | ((votes == cell_classes[:, None]).sum(axis=1) == leading)
    # A rare class is outvoted everywhere, and must still be predicted somewhere.
    return np.flatnonzero(trusted | ~np.isin(cell_classes, cell_classes[trusted]))


def refine(
    weights: Floats,
    cell_classes: Ints,
    rows: Rows,
    row_classes: Ints,
    lvq: Lvq,
    seed: int,
    progress: Progress = unwatched,
) -> Floats:
    """Kohonen's LVQ1, LVQ2 or LVQ3 on `weights` (cells x features).

    New weights; the rate falls in a line to 0. Rows whose class is -1 are left out.
    """
    known = np.flatnonzero(row_classes >= 0)
    steps = lvq.steps or (_LVQ2_STEPS if lvq.rule == "lvq2" else _STEPS_PER_CELL * len(weights))
    rng = generator(seed, "lvq")
    moving = np.array(weights.T, np.float32, order="C")
    for span in spans(steps, max(1, _OPERATIONS_PER_CALL // max(weights.size, 256))):
        rates = lvq.rate * (1 - np.arange(span.start, span.stop) / steps)
        _lvq_steps(
            moving,
            cell_classes=cell_classes.astype(np.int32),
            packed=rows.packed,
            gappy=rows.gappy,
            row_classes=row_classes.astype(np.int32, copy=False),
            order=rng.choice(known, len(rates)),
            rates=rates,
            rule=_RULE_NUMBERS[lvq.rule],
            window=float(lvq.window),
            epsilon=float(lvq.epsilon),
        )
        progress(span.stop / steps)
    return np.ascontiguousarray(moving.T)
