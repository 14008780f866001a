import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from engine.output.pictures.dendrogram import DENDROGRAM
from engine.output.pictures.ink import FOUND, MARKED
from engine.output.pictures.layers import CLUSTERS, U_MATRIX
from engine.output.project_file import open_model
from engine.som.lattice import Lattice
from gui.views.marks_bar import Kind
from gui.widgets.map_tile import MapTile
from tests.driver import press, settle
from tests.samples import customers, exported, saved, towns


@pytest.fixture
def maps(app, tmp_path):
    """The Maps view of sixty towns in three years."""
    app.load(saved(towns(), tmp_path / "towns.csv"))
    app.fix_count(2)
    app.run()
    app.open_tab("Maps")
    app.results.maps.pick([CLUSTERS, U_MATRIX])
    settle(0.2)
    return app.results.maps


def choose(field, text):
    field.setCurrentIndex(field.findText(text))
    settle(0.2)


def place_of(tile, cell):
    return QPoint(*tile.rendering.cells[cell].round().astype(int).tolist())


def outlined(tile, image, colour, scale=1):
    """The cells that have this colour on both their left and their right side."""

    def has_colour(x, y):
        near = (image.pixelColor(round(x * scale) + step, round(y * scale)) for step in range(-2, 3))
        wanted = np.array(QColor(colour).getRgb())
        return any(np.abs(wanted - pixel.getRgb()).max() < 40 for pixel in near)

    half = 0.45 * tile.rendering.unit
    places = enumerate(tile.rendering.cells)
    return {cell for cell, (x, y) in places if has_colour(x - half, y) and has_colour(x + half, y)}


def test_one_choice_names_the_towns_and_the_saved_picture_has_them_all(app, maps, tmp_path):
    assert not maps.marks.isVisible()
    choose(maps.marks.kind, "Row names")
    assert (maps.marks.names.currentText(), maps.marks.times.currentText()) == ("town", "year")
    choose(maps.marks.period, "2005")
    maps.tiles[CLUSTERS].resize(1100, 800)
    maps.tiles[CLUSTERS].save_as(tmp_path / "named.svg")
    settle()
    texts = set(re.findall(r"<!-- (.*?),? -->", (tmp_path / "named.svg").read_text(encoding="utf-8")))
    assert texts >= {*towns().town, "2005"}


def test_the_report_is_the_same_with_names_on_the_maps(app, maps, tmp_path):
    reports = []
    for kind in ("Colours only", "Row names"):
        choose(maps.marks.kind, kind)
        app.window.saving.write_report(tmp_path / "report.html")
        settle()
        reports.append((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert reports[0] == reports[1] and "Abton" not in reports[1]


def test_pointing_at_a_cell_lists_its_rows(app, maps):
    tile, rows = maps.tiles[CLUSTERS], exported(app.analysis)
    cell = int(np.flatnonzero(app.analysis.hits == 2)[0])
    names = [f"{row.town} ({row.year:.0f})" for row in rows[rows.cell == cell].itertuples()]
    QTest.mouseMove(tile, place_of(tile, cell))
    QApplication.sendEvent(tile, QHelpEvent(QEvent.Type.ToolTip, place_of(tile, cell), QPoint()))
    assert ", ".join(names) in maps.readout.text() and "\n".join(names) in QToolTip.text()
    QToolTip.hideText()
    settle(0.4)


def test_every_found_and_selected_row_is_marked_on_screen_and_when_saved(app, maps, tmp_path):
    panel, rows, tile = app.results.rows, exported(app.analysis), maps.tiles[CLUSTERS]
    model = panel.view.model()
    flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
    panel.view.selectionModel().select(QItemSelection(model.index(0, 0), model.index(4, 0)), flags)
    assert app.results.selection.marked == set(rows.cell[:5])
    panel.view.selectRow(7)
    assert outlined(tile, tile.grab().toImage(), MARKED) == {rows.cell[7]}
    panel.search.setText("acton")
    settle(0.3)
    tile.save_as(tmp_path / "found.png")
    settle()
    image, cells = QImage(tmp_path / "found.png"), set(rows[rows.town == "Acton"].cell)
    assert outlined(tile, tile.grab().toImage(), FOUND) == cells
    assert outlined(tile, image, FOUND, image.width() / tile.width()) == cells


def test_paths_start_with_those_that_moved_and_the_list_changes_them(app, maps):
    choose(maps.marks.kind, "Paths")
    assert [track.name for track in maps.marks.marks.tracks][:2] == ["Abton", "Acton"]
    press(maps, "Members…")
    dialog = app.dialog()
    dialog.changed_only.set_value(True)
    settle()
    assert dialog.count.text() == "Changed cluster: 2 of 60 members"
    press(dialog, "Copy the list")
    settle()
    assert [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()] == [
        "town",
        "Abton",
        "Acton",
    ]
    press(dialog, "Drop all paths")
    view = dialog.view
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(view.model().index(1, 0)).center()
    )
    settle()
    assert [track.name for track in maps.marks.marks.tracks] == ["Acton"]


def test_marks_follow_a_new_map_and_end_with_the_table(app, maps, tmp_path):
    choose(maps.marks.kind, "Row names")
    app.act("Wizard")
    page = app.go_to("Map")
    page.cells_x.set_value(3)
    page.cells_y.set_value(2)
    app.run()
    app.open_tab("Maps")
    assert set(maps.marks.marks.by_cell) == set(exported(app.analysis).query("year == 2010").cell)
    app.act("Save")
    app.choose(tmp_path / "towns.somw")
    app.load(saved(customers(), tmp_path / "customers.csv"))
    app.run()
    assert maps.marks.kind.value() == Kind.NOTHING and maps.marks.names.currentText() == "id"


def test_the_columns_that_the_user_picked_stay_for_a_new_map(app, maps):
    choose(maps.marks.kind, "Row names")
    QTest.keyClick(maps.marks.times, Qt.Key.Key_Home)
    QTest.keyClick(maps.marks.names, Qt.Key.Key_End)
    picked = maps.marks.names.value().name
    assert picked != "town"
    app.act("Wizard")
    app.fix_count(3)
    app.run()
    settle(0.2)
    assert maps.marks.columns == (app.analysis.table.column(picked), None)


def test_a_double_click_zooms_and_leaves_the_selection(app, maps):
    tile = maps.tiles[CLUSTERS]
    app.results.selection.select([0])
    QTest.mouseClick(tile, Qt.MouseButton.LeftButton, pos=place_of(tile, 20))
    QTest.mouseDClick(tile, Qt.MouseButton.LeftButton, pos=place_of(tile, 20))
    assert app.dialog().findChild(MapTile).height() > tile.height()
    assert app.results.selection.cells == {0}


def test_a_colour_scale_reaches_every_map_of_numbers(maps):
    actions = [action for menu in maps.findChildren(QMenu) for action in menu.actions()]
    next(action for action in actions if action.text() == "Greys, for print").trigger()
    settle(0.2)
    spreads = {}
    for key, tile in maps.tiles.items():
        x, y = tile.rendering.cells.astype(int).T
        spreads[key] = np.ptp(tile.rendering.pixels[y, x, :3], axis=1).max()
    assert spreads[U_MATRIX] < 15 < spreads[CLUSTERS]


def test_ward_brings_its_dendrogram_and_keeps_the_chosen_maps(app, maps):
    app.results.clusters.method.set_value("ward")
    settle(0.3)
    assert list(maps.tiles) == [CLUSTERS, DENDROGRAM, U_MATRIX]
    assert maps.tiles[DENDROGRAM].rendering is not None


def test_the_export_wizard_shows_how_well_gaps_are_filled_and_fills_them(trained, tmp_path):
    trained.act("Export")
    page = trained.page
    assert not page.trial.isVisible()
    page.fill_gaps.set_value(True)
    settle()
    assert re.search(r"income\s+8\s+292\s+off by [\d.]+\s+off by", page.trial.toPlainText())
    trained.export(tmp_path / "filled.csv")
    rows = pd.read_csv(tmp_path / "filled.csv")
    assert (rows.income.isna().sum(), rows.filled_income.isna().sum()) == (8, 0)

    trained.act("Score")
    trained.choose(saved(customers(100, seed=1), tmp_path / "new.csv"))
    trained.finish()
    press(trained.dialog(), "Export…")
    trained.page.fill_gaps.set_value(True)
    trained.export(tmp_path / "scored.csv")
    assert pd.read_csv(tmp_path / "scored.csv").filled_income.notna().all()


def test_a_table_without_gaps_is_not_offered_filling(app, maps):
    app.act("Export")
    assert not app.page.fill_gaps.isVisible()


def test_the_wizard_joins_the_edges_and_the_keys_walk_over_them(app, tmp_path):
    app.load(saved(towns(), tmp_path / "towns.csv"))
    page = app.go_to("Map")
    page.wrap.set_value(True)
    page.cells_x.set_value(6)
    page.cells_y.set_value(5)
    settle()
    assert "the map gets 6" in page.cells_y.accessibleDescription()
    assert app.run().model.network.lattice == Lattice(6, 6, "hex", wrap=True)
    app.open_tab("Maps")
    walked = []
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down):
        QTest.keyClick(app.results.maps.tiles[CLUSTERS], key)
        walked.append(app.results.selection.hovered)
    assert walked == [5, 35, 30, 0]
    app.act("Save")
    app.choose(tmp_path / "torus.somw")
    assert open_model(tmp_path / "torus.somw").model.network.lattice.wrap


@pytest.mark.parametrize(
    "size", [(1350, 700), (1264, 630), (895, 464)], ids=["1366x768", "1920x1080 at 150%", "1366x768 at 150%"]
)
def test_six_whole_maps_are_in_view_on_a_small_screen(trained, size):
    trained.open_tab("Maps")
    trained.window.resize(*size)
    settle(0.2)
    assert trained.window.size().toTuple() == size
    tiles = trained.results.maps.tiles.values()
    assert sum(tile.visibleRegion().boundingRect() == tile.rect() for tile in tiles) >= 6
    assert trained.results.rows.search.visibleRegion().boundingRect() == trained.results.rows.search.rect()


def test_ctrl_tab_goes_round_the_views_that_are_shown(app, maps):
    tabs, visited = app.results.tabs, []
    shown = [index for index in range(tabs.count()) if tabs.isTabVisible(index)]
    app.window.activateWindow()
    maps.tiles[CLUSTERS].setFocus()
    settle()
    for _ in shown:
        QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Tab, Qt.KeyboardModifier.ControlModifier)
        settle()
        visited.append(tabs.currentIndex())
    assert sorted(visited) == shown and len(shown) < tabs.count()
    backwards = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Backtab, backwards)
    assert tabs.currentIndex() == visited[-2]
