"""What is said about the clusters, the edits, and the model applied to other rows."""

import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.core.progress import unwatched
from engine.describe.findings import findings_of
from engine.describe.names import description, with_name
from engine.describe.target.evaluation import evaluate
from engine.features.settings import Split
from engine.output.export import cell_table, cluster_table, scored_rows
from engine.pipeline.prediction import holds_classes
from engine.pipeline.scoring import score
from engine.pipeline.what_if import try_rows, typed_number, values_of_row
from engine.tables.row_lists import parse_row_list, row_list_text
from engine.tables.table import number_column
from tests.samples import analysis_of, customers, exported, frame_of, names_of, table_of

THREE = Clustering(count=3)


@pytest.fixture(scope="module")
def analysis():
    return analysis_of(customers(), clustering=THREE)


def scored(analysis, frame):
    scoring = score(analysis.model, analysis.recipe, table_of(frame))
    return scoring, frame_of(scored_rows(analysis.model, scoring).table)


def test_the_export_has_the_users_columns_then_the_results(analysis):
    rows = exported(analysis)
    assert list(rows) == [
        *("id", "income", "spending", "plan", "cluster", "cluster_name", "cell", "cell_x", "cell_y"),
        *("distance_to_cell", "distance_to_cluster", "sample", "flag"),
    ]
    assert rows.cluster.value_counts().index.tolist() == [1, 2, 3]
    assert rows["sample"].value_counts().to_dict() == {"train": 285, "test": 15}
    assert rows.cell.equals(rows.cell_x + analysis.model.network.lattice.width * rows.cell_y)


def test_a_clusters_centre_is_the_mean_of_its_training_rows_cells(analysis):
    rows, network = exported(analysis), analysis.model.network
    weights = pd.DataFrame(network.weights[analysis.placement.cells])
    trained = rows["sample"] == "train"
    centres = weights[trained].groupby(rows.cluster[trained]).mean().loc[rows.cluster].to_numpy()
    [(_, coded, _)] = network.coded_passes(analysis.table, unwatched)
    assert rows.distance_to_cluster.to_numpy() == pytest.approx(coded.distances(centres), abs=1e-3)


def test_the_cells_are_exported_in_original_units(analysis):
    cells, rows = frame_of(cell_table(analysis)), exported(analysis)
    assert list(cells) == ["cell", "cell_x", "cell_y", "cluster", "hits", "income", "spending", "plan"]
    assert cells.hits.sum() == len(rows)
    own = cells.iloc[rows.cell]
    assert np.abs(own.spending.to_numpy() - rows.spending).mean() < 3
    assert own.plan.tolist() == rows.plan.tolist()


def test_names_and_sentences_say_what_sets_a_cluster_apart():
    frame = customers().drop(columns="plan").rename(columns={"income": "income (k$)"})
    analysis = analysis_of(frame, clustering=THREE)
    names = names_of(analysis)
    assert "low income" in names[0].lower() and "k$" not in names[0]
    assert names[1].lower() in ("low spending, high income", "high income, low spending")
    assert "high spending (mean 8" in description(analysis.model.clusters[2])


def test_a_name_does_not_say_one_thing_twice():
    frame = customers().drop(columns="plan").assign(SPENDING_TOTAL=lambda rows: 12 * rows.spending)
    names = names_of(analysis_of(frame.drop(columns="income"), clustering=THREE))
    assert names == ("Medium spending", "Low spending", "High spending")


def test_the_few_highest_are_told_from_the_merely_high():
    spending = np.repeat([10, 50, 100], [200, 160, 30]) + np.random.default_rng(0).normal(size=390)
    names = names_of(analysis_of(pd.DataFrame({"spending": spending}), clustering=THREE))
    assert names == ("Low spending", "High spending", "Very high spending")


def test_clusters_that_differ_only_in_degree_are_named_by_which_is_highest():
    spending = np.repeat([10, 50, 100, 200], [200, 160, 16, 14]) + np.random.default_rng(0).normal(
        0, 0.1, 390
    )
    names = names_of(analysis_of(pd.DataFrame({"spending": spending}), clustering=Clustering(count=4)))
    assert names[2:] == ("Very high spending", "Highest spending")


@pytest.mark.parametrize("seed", range(4))
def test_the_largest_of_a_few_dozen_towns_is_no_segment_of_its_own(seed):
    rng = np.random.default_rng(seed)
    people = np.append(rng.lognormal(11.5, 0.45, 75), 1.3e6)
    frame = pd.DataFrame({name: people * rng.normal(1, 0.02, 76) for name in "abcde"})
    assert min(item.rows for item in analysis_of(frame).model.clusters) > 1


def test_profiles_agree_with_plain_statistics(analysis):
    rows = exported(analysis)
    income, _, plan = analysis.profiles("input")
    by_cluster = rows.groupby("cluster").income
    assert income.means == pytest.approx([*by_cluster.mean(), rows.income.mean()])
    assert income.spreads == pytest.approx([*by_cluster.std(), rows.income.std()])
    own, rest = (rows.income[chosen].dropna().to_numpy() for chosen in (rows.cluster == 2, rows.cluster != 2))
    assert income.effects[1] == pytest.approx(np.sign(own[:, None] - rest).mean(), abs=0.02)
    assert [plan.levels[plan.marked(cluster).level] for cluster in range(3)] == ["basic", "plus", "gold"]
    assert frame_of(cluster_table(analysis)).income.tolist() == pytest.approx(by_cluster.mean().tolist())


def test_noise_ranks_last_and_typical_rows_lie_near_their_centre():
    frame = customers().assign(noise=np.random.default_rng(1).normal(size=300))
    analysis = analysis_of(frame, clustering=THREE)
    findings, rows = findings_of(analysis), exported(analysis)
    assert findings.profiles[-1].name == "noise"
    for cluster, typical in enumerate(findings.typical_rows, 1):
        nearest = rows[rows.cluster == cluster].dropna().distance_to_cluster.nsmallest(3)
        assert typical.tolist() == nearest.index.tolist()


def test_a_number_as_target_gets_an_error_for_each_set():
    analysis = analysis_of(customers(), "spending", split=Split(0.3))
    evaluation, rows = evaluate(analysis), exported(analysis)
    misses = (rows.predicted_spending - rows.spending).abs().groupby(rows["sample"]).mean()
    assert (evaluation.fits[0].train, evaluation.fits[0].test) == pytest.approx((misses.train, misses.test))
    assert evaluation.contingency.sum() == len(rows)


@pytest.mark.parametrize(
    ("values", "classes"),
    [(range(3), True), ((3, 4, 6, 8), True), (range(1, 31), True), (range(18, 66), False), ((0.5, 1), False)],
)
def test_codes_are_classes_and_ages_are_amounts(values, classes):
    assert holds_classes(number_column("target", np.repeat(np.array(values, float), 10))) == classes


def test_a_merge_keeps_the_users_name_and_renumbers_by_size(analysis):
    named = analysis.with_edit(analysis.model.partition.renamed(2, "Rich"))
    rows = exported(named.with_edit(named.model.partition.merged([1, 2])))
    assert rows.cluster_name.eq("Rich").tolist() == (rows.plan != "basic").tolist()
    assert rows.cluster.value_counts().index.tolist() == [1, 2]


def test_cells_move_to_a_new_cluster_with_a_colour_of_its_own(analysis):
    cell = analysis.hits.argmax()
    moved = analysis.with_edit(analysis.model.partition.moved(np.array([cell]), None))
    rows, colours = exported(moved), [item.colour for item in moved.model.clusters]
    assert (rows.cluster == 4).equals(rows.cell == cell)
    assert colours[:3] == [item.colour for item in analysis.model.clusters]
    assert len(set(colours)) == 4


def test_an_empty_name_brings_the_suggested_one_back(analysis):
    named = analysis.with_edit(analysis.model.partition.renamed(0, "Mine"))
    assert names_of(named.with_edit(named.model.partition.renamed(0, ""))) == names_of(analysis)


def test_two_clusters_cannot_share_a_name(analysis):
    with pytest.raises(UserError, match="already named"):
        with_name(with_name(analysis.model.partition, 0, "A"), 1, " A ")


def test_scoring_the_training_table_reproduces_its_export(analysis):
    assert scored(analysis, customers())[1].equals(exported(analysis).drop(columns="sample"))


def test_columns_are_matched_by_name_in_any_order_and_case(analysis):
    frame = customers(seed=1)
    other = frame[frame.columns[::-1]].rename(columns={"income": " INCOME"})
    assert scored(analysis, other)[1].cell.equals(scored(analysis, frame)[1].cell)


def test_a_missing_column_is_named(analysis):
    with pytest.raises(UserError, match="“spending”"):
        scored(analysis, customers().drop(columns="spending"))


def test_unseen_categories_far_rows_and_shares_are_reported(analysis):
    frame = customers(seed=1).query("plan == 'gold'").reset_index(drop=True)
    frame.loc[:1, "plan"], frame.loc[5, "spending"] = "platinum", 900
    scoring, rows = scored(analysis, frame)
    assert scoring.unseen == {"plan": 2}
    assert rows.flag[5] == "unusual"
    assert scoring.new_shares.tolist() == [0, 0, 1]
    assert scoring.old_shares == pytest.approx([0.5, 0.3, 0.2], abs=0.07)
    assert "“platinum”" in scoring.notes[1]
    assert "“spending” runs from" in scoring.notes[0]


def test_what_if_starts_at_the_rows_own_cell_and_follows_a_change():
    analysis = analysis_of(customers(), "plan", clustering=THREE)
    row = int(np.flatnonzero(exported(analysis).plan == "plus")[0])
    values = values_of_row(analysis, row)
    assert try_rows(analysis, values).cells[0] == analysis.placement.cells[row]
    swept = try_rows(analysis, values, analysis.model.network.coding.inputs[1])
    classes = np.array(analysis.model.predictor.target.classes)[swept.predicted.astype(int)]
    assert (classes[0], classes[-1]) == ("plus", "gold")


def test_a_typed_number_is_read_like_a_cell():
    assert [typed_number(text) for text in ("1 234,5", "−2.5", "7")] == [1234.5, -2.5, 7]
    assert pd.isna(typed_number(" "))
    with pytest.raises(UserError, match="not clearly a number"):
        typed_number("many")


def test_row_lists_are_read_and_written_as_people_type_them():
    assert row_list_text(parse_row_list("3; 7 – 9,12 3")) == "3, 7-9, 12"
    with pytest.raises(UserError, match="the limit"):
        parse_row_list("1-999999999")
