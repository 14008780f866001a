import numpy as np
import pytest

from engine.features.coded_rows import Rows
from engine.som.lattice import Lattice
from engine.som.quality import errors_of, topographic_error, u_matrix
from engine.som.sammon import sammon


def neighbours(lattice, cell):
    return set(lattice.edges[(lattice.edges == cell).any(axis=1)].ravel().tolist()) - {cell}


def test_the_centre_of_a_hexagonal_grid_has_six_neighbours_at_distance_one():
    lattice = Lattice(3, 3, "hex")
    around = np.array(sorted(neighbours(lattice, 4)))
    assert around.tolist() == [1, 2, 3, 5, 7, 8]
    assert lattice.distance(np.full(6, 4), around) == pytest.approx(1)


@pytest.mark.parametrize(("shape", "count"), [("hex", 6), ("rect", 8)])
def test_cells_touch_by_side_or_corner(shape, count):
    assert Lattice(5, 5, shape).touching(np.full(25, 12), np.arange(25)).sum() == count + 1


@pytest.mark.parametrize("shape", ["hex", "rect"])
@pytest.mark.parametrize("sides", [(11, 7), (7, 11)])
def test_a_map_of_its_own_coordinates_has_no_topographic_error(sides, shape):
    lattice = Lattice(*sides, shape)
    first, second = lattice.positions[lattice.edges.T]
    assert topographic_error(Rows.of(0.6 * first + 0.4 * second), lattice.positions, lattice) == 0


def test_a_folded_line_has_topographic_error():
    weights = np.array([[0.0], [10.0], [1.0]])
    assert topographic_error(Rows.of(np.array([[0.4]])), weights, Lattice(1, 3, "rect")) == 1


@pytest.mark.parametrize("lattice", [Lattice(1, 5, "hex"), Lattice(5, 1, "hex"), Lattice(1, 5, "rect")])
def test_the_u_matrix_is_a_mean_and_not_a_sum(lattice):
    assert u_matrix(np.arange(5.0)[:, None], lattice) == pytest.approx(np.ones(5))


@pytest.mark.parametrize(
    ("shape", "cell", "raised"),
    [
        ("hex", 7, {2, 3, 6, 7, 8, 12, 13}),
        ("hex", 12, {6, 7, 11, 12, 13, 16, 17}),
        ("hex", 0, {0, 1, 5}),
        ("hex", 19, {14, 18, 19}),
        ("rect", 7, {2, 6, 7, 8, 12}),
    ],
)
def test_one_odd_cell_raises_only_its_neighbours(shape, cell, raised):
    heights = u_matrix(np.eye(20)[:, [cell]], Lattice(5, 4, shape))
    assert set(np.flatnonzero(heights).tolist()) == raised


@pytest.mark.parametrize("shape", ["hex", "rect"])
def test_borders_run_along_the_sides_of_a_cell(shape):
    lattice = Lattice(3, 3, shape)
    ends = lattice.borders(np.arange(9) == 4).reshape(-1, 2)
    corners = lattice.positions[4] + lattice.outline
    assert len(ends) == 2 * len(corners)
    assert np.linalg.norm(ends[:, None] - corners, axis=2).min(axis=1) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("shape", ["hex", "rect"])
def test_a_point_is_in_the_cell_with_the_nearest_centre(shape):
    lattice = Lattice(5, 4, shape)
    points = np.random.default_rng(0).uniform(0, 2.5, (300, 2)) + np.array([0.5, 0])
    nearest = np.linalg.norm(points[:, None] - lattice.positions, axis=2).argmin(axis=1)
    assert lattice.cells_at(*points.T)[0].tolist() == nearest.tolist()
    assert lattice.cells_at(np.array([-1.0, 9.0]), np.zeros(2))[0].tolist() == [-1, -1]


def test_errors_are_distances_over_the_root_of_the_total_weight():
    errors = errors_of(np.array([1.0, 3.0, np.nan]), 4, threshold=1)
    assert (errors.mean, errors.largest, errors.recognised, errors.rows) == (1, 1.5, 0.5, 2)


def test_sammon_keeps_the_distances_of_a_tilted_plane():
    flat = np.random.default_rng(0).normal(size=(40, 2))
    points = sammon(flat @ np.linalg.qr(np.random.default_rng(1).normal(size=(5, 2)))[0].T)
    before, after = (np.linalg.norm(each[:, None] - each, axis=2) for each in (flat, points))
    assert after == pytest.approx(before, abs=0.01)
