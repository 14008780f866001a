"""The commands on raw files, with the steps in a recipe."""

import json

import numpy as np
import pandas as pd
import pytest

from engine.compare.analyses import cross
from engine.output.export import clustered_rows
from engine.output.project_file import open_project, save_project
from engine.pipeline.project import Project
from engine.pipeline.recipe import Recipe
from engine.pipeline.run import analyse
from engine.prepare.steps import Filter, Group
from tests.order_lines import AGREEMENT, order_lines, survey
from tests.samples import adjusted_rand, customers, frame_of, saved, table_of

GROUP = {"step": "group", "by": ["Customer"], "date": "Day", "amount": "Sum", "order": "Invoice"}


@pytest.fixture
def run(somwizard, tmp_path):
    """A command on a frame. Gives its JSON, and the table that it wrote."""

    def command(name, frame, *options, **recipe):
        arguments = [name, saved(frame, tmp_path / "in.csv"), "--json", *options]
        if recipe:
            (tmp_path / "recipe.json").write_text(json.dumps(recipe))
            arguments += ["--recipe", tmp_path / "recipe.json"]
        if name == "score":
            arguments.insert(1, tmp_path / "saved.somw")
        if name != "inspect":
            arguments += ["-o", tmp_path / "out.csv"]
        if name == "cluster":
            arguments += ["--save", tmp_path / "saved.somw"]
        status, output, errors = somwizard(*arguments)
        if status:
            return output + errors, None
        return json.loads(output), None if name == "inspect" else pd.read_csv(tmp_path / "out.csv")

    return command


def test_order_lines_get_a_hint(run):
    for name in ("inspect", "cluster"):
        assert "150 customers" in " ".join(run(name, order_lines())[0]["notes"])
    result, _ = run("inspect", order_lines(), "--per-customer")
    assert [column["name"] for column in result["columns"] if column["role"] == "input"] == [
        "Recency",
        "Frequency",
        "Monetary",
    ]
    assert "No customer was found" in run("inspect", customers(), "--per-customer")[0]


@pytest.mark.parametrize("saving", [(), ("--without-rows",)])
def test_customers_are_clustered_and_a_later_raw_file_is_scored(run, tmp_path, saving):
    steps = [{"step": "filter", "formula": "[Pieces] < 9"}, GROUP]
    result, rows = run("cluster", order_lines(), "--clusters", 3, *saving, prepare=steps)
    assert result["rows"] == 150
    assert adjusted_rand(rows.cluster, np.arange(150) % 3) == 1

    later = order_lines(90, seed=1)
    later.loc[0, "Pieces"], later.loc[1, "Customer"] = 10, None
    _, scored = run("score", later, "--lines", tmp_path / "lines.csv")
    assert scored.cluster.tolist() == rows.cluster[:90].tolist()
    lines = pd.read_csv(tmp_path / "lines.csv")
    assert lines.Invoice.tolist() == later.Invoice.tolist()
    assert lines.flag[:2].tolist() == ["excluded", "unassigned"]
    assert lines.cluster[:2].isna().all()
    assert (lines.cluster == lines.Customer.map(scored.set_index("Customer").cluster))[2:].all()
    assert "no column “Sum”" in run("score", later.drop(columns="Sum"))[0]


def test_a_later_files_dates_are_read_as_the_first_files_were(run):
    def american(lines):
        return lines.assign(Day=lines.Day.dt.strftime("%m/%d/%Y"))

    run("cluster", american(order_lines()), prepare=[GROUP])
    later = order_lines().query("Customer in ('C0000', 'C0001')").drop_duplicates("Customer")
    result, scored = run("score", american(later.assign(Day=pd.to_datetime(["2025-01-02", "2025-01-05"]))))
    assert scored.Recency.tolist() == [3, 0]
    assert "These lines cover 4 days" in " ".join(result["notes"])


@pytest.mark.parametrize("label", [False, True])
def test_filtered_rows_keep_their_place_and_shape_nothing(run, label):
    frame = customers()
    frame.loc[[4, 9], "income"] = 1e6
    steps = [
        {"step": "column", "name": "Ratio", "formula": "[spending] / [income]"},
        {"step": "filter", "formula": "[income] < 200000", "label": label},
    ]
    result, rows = run("cluster", frame, prepare=steps)
    assert result["flags"]["excluded"] == 2
    assert np.flatnonzero(rows.flag == "excluded").tolist() == [4, 9]
    assert rows.cluster[[4, 9]].notna().tolist() == [label, label]
    assert rows["sample"][[4, 9]].isna().all()
    pd.testing.assert_frame_equal(run("score", frame)[1], rows.drop(columns="sample"))
    _, without = run("cluster", frame.drop([4, 9]), prepare=steps)
    assert rows.cell.drop([4, 9]).tolist() == without.cell.tolist()


def test_a_survey_in_words_gives_what_its_numbers_give(run):
    numbers, words = survey()
    first = run("inspect", words)[0]["columns"][0]
    assert (first["kind"], first["order"]) == ("category", list(AGREEMENT))
    assert first["missing"] == numbers.iloc[:, 0].isna().sum() > 0
    _, by_numbers = run("cluster", numbers, "--clusters", 3)
    result, by_words = run("cluster", words, "--clusters", 3)
    assert adjusted_rand(by_words.cluster, by_numbers.cluster) > 0.98
    pd.testing.assert_frame_equal(by_words[words.columns], words)
    assert all(
        "gree" in cluster["name"] and "gree" in cluster["description"] for cluster in result["segments"]
    )
    result, scored = run("score", words[:5])
    assert scored.cluster.tolist() == by_words.cluster[:5].tolist()
    assert not run("score", words)[0]["unseen_categories"]


def test_an_order_by_hand_and_a_point_that_training_never_saw(run):
    frame = pd.DataFrame(
        {"plan": ["basic", "plus", "gold", "?!"] * 10, "use": ["Never", "Rarely", "Always", "Never"] * 10}
    )
    columns = {"plan": {"order": ["basic", "plus", "gold"]}}
    result, _ = run("cluster", frame, columns=columns)
    assert "“?!” has no place in the order" in " ".join(result["notes"])
    result, scored = run("score", pd.DataFrame({"plan": ["plus"] * 2, "use": ["Rarely", "Often"]}))
    assert not result["unseen_categories"]
    assert scored.distance_to_cell[0] != scored.distance_to_cell[1]
    assert "order" not in run("inspect", frame, columns={"use": {"order": []}})[0]["columns"][1]
    assert "none of the column's values" in run("inspect", frame, columns={"use": {"order": ["a", "b"]}})[0]


def test_a_project_reopens_with_each_analysis_on_its_own_table(tmp_path):
    table = table_of(order_lines().assign(Mood=lambda lines: np.array(AGREEMENT)[lines.Pieces - 1]))
    by_customer = Recipe(prepare=(Group(("Customer",), "Day", "Sum"), Filter("[Recency] < 100")))
    project = Project.of(analyse(table, by_customer)).with_new(analyse(table, Recipe()))
    save_project(project, tmp_path / "two.somw")
    reopened = open_project(tmp_path / "two.somw")
    assert reopened.table.n_rows == table.n_rows
    assert reopened.analysis.table.column("Mood").order == AGREEMENT
    assert cross(*(kept.analysis for kept in reopened.analyses)).counts.sum() == table.n_rows
    for before, after in zip(project.analyses, reopened.analyses, strict=True):
        pd.testing.assert_frame_equal(
            *(frame_of(clustered_rows(kept.analysis).table) for kept in (before, after))
        )


def test_a_model_without_rows_keeps_its_formulas_its_date_and_its_ranks(run):
    words = survey()[1]
    words["Born"] = 1950 + 20 * (np.arange(len(words)) % 3)
    age = {"step": "column", "name": "Age", "formula": "YEAR(TODAY()) - [Born]", "today": "2020-05-01"}
    _, rows = run("cluster", words, "--clusters", 3, "--without-rows", prepare=[age])
    _, scored = run("score", words[:6])
    assert scored.Age.tolist() == [70, 50, 30] * 2
    assert scored.cluster.tolist() == rows.cluster[:6].tolist()
    assert "no column “Born”" in run("score", words.drop(columns="Born"))[0]
