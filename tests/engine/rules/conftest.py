import numpy as np
import pandas as pd
import pytest

from engine.clusters.profiles import Membership
from engine.rules.find import find_rules
from engine.tables.read import read_table


@pytest.fixture
def rules_for(tmp_path):
    """The table read from a CSV file of these columns, and the rules for the given clusters."""

    def find(columns, labels):
        pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False)
        table, labels = read_table(tmp_path / "table.csv"), np.asarray(labels)
        return table, find_rules(table.columns, Membership(labels, int(labels.max()) + 1))

    return find
