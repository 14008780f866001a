"""The figures of the Quality view, against the exported rows."""

import numpy as np
import pytest

from engine.clusters.settings import Clustering
from engine.describe.quality import quality_facts
from engine.features.settings import Split
from tests.samples import analysis_of, customers, exported


@pytest.fixture(scope="module")
def analysis():
    """By Ward, so that the exported cell is the nearest one, which the errors are of."""
    return analysis_of(customers(), split=Split(0.2), clustering=Clustering("ward"))


@pytest.mark.parametrize(("title", "sample"), [("Training rows", "train"), ("Test rows", "test")])
def test_each_sample_shows_its_own_errors(analysis, title, sample):
    rows = exported(analysis).query("sample == @sample")
    errors = rows.distance_to_cell / np.sqrt(3)
    count, figures = dict(quality_facts(analysis))[title].split(": mean error ")
    mean, rest = figures.split(", largest ")
    largest, recognised = rest.removesuffix("% recognised").split(", ")
    assert int(count) == len(rows) == {"train": 240, "test": 60}[sample]
    assert (float(mean), float(largest)) == pytest.approx((errors.mean(), errors.max()), rel=0.006)
    threshold = analysis.recipe.stop.threshold
    assert float(recognised) == pytest.approx(100 * (errors < threshold).mean(), abs=0.5)


def test_the_empty_cells_are_those_without_a_training_row(analysis):
    used, cells = exported(analysis).query("sample == 'train'").cell.nunique(), len(analysis.model.hits)
    assert dict(quality_facts(analysis))["Empty cells"] == f"{cells - used} of {cells}"
