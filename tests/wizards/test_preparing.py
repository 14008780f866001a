"""From a raw table to clusters and on to a later file, in the real window."""

import datetime

import numpy as np
import pandas as pd
from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest

from engine.describe.names import cluster_names
from engine.prepare.steps import Filter, Merge, Rename
from gui.views.score_dialog import ScoreDialog
from tests.driver import Button, click, press, settle, wait_until
from tests.order_lines import AGREEMENT, order_lines, survey
from tests.samples import adjusted_rand, customers, saved
from wizards.preparing.order_dialog import OrderDialog


def people(rows=200, seed=0):
    rng, kinds = np.random.default_rng(seed), np.arange(rows) % 2
    return pd.DataFrame(
        {
            "Year_Birth": np.array([1950, 1990])[kinds] + rng.integers(0, 8, rows),
            "Dt_Customer": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(200 * kinds + rng.integers(0, 60, rows), "D"),
            "Wine": np.array([500, 40])[kinds] + rng.integers(0, 30, rows),
            "Meat": np.array([300, 60])[kinds] + rng.integers(0, 30, rows),
        }
    )


def previewed(page):
    wait_until(lambda: not page.busy)
    settle()
    return page


def preparing(app, frame, tmp_path):
    app.load(saved(frame, tmp_path / "raw.csv"))
    press(app.page, "Prepare the table…")
    settle()
    return previewed(app.page)


def add(page, caption):
    press(page, caption)
    return previewed(page).editors[-1]


def tick(ticks, *texts):
    for text in texts:
        [item] = ticks.findItems(text, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(ticks.viewport(), Qt.MouseButton.LeftButton, pos=ticks.visualItemRect(item).center())


def go_on(app):
    previewed(app.page)
    app.finish()
    assert app.page.name == "Column roles"


def inputs(app):
    return [plan.name for plan in app.analysis.plans if plan.role == "input"]


def reopened_and_scored(app, frame, tmp_path):
    app.act("Save")
    app.choose(tmp_path / "saved.somw")
    app.act("Close")
    app.window.opening.open_path(tmp_path / "saved.somw")
    settle()
    app.act("Score")
    app.choose(saved(frame, tmp_path / "later.csv"))
    app.finish()


def clusters_of(app, placement):
    return app.analysis.model.partition.of_rows(placement.cells)


def test_order_lines_become_named_rfm_clusters_in_few_clicks(app, tmp_path):
    app.preview(saved(order_lines(), tmp_path / "lines.csv"))  # Open, and the file
    app.finish()
    assert "150 customers in “Customer”" in previewed(app.page).purpose.text()
    assert app.page.preview.view.rows_model.rowCount() == 150
    app.finish()  # Continue
    analysis = app.run()  # Run with defaults, and Finish
    assert inputs(app) == ["Recency", "Frequency", "Monetary"]
    assert adjusted_rand(analysis.membership.labels, np.arange(150) % 3) > 0.9
    assert all(any(word in name for word in inputs(app)) for name in cluster_names(analysis.model.partition))

    app.act("Export")
    app.page.what.setCurrentIndex(app.page.what.findText("original line", Qt.MatchFlag.MatchContains))
    app.export(tmp_path / "out.csv")
    lines = pd.read_csv(tmp_path / "out.csv")
    assert (
        lines.cluster.tolist()
        == (analysis.membership.labels[lines.Customer.str[1:].astype(int)] + 1).tolist()
    )

    reopened_and_scored(app, order_lines(60, seed=1), tmp_path)
    scored = clusters_of(app, app.dialog(ScoreDialog).scoring.placement)
    assert adjusted_rand(scored, analysis.membership.labels[:60]) > 0.9


def test_the_offer_can_be_declined_and_a_clean_table_never_meets_it(app, tmp_path):
    lines = order_lines(30)
    app.load(saved(lines, tmp_path / "lines.csv"))
    press(app.wizard, "Keep the rows as they are")
    settle()
    assert app.wizard.draft.table.n_rows == len(lines)
    app.wizard.reject()
    assert app.load(saved(customers(), tmp_path / "clean.csv")).currentPage().name == "Column roles"


def test_age_tenure_and_spend_need_no_typing(app, tmp_path):
    frame = people()
    page = preparing(app, frame, tmp_path)
    for sort in ("age", "days"):
        editor = add(page, "New column")
        editor.sort.set_value(sort)
        editor.today.setDate(QDate(2024, 1, 1))
    tick(add(page, "New column").parts, "Wine", "Meat")
    go_on(app)
    table = app.run().table
    assert inputs(app) == ["Wine", "Meat", "Age", "Days since Dt_Customer", "Total"]
    assert table.column("Age").numbers.tolist() == (2024 - frame.Year_Birth).tolist()
    assert (
        table.columns[-2].numbers.tolist()
        == (pd.Timestamp("2024-01-01") - frame.Dt_Customer).dt.days.tolist()
    )
    assert table.column("Total").numbers.tolist() == (frame.Wine + frame.Meat).tolist()
    assert app.analysis.recipe.prepare[0].today == datetime.date(2024, 1, 1)

    labels = app.analysis.membership.labels
    reopened_and_scored(app, frame[:7], tmp_path)
    assert clusters_of(app, app.dialog(ScoreDialog).scoring.placement).tolist() == labels[:7].tolist()
    app.dialog(ScoreDialog).reject()
    app.act("Score")
    app.choose(saved(frame.drop(columns="Dt_Customer"), tmp_path / "short.csv"))
    app.finish()
    assert "no column “Dt_Customer”" in app.answer("OK")


def test_a_formula_is_completed_and_its_fault_is_marked(app, tmp_path):
    page = preparing(app, people(), tmp_path)
    field = add(page, "New column").formula
    for typed, key in (("rou", Qt.Key.Key_Return), ("[wi", Qt.Key.Key_Tab)):
        QTest.keyClicks(field, typed)
        previewed(page)
        assert field.completer.popup().isVisible()
        QTest.keyClick(field.completer.popup(), key)
    QTest.keyClicks(field, "/[Maet];1)")
    assert field.value() == "ROUND([Wine]/[Maet];1)"
    assert "Did you mean “Meat”" in previewed(page).problem.text()
    assert [mark.cursor.selectedText() for mark in field.extraSelections()] == ["[Maet]"]
    assert not app.wizard.button(Button.FinishButton).isEnabled()
    field.setPlainText("[Wine] * 0,5")
    assert float(previewed(page).preview.view.rows_model.text(0, 0)) == people().Wine[0] / 2
    assert not field.extraSelections()
    app.wizard.reject()
    assert "will be lost" in app.answer("Discard")
    assert app.page.name == "Column roles"
    assert not app.document.recipe.prepare


def test_steps_are_built_moved_and_removed_and_roles_follow_a_rename(app, tmp_path):
    app.load(saved(customers(), tmp_path / "raw.csv"))
    app.set_role("target", "plan")
    press(app.page, "Prepare the table…")
    page = previewed(app.page)
    rename = add(page, "Rename a column")
    rename.source.setCurrentText("plan")
    QTest.keyClicks(rename.name, "Tier")
    merge = add(page, "Merge values")
    tick(merge.values, "gold", "plus")
    keep = add(page, "Filter")
    keep.source.setCurrentText("spending")
    QTest.keyClicks(keep.compared, "70,5")
    assert f"{(customers().spending >= 70.5).sum()} rows left out" in previewed(page).preview.counts.text()
    press(page, "Up")
    page.list.setCurrentRow(0)
    add(page, "Filter")
    assert not page.isComplete()
    press(page, "Remove")
    page.list.setCurrentRow(2)
    press(page, "Up")
    press(page, "Up")
    assert "Step 1: raw.csv has no column “Tier”" in previewed(page).problem.text()
    press(page, "Down")
    go_on(app)
    recipe = app.wizard.draft.recipe
    assert recipe.prepare == (
        Rename("plan", "Tier"),
        Merge("Tier", ("gold", "plus"), "gold / plus"),
        Filter("[spending] < 70.5"),
    )
    assert recipe.target == "Tier"


def test_a_survey_in_words_is_ranked_and_can_be_ordered_by_hand(app, tmp_path):
    _, words = survey()
    words["Seat"] = np.array(["Floor", "Stalls", "Box"])[np.arange(len(words)) % 3]
    app.load(saved(words, tmp_path / "survey.csv"))
    roles, first = app.page.model, words.iloc[:, 0]
    assert roles.histogram(0).tolist() == [(first == answer).sum() for answer in AGREEMENT]
    assert roles.index(0, 2).data() == str((~first.isin(AGREEMENT)).sum())
    app.page.view.selectRow(4)
    click(app.page.order_button)
    dialog = app.dialog(OrderDialog)
    for caption in ("Down", "Down", "OK"):
        press(dialog, caption)
    analysis = app.run()
    assert [plan.order for plan in analysis.plans] == [*[AGREEMENT] * 4, ("Floor", "Stalls", "Box")]
    assert adjusted_rand(analysis.membership.labels, np.arange(len(words)) % 3) > 0.95
    for tab in range(app.results.tabs.count()):
        app.results.tabs.setCurrentIndex(tab)
        settle()
    reopened_and_scored(app, words[:9], tmp_path)
    scored = clusters_of(app, app.dialog(ScoreDialog).scoring.placement)
    assert scored.tolist() == analysis.membership.labels[:9].tolist()


def test_a_saved_recipe_prepares_another_table(app, tmp_path):
    app.load(saved(order_lines(), tmp_path / "lines.csv"))
    go_on(app)
    app.wizard.save_recipe(tmp_path / "recipe.json")
    settle()
    app.wizard.reject()
    app.load(saved(order_lines(45), tmp_path / "other.csv")).reject()
    app.window.opening.apply_recipe(tmp_path / "recipe.json")
    settle()
    assert app.run().table.n_rows == 45


def test_picked_rows_are_left_out_and_the_earlier_analysis_stays(app, tmp_path):
    app.load(saved(customers(), tmp_path / "raw.csv"))
    first = app.run()
    app.open_tab("Table")
    app.results.rows.view.selectRow(5)
    press(app.results.rows, "Leave out 1 row and train again")
    wait_until(lambda: app.page.name == "Run")
    app.finish()
    assert np.flatnonzero(app.analysis.placement.cells < 0).tolist() == [5]
    assert app.analysis.placement.flag_counts()["excluded"] == 1
    assert app.document.project.analyses[0].analysis is first

    app.document.change_project(lambda project: project.showing(1))
    app.act("Wizard")
    assert app.wizard.draft.table.is_data.all()
