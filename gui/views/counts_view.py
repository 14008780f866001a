"""Choosing the number of clusters, with the methods' rarer settings beneath."""

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from engine.clusters.settings import Clustering
from engine.core.translation import tr
from engine.describe.counts import count_lines
from engine.describe.verdict import verdict_text
from gui.views.counts_table import PICTURE, CountsModel, SplitDelegate
from gui.views.reclustering import SPIN_DELAY_MS, recluster
from gui.widgets.fields import Form
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.method_fields import MethodFields
from gui.widgets.number_box import NumberBox
from gui.widgets.rows import plain_table
from gui.widgets.text import hint
from gui.widgets.theme import SPACING
from gui.work.document import Document

_LOWEST_LINE = 30


class CountsView(QWidget):
    """Each count from 2 to 10 with its figures. A click, or Enter, makes the clusters of that count."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._filling = document, False
        self.model, self.view = CountsModel(self), plain_table(tr("Numbers of clusters"))
        self._set_up_view()
        self.explanation = hint()
        self.compare_button = button(tr("Use the Automatic method"), self._use_automatic)
        self._no_counts = panel(column(row(self.compare_button, None), None))
        form = Form(field_width=140)
        self.settings = MethodFields(form)
        self.setLayout(column(self.explanation, (self.view, 1), form, (self._no_counts, 1)))

        self._settle = QTimer(self, singleShot=True, interval=SPIN_DELAY_MS)
        self._settle.timeout.connect(self._apply_settings)
        for box in self.findChildren(NumberBox):
            box.setKeyboardTracking(False)
        for field in self.settings.fields:
            field.changed.connect(self._apply_settings_soon)
        self.view.clicked.connect(self._adopt)
        enter = QShortcut(self.view)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence(key) for key in ("Return", "Enter", "Space")])
        enter.activated.connect(lambda: self._adopt(self.view.currentIndex()))
        document.changed.connect(self._fill)
        document.failed.connect(self._fill)

    def _set_up_view(self) -> None:
        view = self.view
        view.setModel(self.model)
        view.setItemDelegateForColumn(PICTURE, SplitDelegate(view))
        view.setAlternatingRowColors(False)
        view.setStyleSheet(f"QTableView::item, QHeaderView::section {{ padding: 3px {SPACING}px }}")
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        view.verticalHeader().hide()
        view.verticalHeader().setMinimumSectionSize(_LOWEST_LINE)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        view.horizontalHeader().setStretchLastSection(True)

    def _fill(self) -> None:
        self._settle.stop()
        if (analysis := self._document.analysis) is None:
            return
        clustering, lines = analysis.recipe.clustering, count_lines(analysis)
        self.model.show_lines(lines)
        self.view.setVisible(bool(lines))
        self._no_counts.setVisible(not lines)
        has_counts = bool(analysis.verdict.counts) or analysis.verdict.basis in ("few_rows", "one_cell")
        self.compare_button.setVisible(not has_counts)
        if lines:
            explanation = tr(
                "Click a number to use it. Look for one with no shaky cluster (drawn dashed) and none too "
                "small to act on."
            )
        else:
            explanation = (
                verdict_text(analysis)
                if has_counts
                else tr("Only the Automatic method compares the numbers of clusters.")
            )
        self.explanation.setText(explanation)
        self._filling = True
        self.settings.fill(clustering)
        inputs = (analysis.table.column(coded.name) for coded in analysis.model.network.coding.inputs)
        self.settings.show_for(clustering, inputs)
        self._filling = False

    def _adopt(self, index: QModelIndex) -> None:
        if (analysis := self._document.analysis) is None or not index.isValid():
            return
        line = self.model.lines[index.row()]
        if not line.in_view or self._document.editing:
            count = None if line.count == analysis.verdict.suggested else line.count
            self._recluster(replace(analysis.recipe.clustering, count=count))

    def _use_automatic(self) -> None:
        if (analysis := self._document.analysis) is not None:
            self._recluster(replace(analysis.recipe.clustering, method="auto"))

    def _apply_settings_soon(self) -> None:
        if not self._filling:
            self._settle.start()

    def _apply_settings(self) -> None:
        if (analysis := self._document.analysis) is not None:
            self._recluster(self.settings.edited(analysis.recipe.clustering))

    def _recluster(self, clustering: Clustering) -> None:
        recluster(self, self._document, clustering, cancelled=self._fill)
