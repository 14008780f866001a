import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from engine.core.errors import UserError
from engine.tables.read import read_table

FRAME = pd.DataFrame(
    {
        "school": [3, 1, 2, 9, 3, 8],
        "region": [1, 2, 2, 1, 3, 3],
        "income": [10.5, 20, -1, 40, 999, 60],
        "rating": [1, 2, 3, 4, 5, 5],
        "joined": [datetime.date(2020, 1, day) for day in range(1, 7)],
    }
)
LABELS = {
    "school": {1: "Základní", 2: "Střední", 3: "Вуз", 8: "Don't know", 9: "Skipped"},
    "region": {1: "North", 2: "South", 3: "East"},
    "income": {999: "Refused"},
    "rating": {1: "Poor", 5: "Excellent"},
}


def test_spss_labels_missing_codes_and_ordinal_variables(tmp_path):
    pyreadstat.write_sav(
        FRAME,
        tmp_path / "a.sav",
        variable_value_labels=LABELS,
        missing_ranges={"school": [9], "income": [-1]},
        variable_measure={"school": "ordinal", "region": "nominal"},
    )
    table = read_table((tmp_path / "a.sav").rename(tmp_path / "опрос.sav"))
    assert [column.kind for column in table.columns] == ["category", "category", "number", "number", "date"]
    school, region, income, rating, _ = table.columns
    assert school.order == ("Základní", "Střední", "Вуз")
    np.testing.assert_array_equal(school.numbers, [3, 1, 2, np.nan, 3, np.nan])
    assert (region.order, region.texts([0, 4])) == ((), ["North", "East"])
    np.testing.assert_array_equal(income.numbers, [10.5, 20, np.nan, 40, np.nan, 60])
    assert rating.numbers.tolist() == [1, 2, 3, 4, 5, 5]


def test_stata_labels_and_missing_codes(tmp_path):
    frame = FRAME.assign(income=pd.Series([10.5, 20, "a", 40, 50, 60], dtype=object))
    pyreadstat.write_dta(
        frame,
        tmp_path / "a.dta",
        variable_value_labels={"region": LABELS["region"]},
        missing_user_values={"income": ["a"]},
    )
    table = read_table(tmp_path / "a.dta")
    assert table.column("region").categories.levels == ("East", "North", "South")
    assert table.column("income").gaps.tolist() == [False, False, True, False, False, False]


def test_a_cut_off_file_is_named(tmp_path):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(FRAME, path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(UserError, match=r"a\.sav"):
        read_table(path)
