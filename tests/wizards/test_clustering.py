import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWizard

from engine.pipeline.recipe import load_recipe
from gui.work.jobs import jobs_running
from tests.driver import Button, click, press, settle, wait_until
from tests.samples import BASKETS, IRISES, blobs, customers, exported, names_of, same_partition, saved
from wizards.clustering.intervals_model import EPOCHS
from wizards.clustering.roles_model import REASON, ROLE

PAGES = ["Column roles", "Test rows", "Map", "Stop conditions", "Training", "Clusters", "Run"]


@pytest.fixture
def source(tmp_path):
    return saved(customers(), tmp_path / "customers.csv")


def can_go_on(app):
    return app.wizard.button(Button.NextButton).isEnabled()


def long_run(app, source):
    app.load(source)
    app.go_to("Stop conditions").epochs.set_value(100_000)
    page = app.go_to("Run")
    wait_until(lambda: page.run.record.last)
    return page


def test_the_irises_from_the_file_to_the_export(app, tmp_path):
    app.load(IRISES)
    app.set_role("target", "Species")
    for name in PAGES[:-1]:
        app.go_to(name)
    app.fix_count(3)
    app.go_to("Run")
    app.finish()
    app.export(tmp_path / "irises.xlsx")
    rows = pd.read_excel(tmp_path / "irises.xlsx", engine="openpyxl")
    counts = pd.crosstab(rows.cluster, rows.Species)
    assert (len(rows), len(counts)) == (150, 3)
    assert counts.loc[counts.setosa.idxmax()].tolist() == [50, 0, 0]
    assert counts.idxmax().is_unique and counts.max().sum() >= 0.8 * 150


def test_roles_are_suggested_with_reasons_and_set_several_at_once(app, source):
    app.load(source)
    model = app.page.model
    assert [model.index(0, heading).data() for heading in (ROLE, REASON)] == [
        "Information",
        "free text or identifiers",
    ]
    app.set_role("input", "income", "spending")
    app.page.scaling.set_value("range")
    app.page.weight.set_value(2)
    app.set_role("unused", "id", "plan")
    plans = app.run().plans
    assert [(plan.role, plan.scaling, plan.weight) for plan in plans[1:3]] == [("input", "range", 2)] * 2
    assert list(exported(app.analysis))[:3] == ["income", "spending", "cluster"]


def test_a_wrong_setting_is_explained_on_its_page(app, source):
    app.load(source)
    app.set_role("info", "income", "spending", "plan")
    assert "at least one an input" in app.page.problem.text() and not can_go_on(app)
    app.set_role("input", "income")
    page = app.go_to("Test rows")
    page.method.set_value("stratified")
    assert "needs a target" in page.problem.text() and not can_go_on(app)
    page.method.set_value("ordered")
    page = app.go_to("Map")
    page.cells_x.set_value(500)
    page.cells_y.set_value(500)
    press(app.wizard, "Run with defaults")
    assert app.page is page and "the limit is 10,000" in page.problem.text()
    app.back_to("Test rows")
    assert app.go_to("Map").cells_y.value() == 500


def test_back_loses_nothing_and_the_wizard_reopens_as_it_was_left(app, source):
    app.load(source)
    app.go_to("Test rows").seed.set_value(77)
    app.go_to("Map").shape.set_value("rect")
    app.go_to("Stop conditions").movement.set_value(0.002)
    app.go_to("Training").mode.set_value("online")
    app.fix_count(4)
    recipe = app.wizard.draft.recipe
    app.back_to("Column roles")
    assert app.run().recipe == recipe
    app.act("Wizard")
    assert app.go_to("Test rows").seed.value() == 77
    assert app.go_to("Map").shape.value() == "rect"
    assert app.go_to("Stop conditions").movement.value() == 0.002
    assert app.go_to("Training").mode.value() == "online"
    assert app.go_to("Clusters").count.value() == 4


def test_the_epoch_limit_and_the_intervals_follow_each_other(app, source):
    app.load(source)
    model = app.go_to("Training").model
    model.setData(model.index(0, EPOCHS), 40)
    before = [stage.epochs for stage in model.stages]
    page = app.back_to("Stop conditions")
    assert page.epochs.value() == sum(before)
    page.epochs.set_value(2 * sum(before))
    assert [stage.epochs for stage in app.go_to("Training").model.stages] == [2 * each for each in before]
    assert app.run().outcome.epochs == 2 * sum(before)


def test_an_old_result_is_never_shown_for_new_settings(app, source):
    app.load(source)
    run = app.go_to("Run").run
    analysis = wait_until(lambda: run.analysis)
    app.back_to("Column roles")
    assert app.go_to("Run").run.analysis is analysis
    page = app.back_to("Map")
    page.cells_x.set_value(3)
    page.cells_y.set_value(5)
    press(app.wizard, "Run with defaults")
    app.answer("Discard")
    assert len(app.run().model.hits) == 15


def test_pause_resume_stop_and_train_further_give_a_recipe_that_repeats_them(
    app, source, somwizard, tmp_path
):
    page = long_run(app, source)
    click(page.pause_button)
    QTest.qWait(100)
    paused_at = page.run.record.last.epoch
    QTest.qWait(50)
    assert page.run.record.last.epoch == paused_at and "paused" in page.status.text()
    click(page.pause_button)
    wait_until(lambda: page.run.record.last.epoch > paused_at)
    click(page.stop_button)
    stopped = wait_until(lambda: page.run.analysis).outcome
    assert "You chose" in page.status.text()
    page.further_epochs.set_value(3)
    click(page.further_button)
    assert wait_until(lambda: page.run.analysis).outcome.epochs == stopped.epochs + 3
    press(app.wizard, "Save recipe…")
    app.choose(tmp_path / "recipe.json")
    app.finish()
    app.export(tmp_path / "window.csv")
    assert load_recipe(tmp_path / "recipe.json").columns["id"].role == "info"
    somwizard("cluster", source, "--recipe", tmp_path / "recipe.json", "-o", tmp_path / "command.csv")
    assert (tmp_path / "command.csv").read_bytes() == (tmp_path / "window.csv").read_bytes()


def test_a_run_shows_its_errors_curves_and_u_matrix_as_it_goes(app, source):
    page = long_run(app, source)
    wait_until(lambda: "Epoch" in page.status.text() and page.figures.u_matrix.lattice)
    assert all(figure.text().startswith("≈") for figure in page.figures.test_figures.values())
    assert [curve.name for curve in page.figures.charts["mean"].curves] == ["training", "test"]
    assert not app.wizard.button(Button.FinishButton).isEnabled()
    click(page.restart_button)
    press(app.dialog(QMessageBox), "Discard")
    assert page.run.record.last is None


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("way", ["escape", "close the window"])
def test_leaving_in_the_middle_of_a_run_ends_it(app, source, way, paused):
    page = long_run(app, source)
    if paused:
        click(page.pause_button)
    if way == "escape":
        QTest.keyClick(app.wizard, Qt.Key.Key_Escape)
    else:
        app.window.close()
    app.answer("Discard")
    assert not jobs_running() and not app.dialogs() and app.analysis is None


def test_the_keyboard_alone_gets_through_the_wizard(app, source):
    def key(name, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget(), name, modifier)
        settle()

    app.preview(source).activateWindow()
    settle()
    key(Qt.Key.Key_Return)
    key(Qt.Key.Key_Return)
    app.wizard.activateWindow()
    settle()
    while QApplication.focusWidget() is not app.page.view:
        key(Qt.Key.Key_Tab)
    for _ in range(3):
        key(Qt.Key.Key_Down)
    key(Qt.Key.Key_T, Qt.KeyboardModifier.AltModifier)
    settle(0.2)
    seen = []
    while app.dialogs(QWizard) and len(seen) < len(PAGES):
        seen.append(app.page.name)
        key(Qt.Key.Key_Return)
    assert seen == PAGES
    assert app.analysis.target.name == "plan"


@pytest.mark.parametrize("aid", ["conscience", "convex"])
def test_a_winner_only_layer_with_each_aid(app, tmp_path, aid):
    app.load(saved(blobs((70, 70, 70)), tmp_path / "blobs.csv"))
    app.set_role("target", "group")
    app.page.unit_rows.set_value(aid == "convex")
    page = app.go_to("Map")
    offered = [page.kind.model().item(position).isEnabled() for position in range(page.kind.count())]
    assert offered == [True, True, False, False]
    assert "“x0” is not one" in page.kind.model().item(2).toolTip()
    page.kind.set_value("layer")
    page.neurons.set_value(3)
    page = app.go_to("Training")
    assert page.conscience.isVisible() and not page.conscience.isEnabled()
    page.mode.set_value("online")
    assert page.convex.isVisible() and page.convex.isEnabled() == (aid == "convex")
    assert ("unit length" in page.convex.accessibleDescription()) == (aid != "convex")
    getattr(page, aid).set_value(True)
    assert "U-matrix" not in app.go_to("Run").purpose.text()
    rows = exported(app.run())
    assert same_partition(rows.cluster, rows.group)
    assert app.results.tab == "overview" and not app.results.tabs.isTabVisible(1)
    assert "Dead neurons\n0 of 3" in app.sheet_text("Quality")


@pytest.mark.parametrize("kind", ["maxnet", "hamming"])
def test_a_yes_no_network_is_trained_saved_and_scored(app, somwizard, tmp_path, kind):
    app.load(BASKETS)
    app.set_role("target", "Shopper")
    app.go_to("Map").kind.set_value(kind)
    assert app.run().model.network.kind.key == kind
    for tab in ("Table", "Profiles", "Target", "What if", "Quality"):
        app.open_tab(tab)
        settle()
    app.act("Save")
    app.choose(tmp_path / "p.somw")
    app.export(tmp_path / "window.csv")
    somwizard("score", tmp_path / "p.somw", BASKETS, "-o", tmp_path / "scored.csv")
    rows = pd.read_csv(tmp_path / "window.csv")
    assert pd.read_csv(tmp_path / "scored.csv").equals(rows.drop(columns="sample"))
    assert (rows.predicted_Shopper == rows.Shopper).mean() > 0.85


def test_pattern_rows_are_picked_for_a_hamming_network(app):
    app.load(BASKETS)
    app.set_role("info", "Shopper")
    page = app.go_to("Map")
    page.kind.set_value("hamming")
    assert "needs patterns" in page.problem.text()
    page.rows.selectRow(4)
    assert page.patterns.text() == "6"
    page.patterns.setText("6, 3")
    assert set(names_of(app.run())) == {"Like row 6", "Like row 3"}


@pytest.mark.parametrize("rule", ["lvq1", "lvq2", "lvq3"])
def test_lvq_is_offered_with_a_target_and_shown_before_and_after(app, rule):
    app.load(IRISES)
    assert not app.go_to("Clusters").rule.isVisible()
    app.back_to("Column roles")
    app.set_role("target", "Species")
    app.go_to("Clusters").rule.set_value(rule)
    app.run()
    text = app.sheet_text("Target")
    assert all(
        part in text for part in ("The trained network", f"After {rule.upper()}", "Confusion", "virginica")
    )


def test_clustering_by_threshold_is_a_method_on_the_cluster_page(app, tmp_path):
    app.load(saved(blobs(), tmp_path / "blobs.csv"))
    app.set_role("target", "group")
    page = app.go_to("Clusters")
    page.method.set_value("threshold")
    assert page.settings.output_threshold.isVisible() and not page.fixed.isVisible()
    rows = exported(app.run())
    assert same_partition(rows.cluster, rows.group)
