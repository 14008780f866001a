"""What the window shows without an analysis: a table not yet clustered, or a model without its rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.core.formatting import listed, rows_text
from engine.core.translation import tr
from engine.describe.names import cluster_titles, description
from engine.describe.reading_labels import size_text
from engine.output.pictures.maps import cluster_picture
from engine.pipeline.model import Model
from engine.tables.table import Table
from gui.widgets.layouts import button, column, row
from gui.widgets.picture import PictureView
from gui.widgets.rows import RowsView
from gui.widgets.text import Sheet, clipped_label, html_heading, html_paragraph
from gui.widgets.theme import SPACING


class TableView(QWidget):
    """A table that has no analysis yet."""

    def __init__(self, cluster: Callable[[], object]) -> None:
        super().__init__()
        self._title, self.rows = clipped_label("heading"), RowsView(tr("Table"))
        self.setLayout(
            column(
                row((self._title, 1), button(tr("Find clusters…"), cluster, look="primary")),
                (self.rows, 1),
                margin=SPACING,
            )
        )

    def show_table(self, table: Table | None) -> None:
        self.rows.rows_model.show_table(table)
        if table is not None:
            self._title.setText(tr("{file}: {size}", file=table.name, size=size_text(table)))
            self.rows.fit_columns()


class ModelView(QWidget):
    """The clusters of a model that was saved without its rows."""

    def __init__(self, score: Callable[[], object]) -> None:
        super().__init__()
        title, self.sheet, self._map = (
            clipped_label("heading"),
            Sheet(tr("Clusters of the model")),
            PictureView(tr("Clusters")),
        )
        title.setText(tr("This project holds a model without its rows. Use it to label a new table."))
        top = row((title, 1), button(tr("Score a table…"), score, look="primary"))
        self.setLayout(column(top, (row((self.sheet, 1), (self._map, 1)), 1), margin=SPACING))

    def show_model(self, model: Model) -> None:
        inputs = [coded.name for coded in model.network.coding.inputs]
        needed = listed(model.preparation.columns or inputs)
        parts = [html_paragraph(tr("The new table needs these columns: {names}.", names=needed), faint=True)]
        for item, title in zip(model.clusters, cluster_titles(model.partition), strict=True):
            parts += [
                html_heading(title, item.colour),
                html_paragraph(rows_text(item.rows), faint=True),
                html_paragraph(description(item)),
            ]
        self.sheet.show_parts(parts)
        self._map.setVisible(model.network.kind.has_lattice)
        self._map.show_picture(partial(cluster_picture, model.network.lattice, model.partition))
