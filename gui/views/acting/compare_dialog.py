"""The analysis in view beside another: their settings, their cross-table, and names to carry over."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from engine.compare.analyses import Crossing, cross, with_names_of
from engine.core.translation import tr
from engine.describe.comparing.analyses import (
    analysis_name,
    analysis_title,
    crossing_grid,
    crossing_legend,
    crossing_text,
    setting_differences,
)
from engine.pipeline.project import KeptAnalysis
from gui.widgets.blocks import html_table
from gui.widgets.dialogs import warn
from gui.widgets.fields import Choice
from gui.widgets.layouts import button, column, row
from gui.widgets.text import Sheet, hint, html_heading, html_paragraph, label
from gui.widgets.theme import SPACING
from gui.work.document import Document
from gui.work.jobs import Lane


class CompareDialog(QDialog):
    """Compares the document's analysis in view with the one chosen here: at first, the one before it."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        assert document.project is not None
        self.setWindowTitle(tr("Compare analyses"))
        self._document, self._lane = document, Lane(self)
        self._matches: list[tuple[int, int]] = []
        current = document.project.current
        others = {kept.id: analysis_title(kept) for kept in document.project.analyses if kept is not current}
        self.other, self.sheet = Choice(others, tr("The other analysis")), Sheet(tr("Comparison"))
        self.other.set_value(max((other for other in others if other < current.id), default=min(others)))
        self.other.setMinimumContentsLength(30)
        self.carry_button = button(tr("Carry names over"), self._carry)
        name = analysis_name(current)
        explanation = hint(
            tr("Gives the matching clusters of “{name}” the other's names, notes and colours.", name=name)
        )
        self.setLayout(
            column(
                row(label(tr("Compare “{name}” with", name=name)), self.other, None),
                (self.sheet, 1),
                row(self.carry_button, (explanation, 1), button(tr("Close"), self.accept)),
                margin=SPACING,
            )
        )
        self.resize(1140, 640)
        self.other.changed.connect(self._compare)
        document.changed.connect(self._compare)
        self._compare()

    @property
    def _pair(self) -> tuple[KeptAnalysis, KeptAnalysis]:
        """The other analysis, and the one in view."""
        assert self._document.project is not None
        return self._document.project.kept(self.other.value()), self._document.project.current

    def _compare(self) -> None:
        if self.result():
            return
        self.carry_button.setEnabled(False)
        other, current = self._pair

        def work(_: object) -> tuple[Crossing, list[str]]:
            crossing = cross(current.analysis, other.analysis)
            return crossing, _page(other, current, crossing)

        self._lane.start(work, lambda found: self._show(*found), partial(warn, self))

    def _show(self, crossing: Crossing, page: list[str]) -> None:
        self._matches = crossing.matches
        self.sheet.show_parts(page)
        theirs, ours = (kept.analysis.model.partition for kept in self._pair)
        self.carry_button.setEnabled(with_names_of(theirs, ours, self._matches).clusters != ours.clusters)

    def _carry(self) -> None:
        self.carry_button.setEnabled(False)
        theirs = self._pair[0].analysis.model.partition
        self._document.edit(partial(with_names_of, theirs, matches=self._matches))


def _page(other: KeptAnalysis, current: KeptAnalysis, crossing: Crossing) -> list[str]:
    names = analysis_name(current), analysis_name(other)
    grid = crossing_grid(crossing, current, other)
    differences = setting_differences(current.analysis, other.analysis)
    return [
        html_heading(tr("Clusters")),
        html_paragraph(crossing_text(crossing)),
        html_table(grid[0], grid[1:], numbers_from=1),
        html_paragraph(crossing_legend(crossing, other), faint=True),
        html_heading(tr("Settings that differ")),
        html_table((tr("Setting"), *names), differences) if differences else html_paragraph(tr("None.")),
    ]
