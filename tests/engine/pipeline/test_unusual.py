import numpy as np
import pandas as pd
import pytest

from engine.pipeline.trained_network import Flag
from tests.samples import analysis_of, blobs


@pytest.mark.parametrize("inputs", [1, 2, 10])
def test_ordinary_rows_are_seldom_unusual(inputs):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, inputs))).add_prefix("x")
    assert analysis_of(frame).placement.flag_counts()["unusual"] <= 30


def test_a_row_far_from_every_group_is_unusual_though_each_of_its_values_is_ordinary():
    frame = blobs()
    frame.loc[5, ["x0", "x1", "x2"]] = 12
    assert analysis_of(frame, "group").placement.flags[5] == Flag.UNUSUAL
