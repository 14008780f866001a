"""The project's kept analyses: switch between them, and name, delete or compare them."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton, QSizePolicy, QWidget

from engine.core.errors import UserError
from engine.core.translation import tr
from engine.describe.comparing.analyses import analysis_name, analysis_title, with_analysis_name
from gui.views.acting.compare_dialog import CompareDialog
from gui.widgets.dialogs import ask, present, warn
from gui.widgets.fields import Choice
from gui.widgets.layouts import row
from gui.work.document import Document


class AnalysisBar(QWidget):
    """A list of the analyses. Whoever holds it shows it only when it `is_needed`."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list = Choice(name=tr("Analysis in view"))
        self.list.setMinimumContentsLength(22)
        self._more = QPushButton(tr("Analyses"))
        self._more.setMenu(QMenu(self._more))
        self.setLayout(row(None, self.list, self._more))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.list.activated.connect(self._switch)
        document.changed.connect(self._fill)

    @property
    def is_needed(self) -> bool:
        return self._document.project is not None and len(self._document.project.analyses) > 1

    def offer(self, *actions: QAction) -> None:
        """Put the window's actions for `compare`, `rename` and `delete` beside the list."""
        self._more.menu().addActions(actions)

    def compare(self) -> None:
        present(CompareDialog(self.window(), self._document))

    def rename(self) -> None:
        assert self._document.project is not None
        dialog = QInputDialog(self.window())
        dialog.setWindowTitle(tr("Rename analysis"))
        dialog.setLabelText(tr("Name of this analysis:"))
        dialog.setTextValue(analysis_name(self._document.project.current))
        dialog.textValueSelected.connect(self._set_name)
        present(dialog)

    def delete(self) -> None:
        assert self._document.project is not None
        kept = self._document.project.current
        ask(
            self,
            tr(
                "Delete “{name}” with its clusters' names and notes? This cannot be undone.",
                name=analysis_name(kept),
            ),
            {tr("Delete"): lambda: self._document.change_project(lambda project: project.without(kept.id))},
        )

    def _set_name(self, name: str) -> None:
        try:
            self._document.change_project(lambda project: with_analysis_name(project, name))
        except UserError as error:
            warn(self, str(error))

    def _switch(self) -> None:
        self._document.change_project(lambda project: project.showing(self.list.value()))

    def _fill(self) -> None:
        if (project := self._document.project) is not None:
            self.list.offer({kept.id: analysis_title(kept) for kept in project.analyses})
            self.list.set_value(project.current_id)
