"""The window's menus, toolbar and shortcuts, and when each is available."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, qVersion
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.core.translation import LANGUAGES, later, tr
from gui.views.acting.analysis_bar import AnalysisBar
from gui.views.acting.rules_dialog import show_rules
from gui.views.lesson.dialog import LESSONS
from gui.views.result_view import ResultView
from gui.views.start_view import EXAMPLES
from gui.widgets.dialogs import inform
from gui.widgets.task_bar import TaskBar
from gui.widgets.text import menu_text
from gui.widgets.theme import THEMES, apply_theme, icon
from gui.window.help import show_help
from gui.window.lessons import show_lesson
from gui.window.opening import Opening
from gui.window.saving import Saving
from gui.work.document import Document
from gui.work.preferences import recall, recent_files, remember

Key = QKeySequence.StandardKey
# The toolbar's sections. A key names an action's icon.
_TOOLBAR = (
    {"open": later("Open"), "save": later("Save")},
    {"wizard": later("Wizard"), "undo": later("Undo"), "redo": later("Redo")},
    {"export": later("Export"), "report": later("Report"), "score": later("Score")},
    {"help": later("Help")},
)
_ABOUT = later(
    "SOM Wizard finds the clusters in a spreadsheet with a Kohonen map.\n\n"
    "Example data: the irises were measured by Edgar Anderson and published by R. A. Fisher (1936). "
    "The penguins were measured by Kristen Gorman and Palmer Station LTER (CC0). "
    "The other examples are made up."
)
_QT_CREDIT = later(
    "The window is made with Qt {version} and Qt for Python, © The Qt Company Ltd and other contributors. "
    "They are used under the GNU Lesser General Public License, version 3."
)


class Menus:
    """Builds the window's menus and toolbar, and enables each action when it can be done."""

    def __init__(
        self,
        window: QMainWindow,
        document: Document,
        tasks: TaskBar,
        opening: Opening,
        saving: Saving,
        results: ResultView,
        reword: Callable[[], None],
    ) -> None:
        """`reword` is called when another language has been chosen."""
        self._reword = reword
        self._window, self._document, self._tasks = window, document, tasks
        self._opening, self._saving, self._results = opening, saving, results
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._tools: dict[str, QAction] = {}
        self.analyses = AnalysisBar(document)
        self._file_menu(window.menuBar().addMenu(tr("&File")))
        self._edit_menu(window.menuBar().addMenu(tr("&Edit")))
        self._analysis_menu(window.menuBar().addMenu(tr("&Analysis")))
        self._view_menu(window.menuBar().addMenu(tr("&View")))
        self._help_menu(window.menuBar().addMenu(tr("&Help")))
        self._add_toolbar()

    def refresh(self) -> None:
        # While clusters are changing, a save or an export would write the old ones.
        busy = self._tasks.busy or self._document.editing
        for action, condition in self._conditions.items():
            action.setEnabled(not busy and bool(condition()))
        self._analyses_tool.setVisible(self.analyses.is_needed)

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: Key | str = "",
        when: Callable[[], object] = lambda: True,
        tool: str = "",
    ) -> QAction:
        """`tool` is the action's key in _TOOLBAR, if it stands there."""
        action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        action.setShortcut(QKeySequence(keys))
        self._conditions[action] = when
        if tool:
            self._tools[tool] = action
        return action

    def _add_toolbar(self) -> None:
        toolbar = self._window.addToolBar(tr("Toolbar"))
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setIconSize(QSize(20, 20))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for tools in _TOOLBAR:
            if toolbar.actions():
                toolbar.addSeparator()
            for tool, caption in tools.items():
                action = self._tools[tool]
                action.setIcon(icon(tool))
                action.setIconText(str(caption))
                toolbar.addAction(action)
        self._analyses_tool = toolbar.addWidget(self.analyses)
        self._conditions[self._analyses_tool] = lambda: True

    def _file_menu(self, menu: QMenu) -> None:
        document, opening, saving = self._document, self._opening, self._saving
        add = partial(self._add, menu)
        add(tr("&Open…"), opening.choose_file, Key.Open, tool="open")
        recent = menu.addMenu(tr("Open &recent"))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        examples = menu.addMenu(tr("Open an e&xample"))
        for example in EXAMPLES:
            self._add(examples, str(example.title), partial(opening.open_example, example))
        examples.addSeparator()
        for kind, title in LESSONS.items():
            self._add(examples, str(title), partial(show_lesson, self._window, document, kind))
        add(tr("&Paste cells as a table"), opening.paste, Key.Paste)
        add(
            tr("Rea&d the table again…"),
            opening.read_again,
            when=lambda: document.loaded and document.loaded.source,
        )
        menu.addSeparator()
        add(tr("&Save project"), saving.save, Key.Save, when=lambda: document.analysis, tool="save")
        add(tr("Save project &as…"), saving.save_as, "Ctrl+Shift+S", when=lambda: document.analysis)
        add(tr("Save &model without rows…"), saving.save_model, when=lambda: document.analysis)
        menu.addSeparator()
        add(tr("&Export…"), self._export, "Ctrl+E", when=lambda: document.labelled, tool="export")
        add(
            tr("Save a repor&t…"),
            saving.report,
            "Ctrl+Shift+R",
            when=lambda: document.analysis,
            tool="report",
        )
        add(
            tr("Save all p&ictures…"),
            saving.save_pictures,
            when=lambda: document.analysis,
        )
        menu.addSeparator()
        add(tr("&Close"), opening.close_work, "Ctrl+W", when=lambda: document.title)
        add(tr("&Quit"), self._window.close, "Ctrl+Q")

    def _edit_menu(self, menu: QMenu) -> None:
        document, add = self._document, partial(self._add, menu)
        add(tr("&Undo"), document.undo, Key.Undo, when=lambda: document.can_undo, tool="undo")
        add(tr("&Redo"), document.redo, Key.Redo, when=lambda: document.can_redo, tool="redo")
        add(tr("&Find rows"), self._results.start_search, Key.Find, when=lambda: document.analysis)

    def _analysis_menu(self, menu: QMenu) -> None:
        document, opening, saving = self._document, self._opening, self._saving
        add = partial(self._add, menu)
        add(tr("&Prepare the table…"), opening.prepare, when=lambda: document.loaded)
        add(tr("Clustering &wizard…"), opening.cluster, "Ctrl+R", when=lambda: document.loaded, tool="wizard")
        add(tr("R&ules…"), partial(show_rules, self._window, document), when=lambda: document.labelled)
        add(tr("&Score a new table…"), saving.score, "Ctrl+L", when=lambda: document.model, tool="score")
        add(tr("Networks step &by step…"), partial(show_lesson, self._window, document))
        menu.addSeparator()
        bar = self.analyses
        bar.offer(
            add(tr("&Compare analyses…"), bar.compare, when=lambda: bar.is_needed),
            add(tr("Re&name this analysis…"), bar.rename, when=lambda: bar.is_needed),
            add(tr("&Delete this analysis…"), bar.delete, when=lambda: bar.is_needed),
        )
        menu.addSeparator()
        add(tr("Save the &recipe…"), saving.save_recipe, when=lambda: document.title)
        add(tr("&Apply a recipe…"), opening.choose_recipe, when=lambda: document.loaded)

    def _view_menu(self, menu: QMenu) -> None:
        self._add_preference(menu, "theme", THEMES, apply_theme)
        menu.addSeparator()
        languages = menu.addMenu(tr("Lan&guage"))
        # A turn later, since rewording deletes the menu.
        reword = partial(QTimer.singleShot, 0, self._window, self._reword)
        self._add_preference(languages, "language", {"": tr("Follow the system"), **LANGUAGES}, reword)

    def _add_preference(
        self, menu: QMenu, key: str, titles: Mapping[str, object], apply: Callable[[], object]
    ) -> None:
        def choose(value: str) -> None:
            remember(key, value)
            apply()

        choices = QActionGroup(menu)
        for value, title in titles.items():
            action = choices.addAction(self._add(menu, str(title), partial(choose, value)))
            action.setCheckable(True)
            action.setChecked(value == recall(key))

    def _help_menu(self, menu: QMenu) -> None:
        self._add(menu, tr("&Help on this view"), self._help, "F1", tool="help")
        self._add(menu, tr("&Tutorial"), partial(show_help, self._window, "tutorial"))
        self._add(menu, tr("&About"), self._about)

    def _about(self) -> None:
        inform(self._window, f"{_ABOUT}\n\n{_QT_CREDIT.filled(version=qVersion())}")

    def _export(self) -> None:
        self._saving.export(self._results.rows.filtered_rows)

    def _help(self) -> None:
        if self._document.analysis is not None:
            show_help(self._window, "views", self._results.tab)
        else:
            show_help(self._window, "tutorial")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(menu_text(str(path))).triggered.connect(
                lambda _=False, chosen=path: self._opening.open_path(chosen)
            )
