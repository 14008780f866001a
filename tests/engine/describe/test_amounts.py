import numpy as np
import pandas as pd
import pytest

from engine.clusters.profiles import Membership, profile_of
from engine.describe.briefing.amounts import find_amounts
from tests.samples import table_of


def test_a_gap_adds_nothing_to_an_amount():
    spend = table_of(pd.DataFrame({"Id": list("abcd"), "Spend": [10, None, 30, 60]})).column("Spend")
    [amount] = find_amounts([profile_of(spend, Membership(np.array([0, 0, 1, 1]), 2))])
    assert amount.totals == pytest.approx([10, 90])
