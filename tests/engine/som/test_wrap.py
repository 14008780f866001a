"""The map without edges. The learning rules on it are in test_rules.py."""

import numpy as np
import pytest

from engine.clusters.ward import labels_after, ward_merges
from engine.core.errors import UserError
from engine.features.coded_rows import Rows
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.som.lattice import Lattice
from engine.som.quality import topographic_error, u_matrix
from engine.som.settings import MapSize, Training
from engine.som.size import suggest_lattice
from engine.som.start import starting_weights
from engine.tables.table import new_table, number_column


@pytest.mark.parametrize(
    ("lattice", "sides"),
    [
        (Lattice(5, 4, "hex", wrap=True), 6),
        (Lattice(5, 3, "rect", wrap=True), 4),
        (Lattice(5, 1, "hex", wrap=True), 2),
        (Lattice(1, 5, "rect", wrap=True), 2),
        (Lattice(2, 2, "rect", wrap=True), 2),
        (Lattice(4, 2, "hex", wrap=True), 4),
        (Lattice(2, 1, "hex", wrap=True), 1),
    ],
)
def test_every_cell_has_as_many_neighbours_and_they_are_the_cells_at_distance_one(lattice, sides):
    assert set(np.bincount(lattice.edges.ravel()).tolist()) == {sides}
    cells = np.arange(lattice.n_cells)
    at_one = np.argwhere(np.triu(np.isclose(lattice.distance(cells[:, None], cells), 1)))
    assert sorted(np.sort(lattice.edges).tolist()) == at_one.tolist()


@pytest.mark.parametrize(
    ("shape", "cell", "raised"),
    [
        ("hex", 0, {0, 1, 4, 5, 9, 15, 19}),
        ("hex", 19, {19, 18, 15, 14, 10, 4, 0}),
        ("rect", 0, {0, 1, 4, 5, 15}),
    ],
)
def test_an_odd_corner_raises_its_neighbours_across_the_edges(shape, cell, raised):
    heights = u_matrix(np.eye(20)[:, [cell]], Lattice(5, 4, shape, wrap=True))
    assert set(np.flatnonzero(heights).tolist()) == raised


def test_the_two_ends_of_a_ring_touch():
    weights, row = np.array([[0.0], [10.0], [20.0], [1.0]]), Rows.of(np.array([[0.4]]))
    assert topographic_error(row, weights, Lattice(4, 1, "rect", wrap=True)) == 0
    assert topographic_error(row, weights, Lattice(4, 1, "rect")) == 1


@pytest.mark.parametrize(("shape", "on_seams"), [("hex", 4), ("rect", 2)])
def test_a_border_on_a_seam_is_drawn_at_both_edges(shape, on_seams):
    lattice = Lattice(5, 4, shape, wrap=True)
    middles = lattice.borders(np.arange(20) == 0).mean(axis=1)
    around_the_corner = np.isclose(np.linalg.norm(middles, axis=1), 0.5)
    assert (around_the_corner.sum(), (~around_the_corner).sum()) == (len(lattice.outline), on_seams)
    assert np.linalg.norm(middles[:, None] - lattice.positions, axis=2).min(axis=1) == pytest.approx(0.5)


def test_ward_joins_across_the_seam():
    weights, ring = np.array([[0.0], [10.0], [11.0], [1.0]]), Lattice(4, 1, "rect", wrap=True)
    labels = labels_after(ward_merges(weights, np.ones(4), ring.edges, 2), 4)
    assert labels[0] == labels[3] != labels[1] == labels[2]


def test_a_step_over_an_edge_comes_in_at_the_other():
    corner = np.array([0])
    assert Lattice(5, 4, "hex", wrap=True).moved(corner, -1, -1).tolist() == [19]
    assert Lattice(5, 4, "hex").moved(corner, -1, 0).tolist() == [-1]


def test_hexagons_need_an_even_height_and_are_given_one():
    with pytest.raises(UserError, match="even number of cells along Y, not 5"):
        MapSize(6, 5, "hex", wrap=True)
    assert MapSize(6, 5, "rect", wrap=True).height == 5
    sample = np.random.default_rng(0).normal(size=(50, 3))
    assert {suggest_lattice(sample, rows, "hex", wrap=True).height % 2 for rows in range(4, 200)} == {0}


def test_the_principal_start_has_no_jump_at_the_seams_and_no_twins():
    rng, lattice = np.random.default_rng(0), Lattice(12, 10, "rect", wrap=True)
    weights = starting_weights(Rows.of(rng.normal(size=(500, 2))), lattice, "pca", rng)
    steps = np.linalg.norm(np.subtract(*weights[lattice.edges.T]), axis=1)
    assert steps.max() < 2 * steps.mean()
    assert len(np.unique(weights.round(4), axis=0)) == lattice.n_cells


@pytest.mark.parametrize("mode", ["batch", "online"])
@pytest.mark.parametrize("neighbourhood", ["gaussian", "step"])
def test_a_ring_of_cells_closes_round_a_circle_of_rows(mode, neighbourhood):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 600)
    table = new_table("ring", [number_column("x", np.cos(angles)), number_column("y", np.sin(angles))])
    recipe = Recipe(map=MapSize(16, 1, wrap=True), training=Training(mode, neighbourhood=neighbourhood))
    analysis = analyse(table, recipe)
    network = analysis.model.network
    heights = u_matrix(network.weights, network.lattice)
    assert heights.max() < 1.5 * heights.min()
    assert analysis.outcome.topographic_error == 0
