import numpy as np
import pandas as pd

from engine.features.roles import suggest_columns
from engine.features.row_order import shuffled_rows
from tests.samples import customers, table_of


def shuffled(frame):
    table = table_of(frame)
    return frame.iloc[shuffled_rows(table, suggest_columns(table))]


def test_rows_come_in_the_same_order_however_the_file_is_sorted_or_thinned():
    frame = customers().drop_duplicates(["income", "spending"])
    ids = shuffled(frame).id.tolist()
    assert ids != frame.id.tolist() and sorted(ids) == frame.id.tolist()
    assert shuffled(frame.iloc[::-1, ::-1]).id.tolist() == ids
    assert shuffled(frame[::2]).id.tolist() == [name for name in ids if name in set(frame.id[::2])]


def test_copies_of_a_row_are_spread_evenly():
    frame = pd.DataFrame(
        {"a": np.repeat([0, 1, 0], [6000, 3000, 1000]), "b": np.repeat([1, 0, 0], [6000, 3000, 1000])}
    )
    first = shuffled(frame)[:1000]
    assert abs(first.a.mean() - 0.3) < 0.05 and abs(first.b.mean() - 0.6) < 0.05
