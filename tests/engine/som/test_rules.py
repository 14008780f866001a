"""The fast rules against plain statements of their formulas."""

import tracemalloc

import numpy as np
import pytest

from engine.core.progress import unwatched
from engine.features.coded_rows import Rows
from engine.som.batch import batch_epoch
from engine.som.lattice import Lattice
from engine.som.online import OnlineRule
from engine.som.quality import topographic_error
from engine.som.schedule import Stage
from engine.som.search import SCORES_PER_CHUNK, match
from engine.som.settings import Training
from engine.som.start import starting_weights

CASES = pytest.mark.parametrize(
    ("lattice", "kind", "radius", "gaps"),
    [
        (Lattice(5, 4, "hex"), "gaussian", 1.3, 0),
        (Lattice(4, 5, "hex"), "step", 1, 0.2),
        (Lattice(5, 4, "rect"), "gaussian", 2, 0.2),
        (Lattice(5, 4, "rect"), "step", 1.5, 0),
        (Lattice(1, 6, "hex"), "gaussian", 1.5, 0),
        (Lattice(6, 1, "rect"), "gaussian", 0, 0.2),
        (Lattice(5, 4, "hex", wrap=True), "gaussian", 1.3, 0.2),
        (Lattice(4, 8, "hex", wrap=True), "step", 1, 0),
        (Lattice(5, 2, "hex", wrap=True), "step", 1.8, 0),
        (Lattice(4, 5, "rect", wrap=True), "gaussian", 2, 0),
        (Lattice(6, 6, "rect", wrap=True), "step", 3, 0.2),
        (Lattice(7, 1, "hex", wrap=True), "gaussian", 1.5, 0),
    ],
)


def random_case(n_cells, gaps, n_rows=90):
    rng = np.random.default_rng(3)
    values = rng.normal(size=(n_rows, 4))
    values[:, 1:][rng.random((n_rows, 3)) < gaps] = np.nan
    return values, rng.normal(size=(n_cells, 4)).astype(np.float32)


def winner(row, weights):
    return np.nansum((weights - row) ** 2, axis=1).argmin()


def influence(lattice, cell, radius, kind):
    turns = (-1, 0, 1) if lattice.wrap else (0,)
    copies = [(x * lattice.width, y * lattice.height * lattice.row_gap) for x in turns for y in turns]
    offsets = lattice.positions[:, None] + copies - lattice.positions[cell]
    distances = np.linalg.norm(offsets, axis=2).min(axis=1)
    if kind == "step" or not radius:
        return (distances <= radius + 1e-9).astype(float)
    return np.exp(-(distances**2) / (2 * radius**2))


@CASES
def test_batch_moves_each_cell_toward_the_weighted_mean_of_the_rows(lattice, kind, radius, gaps):
    values, weights = random_case(lattice.n_cells, gaps)
    pulls = np.array([influence(lattice, winner(row, weights), radius, kind) for row in values])
    expected = weights.astype(float)
    for cell, feature in np.ndindex(weights.shape):
        present = ~np.isnan(values[:, feature])
        if pulls[present, cell].any():
            goal = np.average(values[present, feature], weights=pulls[present, cell])
            expected[cell, feature] += 0.7 * (goal - expected[cell, feature])
    assert batch_epoch(weights, Rows.of(values), lattice, radius, 0.7, kind) == pytest.approx(
        expected, abs=1e-5
    )


@CASES
def test_online_moves_the_winner_and_its_neighbours_after_each_row(lattice, kind, radius, gaps):
    values, weights = random_case(lattice.n_cells, gaps)
    expected = weights.astype(float)
    for row in values:
        pull = 0.3 * influence(lattice, winner(row, expected), radius, kind)
        expected += pull[:, None] * np.nan_to_num(row - expected)
    rule = OnlineRule(Training("online", neighbourhood=kind, reshuffle_every=0), lattice, 0, 1, None)
    found = rule(weights, Rows.of(values), Stage(1, radius, 0.3, len(values)), 0, unwatched)
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("beyond", [-1, 0, 1])
@pytest.mark.parametrize("chunks", [1, 5])
def test_the_size_of_chunks_changes_no_winner(chunks, beyond):
    values, weights = random_case(512, 0.1, chunks * SCORES_PER_CHUNK // 512 + beyond)
    assert match(Rows.of(values), weights).cells.tolist() == [winner(row, weights) for row in values]


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("apart", [1, 5])
@pytest.mark.parametrize(
    "lattice", [Lattice(16, 14, "hex"), Lattice(60, 1, "rect"), Lattice(15, 15, "rect", True)]
)
def test_rough_epochs_lead_to_as_good_a_map_as_exact_ones(apart, gaps, lattice):
    rng = np.random.default_rng(apart)
    values = rng.normal(0, apart, (30, 80))[rng.integers(30, size=2000)] + rng.normal(size=(2000, 80))
    rows, errors = Rows.of(np.where(rng.random(values.shape) < gaps, np.nan, values)), []
    for rough in (False, True):
        weights = starting_weights(rows, lattice, "pca", rng)
        for radius in np.geomspace(4, 1, 10):
            weights = batch_epoch(weights, rows, lattice, radius, 1, "gaussian", rough=rough)
        errors.append(match(rows, batch_epoch(weights, rows, lattice, 0.6, 1, "gaussian")).distances.mean())
    assert errors[1] <= 1.05 * errors[0]


def test_a_row_with_gaps_does_not_look_closer_than_it_is():
    found = match(
        Rows.of(np.array([[1, 1, 1, 1], [1, np.nan, np.nan, np.nan]])), np.zeros((1, 4), np.float32)
    )
    assert found.distances.tolist() == [2, 2]


def test_a_row_equal_to_a_cell_is_at_distance_zero():
    _, weights = random_case(50, 0)
    found = match(Rows.of(weights), weights)
    assert found.cells.tolist() == list(range(50))
    assert not found.distances.any()


def test_a_tiny_radius_leaves_empty_cells_finite():
    values, weights = random_case(400, 0, 5)
    assert np.isfinite(
        batch_epoch(weights, Rows.of(values), Lattice(20, 20, "hex"), 0.01, 1, "gaussian")
    ).all()


@pytest.mark.parametrize("columns", [3, 200])
def test_the_principal_start_lies_in_the_plane_of_the_two_widest_spreads(columns):
    rng = np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(columns, 3)))[0].T
    rows = Rows.of(rng.normal(size=(2000, 3)) * [10, 3, 0.1] @ turn)
    spreads = (starting_weights(rows, Lattice(8, 6, "hex"), "pca", rng) @ turn.T).std(axis=0)
    assert spreads == pytest.approx([10, 3, 0], abs=0.5)
    assert spreads[2] < 0.02


def test_no_matrix_of_rows_by_cells_is_ever_held():
    lattice = Lattice(50, 50, "hex")
    values, weights = random_case(lattice.n_cells, 0, 50_000)
    rows = Rows.of(values)
    tracemalloc.start()
    batch_epoch(weights, rows, lattice, 3, 1, "gaussian")
    match(rows, weights)
    topographic_error(rows, weights, lattice)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) * lattice.n_cells / 4
