"""As many linked maps side by side as the user picks."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QWidget,
    QWidgetAction,
)

from engine.core.formatting import rows_text
from engine.core.translation import tr
from engine.describe.names import cluster_names
from engine.output.pictures.layers import CLUSTERS, HITS, U_MATRIX, column_key, layer_titles
from engine.pipeline.analysis import Analysis
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.map_tile import MapTile
from gui.widgets.text import clipped_label, label
from gui.widgets.theme import SPACING, icon
from gui.work.selection import Selection

_FIRST_PLANES = 9
_TILE_WIDTHS = (170, 300, 900)
_TILE_CHROME = 80


class MapsView(QWidget):
    """A board of map tiles that share one selection, with a list to pick them from."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._analysis: Analysis | None = None
        self._titles: dict[str, str] = {}
        self.tiles: dict[str, MapTile] = {}
        self.picker, self.readout = QListWidget(), clipped_label("hint")
        self.picker.setAccessibleName(tr("Maps to show"))
        self.picker.setMinimumSize(320, 360)
        self.picker.itemChanged.connect(self._sync_tiles)
        self.size_slider = QSlider(Qt.Orientation.Horizontal)
        self.size_slider.setAccessibleName(tr("Size of the maps"))
        self.size_slider.setRange(_TILE_WIDTHS[0], _TILE_WIDTHS[2])
        self.size_slider.setValue(_TILE_WIDTHS[1])
        self.size_slider.setSingleStep(40)
        self.size_slider.setFixedWidth(110)
        self.size_slider.valueChanged.connect(self._arrange)
        self._board, self._area = QWidget(), QScrollArea()
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setAccessibleName(tr("Maps"))
        self._area.setWidget(self._board)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.viewport().installEventFilter(self)
        self.setLayout(
            column(
                row(self._picker_button(), (self.readout, 1), label(tr("Size")), self.size_slider),
                (self._area, 1),
            )
        )
        selection.pointed.connect(self._read_cell)

    def _picker_button(self) -> QPushButton:
        opener = QPushButton(icon("maps"), tr("Choose maps"))
        menu = QMenu(opener)
        action = QWidgetAction(menu)
        every = row(
            button(tr("All"), lambda: self.pick(list(self._titles))),
            button(tr("None"), lambda: self.pick([])),
        )
        action.setDefaultWidget(panel(column(self.picker, every, margin=SPACING)))
        menu.addAction(action)
        menu.aboutToShow.connect(self.picker.setFocus)
        opener.setMenu(menu)
        return opener

    def show_analysis(self, analysis: Analysis) -> None:
        self._analysis, titles = analysis, layer_titles(analysis)
        if list(titles) != list(self._titles):
            self._titles = titles
            self.picker.clear()
            for title in titles.values():
                self.picker.addItem(QListWidgetItem(title))
            trained = {column_key(plan.name) for plan in analysis.plans if plan.role in ("target", "input")}
            self.pick([CLUSTERS, U_MATRIX, HITS, *[key for key in titles if key in trained][:_FIRST_PLANES]])
        for tile in self.tiles.values():
            tile.show_analysis(analysis)
        self._arrange()
        self._read_cell()

    def pick(self, keys: list[str]) -> None:
        self.picker.blockSignals(True)
        for index, key in enumerate(self._titles):
            self.picker.item(index).setCheckState(
                Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked
            )
        self.picker.blockSignals(False)
        self._sync_tiles()

    def _sync_tiles(self) -> None:
        assert self._analysis is not None
        former, self.tiles = self.tiles, {}
        for index, (key, title) in enumerate(self._titles.items()):
            if self.picker.item(index).checkState() == Qt.CheckState.Checked:
                if (tile := former.pop(key, None)) is None:
                    tile = MapTile(key, title, self._selection)
                    tile.setParent(self._board)
                    tile.show_analysis(self._analysis)
                    tile.show()
                self.tiles[key] = tile
        for tile in former.values():
            tile.hide()
            tile.deleteLater()
        self._arrange()

    def _arrange(self) -> None:
        if self._analysis is None:
            return
        room = self._area.viewport().width()
        across = max(1, (room + SPACING) // (self.size_slider.value() + SPACING))
        width = max((room - SPACING * (across - 1)) // across - 1, _TILE_WIDTHS[0])
        span_x, span_y = self._analysis.model.network.lattice.positions.max(axis=0) + 1
        height = round(min(max(span_y / span_x, 0.6), 1.1) * (width - 20)) + _TILE_CHROME
        # A whole map stays in view, so the first line needs no scrolling.
        height = min(height, max(self._area.viewport().height(), _TILE_WIDTHS[0]))
        for index, tile in enumerate(self.tiles.values()):
            line, place = divmod(index, across)
            tile.setGeometry(place * (width + SPACING), line * (height + SPACING), width, height)
        self._board.resize(room, math.ceil(len(self.tiles) / across) * (height + SPACING) - SPACING)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _read_cell(self) -> None:
        analysis, cell = self._analysis, self._selection.hovered
        if analysis is None or cell is None:
            self.readout.setText(
                tr("Point at a cell to read it. Click or drag to select; double-click to zoom.")
            )
            return
        lattice, partition = analysis.model.network.lattice, analysis.model.partition
        cluster = partition.of_cell[cell]
        parts = (
            tr("Cell {number} (x {x}, y {y})", number=cell, x=lattice.x[cell], y=lattice.y[cell]),
            rows_text(int(analysis.hits[cell])),
            tr("cluster {number}: {name}", number=cluster + 1, name=cluster_names(partition)[cluster]),
        )
        self.readout.setText(" · ".join(parts))
