"""Kept analyses, rules and who moved, in the window."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.views.acting.compare_dialog import CompareDialog
from gui.views.acting.rules_dialog import RulesDialog
from gui.views.score_dialog import ScoreDialog
from tests.driver import click, press, settle
from tests.samples import customers, names_of, saved


def run_again(app, count):
    app.act("Wizard")
    app.fix_count(count)
    return app.run()


def type_name(app, name):
    dialog = app.dialog()
    dialog.setTextValue(name)
    dialog.accept()
    settle()


def score(app, path):
    app.act("Score")
    app.choose(path)
    app.finish()
    return app.dialog(ScoreDialog)


def test_analyses_are_switched_named_and_deleted(trained):
    trained.window.resize(1340, 700)
    bar, first = trained.window.menus.analyses, trained.analysis
    assert not bar.isVisible() and not trained.action("Delete this analysis").isEnabled()
    second = run_again(trained, 2)
    trained.act("Rename this analysis")
    type_name(trained, "<b>Two</b> & more")
    assert bar.isVisible()
    assert [bar.list.itemText(index) for index in range(bar.list.count())] == [
        "Analysis 1 (3 clusters)",
        "<b>Two</b> & more (2 clusters)",
    ]
    QTest.keyClick(bar.list, Qt.Key.Key_Up)
    settle()
    assert trained.analysis is first and trained.results.clusters.list.count() == 3
    trained.act("Delete this analysis")
    assert "Delete “Analysis 1”" in trained.answer("Cancel") and trained.analysis is first
    trained.act("Delete this analysis")
    trained.answer("Delete")
    assert trained.analysis is second and not bar.isVisible()


def test_a_comparison_carries_names_over_with_undo(trained):
    trained.rename(0, "Savers")
    sizes = [cluster.rows for cluster in trained.analysis.model.clusters]
    run_again(trained, 4)
    trained.act("Compare analyses")
    settle()
    dialog = trained.dialog(CompareDialog)
    text = dialog.sheet.toPlainText()
    assert "3 pairs of clusters match" in text and f"\n{sizes[2]}\n" in text
    assert "Automatic, 3 clusters" in text and "Automatic, 4 clusters" in text
    press(dialog, "Carry names over")
    settle()
    assert "Savers" in names_of(trained.analysis) and not dialog.carry_button.isEnabled()
    press(dialog, "Close")
    trained.act("Undo")
    assert "Savers" not in names_of(trained.analysis)


def test_the_rules_are_shown_and_copied(trained):
    trained.act("Rules")
    settle()
    dialog, sizes = trained.dialog(RulesDialog), trained.analysis.membership.sizes
    text = dialog.sheet.toPlainText()
    assert "100.0% of the rows (300 of 300)" in text and f"spending ≥ 70\n{sizes[2]}\n100%\n100%" in text
    press(dialog, "Copy as SQL")
    settle()
    assert 'WHEN CAST("spending" AS FLOAT) >= 70 THEN 3' in QApplication.clipboard().text()
    dialog.excel.set_value("ru")
    press(dialog, "Copy as Excel formula")
    settle()
    assert 'ЕСЛИ(ЕСЛИ(СЧЁТ(C2);C2>=70);3;"")' in QApplication.clipboard().text()
    assert "C (spending)" in dialog.status.text()


def test_repeated_identifiers_are_explained_and_the_rows_still_scored(trained, tmp_path):
    frame = customers()
    frame.loc[5, "id"] = frame.loc[2, "id"]
    dialog = score(trained, saved(frame, tmp_path / "next.csv"))
    assert "“C0-00002” is in rows 4, 7" in dialog.moves.sheet.toPlainText()
    assert "No input has drifted" in dialog.summary.toPlainText()
    press(dialog, "Export…")
    trained.export(tmp_path / "out.csv")
    assert "previous_cluster" not in pd.read_csv(tmp_path / "out.csv")


def test_the_lost_members_are_exported_with_their_clusters(trained, tmp_path):
    dialog = score(trained, saved(customers()[3:], tmp_path / "next.csv"))
    assert dialog.moves.identifier.value() == "id"
    press(dialog, "Export…")
    trained.page.what.setCurrentText("Lost members (3 rows)")
    trained.export(tmp_path / "lost.csv")
    lost = pd.read_csv(tmp_path / "lost.csv")
    assert lost["id"].tolist() == ["C0-00000", "C0-00001", "C0-00002"]
    assert lost["previous_cluster"].tolist() == (trained.analysis.membership.labels[:3] + 1).tolist()


def test_a_split_is_shown_everywhere_and_undone(trained):
    before, panel = trained.analysis, trained.results.clusters
    assert not panel.split_button.isEnabled()
    trained.select_clusters(2)
    click(panel.split_button)
    settle()
    assert panel.list.count() == 4 and names_of(trained.analysis)[:2] == names_of(before)[:2]
    assert set(trained.document.labelled.table.column("cluster").numbers) == {1, 2, 3, 4}
    trained.act("Undo")
    settle()
    assert trained.analysis is before and panel.list.count() == 3
