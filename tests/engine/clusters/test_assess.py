import numpy as np
import pytest

from engine.clusters.figures import explained_variance, silhouette
from engine.clusters.settings import Clustering
from tests.benchmarks import shapes
from tests.samples import analysis_of, blobs

ROWS = np.array([[0.0], [2.0], [10.0], [12.0]])


def assessment_of(analysis):
    return analysis.assessment()


def test_the_silhouette_by_hand():
    assert silhouette(ROWS, np.array([0, 0, 5, 5])) == pytest.approx((9 / 11 + 7 / 9) / 2)
    assert silhouette(ROWS[:3], np.array([0, 0, 1])) == pytest.approx((8 / 10 + 6 / 8 + 0) / 3)
    assert silhouette(ROWS, np.zeros(4, int)) is None


def test_the_explained_variance_by_hand():
    assert explained_variance(ROWS, np.array([0, 0, 1, 1])) == pytest.approx(100 / 104)
    assert explained_variance(ROWS, np.zeros(4, int)) == pytest.approx(0)


@pytest.mark.parametrize("method", ["auto", "ward", "kmeans", "threshold"])
def test_separate_groups_are_stable_and_explain_most_of_the_variance(method):
    assessment = assessment_of(analysis_of(blobs(), "group", clustering=Clustering(method)))
    assert assessment.silhouette > 0.8 and assessment.explained_variance > 0.9
    assert len(assessment.stability) == 3 and min(assessment.stability) > 0.95


def test_segments_of_a_round_cloud_are_unstable():
    assessment = assessment_of(analysis_of(shapes.draw(shapes.FORMLESS["Gaussian, 8 columns"], 1), "label"))
    assert assessment.silhouette < 0.15 and np.mean(assessment.stability) < 0.6


def test_a_cluster_cut_out_by_hand_is_unstable_and_an_empty_one_has_no_stability():
    analysis = analysis_of(blobs(), "group")
    partition, hits = analysis.model.partition, analysis.model.hits
    scattered = np.flatnonzero((partition.of_cell == 0) & (hits > 0))[::4]
    edited = partition.moved(scattered, None).moved(np.flatnonzero(analysis.hits == 0)[:2], None)
    stability = assessment_of(analysis.with_edit(edited)).stability
    assert sorted(stability)[1] < 0.5 and stability[-1] == 0 and max(stability) > 0.9
