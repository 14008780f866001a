import numpy as np
import pandas as pd
import pytest

from engine.describe.blocks import Grid
from engine.describe.findings import findings_of
from engine.describe.target.drivers import find_drivers
from engine.describe.target.evaluation import evaluate, share_caught
from engine.describe.target.page import target_page
from engine.describe.target.rates import target_rates
from engine.features.settings import Split
from engine.output.pictures.layers import column_key, layer_of, layer_titles
from engine.output.pictures.sweep import sweep_of
from engine.output.project_file import open_model, save_project
from engine.pipeline.anonymous import anonymous_model
from engine.pipeline.project import Project
from engine.pipeline.what_if import values_of_row
from engine.som.cell_chances import cell_chances
from tests.samples import analysis_of, exported, scored_frame
from tests.shop import named_shop, shop, shoppers, texts_of


@pytest.fixture(scope="module")
def rising():
    """The chance of leaving rises with the calls, and has nothing to do with the rest."""
    rng = np.random.default_rng(0)
    calls = rng.integers(0, 6, 2000)
    left = np.where(rng.random(2000) < 0.02 + 0.14 * calls, "gone", "stays")
    frame = pd.DataFrame({"noise": rng.normal(size=2000).round(2), "calls": calls, "left": left})
    return analysis_of(frame, "left", split=Split(0.3))


def grids(analysis):
    return [block for block in target_page(analysis, findings_of(analysis)) if isinstance(block, Grid)]


def test_each_cluster_has_its_rate_lift_and_share_of_the_cases():
    assert texts_of(grids(named_shop())[0]) == [
        ["1  Thrifty", "50", "10%", "0.4×", "20%"],
        ["2  Seniors", "30", "20%", "0.8×", "24%"],
        ["3  Young", "20", "70%", "2.8×", "56%"],
        ["Whole table", "100", "25%", "1.0×", "100%"],
    ]


def test_the_rate_is_that_of_the_rarer_class_and_an_amount_has_its_mean():
    flipped = analysis_of(shoppers()[["Spend", "Left"]].replace({"Yes": "No", "No": "Yes"}), "Left")
    assert (target_rates(flipped).title, target_rates(flipped).overall) == ("Rate of “Left: no”", 0.25)
    assert target_rates(shop("Age")).values == pytest.approx([40, 70, 20, 45])
    assert target_rates(shop("Region")) is None


def test_accuracy_stands_beside_the_baseline_for_each_set():
    accuracy, rows = grids(shop())[2], exported(shop())
    right = (rows.predicted_Left == rows.Left).groupby(rows["sample"]).mean()
    assert accuracy.header == ["Accuracy", "Training rows", "Test rows"]
    assert texts_of(accuracy) == [
        ["The trained network", f"{right.train:.1%}", f"{right.test:.1%}"],
        ["Baseline: always “no”", "80.0%", "30.0%"],
    ]
    tested = rows[rows["sample"] == "test"]
    confusion = [
        [((tested.Left == true) & (tested.predicted_Left == said)).sum() for said in ("No", "Yes")]
        for true in ("No", "Yes")
    ]
    assert evaluate(shop()).confusion.tolist() == confusion


def test_the_baseline_of_an_amount_is_its_median():
    baseline = evaluate(shop("Age")).baseline
    assert (baseline.train, baseline.test) == pytest.approx((np.abs(shoppers().Age[:90] - 41).mean(), 21))


def test_the_drivers_come_in_order_with_their_extremes(rising):
    calls, noise = find_drivers(rising)
    assert (calls.column, calls.is_notable, noise.is_notable) == ("calls", True, False)
    (card,) = (driver for driver in find_drivers(shop()) if driver.column == "Card")
    assert (card.highest, card.lowest) == (("no", pytest.approx(19 / 70)), ("yes", pytest.approx(0.2)))
    (card,) = (driver for driver in find_drivers(shop("Age")) if driver.column == "Card")
    within = sum(ages.var(ddof=0) * len(ages) for _, ages in shoppers().groupby("Card").Age)
    assert card.strength == pytest.approx(1 - within / 98 / shoppers().Age.var())


def test_rows_of_equal_probability_share_their_cases():
    chances, cases = np.repeat([0.9, 0.5, 0.1], [10, 20, 70]), np.repeat([1, 0, 1, 0], [10, 10, 10, 70])
    assert share_caught(chances, cases == 1) == pytest.approx(15 / 20)


def test_the_probability_is_exported_mapped_and_scored_alike(rising, tmp_path):
    rows = exported(rising)
    by_calls = rows.groupby("calls").probability_left_gone.mean()
    assert by_calls.tolist() == pytest.approx(0.02 + 0.14 * np.arange(6), abs=0.07)
    assert (rows.predicted_left == "gone").equals(rows.probability_left_gone >= 0.5)
    layer = layer_of(rising, column_key("left"))
    assert layer.title == "Rate of “left: gone”"
    assert np.median(np.abs(layer.values[rows.cell.astype(int)] - rows.probability_left_gone)) < 0.001
    save_project(Project.of(rising), tmp_path / "a.somw")
    assert scored_frame(open_model(tmp_path / "a.somw"), rising.table).probability_left_gone.equals(
        rows.probability_left_gone
    )


def test_of_many_classes_the_predicted_ones_probability_is_exported():
    rows = exported(shop("Region"))
    assert rows.probability_Region.between(1 / 3, 1).all() and rows.probability_Region[80:].min() > 0.8


def test_cells_of_few_rows_borrow_and_pure_ones_need_not():
    weights = np.arange(3, dtype=np.float32)[:, None] ** 2
    pure = cell_chances(np.array([[10, 0], [0, 0], [0, 10]]), weights, None)
    assert pure[:, 0] == pytest.approx(np.array([10.05, 10.05, 0.05]) / 10.1)
    assert cell_chances(np.array([[1, 1], [1, 0], [0, 1]]), weights, None)[1, 0] == pytest.approx(3 / 5)


def test_a_model_without_rows_has_one_probability_for_each_pool(rising):
    model = anonymous_model(rising).model
    assert len(np.unique(model.predictor.chances, axis=0)) <= np.count_nonzero(model.hits >= 5)
    assert model.hits @ model.predictor.chances[:, 0] / model.hits.sum() == pytest.approx(0.37, abs=0.03)


def test_what_if_charts_the_rate_over_values_that_the_input_can_take(rising):
    noise, calls = rising.model.network.coding.inputs
    sweep = sweep_of(rising, values_of_row(rising, 0), calls)
    assert (sweep.title, sweep.steps.tolist()) == ("Probability of “left: gone”", [0, 1, 2, 3, 4, 5])
    assert sweep.heights[0] < 0.2 and sweep.heights[-1] > 0.55
    steps = sweep_of(rising, values_of_row(rising, 0), noise).steps
    assert set(steps) <= set(rising.table.column("noise").numbers) and (steps[0], steps[-1]) == (
        noise.low,
        noise.high,
    )


def test_the_maps_follow_the_profiles_order_and_show_no_traces():
    inputs = [line.name for line in findings_of(shop()).profiles if line.role == "input"]
    assert [title for title in layer_titles(shop()).values() if title in inputs] == inputs
    card = layer_of(shop(), column_key("Card"))
    assert not any("×" in card.text(cell) or "0.0000" in card.text(cell) for cell in range(len(card.values)))
