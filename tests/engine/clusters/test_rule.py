"""A row gets its cluster from the stored rule, and then its cell among that cluster's cells."""

import numpy as np
import pytest

from engine.clusters.automatic.regions import regions_of
from engine.clusters.rule import FEWEST_ROWS, Division, Prototypes, Space
from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.core.progress import Cancelled
from engine.features.coded_rows import Rows
from engine.output.project_file import open_model, save_without_rows
from engine.pipeline.anonymous import anonymous_model
from engine.som.lattice import Lattice
from tests.benchmarks import customers, shapes
from tests.samples import analysis_of, blobs, same_partition

FRAMES = {
    "compact": lambda: customers.formless(np.random.default_rng(1), "categories").assign(label="none"),
    "mixture": lambda: shapes.draw(shapes.TUNING["sheared blobs"], 1),
    "tree": lambda: shapes.draw(shapes.TUNING["moons"], 1),
}


@pytest.fixture(scope="module", params=FRAMES)
def analysis(request):
    found = analysis_of(FRAMES[request.param](), "label")
    prototypes = found.model.divisions[0].prototypes
    assert (prototypes.whiteners is not None) == (request.param == "mixture")
    assert (len(prototypes.centres) > found.verdict.count) == (request.param == "tree")
    return found


def test_a_row_goes_to_the_nearest_cell_of_its_own_part_and_a_gap_is_filled_first():
    space = Space(
        np.array([[0, 0], [9, 9]], np.float32), np.zeros(2, np.float32), np.eye(2, 1, dtype=np.float32)
    )
    prototypes = Prototypes(np.array([[0], [6]], np.float32), np.array([0, 1]), FEWEST_ROWS)
    weights = np.array([[0, 0], [4, 0], [9, 9], [7, 0], [50, 0]], np.float32)
    division = Division(space, prototypes, np.array([0, 0, 1, 1, -1]))
    rows = Rows.of(np.array([[2.9, 0], [3.1, 0], [np.nan, 8], [np.nan, 1], [45, 0]], np.float32))
    assert division.settled(rows, np.array([1, 1, 0, 3, 4]), weights).tolist() == [1, 3, 2, 0, 4]


def test_scoring_the_table_again_gives_every_row_its_cell_and_the_rules_cluster(analysis):
    model, evidence = analysis.model, analysis.evidence
    again = model.place(analysis.table)
    assert (again.cells == analysis.placement.cells).all()
    assert again.distances == pytest.approx(analysis.placement.distances, abs=1e-5)
    by_rule = model.divisions[0].prototypes.clusters(evidence.sample.everyone)
    assert same_partition(by_rule, analysis.membership.labels[evidence.positions])
    assert (
        model.hits.tolist() == np.bincount(again.cells[analysis.is_train], minlength=len(model.hits)).tolist()
    )


def test_ward_takes_rows_back_to_their_nearest_cells_and_no_count_changes_a_flag(analysis):
    ward = analysis.reclustered(Clustering(count=6)).reclustered(Clustering("ward", 3))
    nearest = analysis.model.network.locate(analysis.table)
    assert not ward.model.divisions and (ward.placement.cells == nearest.cells).all()
    assert ward.placement.distances == pytest.approx(nearest.distances, abs=1e-5)
    assert (ward.placement.flags == analysis.placement.flags).all()


def test_a_model_without_rows_gives_the_same_clusters_and_holds_no_row(analysis, tmp_path):
    assert save_without_rows(analysis, tmp_path / "model.somw").changed_clusters == 0
    model = open_model(tmp_path / "model.somw").model
    assert (model.partition.of_rows(model.place(analysis.table).cells) == analysis.membership.labels).all()
    prototypes, points = model.divisions[0].prototypes, analysis.evidence.sample.points
    assert prototypes.fewest_rows >= FEWEST_ROWS
    assert np.abs(points[:, None] - prototypes.centres).max(axis=2).min() > 1e-6


def test_a_rule_with_a_cluster_of_a_few_rows_is_not_handed_on():
    small = analysis_of(blobs((20, 12, 3)), "group", clustering=Clustering(count=8))
    assert small.model.divisions and not anonymous_model(small).model.divisions


@pytest.mark.parametrize("method", ["auto", "ward"])
def test_a_split_cluster_is_fitted_anew_and_the_other_rows_stay(method):
    frame = blobs((150, 100, 80))
    merged = analysis_of(frame, "group", clustering=Clustering(method, 3))
    merged = merged.with_edit(merged.model.partition.merged([1, 2]))
    assert [cluster.stability is None for cluster in merged.model.clusters] == [True, method == "ward"]
    split = merged.split(0)
    assert same_partition(frame.group, split.membership.labels)
    assert (split.placement.cells[:150] == merged.placement.cells[:150]).all()
    assert split.model.clusters[0].id == merged.model.clusters[1].id
    assert min(cluster.id for cluster in split.model.clusters[1:]) == merged.model.partition.next_id
    assert (split.model.place(split.table).cells == split.placement.cells).all()
    with pytest.raises(UserError, match="too few cells or different rows"):
        split.split(2, 90)


def test_regions_have_no_specks_and_every_cluster_gets_a_cell():
    lattice = Lattice(9, 5, "rect")
    cells = np.repeat(np.arange(45), 10)
    labels = (lattice.x >= 5).astype(int)[cells]
    labels[cells == 20] = 1
    labels[:2] = 2
    expected = (lattice.x >= 5).astype(int)
    expected[0] = 2
    assert regions_of(cells, labels, np.zeros(45, int), lattice.edges, 3).tolist() == expected.tolist()


def test_a_cancelled_study_leaves_nothing_half_done():
    found = analysis_of(blobs(), "group", clustering=Clustering("threshold"))

    def cancel(done):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        found.reclustered(Clustering(), cancel)
    assert found.reclustered(Clustering()).verdict.groups == 3
