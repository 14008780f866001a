"""Keeping, reusing and never losing an analysis."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from engine.output.project_file import open_project
from engine.pipeline.recipe import load_recipe
from gui.window.faults import show_fault
from gui.window.system_check import missing_libraries
from gui.work.preferences import data_folder
from gui.work.recovery import orphaned_copy
from tests.driver import click, press, settle
from tests.samples import IRISES, customers, exported, saved


def score_to(app, source, goal):
    app.act("Score")
    app.choose(source)
    app.finish()
    dialog = app.dialog()
    press(dialog, "Export…")
    app.export(goal)
    summary = dialog.summary.toPlainText()
    press(dialog, "Close")
    return pd.read_csv(goal), summary


def test_the_whole_story_from_training_to_next_months_rows(trained, tmp_path):
    app = trained
    app.rename(0, "Everyday")
    app.rename(2, "Well-off")
    assert app.results.rows.view.rows_model.text(0, 1) == "Well-off"
    app.select_clusters(1, 2)
    click(app.results.clusters.merge_button)
    settle()
    app.export(tmp_path / "first.csv")
    app.act("Save")
    app.choose(tmp_path / "work.somw")
    app.act("Close")
    source = (tmp_path / "customers.csv").rename(tmp_path / "moved.csv")

    app.window.start.recent.itemActivated.emit(app.window.start.recent.item(0))
    settle()
    app.export(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()
    rows, _ = score_to(app, source, tmp_path / "same.csv")
    assert rows.pop("previous_cluster").equals(rows["cluster"])
    assert rows.pop("previous_cluster_name").equals(rows["cluster_name"])
    assert rows.equals(pd.read_csv(tmp_path / "first.csv").drop(columns="sample"))
    fresh = customers(200, seed=1).dropna()[["spending", "plan", "income"]]
    rows, summary = score_to(app, saved(fresh, tmp_path / "next.csv"), tmp_path / "scored.csv")
    assert rows.cluster_name.tolist() == [
        "Everyday" if plan == "basic" else "Well-off" for plan in fresh.plan
    ]
    assert "Well-off" in summary and "Trained on" in summary


def test_a_model_without_rows_opens_and_scores(trained, tmp_path):
    expected = exported(trained.analysis).cluster.tolist()
    trained.act("Save model without rows")
    trained.choose(tmp_path / "model.somw")
    assert "the same cluster as before" in trained.answer("OK")
    assert trained.document.unsaved
    trained.act("Open")
    trained.choose(tmp_path / "model.somw")
    trained.answer("Discard")
    assert trained.window.model_view.isVisible()
    assert score_to(trained, tmp_path / "customers.csv", tmp_path / "out.csv")[0].cluster.tolist() == expected


def test_closing_asks_about_unsaved_work(trained, tmp_path):
    trained.window.close()
    trained.answer("Cancel")
    assert trained.window.isVisible()
    trained.window.close()
    trained.answer("Save")
    trained.choose(tmp_path / "work.somw")
    assert not trained.window.isVisible()
    assert open_project(tmp_path / "work.somw").analysis.table.n_rows == 300


def test_a_report_and_a_recipe_are_saved_and_the_recipe_applied(trained, tmp_path):
    trained.rename(0, "Everyday")
    trained.act("Report")
    trained.dialog().accept()
    trained.choose(tmp_path / "report.html")
    assert "Everyday" in (tmp_path / "report.html").read_text(encoding="utf-8")
    trained.act("Save the recipe")
    trained.choose(tmp_path / "recipe.json")
    trained.act("Close")
    trained.answer("Discard")
    trained.load(saved(customers(seed=2), tmp_path / "other.csv"))
    trained.wizard.reject()
    trained.act("Apply a recipe")
    trained.choose(tmp_path / "recipe.json")
    assert trained.run().recipe == load_recipe(tmp_path / "recipe.json")
    assert trained.analysis.target.name == "plan"


def test_a_recipe_that_reads_the_table_otherwise_reads_it_again(app, somwizard, tmp_path):
    source = saved(customers().assign(region=lambda rows: rows.index % 4), tmp_path / "in.csv")
    (tmp_path / "r.json").write_text('{"reading": {"kinds": {"region": "category"}, "skip_rows": [3]}}')
    app.load(source)
    app.wizard.reject()
    app.act("Apply a recipe")
    app.choose(tmp_path / "r.json")
    app.finish()
    app.run()
    app.export(tmp_path / "window.csv")
    printed = somwizard("cluster", source, "--recipe", tmp_path / "r.json", "-o", tmp_path / "command.csv")[1]
    assert (tmp_path / "command.csv").read_bytes() == (tmp_path / "window.csv").read_bytes()
    assert "Left out as the settings say: row 3." in printed


def test_a_kind_can_be_changed_later_and_the_roles_stay(trained):
    trained.act("Read the table again")
    trained.answer("Discard")
    page = trained.go_to("Column kinds")
    page.view.selectRow(1)
    page.kind.set_value("text")
    trained.finish()
    draft = trained.wizard.draft
    assert (draft.table.column("income").kind, draft.target.name) == ("text", "plan")


def test_a_cancelled_wizards_settings_outlive_an_edit(trained):
    trained.act("Wizard")
    trained.go_to("Test rows").seed.set_value(9)
    trained.wizard.reject()
    trained.rename(0, "Mine")
    assert trained.document.recipe.seed == 9


def test_opening_a_file_does_not_call_a_save_off(trained, tmp_path):
    trained.window.saving.write_project(tmp_path / "work.somw")
    trained.window.opening.open_path(IRISES)
    assert "Wait for" in trained.answer("OK")
    assert open_project(tmp_path / "work.somw").analysis.table.n_rows == 300


def test_a_dropped_file_and_each_example_open(app):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(IRISES)])
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *nothing))
    assert app.wizard.windowTitle() == "Open irises.csv"
    for title, rows in (("Penguins", 344), ("Irises", 150), ("Baskets", 200)):
        app.act(title)
        settle()
        assert app.wizard.draft.table.n_rows == rows and app.wizard.draft.target is not None


def test_an_unexpected_fault_is_shown_and_logged_and_the_work_can_be_saved(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", partial(show_fault, trained.window))
    trained.document.edit(lambda partition: 1 / 0)
    assert "ZeroDivisionError" in trained.dialog(QMessageBox).detailedText()
    trained.answer("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in (data_folder() / "faults.log").read_text()
    trained.act("Save")
    trained.choose(tmp_path / "work.somw")
    assert not trained.document.unsaved


def test_after_a_crash_the_unsaved_analysis_is_offered_back(app):
    script = (
        "import os; from tests.driver import *; from engine.output.project_file import open_model;"
        "app = Driver(); app.act('Irises'); app.run(); app.rename(0, 'Kept');"
        "copy = app.window.recovery.path;"
        # On a slow machine, a first copy is made before the rename.
        "wait_until(lambda: copy.exists() and open_model(copy).model.clusters[0].name); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).returncode == 9
    app.window.opening.offer_recovery(app.window.recovery, lambda: None)
    app.answer("Restore")
    assert app.analysis.model.clusters[0].name == "Kept"
    assert app.document.unsaved and orphaned_copy() is None


def test_a_missing_system_library_names_its_package():
    assert "apt-get install libnothing1" in missing_libraries({"libnothing.so.1": "libnothing1"})
