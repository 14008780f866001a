"""A new table as the model labelled it: the clusters' shares, old beside new, and the rows."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.formatting import fixed_text, share_text
from engine.core.translation import tr, tr_n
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
    """What scoring gave. `export` is called with the dialog, as the parent of what it opens."""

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
        self.setWindowTitle(
            tr_n("{file}: {n} row scored", "{file}: {n} rows scored", table.n_rows, file=table.name)
        )
        self.summary, self.rows = Sheet(tr("Shares of the clusters")), RowsPanel(Selection(self))
        shares = zip(cluster_titles(model.partition), scoring.old_shares, scoring.new_shares, strict=True)
        lines = [
            (
                title,
                share_text(old),
                share_text(new),
                tr("{change} points", change=fixed_text(100 * (new - old), 1, signed=True)),
            )
            for title, old, new in shares
        ]
        notes = map(html_paragraph, scoring_notes(scoring, labelled))
        self.summary.show_parts(
            [
                html_table(
                    (tr("Cluster"), tr("Trained on"), tr("This table"), tr("Change")), lines, numbers_from=1
                ),
                *notes,
            ]
        )
        self.rows.show_rows(labelled, model, scoring.placement.cells)
        actions = row(
            None,
            button(tr("Close"), self.accept),
            button(tr("Export…"), lambda: export(self), look="primary"),
        )
        self.setLayout(column((self.summary, 2), (self.rows, 3), actions, margin=SPACING))
        self.resize(1000, 640)
