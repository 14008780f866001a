import numpy as np
import pandas as pd
import pytest

from engine.describe.row_names import movement_table, rows_in_cell
from engine.pipeline.members import Members, suggest_names, suggest_times
from tests.samples import analysis_of, blobs, customers, frame_of, towns, towns_analysis


@pytest.fixture(scope="module")
def members():
    analysis = towns_analysis()
    return Members(analysis, analysis.table.column("town"), analysis.table.column("year"))


def test_words_are_suggested_before_codes_and_years_as_the_time(members):
    assert suggest_names(members.analysis) is members.names
    assert suggest_times(members.analysis, members.names) is members.times


def test_an_identifier_names_the_rows_if_nothing_else_does_and_has_no_time():
    analysis = analysis_of(customers().assign(joined=pd.date_range("2020-01-01", periods=300)))
    assert suggest_names(analysis).name == "id"
    assert suggest_times(analysis, analysis.table.column("id")) is None


def test_a_few_classes_are_no_names():
    assert suggest_names(analysis_of(blobs(), "group")) is None


def test_a_shuffled_table_gives_each_member_its_rows_in_order_of_time(members):
    assert len(members.first_rows) == 60
    for member in range(60):
        rows = members.rows_of(member)
        assert len(set(members.names.texts(rows))) == 1
        assert members.times.texts(rows) == ["2000", "2005", "2010"]
    assert members.times.texts(members.periods) == ["2000", "2005", "2010"]
    assert set(members.times.texts(members.rows_at(members.periods[1]))) == {"2005"}


def test_those_that_changed_cluster_come_first_even_if_they_came_back(members):
    moves = frame_of(movement_table(members)).iloc[members.by_movement]
    assert moves.town.tolist()[:2] == ["Abton", "Acton"]
    assert moves.Changes.tolist() == [1, 2] + [0] * 58
    assert (moves["First cluster"] != moves["Last cluster"]).tolist() == [True] + [False] * 59
    assert set(moves.From) == {2000} and set(moves.To) == {2010}


def test_rows_without_a_name_or_a_time_belong_to_nobody():
    frame = towns()
    frame.loc[0, "town"], frame.loc[1, "year"] = None, np.nan
    analysis = towns_analysis(frame)
    members = Members(analysis, analysis.table.column("town"), analysis.table.column("year"))
    assert sorted(members.rows.tolist()) == list(range(2, 180))


def test_a_cell_lists_its_rows_by_name_or_by_the_spreadsheets_number(members):
    analysis, frame = members.analysis, towns()
    cell = int(np.flatnonzero((analysis.hits > 1) & (analysis.hits < 15))[0])
    own = frame[analysis.placement.cells == cell]
    assert rows_in_cell(analysis, cell, members.names, members.times) == [
        f"{row.town} ({row.year})" for row in own.itertuples()
    ]
    assert rows_in_cell(analysis, cell, None, None) == [f"row {position + 2}" for position in own.index]
