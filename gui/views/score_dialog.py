"""A new table as the model labelled it: the segments' shares, old beside new, and the rows."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.formatting import counted, share_text
from engine.describe.names import cluster_titles
from engine.output.export import Labelled, scoring_notes
from engine.pipeline.model import Model
from engine.pipeline.scoring import Scoring
from gui.views.rows_panel import RowsPanel
from gui.widgets.layouts import button, column, row
from gui.widgets.text import Sheet, html_paragraph, html_table
from gui.widgets.theme import SPACING
from gui.work.selection import Selection


class ScoreDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        model: Model,
        scoring: Scoring,
        labelled: Labelled,
        export: Callable[[QWidget], object],
    ) -> None:
        super().__init__(parent)
        table = labelled.table
        self.setWindowTitle(f"{table.name}: {counted(table.n_rows, 'row')} scored")
        self.summary, self.rows = Sheet("Shares of the clusters"), RowsPanel(Selection(self))
        shares = zip(cluster_titles(model.partition), scoring.old_shares, scoring.new_shares, strict=True)
        lines = [
            (title, share_text(old), share_text(new), f"{100 * (new - old):+.1f} points")
            for title, old, new in shares
        ]
        notes = map(html_paragraph, scoring_notes(scoring, labelled))
        self.summary.show_parts(
            [html_table(("Cluster", "Trained on", "This table", "Change"), lines, 1), *notes]
        )
        self.rows.show_rows(labelled, model, scoring.placement.cells)
        actions = row(
            None, button("Close", self.accept), button("Export…", lambda: export(self), look="primary")
        )
        self.setLayout(column((self.summary, 2), (self.rows, 3), actions, margin=SPACING))
        self.resize(1000, 640)
