import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, ward
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.clusters.settings import Clustering
from engine.clusters.ward import labels_after, ward_merges
from tests.benchmarks import shapes
from tests.samples import adjusted_rand, analysis_of, same_partition


def test_ward_with_every_pair_linked_is_plain_ward_on_repeated_points():
    rng = np.random.default_rng(0)
    points, masses = rng.normal(size=(40, 3)), rng.integers(1, 6, 40)
    merges = ward_merges(points, masses, np.column_stack(np.triu_indices(40, 1)))
    tree = ward(np.repeat(points, masses, axis=0))
    for count in (2, 5, 17):
        ours = np.repeat(labels_after(merges[: 40 - count], 40), masses)
        assert same_partition(ours, cut_tree(tree, count)[:, 0])


def test_an_empty_point_is_never_a_cluster_however_far_it_lies():
    points, masses = np.array([[0.0], [1e-6], [1e6]]), np.array([1, 1, 0])
    assert same_partition(
        labels_after(ward_merges(points, masses, np.array([[0, 1], [1, 2]]), 2), 3), [0, 1, 1]
    )


def test_each_of_wards_clusters_is_one_area_of_the_map():
    analysis = analysis_of(shapes.draw(shapes.FORMLESS["cube, 10 columns"], 1), "label")
    labels = analysis.reclustered(Clustering("ward", 9)).model.partition.of_cell
    edges = analysis.evidence.lattice.edges
    inner = edges[labels[edges[:, 0]] == labels[edges[:, 1]]]
    graph = coo_array((np.ones(len(inner)), inner.T), shape=(len(labels),) * 2)
    assert connected_components(graph, directed=False)[0] == 9


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_ward_and_kmeans_count_round_groups(method):
    frame = shapes.draw(lambda rng: shapes.blobs(rng, [150] * 6, 4, 9), 1)
    analysis = analysis_of(frame, "label", clustering=Clustering(method))
    assert len(analysis.model.partition) == 6
    assert adjusted_rand(frame.label, analysis.membership.labels) > 0.97
