import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog, QLabel

from engine.output.pictures.layers import CLUSTERS, HITS, SAMMON, U_MATRIX, column_key
from tests.driver import click, press, settle
from tests.samples import customers, exported, saved


def place_of(tile, cell):
    return QPoint(*tile.rendering.cells[cell].round().astype(int).tolist())


def shown_rows(app):
    return app.results.rows.view.rows_model.rows.tolist()


def recount(app, count):
    app.results.clusters.count.set_value(count)
    settle(0.25)


def test_the_first_maps_are_drawn_side_by_side(trained):
    tiles = trained.results.maps.tiles
    assert list(tiles)[:4] == [CLUSTERS, U_MATRIX, HITS, column_key("plan")]
    boxes = [tile.geometry() for tile in tiles.values()]
    assert not any(box.intersects(other) for index, box in enumerate(boxes) for other in boxes[:index])
    assert tiles[CLUSTERS].rendering is not None


def test_hover_click_table_and_export_agree_on_a_cell(trained, tmp_path):
    maps, rows = trained.results.maps, exported(trained.analysis)
    maps.pick([HITS, SAMMON])
    settle(0.2)
    cell, tile = int(rows.cell.mode()[0]), maps.tiles[HITS]
    own, drawn = rows[rows.cell == cell], tile.rendering
    QTest.mouseMove(tile, place_of(tile, cell))
    settle()
    where = f"Cell {cell} (x {own.cell_x.iloc[0]:.0f}, y {own.cell_y.iloc[0]:.0f}) · {len(own)} rows"
    assert maps.readout.text().startswith(where)
    QTest.mouseClick(tile, Qt.MouseButton.LeftButton, pos=place_of(tile, cell))
    settle()
    assert shown_rows(trained) == own.index.tolist()
    assert tile.rendering is drawn
    press(trained.results, "Export these rows…")
    trained.export(tmp_path / "selection.csv")
    assert pd.read_csv(tmp_path / "selection.csv").id.tolist() == own.id.tolist()


def test_the_table_sorts_searches_and_marks_a_rows_cell(trained):
    panel, rows = trained.results.rows, exported(trained.analysis)
    trained.select_clusters(1)
    panel.view.horizontalHeader().setSortIndicator(4, Qt.SortOrder.DescendingOrder)
    settle()
    expected = rows[rows.cluster == 2].sort_values("spending", ascending=False, kind="stable")
    assert shown_rows(trained) == expected.index.tolist()
    press(panel, "Show all")
    panel.search.setText("c0-00123")
    settle(0.3)
    assert shown_rows(trained) == [123]
    panel.view.selectRow(0)
    assert trained.results.selection.marked == {rows.cell[123]}


def test_a_new_count_changes_every_view_together_without_training(trained):
    results, network = trained.results, trained.analysis.model.network
    recount(trained, 5)
    assert trained.analysis.model.network is network
    assert len(results.maps.tiles[CLUSTERS].layer.classes) == results.clusters.list.count() == 5
    assert results.rows.view.rows_model.table.column("cluster").numbers.max() == 5
    trained.open_tab("Profiles")
    assert results.profiles.model.columnCount() == 3 + 5
    results.clusters.method.set_value("ward")
    settle(0.25)
    assert trained.analysis.recipe.clustering.method == "ward"


def test_edits_reach_the_map_and_can_be_undone(trained):
    panel, original = trained.results.clusters, trained.analysis
    trained.select_clusters(0)
    click(panel.colour_button)
    trained.dialog(QColorDialog).setCurrentColor(QColor("#123456"))
    trained.dialog(QColorDialog).accept()
    settle()
    assert trained.results.maps.tiles[CLUSTERS].layer.colours[0] == "#123456"
    cell = int(original.hits.argmax())
    trained.results.selection.select([cell])
    panel.move_button.menu().aboutToShow.emit()
    panel.move_button.menu().actions()[0].trigger()
    settle()
    assert np.flatnonzero(trained.analysis.model.partition.of_cell == 3).tolist() == [cell]
    trained.act("Undo")
    trained.act("Undo")
    assert trained.analysis is original
    trained.act("Redo")
    assert trained.analysis.model.clusters[0].colour == "#123456"


def test_edits_are_not_discarded_unasked(trained):
    trained.rename(0, "Mine")
    edited = trained.analysis
    recount(trained, 4)
    assert "replace your names" in trained.answer("Cancel")
    assert trained.analysis is edited and trained.results.clusters.count.value() == 3
    trained.act("Wizard")
    assert not trained.run().edited
    assert trained.document.project.analyses[0].analysis is edited


def test_what_if_follows_a_typed_value(trained):
    view = trained.results.what_if
    trained.open_tab("What if")
    for index, value in enumerate(["90", "85,5"]):
        view.model.setData(view.model.index(index, 1), value)
    settle()
    assert view.answer.text().startswith("Cluster 3") and "predicted plan: gold" in view.answer.text()
    assert view.chart.rendering is not None
    view.model.setData(view.model.index(0, 1), "lots")
    assert "not clearly a number" in trained.answer("OK")


def test_profiles_sort_by_what_sets_a_cluster_apart(trained):
    profiles = trained.results.profiles
    trained.open_tab("Profiles")
    profiles.view.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    effects = [abs(line.entries[0].effect) for line in profiles.model.lines]
    assert effects == sorted(effects, reverse=True)
    assert profiles.model.lines[-1].name == "spending"


def test_a_picture_zooms_copies_and_saves(trained, tmp_path):
    tile = trained.results.maps.tiles[CLUSTERS]
    QTest.keyClick(tile, Qt.Key.Key_Return)
    zoomed = trained.dialog()
    press(zoomed, "Copy")
    settle()
    assert QApplication.clipboard().image().width() > tile.width()
    press(zoomed, "Save…")
    trained.choose(tmp_path / "map.svg")
    assert b"<svg" in (tmp_path / "map.svg").read_bytes()


def test_markup_in_names_stays_text(app, tmp_path):
    name = "<b>income</b> & $x^$"
    app.load(saved(customers().rename(columns={"income": name}), tmp_path / "a&b.csv"))
    app.run()
    app.rename(0, "<h1>One</h1>")
    app.select_clusters(0)
    text = app.results.overview.card.toPlainText()
    assert name in text and "<h1>One</h1>" in text
    assert {label.textFormat() for label in app.results.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_the_dark_theme_reaches_the_pictures(trained):
    tile = trained.results.maps.tiles[CLUSTERS]
    assert tile.rendering.pixels[0, 0, 0] == 255
    trained.act("Dark")
    settle(0.2)
    assert tile.rendering.pixels[0, 0, 0] < 64
