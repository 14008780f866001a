"""The overview, the profiles and handing over, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.output.pictures.layers import column_key
from engine.output.project_file import save_project
from engine.pipeline.project import Project
from tests.driver import click, press, settle
from tests.shop import named_shop, shop, texts_of


@pytest.fixture
def opened(app, tmp_path):
    save_project(Project.of(named_shop()), tmp_path / "shop.somw")
    app.window.resize(1366, 700)
    app.window.opening.open_path(tmp_path / "shop.somw")
    settle(0.2)
    return app


def click_line(overview, position):
    place = overview.table.visualRect(overview.model.index(position, 0)).center()
    QTest.mouseClick(overview.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()


def recount(app, count):
    app.document.recluster(type(app.analysis.recipe.clustering)("kmeans", count))
    settle(0.2)


def test_the_first_screen_is_the_overview_and_the_amount_is_an_edit(opened):
    overview = opened.results.overview
    assert overview.isVisible() and overview.map.rendering and overview.chart.rendering
    assert "20% of the rows, “Young”, bring 80% of Spend" in overview.headlines.text()
    overview.amount.set_value(("Age",))
    assert [row[2] for row in texts_of(overview.model.grid)] == ["44%", "47%", "8.9%"]
    assert opened.document.unsaved
    opened.act("Undo")
    assert overview.amount.value() == ("Spend",) and not opened.document.unsaved


def test_eight_clusters_fit_a_laptops_screen(opened):
    recount(opened, 8)
    overview = opened.results.overview
    assert overview.model.rowCount() == 8 and opened.window.height() == 700
    assert overview.table.verticalScrollBar().maximum() == overview.table.horizontalScrollBar().maximum() == 0
    assert overview.chart.height() >= 150


def test_a_small_window_keeps_the_lines_and_the_card_readable(opened):
    overview = opened.results.overview
    opened.window.resize(895, 464)
    settle(0.2)
    assert overview.table.verticalScrollBar().maximum() == 0 and not overview.chart.isVisible()
    assert overview.table.columnWidth(5) >= 120 and overview.table.isColumnHidden(7)
    click_line(overview, 1)
    assert overview.card.isVisible() and overview.card.height() >= 120
    opened.window.resize(1366, 700)
    settle(0.2)
    assert (
        overview.headlines.isVisible() and overview.map.isVisible() and not overview.table.isColumnHidden(7)
    )


def test_a_cluster_shows_its_card_and_takes_a_note(opened):
    overview = opened.results.overview
    click_line(overview, 2)
    assert all(words in overview.card.toPlainText() for words in ("3 Young", "Main rule", "Person "))
    click(overview.note_button)
    opened.dialog().setTextValue("<b>Call</b> them")
    opened.dialog().accept()
    settle()
    opened.rename(2, "Students")
    assert "3 Students\n<b>Call</b> them" in overview.card.toPlainText()
    opened.act("Undo")
    opened.act("Undo")
    assert "Call" not in overview.card.toPlainText()
    press(overview, "Compare all")
    assert overview.chart.isVisible()


def test_profiles_copy_and_set_the_selection_against_the_rest(opened):
    profiles = opened.results.profiles
    opened.open_tab("Profiles")
    press(profiles, "Copy")
    header, left = (line.split("\t") for line in QApplication.clipboard().text().splitlines()[:2])
    assert header[2:] == ["Whole table", "1  Thrifty", "2  Seniors", "3  Young"]
    assert (left[0], left[2:]) == ("Left: yes", ["25%", "10%", "20%", "70%"])
    assert not profiles.of_selection.isEnabled()
    opened.results.selection.select(np.flatnonzero(shop().model.partition.of_cell != 1).tolist())
    profiles.of_selection.set_value(True)
    settle()
    assert [profiles.model.index(0, section).data() for section in (2, 3, 4)] == ["25%", "27%", "20%"]
    opened.results.selection.select(())
    assert profiles.model.index(0, 5).data() == "70%"


def test_a_new_count_keeps_the_columns_widths(opened):
    views = {"Table": opened.results.rows.view, "Profiles": opened.results.profiles.view}
    for count, (title, view) in enumerate(views.items(), 4):
        opened.open_tab(title)
        view.setColumnWidth(3, 222)
        recount(opened, count)
        assert view.columnWidth(3) == 222


def test_a_new_targets_map_is_ticked(opened):
    assert column_key("Region") not in opened.results.maps.tiles
    opened.document.trained(shop("Region"))
    settle()
    assert column_key("Region") in opened.results.maps.tiles
    assert "Region in each cluster" in opened.sheet_text("Target")
    assert opened.results.target_map.key == column_key("Region")


def test_the_reports_title_and_columns_are_asked_for_and_kept(opened, tmp_path):
    opened.act("Report")
    dialog = opened.dialog()
    dialog.title.setText("For the board")
    dialog.columns.findItems("Region", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    press(dialog, "Save…")
    opened.choose(tmp_path / "board.html")
    page = (tmp_path / "board.html").read_text(encoding="utf-8")
    assert "<h1>For the board</h1>" in page and "North" in page and "Typical members" not in page
    assert opened.analysis.briefing.information == ("Region",)


def test_all_pictures_go_to_a_new_folder(opened, tmp_path):
    (tmp_path / "shop pictures").mkdir()
    opened.act("Save all pictures")
    opened.choose(tmp_path)
    assert not list((tmp_path / "shop pictures").iterdir())
    assert (tmp_path / "shop pictures 2" / "02 Clusters.png").read_bytes().startswith(b"\x89PNG")
