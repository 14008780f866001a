"""Numbers typed or pasted with either decimal mark, on Russian, Czech and English systems."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QMessageBox, QTableView

from gui.widgets.number_box import NumberBox
from tests.driver import press, settle, type_in, wait_until
from tests.samples import IRISES
from wizards.clustering.intervals_model import EPOCHS, RADIUS, RATE
from wizards.clustering.roles_model import WEIGHT


@pytest.fixture(params=["ru_RU", "cs_CZ", "en_US"])
def mark(request):
    """Sets the system's locale, and gives its decimal mark."""
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield QLocale().decimalPoint()
    QLocale.setDefault(before)


def edit(view, row, column, text, paste=False, key=Qt.Key.Key_Return):
    index = view.model().index(row, column)
    view.setCurrentIndex(index)
    if view.indexWidget(index) is None:
        view.edit(index)
    editor = view.indexWidget(index)
    type_in(editor, text, paste)
    QTest.keyClick(editor, key)
    settle()


def test_both_marks_work_in_spin_boxes_and_tables(mark, app):
    app.load(IRISES)
    assert all(isinstance(box, NumberBox) for box in app.window.findChildren(QAbstractSpinBox))
    draft = app.wizard.draft
    for paste, sign, digit in ((False, ".", 5), (False, ",", 4), (True, ".", 3), (True, ",", 2)):
        edit(app.back_to("Column roles").view, 0, WEIGHT, f"1{sign}{digit}", paste)
        type_in(app.go_to("Test rows").share, f"12{sign}{digit}", paste)
        type_in(app.go_to("Stop conditions").threshold, f"0{sign}0{digit}", paste)
        view = app.go_to("Training").view
        edit(view, 0, RADIUS, f"2{sign}{digit}", paste)
        edit(view, 0, RATE, f"0{sign}0{digit}", paste)
        recipe, first = draft.recipe, draft.recipe.training.intervals[0]
        got = (draft.plans[0].weight, recipe.split.share, recipe.stop.threshold, first.radius, first.rate)
        assert got == pytest.approx(
            (1 + digit / 10, 0.12 + digit / 1000, digit / 100, 2 + digit / 10, digit / 100)
        )
    assert app.back_to("Stop conditions").threshold.text() == f"0{mark}02"


@pytest.mark.parametrize("paste", [False, True])
def test_an_unclear_number_is_refused_in_a_message_and_changes_nothing(mark, app, paste):
    app.load(IRISES)
    page, other = app.go_to("Stop conditions"), "." if mark == "," else ","
    for field, text, cause in (
        (page.threshold, f"1{other}500", "a fraction or thousands"),
        (page.threshold, f"0{mark}00001", "more than 4 decimals"),
        (page.epochs, f"2{other}5", "not a whole number"),
        (page.epochs, f"1{mark}000", "a fraction or thousands"),
        (page.epochs, "2500000", "from 1 to 100000"),
    ):
        before = field.value()
        type_in(field, text, paste)
        QTest.keyClick(field, Qt.Key.Key_Return)
        assert cause in app.answer("OK")
        assert field.value() == before and app.page is page
    for text in ("1 500", f"1{other}500"):
        page.epochs.set_value(7)
        type_in(page.epochs, text, paste)
        assert app.wizard.draft.recipe.stop.epochs == 1500


@pytest.mark.parametrize("way", ["tab", "shortcut"])
def test_no_way_of_leaving_a_field_lets_a_refusal_pass_unseen(app, way):
    app.load(IRISES).activateWindow()
    page = app.go_to("Test rows")
    type_in(page.seed, "2.5")
    if way == "tab":
        QTest.keyClick(page.seed, Qt.Key.Key_Tab)
    else:
        app.wizard.skip_to_run()
    assert app.answer("OK") == "“2.5” is not a whole number. The value stays 1."
    assert app.page is page and app.wizard.draft.recipe.seed == 1


def test_a_tables_editor_refuses_visibly_and_is_cancelled_quietly(app):
    app.load(IRISES).activateWindow()
    page = app.go_to("Training")
    edit(page.view, 0, EPOCHS, "2,5", key=Qt.Key.Key_Escape)
    assert not app.dialogs(QMessageBox)
    edit(page.view, 0, EPOCHS, "2,5")
    assert "not a whole number" in app.answer("OK")
    assert app.wizard.draft.recipe.training.intervals is None and not app.dialogs(QMessageBox)


def test_a_value_still_in_a_tables_editor_is_trained_with(app):
    app.load(IRISES).activateWindow()
    view = app.go_to("Training").view
    view.edit(view.model().index(0, EPOCHS))
    settle()
    type_in(view.indexWidget(view.model().index(0, EPOCHS)), "17")
    app.wizard.skip_to_run()
    assert app.run().recipe.training.intervals[0].epochs == 17


def test_what_if_reads_a_number_as_the_fields_do(mark, app):
    app.load(IRISES)
    app.run()
    app.open_tab("What if")
    model, other = app.results.what_if.model, "." if mark == "," else ","
    view, name = app.results.what_if.findChild(QTableView), model.inputs[0].name
    for text, value in (("2,5", 2.5), ("3.5", 3.5), ("1 234,5", 1234.5), (f"1{mark}234", 1.234)):
        edit(view, 0, 1, text)
        assert model.values[name] == value
    assert model.index(0, 1).data() == f"1{mark}234"
    edit(view, 0, 1, f"2{other}345", paste=True)
    assert "a fraction or thousands" in app.answer("OK")
    assert model.values[name] == 1.234 and not app.dialogs(QMessageBox)


def test_a_filters_value_is_read_as_the_fields_read_it(mark, app):
    press(app.load(IRISES), "Prepare the table…")
    settle()
    press(app.page, "Filter")
    page, other = app.page, ".,".replace(mark, "")
    editor = page.editors[-1]
    wait_until(lambda: not page.busy)
    editor.source.setCurrentText("Sepal length (cm)")
    for typed, number in (("5.5", "5.5"), ("5,5", "5.5"), (f"5{mark}500", "5.5"), ("5 500", "5500")):
        type_in(editor.compared.lineEdit(), typed)
        assert editor.formula.value() == f"[Sepal length (cm)] < {number}"
    type_in(editor.compared.lineEdit(), f"5{other}500")
    wait_until(lambda: not page.busy)
    assert "could be a fraction or thousands" in page.problem.text() and not page.isComplete()
