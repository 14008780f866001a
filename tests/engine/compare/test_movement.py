import json

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.compare.drift import drifted_inputs
from engine.compare.identifiers import identify, suggest_identifier
from engine.compare.movement import who_moved
from engine.core.errors import UserError
from engine.describe.comparing.movement import drift_grid, movement_grid, movement_sentences
from engine.output.project_file import open_project, save_project, save_without_rows
from engine.pipeline.project import Project
from engine.pipeline.scoring import score
from tests.samples import analysis_of, blobs, customers, saved, table_of

INPUTS = ["x0", "x1", "x2"]


def january():
    """Members 0001 to 0240, in clusters of 120, 80 and 40."""
    return blobs()[INPUTS].assign(id=[f"{number:04}" for number in range(1, 241)])


def february():
    """Five move from 1 to 3 and two from 2 to 1; the last four leave; three join 2; one has no identifier."""
    frame = january().assign(id=np.arange(1.0, 241))
    frame.loc[[0, 1, 2, 3, 4, 120, 121], INPUTS] = frame.loc[
        [200, 201, 202, 203, 204, 9, 10], INPUTS
    ].to_numpy()
    joined = frame.loc[130:133].assign(id=[900, 901, 902, np.nan])
    return pd.concat([frame[:-4], joined]).sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(january(), clustering=Clustering(count=3))


def scoring_of(analysis, frame):
    return score(analysis.model, analysis.recipe, table_of(frame))


def test_the_from_and_to_table(analysis):
    movement = who_moved(analysis, scoring_of(analysis, february()), "ID")
    assert [line[1:] for line in movement_grid(movement, analysis.model.partition)] == [
        ["To 1", "To 2", "To 3", "Lost"],
        ["115", "–", "5", "–"],
        ["2", "78", "–", "–"],
        ["–", "–", "36", "4"],
        ["–", "3", "–", "–"],
    ]
    assert movement_sentences(movement) == [
        "Of the 236 members in both tables, 7 (3.0%) changed cluster.",
        "New: 3. Lost: 4.",
        "Rows with no “id” are not counted: 0 in the project and 1 in this table.",
    ]
    assert movement.lost.tolist() == [236, 237, 238, 239]


def test_a_member_whose_inputs_are_gone_is_not_lost(analysis):
    frame = january()
    frame.loc[0, INPUTS] = np.nan
    movement = who_moved(analysis, scoring_of(analysis, frame), "id")
    grid = movement_grid(movement, analysis.model.partition)
    assert (grid[0][-1], grid[1][-1], movement.movers.tolist(), len(movement.lost)) == (
        "No cluster",
        "1",
        [0],
        0,
    )


def matches(old, new):
    ours, theirs = identify(*(table_of(pd.DataFrame({"id": ids, "x": 1.5})) for ids in (old, new)), "id")
    return [ours.tolist().index(number) if number >= 0 and number in ours else None for number in theirs]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["0042", "0007", "1000"], ["42", "7", "1000"]),
        (["42", "7", "0"], ["42.0", "7.0", "0.0"]),
        (["0042", "ab-1", "Ёж"], ["42,00", " AB-1 ", "ёж"]),
        (["'0042", "7", "A1"], ["42", "007", "a1"]),
        (["1,042", "2 007", "1,000,000"], ["1042", "2007", "1000000"]),
        (["aB", "Ab", "ab"], ["aB", "Ab", "ab"]),
        (["042", "42", "0042"], ["042", "42", "0042"]),
        ([f"123456789012345678{end}" for end in "123"], [f"0123456789012345678{end}" for end in "123"]),
        ([*map(str, range(60)), "X1"], [*map(str, range(60)), "x1"]),
    ],
)
def test_identifiers_match_as_people_save_them(old, new):
    assert matches(old, [*new[::-1], "555", ""]) == [*reversed(range(len(old))), None, None]


def test_repeats_are_named():
    message = "1 value of “id” repeats: “42” is in rows 2, 4. Choose a column"
    with pytest.raises(UserError, match=message):
        matches(["42", "7"], ["42", "7", "0042"])
    with pytest.raises(UserError, match="2 values of “id” repeat: for one, “a” is in rows 2-3"):
        matches(["a", "a", "b", "b"], ["a", "b"])


def test_the_identifier_is_suggested_and_a_counter_is_not():
    frame = customers().rename(columns={"id": "Who"})
    frame.insert(0, "Line", range(1, 301))
    analysis = analysis_of(frame)
    assert suggest_identifier(analysis, table_of(frame)) == "Who"
    assert suggest_identifier(analysis, table_of(frame.drop(columns="Who"))) is None


def test_a_reopened_project_still_knows_its_column_of_codes(tmp_path):
    frame = blobs()[INPUTS].assign(Who=np.random.default_rng(0).permutation(240) * 7919 + 4_000_000_000)
    save_project(Project.of(analysis := analysis_of(frame)), tmp_path / "a.somw")
    reopened = open_project(tmp_path / "a.somw").analysis
    assert suggest_identifier(analysis, table_of(frame)) == "Who"
    assert suggest_identifier(reopened, table_of(frame)) == "Who"
    assert reopened.plans == analysis.plans


def test_drift_names_what_shifted():
    old = customers(2000).assign(age=np.tile([20, 30, 40, 50], 500), visits=np.tile([4, 5, 6, 5], 500))
    analysis = analysis_of(old)
    new = old.assign(age=old["age"] + 10, plan=np.tile(["gold", "gold", "gold", "plus"], 500))
    new = new.assign(visits=np.tile([2, 8], 1000), spending=old["spending"].where(old.index % 5 > 1))
    assert sorted(drift_grid(drifted_inputs(analysis, scoring_of(analysis, new)))[1:]) == [
        ["age", "Mean", "35", "45"],
        ["plan", "Share of “gold”", f"{np.mean(old['plan'] == 'gold'):.0%}", "75%"],
        ["spending", "Share of gaps", "0%", "40%"],
        ["visits", "Standard deviation", "0.707", "3"],
    ]


def test_the_farthest_drift_comes_first():
    old = customers(2000).assign(age=np.linspace(20, 60, 2000), visits=np.linspace(0, 40, 2000))
    analysis, new = analysis_of(old), old.assign(age=old["age"] + 5, visits=old["visits"] + 25)
    drifts = drifted_inputs(analysis, scoring_of(analysis, new))
    assert [drift.column.name for drift in drifts] == ["visits", "age"]


def test_chance_is_no_drift():
    analysis = analysis_of(customers())
    for seed, rows in enumerate([3, 10, 30, 100, 300, 3000] * 5, 1):
        assert drifted_inputs(analysis, scoring_of(analysis, customers(rows, seed))) == []


def test_the_command(analysis, somwizard, tmp_path):
    project, new = tmp_path / "p.somw", saved(february(), tmp_path / "new.csv")
    save_project(Project.of(analysis), project)
    command = ("score", project, new, "-o", tmp_path / "out.csv")
    status, printed, _ = somwizard(*command, "--id", "id", "--movers", tmp_path / "movers.csv", "--json")
    assert status == 0 and json.loads(printed)["drift"] == []
    assert json.loads(printed)["movement"] == {
        "stayed": 229,
        "moved": 7,
        "new": 3,
        "lost": 4,
        "from_to": [[115, 0, 5], [2, 78, 0], [0, 0, 36]],
        "new_by_cluster": [0, 3, 0],
        "lost_by_cluster": [0, 0, 4],
    }
    out, movers = pd.read_csv(tmp_path / "out.csv"), pd.read_csv(tmp_path / "movers.csv").sort_values("id")
    assert out.loc[out["previous_cluster"].isna(), "id"].fillna(0).sum() == 900 + 901 + 902
    stayed = out[out["cluster"] == out["previous_cluster"]]
    assert len(stayed) == 229 and (stayed["cluster_name"] == stayed["previous_cluster_name"]).all()
    assert movers[["id", "previous_cluster", "cluster"]].to_numpy().tolist() == [
        *([number, 1, 3] for number in range(1, 6)),
        *([number, 2, 1] for number in (121, 122)),
    ]
    assert "7 (3.0%) changed cluster" in somwizard(*command, "--id", "id")[1]
    assert "has no column “who”" in somwizard(*command, "--id", "who")[2]
    assert "--movers needs --id" in somwizard(*command, "--movers", tmp_path / "m.csv")[2]
    save_without_rows(analysis, project)
    status, _, error = somwizard(*command, "--id", "id")
    assert status != 0 and "saved without its rows" in error
