import re

import openpyxl
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.output.pictures.layers import column_key, layer_of
from gui.views.what_if_view import WhatIfView
from gui.widgets.rows import RowsView
from tests.driver import settle
from tests.order_lines import order_lines


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("ru_RU"))
    usual = QLocale()
    QLocale.setDefault(QLocale("ru_RU"))
    yield
    QLocale.setDefault(usual)


@pytest.fixture
def margins(app, tmp_path):
    """The window on a clustered workbook with a column of percentages."""
    book = openpyxl.Workbook()
    book.active.append(["size", "margin"])
    for row in range(40):
        book.active.append([1.5 + row * 7 % 11, 0.125 if row % 2 == 0 else 0.5])
        book.active.cell(row + 2, 2).number_format = "0.0%"
    book.save(tmp_path / "margins.xlsx")
    app.load(tmp_path / "margins.xlsx")
    app.run()
    return app


def test_a_workbooks_csv_and_clipboard_follow_the_locale(russian, margins, tmp_path):
    margins.export(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1].startswith("1,5;12,5%;")
    margins.act("Export")
    margins.page.format.set_value("clipboard")
    margins.finish()
    assert QApplication.clipboard().text().splitlines()[1].startswith("1,5\t12,5%\t")
    QApplication.clipboard().clear()
    view = margins.results.findChild(RowsView)
    view.selectRow(0)
    QTest.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert "1,5\t12,5%\t" in QApplication.clipboard().text()


def test_every_export_of_a_grouped_workbook_follows_the_locale(russian, app, tmp_path):
    order_lines(60).to_excel(tmp_path / "orders.xlsx", index=False, engine="openpyxl")
    app.load(tmp_path / "orders.xlsx")
    app.finish()
    app.run()
    for offer in range(4):
        app.act("Export")
        app.page.what.setCurrentIndex(offer)
        app.export(path := tmp_path / f"{offer}.csv")
        line = path.read_text("utf-8-sig").splitlines()[1]
        assert re.search(r";\d+,\d+(;|$)", line) and not re.search(r";\d+\.\d+(;|$)", line), line


def test_a_no_answer_code_can_be_taken_back_in_the_import_wizard(app, tmp_path):
    (tmp_path / "survey.csv").write_text("q1,q2\n" + "1,2\n3,99\n5,4\n99,1\n" * 5)
    app.preview(tmp_path / "survey.csv")
    model = app.go_to("Column kinds").model
    assert [model.index(line, 4).data() for line in (0, 1)] == ["99", "99"]
    model.setData(model.index(0, 4), "many")
    assert "not a list of numbers" in app.answer("OK")
    model.setData(model.index(0, 4), "")
    app.finish()
    assert [column.missing for column in app.document.loaded.table.columns] == [0, 5]


def test_the_views_show_a_percentage_as_one(margins):
    assert layer_of(margins.analysis, column_key("margin")).text(0).endswith("%")
    margins.open_tab("What if")
    model = margins.results.findChild(WhatIfView).model
    assert model.data(model.index(1, 1)) == "12.5%"
    model.setData(model.index(1, 1), "30")
    assert model.values["margin"] == 0.3
    settle()
