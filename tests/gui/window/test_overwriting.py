"""No write destroys the source, the open project, other sheets or another window's edits unasked."""

import os
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from engine.output.project_file import open_project
from engine.pipeline.recipe import Recipe
from tests.driver import Driver, press, settle
from tests.order_lines import order_lines
from tests.samples import customers, saved


def workbook(path, *sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for sheet in sheets:
            customers(60).to_excel(book, sheet_name=sheet, index=False)
    return path


def save_as(app, path, action="Save project as"):
    app.act(action)
    if action == "Report":
        app.dialog().accept()
    app.choose(path)


def test_a_moved_project_still_knows_its_source_workbook(app, tmp_path):
    app.load(workbook(tmp_path / "clients.xlsx", "Clients", "Budget", "Notes"))
    app.run()
    save_as(app, tmp_path / "work.somw")
    app.act("Close")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    source, project = (
        shutil.move(tmp_path / name, elsewhere / name) for name in ("clients.xlsx", "work.somw")
    )
    before = source.read_bytes()
    app.act("Open")
    app.choose(project)
    app.export(source)
    assert app.answer("Cancel") == (
        "clients.xlsx seems to be the file that the table came from. Everything in it would be replaced. "
        "All its 3 sheets would be lost: “Clients”, “Budget” and “Notes”."
    )
    assert source.read_bytes() == before
    app.export(workbook(tmp_path / "clients.xlsx", "Other"))
    assert app.answer("Replace") == "clients.xlsx already exists."


def test_every_analysis_of_a_grouped_workbook_knows_its_source(app, tmp_path):
    with pd.ExcelWriter(source := tmp_path / "orders.xlsx", engine="openpyxl") as book:
        for sheet in ("2024", "2023"):
            order_lines(60).to_excel(book, sheet_name=sheet, index=False)
    app.load(source)
    app.finish()
    app.run()
    app.window.opening.cluster(Recipe())
    settle()
    app.run()
    save_as(app, project := tmp_path / "work.somw")
    app.act("Close")
    app.act("Open")
    app.choose(project)
    for kept, rows in zip(app.document.project.analyses, (60, len(order_lines(60))), strict=True):
        app.document.change_project(lambda project, kept=kept: replace(project, current_id=kept.id))
        settle()
        app.export(source)
        assert "the file that the table came from" in app.answer("Cancel")
        assert app.analysis.table.n_rows == rows
        app.wizard.reject()


def test_replacing_any_workbook_names_the_sheets_that_would_be_lost(trained, tmp_path):
    trained.export(workbook(tmp_path / "plans.xlsx", "2026", "2027"))
    assert "2 sheets would be lost: “2026” and “2027”" in trained.answer("Replace")
    assert "cluster" in pd.read_excel(tmp_path / "plans.xlsx", engine="openpyxl")


def test_a_project_under_the_sources_name_gets_its_own_ending(trained, tmp_path):
    source = tmp_path / "customers.csv"
    before = source.read_bytes()
    save_as(trained, source)
    assert source.read_bytes() == before
    assert open_project(tmp_path / "customers.csv.somw").table.n_rows == 300


def write_in_every_way(app, link_to, folder):
    """Aim each kind of file but a table or a project at another name of `link_to`, and give the messages."""
    messages = []
    tile = next(iter(app.results.maps.tiles.values()))
    ways = {
        "a.somw": "Save model without rows",
        "a.json": "Save the recipe",
        "a.html": "Report",
        "a.png": None,
    }
    for name, action in ways.items():
        os.link(link_to, folder / name)
        app.act(action) if action else tile.save()
        if action == "Report":
            app.dialog().accept()
        app.choose(folder / name)
        messages.append(app.answer("OK"))
    return messages


def test_only_a_table_can_replace_the_source(trained, tmp_path):
    source = tmp_path / "customers.csv"
    messages = write_in_every_way(trained, source, tmp_path)
    save_as(trained, tmp_path / "a.somw")
    messages.append(trained.answer("OK"))
    trained.act("Wizard")
    trained.wizard.choose_recipe_file()
    trained.choose(tmp_path / "a.json")
    messages.append(trained.answer("OK"))
    assert all("the file that the table came from" in message for message in messages)
    assert source.stat().st_nlink == 5


def test_only_a_project_can_replace_the_open_project(trained, tmp_path):
    save_as(trained, project := tmp_path / "work.somw")
    messages = write_in_every_way(trained, project, tmp_path)
    os.link(project, tmp_path / "a.csv")
    trained.export(tmp_path / "a.csv")
    messages.append(trained.answer("OK"))
    assert all("is the open project" in message for message in messages)
    assert project.stat().st_nlink == 6


@pytest.mark.parametrize("name", ["customers.csv", "next.csv"])
def test_a_scored_table_replaces_neither_source_unasked(trained, tmp_path, name):
    trained.act("Score")
    trained.choose(saved(customers(seed=1), tmp_path / "next.csv"))
    trained.finish()
    press(trained.dialog(), "Export…")
    trained.export(tmp_path / name)
    assert "is the file that the table came from" in trained.answer("Cancel")


def test_any_other_file_is_replaced_only_on_request(trained, tmp_path):
    (report := tmp_path / "old.html").write_text("mine")
    save_as(trained, report, "Report")
    assert trained.answer("Cancel") == "old.html already exists."
    assert report.read_text() == "mine"


def test_a_second_window_does_not_erase_the_first_ones_edits(trained, tmp_path):
    save_as(trained, project := tmp_path / "work.somw")
    second = Driver()
    second.window.opening.open_path(project)
    settle()
    trained.rename(0, "First")
    trained.act("Save")
    settle()
    second.rename(0, "Second")
    second.act("Save")
    assert "Another window or program has changed work.somw" in second.answer("Save as…")
    second.choose(tmp_path / "second.somw")
    second.close()
    names = [
        open_project(path).analysis.model.clusters[0].name for path in (project, tmp_path / "second.somw")
    ]
    assert names == ["First", "Second"]

    os.utime(project, (0, 0))  # as a syncing program does
    trained.rename(0, "Again")
    trained.act("Save")
    settle()
    assert not trained.dialogs(QMessageBox) and not trained.document.unsaved


def test_a_report_shows_rows_only_on_request(trained, tmp_path):
    row = trained.document.findings.typical_rows[0][:1]
    income = f">{trained.analysis.table.column('income').texts(row)[0]}<"
    save_as(trained, tmp_path / "plain.html", "Report")
    trained.act("Report")
    trained.dialog().with_rows.set_value(True)
    trained.dialog().accept()
    trained.choose(tmp_path / "rows.html")
    assert income not in (tmp_path / "plain.html").read_text(encoding="utf-8")
    assert income in (tmp_path / "rows.html").read_text(encoding="utf-8")
