"""As many linked maps side by side as the user picks."""

import math
from functools import cache, partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QActionGroup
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
from engine.core.translation import tr, tr_in
from engine.describe.names import cluster_names
from engine.describe.row_names import rows_in_cell
from engine.output.pictures.colours import RAMPS
from engine.output.pictures.dendrogram import DENDROGRAM, dendrogram_picture
from engine.output.pictures.layers import CLUSTERS, HITS, U_MATRIX, column_key, layer_titles
from engine.output.pictures.maps import Look
from engine.pipeline.analysis import Analysis
from gui.views.marks_bar import Kind, MarksBar
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.map_tile import CHROME, MapTile, aspect_of
from gui.widgets.picture import SMALLEST, PictureView
from gui.widgets.text import clipped_label, label
from gui.widgets.theme import SPACING, icon
from gui.work.preferences import recall, remember
from gui.work.selection import Selection

_FIRST_PLANES = 9
_WIDEST_TILE = 1200
# How many maps are fitted into view. Marks need larger ones to be read.
_IN_VIEW, _MARKED_IN_VIEW = 6, 2


class MapsView(QWidget):
    """A board of map tiles that share one selection, with a list to pick them from."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._analysis: Analysis | None = None
        self._titles: dict[str, str] = {}
        self._ramp = recall("colour scale") if recall("colour scale") in RAMPS else ""
        self._sized_by_hand = False
        self.tiles: dict[str, PictureView] = {}
        self.marks = MarksBar()
        self.picker, self.readout = QListWidget(), clipped_label("hint")
        self.picker.setAccessibleName(tr("Maps to show"))
        self.picker.setMinimumSize(320, 260)
        self.picker.itemChanged.connect(self._sync_tiles)
        self.size_slider = QSlider(Qt.Orientation.Horizontal)
        self.size_slider.setAccessibleName(tr("Size of the maps"))
        self.size_slider.setRange(SMALLEST.width(), _WIDEST_TILE)
        self.size_slider.setSingleStep(40)
        self.size_slider.setFixedWidth(90)
        self.size_slider.valueChanged.connect(self._size_by_hand)
        self._board, self._area = QWidget(), QScrollArea()
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setAccessibleName(tr("Maps"))
        self._area.setWidget(self._board)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.viewport().installEventFilter(self)
        self.setLayout(
            column(
                row(
                    self._picker_button(),
                    self.marks.kind,
                    (self.readout, 1),
                    label(tr("Size")),
                    self.size_slider,
                ),
                self.marks,
                (self._area, 1),
            )
        )
        selection.pointed.connect(self._read_cell)
        self.marks.changed.connect(self._show_tiles)
        self.marks.kind.changed.connect(self._size_to_fit)

    def _picker_button(self) -> QPushButton:
        opener = QPushButton(icon("maps"), tr("Choose maps"))
        menu = QMenu(opener)
        action = QWidgetAction(menu)
        every = row(
            button(tr("All"), lambda: self.pick(list(self._titles))),
            button(tr_in("no maps", "None"), lambda: self.pick([])),
        )
        action.setDefaultWidget(panel(column(self.picker, every, margin=SPACING)))
        menu.addAction(action)
        scales, group = menu.addMenu(tr("Colour &scale")), QActionGroup(menu)
        for ramp, title in RAMPS.items():
            choice = scales.addAction(str(title), partial(self._use_ramp, ramp))
            choice.setCheckable(True)
            choice.setChecked(ramp == self._ramp)
            group.addAction(choice)
        menu.aboutToShow.connect(self.picker.setFocus)
        opener.setMenu(menu)
        return opener

    def show_analysis(self, analysis: Analysis) -> None:
        same_roles = self._analysis is not None and _roles(self._analysis) == _roles(analysis)
        self._analysis, former, titles = analysis, self._titles, layer_titles(analysis)
        if analysis.recipe.clustering.method == "ward":
            titles = {CLUSTERS: titles[CLUSTERS], DENDROGRAM: tr("Dendrogram"), **titles}
        self.marks.show_analysis(analysis)
        if list(titles) != list(former) or not same_roles:
            self._titles = titles
            self.picker.clear()
            for title in titles.values():
                self.picker.addItem(QListWidgetItem(title))
            trained = {column_key(plan.name) for plan in analysis.plans if plan.role in ("target", "input")}
            keys = [CLUSTERS, U_MATRIX, HITS, *[key for key in titles if key in trained][:_FIRST_PLANES]]
            same_maps = same_roles and set(titles) - {DENDROGRAM} == set(former) - {DENDROGRAM}
            self.pick([DENDROGRAM, *(self.tiles if same_maps else keys)])
        self._show_tiles()
        self._arrange()
        self._read_cell()

    def _show_tiles(self) -> None:
        for tile in self.tiles.values():
            self._show_tile(tile)

    def _show_tile(self, tile: PictureView) -> None:
        assert self._analysis is not None
        if isinstance(tile, MapTile):
            tile.show_analysis(self._analysis, Look(self._ramp, self.marks.marks))
        else:
            tile.show_picture(cache(partial(dendrogram_picture, self._analysis)))

    def _use_ramp(self, ramp: str) -> None:
        self._ramp = ramp
        remember("colour scale", ramp)
        self._show_tiles()

    def pick(self, keys: list[str]) -> None:
        with QSignalBlocker(self.picker):
            for index, key in enumerate(self._titles):
                self.picker.item(index).setCheckState(
                    Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked
                )
        self._sync_tiles()

    def _sync_tiles(self) -> None:
        assert self._analysis is not None
        former, self.tiles = self.tiles, {}
        for index, (key, title) in enumerate(self._titles.items()):
            if self.picker.item(index).checkState() == Qt.CheckState.Checked:
                if (tile := former.pop(key, None)) is None:
                    tile = (
                        PictureView(title)
                        if key == DENDROGRAM
                        else MapTile(key, title, self._selection, self._rows_in)
                    )
                    tile.setParent(self._board)
                    self._show_tile(tile)
                    tile.show()
                self.tiles[key] = tile
        for tile in former.values():
            tile.hide()
            tile.deleteLater()
        self._arrange()

    def _size_by_hand(self) -> None:
        self._sized_by_hand = True
        self._arrange()

    def _size_to_fit(self) -> None:
        self._sized_by_hand = False
        self._arrange()

    def _arrange(self) -> None:
        if self._analysis is None:
            return
        room, aspect = self._area.viewport().size(), aspect_of(self._analysis.model.network.lattice)
        if self._sized_by_hand:
            across = max(1, (room.width() + SPACING) // (self.size_slider.value() + SPACING))
            size = _tile_size(room, across, 1, aspect)
        else:
            wanted = _IN_VIEW if self.marks.kind.value() == Kind.NOTHING else _MARKED_IN_VIEW
            across, size = _best_fit(room, wanted, len(self.tiles), aspect)
            with QSignalBlocker(self.size_slider):
                self.size_slider.setValue(size.width())
        width, height = size.width(), size.height()
        for index, tile in enumerate(self.tiles.values()):
            line, place = divmod(index, across)
            tile.setGeometry(place * (width + SPACING), line * (height + SPACING), width, height)
        self._board.resize(room.width(), math.ceil(len(self.tiles) / across) * (height + SPACING) - SPACING)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _rows_in(self, cell: int) -> list[str]:
        return [] if self._analysis is None else rows_in_cell(self._analysis, cell, *self.marks.columns)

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
        names = ", ".join(self._rows_in(cell)) if self.marks.columns[0] is not None else ""
        self.readout.setText(" · ".join(filter(None, (*parts, names))))


def _roles(analysis: Analysis) -> dict[str, str]:
    return {plan.name: plan.role for plan in analysis.plans}


def _tile_size(room: QSize, across: int, lines: int, aspect: float) -> QSize:
    """The size of tiles that fill the room's width, and of which so many lines are in view."""
    width = (room.width() + SPACING) // across - SPACING - 1
    height = round(aspect * (width - CHROME.width())) + CHROME.height()
    return QSize(width, min(height, (room.height() + SPACING) // lines - SPACING)).expandedTo(SMALLEST)


def _best_fit(room: QSize, wanted: int, count: int, aspect: float) -> tuple[int, QSize]:
    """The tiles in a line, and their size, that bring the `wanted` number of `count` maps into view.

    The maps are as large as can be, then as many, and then their tiles are as wide.
    """
    fits = []
    for across in range(1, max(1, (room.width() + SPACING) // (SMALLEST.width() + SPACING + 1)) + 1):
        lines = math.ceil(max(1, min(wanted, count)) / across)
        size = _tile_size(room, across, lines, aspect)
        in_view = min(across * ((room.height() + SPACING) // (size.height() + SPACING)), count)
        fits.append(((min(in_view, wanted), size.height(), in_view), across, size))
    return max(fits, key=lambda fit: fit[0])[1:]
