import json

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import UserError
from engine.pipeline.filling import filled_columns
from engine.pipeline.filling_trial import trial_on_own_rows
from engine.pipeline.recipe import Network
from tests.samples import analysis_of, customers, frame_of, saved


def filled(analysis):
    columns = filled_columns(analysis.model, analysis.table, analysis.placement)
    return frame_of(analysis.table.with_columns(columns))


def with_gaps(frame):
    return frame.assign(plan=frame.plan.mask(frame.index % 29 == 3))


@pytest.mark.parametrize("kind", ["map", "layer"])
def test_gaps_get_their_groups_values_and_known_values_stay(kind):
    whole = customers()
    frame = with_gaps(whole)
    result, gaps = filled(analysis_of(frame, network=Network(kind, 3))), frame.income.isna()
    assert list(result) == ["filled_income", "filled_plan"]
    assert result.filled_income[~gaps].tolist() == frame.income[~gaps].tolist()
    assert result.filled_income[gaps].tolist() == pytest.approx(
        np.where(whole.plan[gaps] == "basic", 30, 90), abs=4
    )
    assert result.filled_plan.tolist() == whole.plan.tolist()


def test_whole_numbers_stay_whole_and_a_row_without_inputs_stays_empty():
    frame = customers().drop(columns="plan").round()
    frame.loc[5, ["income", "spending"]] = np.nan
    result = filled(analysis_of(frame))
    assert result.isna().any(axis=1).to_numpy().nonzero()[0].tolist() == [5]
    assert (result.dropna() % 1 == 0).all(axis=None)


def test_rows_of_unit_length_are_refused_since_they_have_lost_their_size():
    with pytest.raises(UserError, match="unit length"):
        filled(analysis_of(customers(), unit_rows=True))


@pytest.mark.parametrize("rows", [150, 12_000])
def test_the_trial_credits_the_map_for_a_related_column_and_not_for_noise(rows):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 1)) + 0.1 * rng.normal(size=(rows, 4)), columns=list("abcd"))
    frame["noise"] = rng.normal(size=rows)
    frame.loc[::10, ["a", "noise"]] = np.nan
    related, noise = trial_on_own_rows(analysis_of(frame))
    assert (related.column, related.gaps) == ("a", rows // 10)
    assert 130 <= related.hidden <= 0.9 * rows
    assert related.by_mean == pytest.approx(0.8, abs=0.1)
    assert related.by_map < 0.3 * related.by_mean
    assert noise.by_map == pytest.approx(noise.by_mean, rel=0.1)


def test_a_yes_no_network_is_refused():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(30, 4)), columns=list("abcd"))
    with pytest.raises(UserError, match="only from a Kohonen map"):
        filled(analysis_of(frame, network=Network("maxnet")))


def test_both_commands_fill_alike_and_leave_the_users_columns(somwizard, tmp_path):
    frame = with_gaps(customers()).assign(filled_plan="mine")
    source, project = saved(frame, tmp_path / "in.csv"), tmp_path / "p.somw"
    _, text, _ = somwizard(
        "cluster", source, "-o", tmp_path / "a.csv", "--fill-gaps", "--save", project, "--json"
    )
    income, plan = json.loads(text)["filling"]
    assert (income["column"], income["gaps"], income["measure"]) == ("income", 8, "mean_absolute_error")
    assert income["map_error"] < 4 < 25 < income["mean_error"]
    assert plan["map_error"] == 0 < plan["mean_error"]
    _, text, _ = somwizard("score", project, source, "-o", tmp_path / "b.csv", "--fill-gaps")
    assert "With the mean" in text
    trained, scored = pd.read_csv(tmp_path / "a.csv"), pd.read_csv(tmp_path / "b.csv")
    assert trained[list(frame)].equals(pd.read_csv(source))
    assert list(trained)[-2:] == ["filled_income", "filled_plan_2"]
    assert trained.iloc[:, -2:].equals(scored.iloc[:, -2:])


def test_one_new_row_is_filled_with_a_category_that_its_file_lacks(somwizard, tmp_path):
    project = tmp_path / "p.somw"
    somwizard("cluster", saved(customers(), tmp_path / "in.csv"), "-o", tmp_path / "a.csv", "--save", project)
    (tmp_path / "new.csv").write_text("id,income,spending,plan\nC1,,85.5,\n")
    assert somwizard("score", project, tmp_path / "new.csv", "-o", tmp_path / "b.csv", "--fill-gaps")[0] == 0
    row = pd.read_csv(tmp_path / "b.csv").iloc[0]
    assert (row.filled_income, row.filled_plan) == (pytest.approx(90, abs=4), "gold")


def test_a_table_without_gaps_gets_no_column(somwizard, tmp_path):
    source = saved(customers().dropna(), tmp_path / "in.csv")
    _, text, _ = somwizard("cluster", source, "-o", tmp_path / "a.csv", "--fill-gaps")
    assert "nothing to fill" in text
    assert "filled_" not in (tmp_path / "a.csv").read_text()
