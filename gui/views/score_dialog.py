"""A new table as the model labelled it: the clusters' shares, what drifted, who moved, and the rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from engine.compare.drift import Drift, drifted_inputs
from engine.core.formatting import fixed_text, share_text
from engine.core.translation import tr, tr_n
from engine.describe.comparing.movement import NO_DRIFT, drift_grid
from engine.describe.names import cluster_titles
from engine.output.export import Labelled, scoring_notes
from engine.output.movers import with_previous
from engine.pipeline.analysis import Analysis
from engine.pipeline.model import Model
from engine.pipeline.scoring import Scoring
from gui.views.acting.moves_panel import MovesPanel
from gui.views.rows_panel import RowsPanel
from gui.widgets.blocks import html_table
from gui.widgets.dialogs import warn
from gui.widgets.layouts import button, column, row
from gui.widgets.text import Sheet, html_paragraph
from gui.widgets.theme import SPACING
from gui.work.jobs import Lane
from gui.work.selection import Selection


class ScoreDialog(QDialog):
    """What scoring gave. A model saved without its rows has no `analysis`. `export` gets the dialog."""

    def __init__(
        self,
        parent: QWidget,
        model: Model,
        analysis: Analysis | None,
        scoring: Scoring,
        labelled: Labelled,
        export: Callable[["ScoreDialog"], object],
    ) -> None:
        super().__init__(parent)
        self.analysis, self.labelled = analysis, labelled
        self.model, self.scoring, self._scored = model, scoring, labelled
        table = labelled.table
        self.setWindowTitle(
            tr_n("{file}: {n} row scored", "{file}: {n} rows scored", table.n_rows, file=table.name)
        )
        self.summary, self.rows = Sheet(tr("Shares of the clusters")), RowsPanel(Selection(self))
        self.moves = MovesPanel(analysis, scoring)
        actions = row(
            None,
            button(tr("Close"), self.accept),
            button(tr("Export…"), lambda: export(self), look="primary"),
        )
        figures = row((self.summary, 4), (self.moves, 5))
        self.setLayout(column((figures, 2), (self.rows, 1), actions, margin=SPACING))
        self.resize(1300, 680)

        self.moves.changed.connect(self._show_rows)
        self._show_rows()
        self._show_summary()
        if analysis is not None:
            Lane(self).start(
                partial(drifted_inputs, analysis, scoring), self._show_summary, partial(warn, self)
            )

    def _show_rows(self) -> None:
        self.labelled = self._scored
        if self.analysis is not None and self.moves.movement is not None:
            self.labelled = with_previous(self._scored, self.analysis, self.moves.movement)
        self.rows.show_rows(self.labelled, self.model, self.scoring.placement.cells)

    def _show_summary(self, drifts: list[Drift] | None = None) -> None:
        scoring = self.scoring
        shares = zip(
            cluster_titles(self.model.partition), scoring.old_shares, scoring.new_shares, strict=True
        )
        lines = [
            (
                title,
                share_text(old),
                share_text(new),
                tr("{change} points", change=fixed_text(100 * (new - old), 1, signed=True)),
            )
            for title, old, new in shares
        ]
        heading = tr("Cluster"), tr("Trained on"), tr("This table"), tr("Change")
        parts = [html_table(heading, lines, numbers_from=1)]
        parts += map(html_paragraph, scoring_notes(scoring, self._scored))
        if drifts:
            grid = drift_grid(drifts)
            parts.append(html_table(grid[0], grid[1:], numbers_from=2))
        elif drifts is not None:
            parts.append(html_paragraph(str(NO_DRIFT)))
        self.summary.show_parts(parts)
