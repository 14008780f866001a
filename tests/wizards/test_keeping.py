"""A trained map is finished, is never dropped without a question, and is never trained twice."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWizard

from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.run import analyse
from engine.som.settings import Stop
from tests.driver import Button, click, press, settle, wait_until
from tests.samples import BASKETS, IRISES

WAYS_OUT = {
    "escape": lambda app: QTest.keyClick(app.wizard, Qt.Key.Key_Escape),
    "cancel": lambda app: click(app.wizard.button(Button.CancelButton)),
    "title bar": lambda app: app.wizard.close(),
    "window": lambda app: app.window.close(),
    "another file": lambda app: app.window.opening.open_path(BASKETS),
    "restart": lambda app: click(app.page.restart_button),
}


def finished_run(app):
    app.load(IRISES)
    run = app.go_to("Run").run
    wait_until(lambda: run.analysis)
    return run


def endless_run(app):
    app.load(IRISES)
    app.go_to("Stop conditions").epochs.set_value(100_000)
    run = app.go_to("Run").run
    wait_until(lambda: run.has_map)
    return run


def reopen_with(app, path, recipe):
    app.load(path).reject()
    app.window.opening.cluster(recipe)
    settle()


@pytest.mark.parametrize("way", WAYS_OUT)
def test_every_way_out_asks_and_can_keep_the_map(app, way):
    run = finished_run(app)
    analysis = run.analysis
    WAYS_OUT[way](app)
    assert "Keep the map" in app.answer("Cancel")
    assert run.analysis is analysis and app.page.name == "Run"
    WAYS_OUT[way](app)
    app.answer("Keep")
    assert app.analysis is analysis
    if way in ("window", "another file"):
        assert "not saved" in app.answer("Cancel")
    assert app.window.isVisible() and bool(app.dialogs(QWizard)) == (way == "restart")


def test_a_discarded_map_makes_way_for_the_other_file(app):
    finished_run(app)
    app.window.opening.open_path(BASKETS)
    app.answer("Discard")
    assert app.wizard.windowTitle() == "Open baskets.csv" and app.analysis is None


def test_a_map_can_be_kept_in_the_middle_of_its_run(app):
    endless_run(app)
    app.wizard.reject()
    app.answer("Keep")
    assert 0 < app.analysis.outcome.epochs < 100_000 and not app.dialogs()


def test_preparing_asks_about_a_map_that_was_left_halfway(app):
    endless_run(app)
    press(app.back_to("Column roles"), "Prepare the table…")
    assert "Keep the map" in app.answer("Keep")
    assert app.analysis.outcome.epochs > 0 and app.page.topic != "column-roles"


def test_preparing_keeps_a_finished_map(app):
    analysis = finished_run(app).analysis
    assert app.page.status.text().startswith("Training is complete")
    press(app.back_to("Column roles"), "Prepare the table…")
    assert app.analysis is analysis


def test_other_settings_train_again_only_after_a_question(app):
    first = finished_run(app).analysis
    app.back_to("Test rows").seed.set_value(2)
    press(app.wizard, "Run with defaults")
    assert "need a new training" in app.answer("Cancel")
    app.back_to("Test rows").seed.set_value(1)
    assert app.go_to("Run").run.analysis is first
    app.back_to("Test rows").seed.set_value(2)
    press(app.wizard, "Run with defaults")
    app.answer("Keep")
    app.finish()
    assert [kept.analysis.recipe.seed for kept in app.document.project.analyses] == [1, 2]


def test_back_during_a_run_loses_no_epoch(app):
    run = endless_run(app)
    app.back_to("Clusters")
    reached = run.record.last.epoch
    app.go_to("Run")
    assert run.record.last.epoch >= reached
    wait_until(lambda: run.record.last.epoch > reached)
    click(app.page.stop_button)
    analysis = wait_until(lambda: run.analysis)
    unbroken = analyse(analysis.table, analysis.recipe)
    assert (analysis.model.network.weights == unbroken.model.network.weights).all()


@pytest.mark.parametrize("stopped", [False, True])
def test_another_count_needs_no_training(app, stopped):
    run = endless_run(app) if stopped else finished_run(app)
    if stopped:
        click(app.page.stop_button)
    first = wait_until(lambda: run.analysis)
    app.back_to("Clusters")
    app.fix_count(5)
    second = app.run()
    assert second.model.network.weights is first.model.network.weights
    assert (len(second.model.partition), second.recipe.stop) == (5, first.recipe.stop)


def test_each_condition_at_its_offered_value_gives_a_finished_map(app):
    app.load(IRISES)
    page = app.go_to("Stop conditions")
    assert not page.after_ordering.isVisible()
    for field in (page.movement, *page.train.fields, *page.test.fields):
        field.tick.set_value(True)
        assert page.after_ordering.isVisible() and page.after_ordering.value()
        assert not analyse(app.wizard.draft.table, app.wizard.draft.recipe).outcome.unfinished
        field.tick.set_value(False)
    assert app.wizard.draft.recipe.stop == Stop()


def test_a_recipes_conditions_keep_their_meaning_and_an_unfinished_map_says_so(app):
    reopen_with(app, IRISES, Recipe(stop=Stop(movement=10)))
    page = app.go_to("Stop conditions")
    page.threshold.set_value(0.4)
    assert not page.after_ordering.value() and not app.wizard.draft.recipe.stop.after_ordering
    page = app.go_to("Run")
    settle()
    assert "The map is unfinished" in page.status.text()


def test_recognised_rows_are_counted_only_once_all_are_measured(app):
    run = endless_run(app)
    figure = app.page.figures.train_figures["recognised"]
    wait_until(lambda: figure.text().startswith("≈"))
    assert figure.text().endswith("%") and " of " not in figure.text()
    click(app.page.stop_button)
    errors = wait_until(lambda: run.analysis).outcome.train
    assert figure.text().startswith(f"{round(142 * errors.recognised)} of 142 (")


def test_a_released_recipes_reference_rows_become_the_spreadsheets(app):
    reopen_with(
        app, BASKETS, Recipe(network=Network("hamming", reference_rows=(5, 2))).with_role("Shopper", "info")
    )
    assert app.go_to("Map").patterns.text() == "6, 3"
    assert app.run().recipe.network == Network("hamming", pattern_rows=(6, 3))


def test_the_steps_at_the_side_are_clicked_and_halt_at_a_wrong_setting(app):
    wizard = app.load(IRISES)
    steps = {page.name: f"{number}   {page.name}" for number, page in enumerate(wizard.pages, 1)}
    press(wizard, steps["Training"])
    assert app.page.name == "Training"
    press(wizard, steps["Test rows"])
    app.page.method.set_value("stratified")
    press(wizard, steps["Run"])
    assert app.page.name == "Test rows"
    app.page.method.set_value("random")
    press(wizard, steps["Run"])
    assert app.page.name == "Run"
