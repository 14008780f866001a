import numpy as np
import pytest

from engine.pipeline.networks import NETWORK_KINDS
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.som.lattice import Lattice
from engine.som.settings import MapSize, Stop
from engine.som.size import suggest_lattice
from engine.tables.table import new_table, number_column
from tests.benchmarks.made_up import clustered_table


def test_sampled_training_is_as_good_as_full_passes_and_keeps_the_map_in_order():
    table = clustered_table(30_000, 20)
    sampled, full = (analyse(table, Recipe(map=MapSize(20, 20), stop=Stop(n))).outcome for n in (None, 20))
    assert sampled.topographic_error <= 0.1
    assert sampled.quantization_error <= 1.02 * full.quantization_error


def test_the_automatic_schedule_needs_only_samples_of_a_long_table():
    *sampled, last = NETWORK_KINDS["map"].stages(Recipe(), Lattice(30, 30, "hex"), 1_000_000)
    assert (last.epochs, last.rows) == (1, 135_000)
    assert sum(stage.epochs * stage.rows for stage in sampled) < 300_000


@pytest.mark.parametrize("seed", [1, 2])
def test_a_group_of_one_row_in_a_thousand_gets_cells_and_a_cluster_of_its_own(seed):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(5), [25_000, 25_000, 25_000, 24_900, 100])
    values = rng.normal(size=(len(groups), 10)) + rng.normal(0, 5, (5, 10))[groups]
    table = new_table("sorted", [number_column(f"x{n}", column.copy()) for n, column in enumerate(values.T)])
    analysis = analyse(table, Recipe(seed=seed))
    for found in (analysis.placement.cells, analysis.membership.labels):
        assert not set(found[groups == 4]) & set(found[groups < 4])


def test_the_suggested_map_follows_the_rows_number_and_shape():
    cloud = np.random.default_rng(0).normal(size=(500, 2))
    small, large = (suggest_lattice(cloud * (3, 1), rows, "hex") for rows in (100, 1_000_000))
    assert small.n_cells <= 110 and 850 <= large.n_cells <= 950 and large.width > 1.4 * large.height
    assert suggest_lattice(cloud[:, :1] * (1, 2), 500, "hex").height == 1
