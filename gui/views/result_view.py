"""The views of an analysis, under tabs, beside the list of its clusters."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QSplitter, QStackedWidget, QTabBar, QWidget

from engine.core.translation import later, tr
from engine.describe.briefing.quality_page import quality_page
from engine.describe.findings import Findings
from engine.describe.target.page import target_page
from engine.output.pictures.layers import column_key
from engine.pipeline.analysis import Analysis
from gui.views.cluster_panel import ClusterPanel
from gui.views.counts_view import CountsView
from gui.views.maps_view import MapsView
from gui.views.overview_view import OverviewView
from gui.views.profiles_view import ProfilesView
from gui.views.rows_panel import RowsPanel
from gui.views.what_if_view import WhatIfView
from gui.widgets.blocks import html_blocks
from gui.widgets.layouts import column, panel, row
from gui.widgets.map_tile import MapTile
from gui.widgets.rows_splitter import RowsSplitter
from gui.widgets.text import Sheet, html_paragraph
from gui.widgets.theme import SPACING
from gui.work.document import Document
from gui.work.selection import Selection


class Tab(StrEnum):
    """A view of an analysis, in the order of the tabs. The value is its anchor in docs/views.md."""

    OVERVIEW = "overview"
    MAPS = "maps"
    TABLE = "table"
    PROFILES = "profiles"
    TARGET = "target"
    WHAT_IF = "what-if"
    COUNTS = "how-many"
    QUALITY = "quality"


TABS = tuple(Tab)
TAB_TITLES = {
    Tab.OVERVIEW: later("Overview"),
    Tab.MAPS: later("Maps"),
    Tab.TABLE: later("Table"),
    Tab.PROFILES: later("Profiles"),
    Tab.TARGET: later("Target"),
    Tab.WHAT_IF: later("What if"),
    Tab.COUNTS: later("How many"),
    Tab.QUALITY: later("Quality"),
}
_TARGET_MAP = QSize(330, 360)
_WITH_ROWS = (Tab.MAPS, Tab.TABLE, Tab.WHAT_IF)


class ResultView(QSplitter):
    """Everything shown of an analysis: the cluster list, the tabs, and the rows beneath some of them."""

    def __init__(self, document: Document, export_shown: Callable[[], object]) -> None:
        super().__init__()
        self._document, self.selection = document, Selection(self)
        self._analysis: Analysis | None = None
        self._filled: set[Tab] = set()
        # Connected before the panels, so that the selection is cleared before they see a new map.
        document.changed.connect(self._show_analysis)
        self.clusters, self.rows = (
            ClusterPanel(document, self.selection),
            RowsPanel(self.selection, export_shown),
        )
        self.maps, self.profiles, self.what_if = (
            MapsView(self.selection),
            ProfilesView(document, self.selection),
            WhatIfView(),
        )
        self.overview = OverviewView(document, self.selection)
        self.target_map = MapTile("", tr("Map of the target"), self.selection)
        self.target_map.setMaximumSize(_TARGET_MAP)
        self.sheets = {tab: Sheet(str(TAB_TITLES[tab])) for tab in (Tab.TARGET, Tab.QUALITY)}
        self.counts = CountsView(document)
        self._pages: dict[Tab, QWidget] = {
            Tab.OVERVIEW: self.overview,
            Tab.TARGET: panel(row((self.sheets[Tab.TARGET], 2), (column((self.target_map, 9), None), 1))),
            Tab.MAPS: self.maps,
            Tab.PROFILES: self.profiles,
            Tab.WHAT_IF: self.what_if,
            Tab.COUNTS: self.counts,
            Tab.QUALITY: self.sheets[Tab.QUALITY],
        }
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName(tr("Views"))
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        for tab in TABS:
            self.tabs.addTab(str(TAB_TITLES[tab]))
        self._top = row(self.tabs, (self.overview.tools, 1))
        right = column(self._top, (RowsSplitter(self._stack, self.rows), 1))
        right.setContentsMargins(0, 0, SPACING, 0)
        self.addWidget(self.clusters)
        self.addWidget(panel(right))
        self.setStretchFactor(1, 1)
        self.setSizes([290, 1000])
        self.setChildrenCollapsible(False)

        for keys, step in (("Ctrl+Tab", 1), ("Ctrl+Shift+Tab", -1), ("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self._turn_tab, step))
        self.tabs.currentChanged.connect(self._show_tab)
        self.rows.row_picked.connect(self.what_if.start_from)
        document.labelled_changed.connect(self._show_rows)
        document.findings_changed.connect(lambda: self._outdate(*TABS))
        document.assessed.connect(lambda: self._outdate(Tab.OVERVIEW, Tab.QUALITY))

    @property
    def tab(self) -> Tab:
        return TABS[self.tabs.currentIndex()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_tools()

    def _place_tools(self) -> None:
        """The overview's tools go under the tabs where they would squeeze them."""
        needed = self.tabs.sizeHint().width() + self.overview.tools.sizeHint().width() + 3 * SPACING
        fits = needed <= self.width() - self.clusters.width()
        self._top.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def open_tab(self, tab: Tab) -> None:
        if self.tabs.isTabVisible(TABS.index(tab)):
            self.tabs.setCurrentIndex(TABS.index(tab))

    def _turn_tab(self, step: int) -> None:
        shown = [index for index in range(self.tabs.count()) if self.tabs.isTabVisible(index)]
        self.tabs.setCurrentIndex(shown[(shown.index(self.tabs.currentIndex()) + step) % len(shown)])

    def start_search(self) -> None:
        if self.tab not in _WITH_ROWS:
            self.open_tab(Tab.TABLE)
        self.rows.search.setFocus()
        self.rows.search.selectAll()

    def _show_analysis(self) -> None:
        former, self._analysis = self._analysis, (analysis := self._document.analysis)
        retrained = former is None or analysis is None or former.model.network is not analysis.model.network
        if retrained:
            with QSignalBlocker(self.selection):
                self.selection.clear()
            self.rows.search.clear()
        if analysis is None:
            return
        is_map = analysis.model.network.kind.has_lattice
        for tab in (Tab.MAPS, Tab.COUNTS):
            self.tabs.setTabVisible(TABS.index(tab), is_map)
        self.tabs.setTabVisible(TABS.index(Tab.TARGET), analysis.target is not None)
        if is_map:
            self.maps.show_analysis(analysis)
        self.target_map.setVisible(is_map and analysis.target is not None)
        if is_map and analysis.target is not None:
            self.target_map.key = column_key(analysis.target.name)
            self.target_map.show_analysis(analysis)
        self.what_if.show_analysis(analysis)
        if retrained:
            self.open_tab(Tab.OVERVIEW)

    def _show_rows(self) -> None:
        analysis, labelled = self._document.analysis, self._document.labelled
        if analysis is None or labelled is None:
            self.rows.clear()
        else:
            self.rows.show_rows(labelled, analysis.model, analysis.placement.cells)

    def _outdate(self, *tabs: Tab) -> None:
        self._filled -= set(tabs)
        self._show_tab()

    def _show_tab(self) -> None:
        tab = self.tab
        self.rows.setVisible(tab in _WITH_ROWS)
        self.overview.tools.setVisible(tab == Tab.OVERVIEW)
        self._place_tools()
        self._stack.setVisible(tab in self._pages)
        if tab in self._pages:
            self._stack.setCurrentWidget(self._pages[tab])
        # A page is filled when it is first seen, so that an edit redraws only the one in view.
        if tab not in self._filled and self._analysis is not None:
            self._filled.add(tab)
            self._fill(tab, self._analysis, self._document.findings)

    def _fill(self, tab: Tab, analysis: Analysis, findings: Findings | None) -> None:
        if tab == Tab.OVERVIEW:
            self.overview.fill()
        elif tab == Tab.PROFILES:
            self.profiles.fill()
        elif tab not in self.sheets:
            return
        elif findings is None:
            self.sheets[tab].show_parts([html_paragraph(tr("Working…"), faint=True)])
        elif tab == Tab.QUALITY:
            self.sheets[tab].show_parts(html_blocks(quality_page(analysis, self._document.assessment)))
        else:
            self.sheets[tab].show_parts(html_blocks(target_page(analysis, findings)))
