"""The list of clusters, with the ways to change them: count, method, name, colour, merge, split and move."""

import textwrap

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QColorDialog,
    QGridLayout,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
)

from engine.clusters.verdict import FIRM
from engine.core.formatting import rows_text, share_text, shortened
from engine.core.limits import MAX_CLUSTERS
from engine.core.translation import tr, tr_in
from engine.describe import labels
from engine.describe.names import cluster_names, cluster_titles, description, with_name
from engine.describe.verdict import verdict_text
from gui.views.reclustering import SPIN_DELAY_MS, EditProgress, recluster
from gui.widgets.dialogs import present
from gui.widgets.fields import Choice, Tick, Whole
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.text import hint, label, menu_text, tip
from gui.widgets.theme import SPACING, swatch
from gui.work.document import Document
from gui.work.selection import Selection

_LETTERS_A_LINE = 33


class ClusterPanel(QWidget):
    """The clusters beside every view. Selecting one selects its cells, and the other way round."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__()
        self._document, self._selection, self._filling = document, selection, False
        self.list, self.verdict = QListWidget(), hint()
        self.list.setAccessibleName(tr("Clusters"))
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setSpacing(3)
        self.list.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.method, self.count = (
            Choice(labels.METHODS, tr("Clustering method")),
            Whole(1, MAX_CLUSTERS, tr("Number of clusters")),
        )
        self.count.setKeyboardTracking(False)
        self.automatic = Tick(tr("Automatic"))
        self.automatic.setAccessibleName(tr("Automatic number of clusters"))
        self.progress = EditProgress(document)
        self.rename_button, self.colour_button = (
            button(tr("Rename…"), self._rename),
            button(tr("Colour…"), self._recolour),
        )
        self.merge_button, self.move_button = (
            button(tr("Merge"), self._merge),
            QPushButton(tr("Move cells to")),
        )
        self.split_button = button(tr("Split"), self._split)
        self.split_button.setToolTip(
            tip(tr("Divide the selected cluster in two. The others stay as they are."))
        )
        self.move_button.setMenu(QMenu(self.move_button))
        self.move_button.menu().aboutToShow.connect(self._offer_moves)

        self._settings = self._settings_panel()
        self._arrange()
        self._settle = QTimer(self, singleShot=True, interval=SPIN_DELAY_MS)
        self._settle.timeout.connect(self._recluster)
        self.count.changed.connect(self._count_by_hand)
        for field in (self.method, self.count, self.automatic):
            field.changed.connect(self._recluster_soon)
        self.list.itemSelectionChanged.connect(self._select_cells)
        self.list.itemDoubleClicked.connect(self._rename)
        QShortcut(QKeySequence("F2"), self, self._rename)
        selection.changed.connect(self._follow_selection)
        document.changed.connect(self._fill)
        document.failed.connect(self._fill)
        document.assessed.connect(self._word_items)
        document.state_changed.connect(self._enable)

    def _settings_panel(self) -> QWidget:
        settings = QGridLayout()
        settings.setContentsMargins(0, 0, 0, 0)
        settings.addWidget(label(tr("Method")), 0, 0)
        settings.addWidget(self.method, 0, 1)
        settings.addWidget(label(tr_in("of clusters", "Count")), 1, 0)
        settings.addLayout(row((self.count, 1), self.automatic), 1, 1)
        settings.setColumnStretch(1, 1)
        return panel(settings)

    def _arrange(self) -> None:
        edits = (
            row(self.rename_button, self.colour_button),
            row(self.merge_button, self.split_button, self.move_button),
        )
        self.setLayout(
            column(
                label(tr("Clusters"), "heading"),
                self._settings,
                self.progress,
                self.verdict,
                (self.list, 1),
                *edits,
                margin=SPACING,
            )
        )

    def _chosen(self) -> list[int]:
        return sorted(index.row() for index in self.list.selectedIndexes())

    def _count_by_hand(self) -> None:
        if not self._filling:
            self.automatic.set_value(False)

    def _recluster_soon(self) -> None:
        if not self._filling:
            self._settle.start()

    def _fill(self) -> None:
        self._settle.stop()
        if (analysis := self._document.analysis) is None:
            return
        self._filling = True
        items, clustering = analysis.model.clusters, analysis.recipe.clustering
        self.list.clear()
        for item in items:
            self.list.addItem(QListWidgetItem(swatch(item.colour), ""))
        self._word_items()
        self.method.set_value(clustering.method)
        self.count.set_value(len(items))
        self.automatic.set_value(clustering.count is None)
        for field in (self.count, self.automatic):
            field.setEnabled(clustering.method != "threshold")
        verdict = verdict_text(analysis)
        self.verdict.setText(
            tr("Before your edits: {verdict}", verdict=verdict) if analysis.edited else verdict
        )
        self._settings.setVisible(analysis.model.network.kind.has_lattice)
        self.move_button.setVisible(analysis.model.network.kind.has_lattice)
        self.split_button.setVisible(analysis.model.network.kind.has_lattice)
        self._filling = False
        self._follow_selection()

    def _word_items(self) -> None:
        """Only the Automatic method's own clusters have their stability before the assessment arrives."""
        if (analysis := self._document.analysis) is None:
            return
        items, assessment = analysis.model.clusters, self._document.assessment
        placed = sum(item.rows for item in items)
        for position, numbered in enumerate(cluster_titles(analysis.model.partition)):
            item = items[position]
            stability = (
                assessment.stability[position] if assessment and assessment.stability else item.stability
            )
            facts, sentences = [rows_text(item.rows), share_text(item.rows / placed)], [description(item)]
            if stability is not None and stability < FIRM:
                facts.append(tr("⚠ shaky"))
                sentences.append(
                    tr(
                        "Shaky: resampled rows often cut it otherwise (stability {stability}).",
                        stability=share_text(stability),
                    )
                )
            # Qt's own wrapping misjudges the height beside an icon, and cuts the last line off.
            self.list.item(position).setText(
                f"{textwrap.fill(numbered, _LETTERS_A_LINE)}\n{' · '.join(facts)}"
            )
            self.list.item(position).setToolTip(tip("\n".join(sentences)))

    def _select_cells(self) -> None:
        if not self._filling and self._document.model is not None:
            self._selection.select_clusters(self._document.model.partition, self._chosen())

    def _follow_selection(self) -> None:
        """A cluster is highlighted when all its cells are selected."""
        if self._document.analysis is None:
            return
        self._filling = True
        whole = self._selection.whole_clusters(self._document.analysis.model.partition)
        flags = QItemSelectionModel.SelectionFlag
        for cluster in range(self.list.count()):
            if self.list.item(cluster).isSelected() != (cluster in whole):
                self.list.selectionModel().select(self.list.model().index(cluster, 0), flags.Toggle)
        self._filling = False
        self._enable()

    def _enable(self) -> None:
        chosen, ready = len(self._chosen()), not self._document.editing
        self.rename_button.setEnabled(ready and chosen == 1)
        self.colour_button.setEnabled(ready and chosen == 1)
        self.merge_button.setEnabled(ready and chosen > 1)
        self.split_button.setEnabled(ready and chosen == 1)
        self.move_button.setEnabled(ready and bool(self._selection.cells))

    def _recluster(self) -> None:
        if (analysis := self._document.analysis) is None:
            return
        method = self.method.value()
        count = None if self.automatic.value() or method == "threshold" else self.count.value()
        clustering = replace(analysis.recipe.clustering, method=method, count=count)
        recluster(self, self._document, clustering, cancelled=self._fill)

    def _rename(self) -> None:
        if not self.rename_button.isEnabled() or self._document.model is None:
            return
        (cluster,) = self._chosen()
        dialog = QInputDialog(self)
        dialog.setWindowTitle(tr("Rename cluster"))
        dialog.setLabelText(
            tr("Name of cluster {number} (leave it empty for the suggested name):", number=cluster + 1)
        )
        dialog.setTextValue(cluster_names(self._document.model.partition)[cluster])
        dialog.textValueSelected.connect(
            lambda name: self._document.edit(lambda partition: with_name(partition, cluster, name))
        )
        present(dialog)

    def _recolour(self) -> None:
        assert self._document.model is not None
        (cluster,) = self._chosen()
        dialog = QColorDialog(QColor(self._document.model.clusters[cluster].colour), self)
        dialog.colorSelected.connect(lambda colour: self._paint_cluster(cluster, colour.name()))
        present(dialog)

    def _paint_cluster(self, cluster: int, colour: str) -> None:
        self._document.edit(lambda partition: partition.recoloured(cluster, colour))

    def _merge(self) -> None:
        clusters = self._chosen()
        self._document.edit(lambda partition: partition.merged(clusters))

    def _split(self) -> None:
        (cluster,) = self._chosen()
        self._document.split(cluster)

    def _offer_moves(self) -> None:
        assert self._document.model is not None
        menu = self.move_button.menu()
        menu.clear()
        menu.addAction(tr("A new cluster")).triggered.connect(lambda: self._move(None))
        menu.addSeparator()
        for cluster, item in enumerate(self._document.model.clusters):
            action = menu.addAction(
                swatch(item.colour),
                menu_text(shortened(cluster_titles(self._document.model.partition)[cluster], 63)),
            )
            action.triggered.connect(lambda _=False, goal=cluster: self._move(goal))

    def _move(self, cluster: int | None) -> None:
        cells = np.array(sorted(self._selection.cells))
        self._document.edit(lambda partition: partition.moved(cells, cluster))
