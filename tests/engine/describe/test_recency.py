import numpy as np
import pandas as pd

from engine.clusters.settings import Clustering
from engine.prepare.steps import Group
from tests.samples import analysis_of, names_of


def test_a_high_recency_is_said_to_be_long_ago():
    days = np.append(np.arange(60) % 5, 300 + np.arange(30) % 5)
    lines = pd.DataFrame({"Customer": np.arange(90) + 1001, "Day": np.datetime64("2025-12-31") - days})
    analysis = analysis_of(lines, prepare=(Group(("Customer",), date="Day"),), clustering=Clustering(count=2))
    assert names_of(analysis) == ("Low Recency (recent)", "High Recency (long ago)")
