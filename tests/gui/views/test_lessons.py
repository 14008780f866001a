"""The textbook's worked examples, entered and watched in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from gui.views.lesson.dialog import LessonDialog
from tests.driver import press, settle, type_in, wait_until
from tests.gui.window.test_access import heading_in_view, shared_shortcuts, unnamed
from tests.samples import BASKETS, IRISES


def opened(app):
    dialog = app.dialog(LessonDialog)
    settle()
    return dialog


def working(dialog):
    return " ".join(dialog.working.sheet.toPlainText().replace("−", "-").split())


def shown(view):
    model = view.model()
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


def rows_won(dialog):
    return sorted(int(line[0]) for line in shown(dialog.weights))


def type_over(view, row, values):
    for column, value in enumerate(values, 1):
        view.setCurrentIndex(view.model().index(row, column))
        QTest.keyClick(view, Qt.Key.Key_F2)
        editor = view.indexWidget(view.currentIndex())
        type_in(editor, value)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        settle()


def present_all(dialog):
    press(dialog, "Present all")
    wait_until(lambda: dialog.play_button.text() == "Present &all")


def test_the_maxnet_example_from_the_start_view(app):
    def winners():
        lines = shown(dialog.rows)
        return [" ".join(sorted("".join(line[1:]) for line in lines if line[0] == name)) for name in "AB"]

    press(app.window, "Textbook")
    dialog = opened(app)
    assert winners() == ["0001 0011 1001 1011", "0100 0110 1100 1110"]
    press(dialog, "Present the row")
    assert "Row 1 goes to B" in working(dialog)
    assert "Output 0.4 0.5 Round 1 0.2333 0.3667 Round 2 0.1111 0.2889" in working(dialog)
    assert "Before 0.2 0.3 0.3 0.2 After 0.35 0.4 0.15 0.1" in working(dialog)
    assert shown(dialog.weights)[1][1:] == ["0.35", "0.4", "0.15", "0.1"]
    assert winners() == ["0001 0010 0011 0111 1001 1011", "0100 0110 1000 1100 1101 1110"]


def test_the_hamming_example_as_shipped_and_as_entered(app, tmp_path):
    figures = "Output -4 -3 -2 Plus 5 1 2 3 Round 1 0 1 2.25"
    app.act("Hamming network")
    dialog = opened(app)
    press(dialog, "Present the row")
    assert "Row 1 goes to C" in working(dialog) and figures in working(dialog)

    for field in (dialog.n_neurons, dialog.n_inputs, dialog.n_rows):
        field.set_value(1)
    path = tmp_path / "patterns.csv"
    path.write_text("name;a;b;c;d;e\nfirst;+1;-1;-1;+1;+1\nsecond;-1;+1;-1;+1;-1\nthird;+1;-1;+1;-1;+1\n")
    press(dialog, "Load weights…")
    app.choose(path)
    type_over(dialog.rows, 0, ["1", "1", "+1", "-1", "-1"])
    press(dialog, "Present the row")
    assert "goes to third" in working(dialog) and figures in working(dialog)

    type_over(dialog.rows, 0, ["0"])
    assert "only +1 and −1" in app.answer("OK")
    assert shown(dialog.rows)[0][1] == "1"


def test_typed_weights_and_pasted_rows_learn(app):
    app.act("MAXNET layer")
    dialog = opened(app)
    type_over(dialog.weights, 0, ["0,4", "0.4", "0.1", "0.1"])
    QApplication.clipboard().setText("1\t1\t0\t0\n0\t0\t1\t1\n")
    dialog.activateWindow()
    dialog.rows.setFocus()
    settle()
    QTest.keyClick(dialog.rows, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert shown(dialog.rows) == [["A", "1", "1", "0", "0"], ["B", "0", "0", "1", "1"]]
    press(dialog, "Present the row")
    assert "After 0.45 0.45 0.05 0.05" in working(dialog)
    press(dialog, "Start again")
    assert shown(dialog.weights)[0][1:] == ["0.4", "0.4", "0.1", "0.1"]


def test_a_far_start_leaves_one_winner_until_it_has_a_conscience(app, monkeypatch):
    monkeypatch.setattr("gui.views.lesson.dialog._SLOWEST_MS", 1)
    app.act("Winner-only layer")
    dialog = opened(app)
    assert (unnamed(dialog), shared_shortcuts(dialog)) == ([], [])
    present_all(dialog)
    assert rows_won(dialog) == [0, 0, 12]
    press(dialog, "Start again")
    dialog.conscience.set_value(True)
    present_all(dialog)
    assert rows_won(dialog) == [4, 4, 4] and "sit out" in working(dialog)
    dialog.activateWindow()
    settle()
    QTest.keyClick(dialog, Qt.Key.Key_F1)
    assert heading_in_view(app) == "Step by step"


@pytest.mark.parametrize(
    ("kind", "path", "target"),
    [("layer", IRISES, "Species"), ("maxnet", BASKETS, "Shopper"), ("hamming", BASKETS, "Shopper")],
)
def test_a_trained_network_has_no_u_matrix_and_can_be_stepped_through(app, kind, path, target):
    app.load(path)
    app.set_role("target", target)
    app.go_to("Map").kind.set_value(kind)
    page = app.go_to("Run")
    settle()
    assert not page.figures.u_matrix.isVisible()
    assert not [text for text in page.findChildren(QLabel) if "U-matrix" in text.text()]
    analysis = app.run()
    app.act("Networks step by step")
    dialog = opened(app)
    assert len(shown(dialog.weights)) == len(analysis.model.network.weights)
    assert len(shown(dialog.rows)) == analysis.table.n_rows
    press(dialog, "Present the row")
    assert "goes to" in working(dialog) and app.analysis is analysis


def test_a_network_too_large_to_step_through_says_so_and_can_be_closed(app):
    app.load(IRISES)
    page = app.go_to("Map")
    page.kind.set_value("layer")
    page.neurons.set_value(40)
    app.run()
    app.act("Networks step by step")
    dialog = opened(app)
    assert any("too many neurons" in text.text() for text in dialog.findChildren(QLabel))
    assert not dialog.play_button.isEnabled()
    press(dialog, "Close")
    assert not app.dialogs(LessonDialog)
