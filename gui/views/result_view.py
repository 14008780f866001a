"""The views of an analysis, under tabs, beside the list of its clusters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from engine.describe.findings import Findings
from engine.output.pictures.charts import support_picture
from engine.pipeline.analysis import Analysis
from gui.views import findings_text
from gui.views.cluster_panel import ClusterPanel
from gui.views.maps_view import MapsView
from gui.views.profiles_view import ProfilesView
from gui.views.rows_panel import RowsPanel
from gui.views.what_if_view import WhatIfView
from gui.widgets.layouts import column, panel, row
from gui.widgets.picture import PictureView
from gui.widgets.text import Sheet, html_paragraph
from gui.widgets.theme import SPACING
from gui.work.document import Document
from gui.work.selection import Selection

TABS = ("Maps", "Table", "Descriptions", "Profiles", "Target", "What if", "Quality")
_WITH_ROWS = ("Maps", "Table", "What if")


class ResultView(QSplitter):
    def __init__(self, document: Document, export_shown: Callable[[], object]) -> None:
        super().__init__()
        self._document, self.selection = document, Selection(self)
        self._analysis: Analysis | None = None
        self._filled: set[str] = set()
        # Connected before the panels, so that the selection is cleared before they see a new map.
        document.changed.connect(self._show_analysis)
        self.clusters, self.rows = (
            ClusterPanel(document, self.selection),
            RowsPanel(self.selection, export_shown),
        )
        self.maps, self.profiles, self.what_if = MapsView(self.selection), ProfilesView(), WhatIfView()
        self.sheets = {name: Sheet(name) for name in ("Descriptions", "Target", "Quality")}
        self.support = PictureView("Support for each number of clusters")
        self.support.setMaximumHeight(300)
        self._pages: dict[str, QWidget] = {
            **self.sheets,
            "Maps": self.maps,
            "Profiles": self.profiles,
            "What if": self.what_if,
            "Quality": panel(row((self.sheets["Quality"], 3), (column((self.support, 9), None), 2))),
        }
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Views")
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        for name in TABS:
            self.tabs.addTab(name)
        upper_and_lower = QSplitter(Qt.Orientation.Vertical)
        for part, stretch in ((self._stack, 3), (self.rows, 1)):
            upper_and_lower.addWidget(part)
            upper_and_lower.setStretchFactor(upper_and_lower.count() - 1, stretch)
        upper_and_lower.setSizes([400, 200])
        upper_and_lower.setHandleWidth(SPACING)
        right = column(self.tabs, (upper_and_lower, 1))
        right.setContentsMargins(0, 0, SPACING, 0)
        self.addWidget(self.clusters)
        self.addWidget(panel(right))
        self.setStretchFactor(1, 1)
        self.setSizes([290, 1000])
        self.setChildrenCollapsible(False)

        self.tabs.currentChanged.connect(self._show_tab)
        self.rows.row_picked.connect(lambda position: self.what_if.row.set_value(position + 1))
        document.labelled_changed.connect(self._show_rows)
        document.findings_changed.connect(lambda: self._outdate(*TABS))
        document.assessed.connect(lambda: self._outdate("Descriptions", "Quality"))

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def open_tab(self, name: str) -> None:
        if self.tabs.isTabVisible(TABS.index(name)):
            self.tabs.setCurrentIndex(TABS.index(name))

    def start_search(self) -> None:
        if self.tab not in _WITH_ROWS:
            self.open_tab("Table")
        self.rows.search.setFocus()
        self.rows.search.selectAll()

    def _show_analysis(self) -> None:
        former, self._analysis = self._analysis, (analysis := self._document.analysis)
        retrained = former is None or analysis is None or former.model.network is not analysis.model.network
        if retrained:
            self.selection.blockSignals(True)
            self.selection.clear()
            self.selection.blockSignals(False)
            self.rows.search.clear()
        if analysis is None:
            return
        is_map = analysis.model.network.kind.has_lattice
        self.tabs.setTabVisible(TABS.index("Maps"), is_map)
        self.tabs.setTabVisible(TABS.index("Target"), analysis.target is not None)
        if is_map:
            self.maps.show_analysis(analysis)
        self.what_if.show_analysis(analysis)
        self.support.setVisible(bool(analysis.verdict.support))
        self.support.show_picture(partial(support_picture, analysis))
        if retrained:
            self.open_tab("Maps" if is_map else "Descriptions")

    def _show_rows(self) -> None:
        analysis, labelled = self._document.analysis, self._document.labelled
        if analysis is None or labelled is None:
            self.rows.clear()
        else:
            self.rows.show_rows(labelled, analysis.model, analysis.placement.cells)

    def _outdate(self, *names: str) -> None:
        self._filled -= set(names)
        self._show_tab()

    def _show_tab(self) -> None:
        name = self.tab
        self.rows.setVisible(name in _WITH_ROWS)
        self._stack.setVisible(name in self._pages)
        if name in self._pages:
            self._stack.setCurrentWidget(self._pages[name])
        # A page is filled when it is first seen, so that an edit redraws only the one in view.
        if name not in self._filled and self._analysis is not None:
            self._filled.add(name)
            self._fill(name, self._analysis, self._document.findings)

    def _fill(self, name: str, analysis: Analysis, findings: Findings | None) -> None:
        if name == "Profiles":
            self.profiles.show_lines(findings.profiles if findings else [], analysis.model.partition)
        elif name not in self.sheets:
            return
        elif findings is None:
            self.sheets[name].show_parts([html_paragraph("Working…", faint=True)])
        elif name == "Descriptions":
            self.sheets[name].show_parts(
                findings_text.descriptions(analysis, findings, self._document.assessment)
            )
        elif name == "Quality":
            self.sheets[name].show_parts(findings_text.quality(analysis, self._document.assessment))
        elif findings.evaluation is not None:
            self.sheets[name].show_parts(findings_text.target(analysis, findings.evaluation))
