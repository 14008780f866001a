"""The main window: it shows the view that fits the open work, and holds the parts that act on it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QMenuBar, QStackedWidget, QStatusBar, QToolBar

from gui.views.result_view import ResultView
from gui.views.start_view import StartView
from gui.views.waiting_views import ModelView, TableView
from gui.widgets.dialogs import close_dialogs, holds_work, warn
from gui.widgets.layouts import fit_to_screen
from gui.widgets.task_bar import TaskBar
from gui.widgets.theme import icon
from gui.window.language import apply_language, preferred_language
from gui.window.lessons import show_lesson
from gui.window.menus import Menus
from gui.window.opening import Opening
from gui.window.saving import Saving
from gui.window.wizard_port import Wizards
from gui.work.document import Document
from gui.work.jobs import stop_all_jobs
from gui.work.recovery import Recovery

_SIZE = QSize(1340, 860)


class MainWindow(QMainWindow):
    """Shows the start view, a table, a model or an analysis, whichever the document holds."""

    def __init__(self, wizards: Wizards) -> None:
        super().__init__()
        self.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        self._wizards, self._may_close = wizards, False
        self._build()
        fit_to_screen(self, _SIZE)

    def _build(self) -> None:
        wizards = self._wizards
        self.document, self.tasks = Document(self), TaskBar(self)
        self.recovery = Recovery(self.document)
        self.saving = Saving(self, self.document, self.tasks, wizards)
        self.opening = opening = Opening(self, self.document, self.tasks, wizards, self.saving)
        self.start = StartView(
            opening.choose_file,
            opening.paste,
            opening.open_path,
            opening.open_example,
            partial(show_lesson, self, self.document),
        )
        self.table_view, self.model_view = TableView(opening.cluster), ModelView(self.saving.score)
        self.results = ResultView(self.document, self._export_shown)
        self._views = QStackedWidget()
        for view in (self.start, self.table_view, self.model_view, self.results):
            self._views.addWidget(view)
        self.setCentralWidget(self._views)
        self.statusBar().addPermanentWidget(self.tasks)
        self.tasks.hide()
        self.menus = Menus(self, self.document, self.tasks, opening, self.saving, self.results, self._reword)

        self.results.rows.leave_out_asked.connect(opening.leave_out)
        self.document.changed.connect(self._show_view)
        self.document.state_changed.connect(self._show_state)
        self.document.failed.connect(lambda message: warn(self, message))
        self.tasks.busy_changed.connect(self._show_state)
        self._show_state()

    def _reword(self) -> None:
        """Build everything in the window again, in the preferred language, around the same work."""
        former, tab = self.document, self.results.tabs.currentIndex()
        self._stop_work()
        for part in (former, *self.findChildren(QToolBar), *self.findChildren(QDialog)):
            part.deleteLater()
        self.setMenuBar(QMenuBar())
        self.setStatusBar(QStatusBar())
        apply_language(preferred_language())
        self._build()
        self.document.take_over(former)
        self.results.tabs.setCurrentIndex(tab)

    def _export_shown(self) -> None:
        self.saving.export(self.results.rows.filtered_rows, shown_first=True)

    def _show_view(self) -> None:
        document = self.document
        self.table_view.show_table(
            document.loaded.table if document.loaded and not document.analysis else None
        )
        if document.analysis is not None:
            self._views.setCurrentWidget(self.results)
        elif document.model is not None:
            self.model_view.show_model(document.model)
            self._views.setCurrentWidget(self.model_view)
        else:
            self._views.setCurrentWidget(self.table_view if document.loaded else self.start)

    def _show_state(self) -> None:
        title = self.document.title.replace("[*]", "")
        self.setWindowTitle(f"{title}[*] – SOM Wizard" if title else "SOM Wizard[*]")
        self.setWindowModified(self.document.unsaved)
        self.menus.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open_path(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and (self.document.unsaved or holds_work(self)):
            event.ignore()
            close_dialogs(self, partial(self.saving.once_saved, self.close_now))
            return
        self.hide()
        self._stop_work()

    def _stop_work(self) -> None:
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible():
                dialog.done(QDialog.DialogCode.Rejected)
        stop_all_jobs()
        self.recovery.close()

    def close_now(self) -> None:
        """Close without asking about unsaved work."""
        self._may_close = True
        self.close()
