"""The import and export wizards."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QWizard

from engine.pipeline.recipe import Recipe
from engine.tables.reading import Reading
from tests.driver import Button, click, settle
from tests.engine.tables.sheets import save_sheet
from tests.samples import customers, saved


@pytest.fixture
def clustered(app, tmp_path):
    app.load(saved(customers(), tmp_path / "customers.csv"))
    app.run()
    return tmp_path / "customers.csv"


def test_the_preview_shows_the_guesses_and_follows_each_override(app, tmp_path):
    lines = ["Отчёт за год", "Город;Доход;Код", *(f"Казань {n};{n},5;{n % 3}" for n in range(40))]
    (tmp_path / "t.txt").write_bytes("\n".join(lines).encode("cp1251"))
    wizard = app.preview(tmp_path / "t.txt")
    page, shown = wizard.currentPage(), wizard.currentPage().preview.view.rows_model
    assert page.choices["encoding"].currentText() == "Guess: Cyrillic (1251)"
    assert page.choices["header_row"].currentText() == "Guess: Row 2"
    assert "Казань" in page.words.text() and shown.text(0, 0) == "Казань 0"
    page.choices["encoding"].set_value("cp866")
    settle()
    assert shown.text(0, 0) != "Казань 0"
    page.choices["encoding"].set_value("cp1251")
    settle()
    page.preview.view.selectRow(0)
    click(page.skip_button)
    settle()
    assert shown.text(0, 0) == "Казань 1"
    kinds = app.go_to("Column kinds")
    kinds.view.selectRow(2)
    kinds.kind.set_value("category")
    app.finish()
    assert app.document.recipe == Recipe(
        Reading(encoding="cp1251", skip_rows=(3,), kinds={"Код": "category"})
    )
    assert [column.kind for column in app.document.loaded.table.columns[1:]] == ["number", "category"]


def test_another_sheet_can_be_chosen(app, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        customers(30).to_excel(book, sheet_name="Old", index=False)
        customers(50).to_excel(book, sheet_name="New", index=False)
    page = app.preview(tmp_path / "book.xlsx").currentPage()
    assert page.preview.size_text.text() == "30 rows, 4 columns"
    page.choices["sheet"].set_value("New")
    app.finish()
    assert app.document.loaded.table.n_rows == 50


def test_an_unreadable_file_is_explained_and_the_analysis_stays(app, clustered, tmp_path):
    analysis = app.analysis
    (tmp_path / "photo.xlsx").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    app.act("Open")
    app.choose(tmp_path / "photo.xlsx")
    app.answer("Discard")
    assert "photo.xlsx" in app.page.problem.text()
    assert not app.wizard.button(Button.FinishButton).isEnabled()
    click(app.wizard.button(Button.CancelButton))
    assert app.analysis is analysis


def test_cells_come_from_the_clipboard_and_go_back_to_it(app):
    QApplication.clipboard().setText(customers(60).to_csv(sep="\t", index=False))
    app.act("Paste cells as a table")
    app.finish()
    app.run()
    app.act("Export")
    app.page.format.set_value("clipboard")
    app.finish()
    lines = QApplication.clipboard().text().splitlines()
    assert len(lines) == 61 and lines[0].startswith("id\tincome\tspending\tplan\tcluster\t")


def test_the_source_is_not_overwritten_unasked(app, clustered):
    before = clustered.read_bytes()
    app.export(clustered)
    assert "the table came from" in app.answer("Cancel")
    assert clustered.read_bytes() == before and app.dialogs(QWizard)


def test_a_typed_name_stays_when_another_table_is_chosen(app, clustered, tmp_path):
    app.act("Export")
    app.page.what.set_value(1)
    assert app.page.path == tmp_path / "customers clusters.xlsx"
    app.page.file.setText(str(tmp_path / "mine.csv"))
    app.page.what.set_value(2)
    app.finish()
    assert "hits" in pd.read_csv(tmp_path / "mine.csv")


def test_a_missing_folder_is_explained_before_writing(app, clustered, tmp_path):
    app.act("Export")
    app.page.file.setText(str(tmp_path / "nowhere" / "out.csv"))
    assert "does not exist" in app.page.problem.text()
    app.export(tmp_path / "out.parquet")
    assert len(pd.read_parquet(tmp_path / "out.parquet")) == 300


def test_hidden_rows_are_left_out_at_one_click(app, tmp_path):
    rows = [["size", "price"], *([n, n * n] for n in range(30))]
    page = app.preview(save_sheet(tmp_path / "book.xlsx", rows, hidden=[3, 4, 9])).currentPage()
    assert (
        page.skip_hidden.isVisible() and page.skip_hidden.text().replace("&", "") == "Leave out 3 hidden rows"
    )
    click(page.skip_hidden)
    app.finish()
    assert app.document.loaded.table.n_rows == 27
    assert app.document.recipe.reading == Reading(skip_hidden=True)


def test_a_guessed_code_page_is_called_a_guess_and_utf_8_can_be_chosen(app, tmp_path):
    rows = "".join(f"Besançon,{n}\n" for n in range(30))
    (tmp_path / "t.csv").write_bytes(f"town,size\n{rows}".encode() + b"\x96Nice,7\n")
    page = app.preview(tmp_path / "t.csv").currentPage()
    assert "only a guess" in page.words.text() and not page.skip_hidden.isVisible()
    page.choices["encoding"].set_value("utf-8")
    settle()
    assert page.preview.view.rows_model.text(0, 0) == "Besançon" and "guess" not in page.words.text()
    assert "shown as � in row 32" in page.preview.notes.toPlainText()
