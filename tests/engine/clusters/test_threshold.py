import numpy as np
import pytest

from engine.clusters.settings import Clustering
from tests.benchmarks import shapes
from tests.samples import adjusted_rand, analysis_of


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
