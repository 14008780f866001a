"""The first screen of a result: headlines, a line for each cluster, the map, and the clusters compared."""

from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent, QTextOption
from PySide6.QtWidgets import QAbstractItemView, QInputDialog, QPlainTextEdit, QStackedWidget, QWidget

from engine.core.translation import tr
from engine.describe.blocks import Grid
from engine.describe.briefing.amounts import chosen_amount
from engine.describe.briefing.cards import cluster_card, typical_members
from engine.describe.briefing.overview import SHOWN_TRAITS, overview_of
from engine.describe.findings import Findings
from engine.describe.rules import rules_of
from engine.output.pictures.comparison import comparison_picture
from engine.output.pictures.layers import NUMBERED_CLUSTERS
from engine.rules.find import Rules
from gui.views.acting.rules_dialog import show_rules
from gui.widgets.blocks import CopyingTable, GridDelegate, GridModel, WrappingHeader, html_blocks
from gui.widgets.dialogs import present, warn
from gui.widgets.fields import Choice
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.map_tile import MapTile
from gui.widgets.picture import PictureView
from gui.widgets.rows import style_table
from gui.widgets.text import Sheet, label, tip
from gui.widgets.theme import SPACING
from gui.work.document import Document
from gui.work.jobs import Lane
from gui.work.selection import Selection

# The parts of the width that the cluster's name, a figure and a trait take.
_NAME_PART, _FIGURE_PART, _TRAIT_PART = 2.45, 1.05, 2.1
_NARROWEST_PART, _LEAST_PICTURE_HEIGHT = 68, 152
_MAP_WIDTHS = (230, 420)
_SMALLEST = QSize(480, 260)


class OverviewView(QWidget):
    """Beneath the clusters' lines stand the map and a chart or, when one cluster is selected, its card."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__()
        self._document, self._selection, self._filling = document, selection, False
        self._rules: tuple[Findings, Rules] | None = None
        self._lane = Lane(self)
        self.headlines = label(wrap=True)
        self.headlines.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.amount = Choice(name=tr("Amount whose share is shown"))
        self.amount.setMinimumContentsLength(14)
        self.model, self.table = GridModel(self), CopyingTable()
        self.table.setHorizontalHeader(WrappingHeader(self.table, lines=2))
        style_table(self.table, tr("Overview of the clusters"))
        self.table.setModel(self.model)
        self.table.setItemDelegate(GridDelegate(self.table))
        self.table.setAlternatingRowColors(False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setStyleSheet("QTableView { selection-background-color: transparent }")
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.map = MapTile(NUMBERED_CLUSTERS, tr("Clusters"), selection)
        self.chart, self.card = PictureView(tr("The clusters compared")), Sheet(tr("The selected cluster"))
        self.card.document().setDocumentMargin(8)
        self.card.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.note_button = button(tr("Note…"), self._edit_note)
        back = button(tr("Compare all"), lambda: selection.select(()))
        self._lower = QStackedWidget()
        self._lower.addWidget(self.chart)
        self._lower.addWidget(panel(row((self.card, 1), column(self.note_button, back, None))))
        # The tabs' line holds these, which leaves room for eight clusters on a laptop's screen.
        rules = button(tr("Rules…"), lambda: show_rules(self, document))
        document.labelled_changed.connect(lambda: rules.setEnabled(document.labelled is not None))
        self.tools = panel(row(None, label(tr("Amount")), self.amount, rules))
        self.setLayout(column(self.headlines, self.table, (row(self.map, (self._lower, 1)), 1)))
        self.headlines.setAlignment(Qt.AlignmentFlag.AlignTop)
        # The table's height follows the view's, so it must not hold the view open.
        self.setMinimumSize(_SMALLEST)

        self.amount.changed.connect(self._choose_amount)
        self.table.selectionModel().selectionChanged.connect(self._select_cells)
        selection.changed.connect(self._follow_selection)

    def fill(self) -> None:
        """Show the document's analysis, as far as it has been worked out."""
        analysis, findings = self._document.analysis, self._document.findings
        if analysis is None:
            return
        self.map.setVisible(analysis.model.network.kind.has_lattice)
        if analysis.model.network.kind.has_lattice:
            self.map.show_analysis(analysis)
        self._lane.cancel()
        self._filling = True
        self.amount.setEnabled(findings is not None)
        if findings is None:
            self.headlines.setText(tr("Working…"))
            self.model.show_grid(Grid((), ()))
        else:
            overview = overview_of(analysis, findings, self._document.assessment)
            self.headlines.setText("\n".join(f"•  {headline}" for headline in overview.headlines))
            self.table.horizontalHeader().setToolTip(tip(overview.hint))
            self.table.setAccessibleDescription(overview.hint)
            self.model.show_grid(overview.grid)
            amount = chosen_amount(findings.amounts, analysis.briefing.amount)
            self.amount.offer(
                {(): tr("None"), **{offered.columns: offered.title for offered in findings.amounts}}
            )
            self.amount.set_value(amount.columns if amount else ())
            self.chart.show_picture(partial(comparison_picture, findings.leading, analysis.model.clusters))
        self._filling = False
        self._follow_selection()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if self.model.rowCount():
            self._fit_heights()
            self._fit_widths()

    def _fit_heights(self) -> None:
        """The lines take what the pictures can spare. A low window has a card or headlines instead."""
        count, model = self.model.rowCount(), self._document.model
        line, header = self.fontMetrics().height(), self.table.horizontalHeader().height()
        headlines, lowest = self.headlines.heightForWidth(self.width()) + SPACING, 2 * line + 1
        beneath, free = _LEAST_PICTURE_HEIGHT + SPACING, self.height() - header
        is_low, has_card = free - headlines - beneath < 3 * lowest, self._lower.currentIndex() == 1
        self.headlines.setVisible(not (is_low and has_card))
        self._lower.setVisible(has_card or not is_low)
        self.map.setVisible(not is_low and model is not None and model.network.kind.has_lattice)
        room = free - headlines - beneath if not is_low else free - (beneath if has_card else headlines)
        height = next(
            (height for height in (3 * line + 4, 2 * line + 6) if room - line * 4 >= count * height), lowest
        )
        self.table.verticalHeader().setDefaultSectionSize(height)
        lines_height = min(count, max(room // height, 2)) * height
        self.table.setFixedHeight(header + lines_height + 2 * self.table.frameWidth())
        self.map.setFixedWidth(int(np.clip(free - headlines - lines_height - SPACING, *_MAP_WIDTHS)))

    def _fit_widths(self) -> None:
        """The columns share the width. A narrow window shows fewer traits, so that each can be read."""
        width = self.width() - self.table.verticalScrollBar().sizeHint().width()
        count = self.model.columnCount()
        parts = [_NAME_PART, *[_FIGURE_PART] * (count - SHOWN_TRAITS - 1), *[_TRAIT_PART] * SHOWN_TRAITS]
        while len(parts) > count - SHOWN_TRAITS + 1 and width / sum(parts) < _NARROWEST_PART:
            parts.pop()
        for section in range(count):
            self.table.setColumnHidden(section, section >= len(parts))
        for section, part in enumerate(parts):
            self.table.setColumnWidth(section, int(width * part / sum(parts)))

    def _chosen(self) -> list[int]:
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def _select_cells(self) -> None:
        if not self._filling and (model := self._document.model) is not None:
            self._selection.select_clusters(model.partition, self._chosen())

    def _follow_selection(self) -> None:
        """A line is highlighted when all its cluster's cells are selected."""
        analysis, findings = self._document.analysis, self._document.findings
        if analysis is None or findings is None or self.model.rowCount() != len(analysis.model.clusters):
            self._lower.setCurrentIndex(0)
            return
        chosen = self._selection.whole_clusters(analysis.model.partition)
        lines, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for position in chosen:
            lines.select(self.model.index(position, 0), self.model.index(position, 0))
        self._filling = True
        self.table.selectionModel().select(lines, flags.ClearAndSelect | flags.Rows)
        self._filling = False
        self._lower.setCurrentIndex(int(len(chosen) == 1))
        self._fit()
        if len(chosen) != 1:
            return
        rules = self._rules[1] if self._rules and self._rules[0] is findings else None
        if rules is None and not self._lane.busy and self.isVisible():
            self._lane.start(
                partial(rules_of, analysis), partial(self._keep_rules, findings), partial(warn, self)
            )
        naming = [findings.naming] if findings.naming else []
        blocks = (
            *cluster_card(analysis, chosen[0], rules),
            *typical_members(analysis, findings, chosen[0], naming),
        )
        self.card.show_parts(html_blocks(blocks))

    def _keep_rules(self, findings: Findings, rules: Rules) -> None:
        self._rules = findings, rules
        self._follow_selection()

    def _choose_amount(self) -> None:
        if not self._filling:
            amount = self.amount.value()
            self._document.brief(lambda briefing: replace(briefing, amount=amount))

    def _edit_note(self) -> None:
        if (model := self._document.model) is None or len(chosen := self._chosen()) != 1:
            return
        dialog = QInputDialog(self)
        dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
        dialog.setWindowTitle(tr("Note"))
        dialog.setLabelText(
            tr("Your note on cluster {number}, which the report shows too:", number=chosen[0] + 1)
        )
        dialog.setTextValue(model.clusters[chosen[0]].note)
        if (editor := dialog.findChild(QPlainTextEdit)) is not None:
            editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
            editor.setTabChangesFocus(True)
        dialog.textValueSelected.connect(
            lambda note: self._document.edit(lambda partition: partition.noted(chosen[0], note))
        )
        present(dialog)
