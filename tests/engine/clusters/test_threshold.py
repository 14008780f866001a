import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.som.settings import MapSize
from tests.benchmarks import shapes
from tests.samples import IRISES, adjusted_rand, analysis_of


def seven_balls(rng):
    """A tight one in the middle and two on each axis."""
    outer = [shapes.shell(rng, 30, centre, 0, 1) for centre in np.vstack([3 * np.eye(3), -3 * np.eye(3)])]
    return [shapes.shell(rng, 32, (0, 0, 0), 0, 0.1), *outer]


@pytest.mark.parametrize("seed", range(4))
def test_the_default_thresholds_find_seven_balls(seed):
    frame = shapes.draw(seven_balls, seed)
    analysis = analysis_of(frame, "label", clustering=Clustering("threshold"), seed=seed)
    # A founder's cluster may take in one row at the edge of the next ball.
    assert analysis.verdict.count == 7 and adjusted_rand(frame.label, analysis.membership.labels) > 0.98


def test_a_wider_merging_threshold_leaves_fewer_clusters():
    analysis = analysis_of(shapes.draw(seven_balls, 0), "label")
    found = [analysis.reclustered(Clustering("threshold", merge_threshold=limit)) for limit in (0, 1.2, 100)]
    many, right, one = (len(each.model.partition) for each in found)
    assert many > right == 7 and one == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_few_remote_irises_make_no_cluster(seed):
    frame = pd.read_csv(IRISES)
    labels = analysis_of(frame, "Species", clustering=Clustering("threshold"), seed=seed).membership.labels
    assert np.bincount(labels).min() >= 40
    assert adjusted_rand(frame.Species == frame.Species[0], labels == labels[0]) > 0.95


def test_few_rows_found_the_clusters_themselves_and_each_that_stays_holds_a_row():
    clustering, small = Clustering("threshold", merge_threshold=0), MapSize(width=3, height=2)
    analysis = analysis_of(pd.read_csv(IRISES), "Species", clustering=clustering, map=small)
    assert analysis.verdict.groups > 6 >= analysis.verdict.count == len(analysis.model.partition)
    assert min(cluster.rows for cluster in analysis.model.partition.clusters) > 0


def test_many_rows_are_clustered_by_their_cells():
    frame = pd.concat([shapes.draw(seven_balls, seed) for seed in range(6)], ignore_index=True)
    analysis = analysis_of(frame, "label", clustering=Clustering("threshold"))
    assert adjusted_rand(frame.label, analysis.membership.labels) > 0.98
