"""Who moved since the analysis, by an identifier that the user may choose."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.compare.identifiers import suggest_identifier
from engine.compare.movement import Movement, who_moved
from engine.core.translation import tr
from engine.describe.comparing.movement import NEEDS_ROWS, movement_grid, movement_sentences
from engine.features.roles import matching_name
from engine.pipeline.analysis import Analysis
from engine.pipeline.scoring import Scoring
from gui.widgets.blocks import html_table
from gui.widgets.fields import Choice
from gui.widgets.layouts import column, row
from gui.widgets.text import Sheet, html_paragraph, label
from gui.work.jobs import Lane


class MovesPanel(QWidget):
    """The from-and-to table of a scored table. Without an `analysis` it says why there is none.

    Signals:
        changed: `movement` is another, or None.
    """

    changed = Signal()

    def __init__(self, analysis: Analysis | None, scoring: Scoring) -> None:
        super().__init__()
        self._analysis, self._scoring, self._lane = analysis, scoring, Lane(self)
        self.movement: Movement | None = None
        self.identifier, self.sheet = Choice(name=tr("Identifier")), Sheet(tr("Who moved"))
        self.identifier.setMinimumContentsLength(18)
        self.identifier.setEnabled(False)
        title = label(tr("Who moved"), "heading")
        self.setLayout(column(row(title, None, label(tr("Identifier")), self.identifier), (self.sheet, 1)))
        self.identifier.changed.connect(self._match)
        if analysis is None:
            self._say(str(NEEDS_ROWS))
        else:
            self._say(tr("Working…"))
            self._lane.start(
                lambda _: self._candidates(analysis), lambda found: self._offer(*found), self._say
            )

    def _candidates(self, analysis: Analysis) -> tuple[list[str], str | None]:
        names = [column.name for column in self._scoring.table.columns]
        shared = [column.name for column in analysis.table.columns if matching_name(column.name, names)]
        return shared, suggest_identifier(analysis, self._scoring.table)

    def _offer(self, names: list[str], suggested: str | None) -> None:
        self.identifier.offer({None: tr("None"), **{name: name for name in names}})
        self.identifier.setEnabled(True)
        self.identifier.set_value(suggested)
        if suggested is None:
            self._match()

    def _match(self) -> None:
        analysis, name = self._analysis, self.identifier.value()
        self._lane.cancel()
        self.movement = None
        self.changed.emit()
        if analysis is None or name is None:
            self._say(tr("To see who moved, choose the identifier: a column such as a customer number."))
            return
        self._say(tr("Working…"))
        self._lane.start(
            lambda _: who_moved(analysis, self._scoring, name),
            self._show,
            lambda message: self.sheet.show_parts([html_paragraph(message)]),
        )

    def _show(self, movement: Movement) -> None:
        assert self._analysis is not None
        self.movement, grid = movement, movement_grid(movement, self._analysis.model.partition)
        self.sheet.show_parts(
            [
                html_paragraph(" ".join(movement_sentences(movement))),
                html_table(grid[0], grid[1:], numbers_from=1),
            ]
        )
        self.changed.emit()

    def _say(self, text: str) -> None:
        self.sheet.show_parts([html_paragraph(text, faint=True)])
