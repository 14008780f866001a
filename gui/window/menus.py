"""The window's menus, toolbar and shortcuts, and when each is available."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.views.start_view import EXAMPLES
from gui.widgets.dialogs import inform
from gui.widgets.text import menu_text
from gui.widgets.theme import THEMES, apply_theme, icon
from gui.window.help import show_help
from gui.work.preferences import recall, recent_files, remember

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

Key = QKeySequence.StandardKey
_ABOUT = (
    "SOM Wizard finds the groups in a spreadsheet with a Kohonen map.\n\n"
    "Example data: the irises were measured by Edgar Anderson and published by R. A. Fisher (1936). "
    "The penguins were measured by Kristen Gorman and Palmer Station LTER (CC0). The baskets are made up."
)


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._toolbar = window.addToolBar("Main")
        self._toolbar.setMovable(False)
        self._toolbar.toggleViewAction().setVisible(False)
        self._toolbar.setIconSize(QSize(20, 20))
        self._toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.actions: dict[str, QAction] = {}
        self._file_menu(window.menuBar().addMenu("&File"))
        self._edit_menu(window.menuBar().addMenu("&Edit"))
        self._analysis_menu(window.menuBar().addMenu("&Analysis"))
        self._view_menu(window.menuBar().addMenu("&View"))
        self._help_menu(window.menuBar().addMenu("&Help"))
        for group in (("Open", "Save"), ("Wizard", "Undo", "Redo"), ("Export", "Report", "Score"), ("Help",)):
            self._toolbar.addActions([self.actions[name] for name in group])
            if group != ("Help",):
                self._toolbar.addSeparator()

    def refresh(self) -> None:
        # While clusters are changing, a save or an export would write the old ones.
        busy = self._window.tasks.busy or self._window.document.editing
        for action, condition in self._conditions.items():
            action.setEnabled(not busy and bool(condition()))

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: Key | str = "",
        when: Callable[[], object] = lambda: True,
        tool: str = "",
    ) -> None:
        """`tool` is the action's name on the toolbar, and names its icon."""
        action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        action.setShortcut(QKeySequence(keys))
        if tool:
            action.setIcon(icon(tool.lower()))
            action.setIconText(tool)
        self._conditions[action] = when
        self.actions[tool or text.replace("&", "").rstrip("…")] = action

    def _file_menu(self, menu: QMenu) -> None:
        window, document, opening, saving = (
            self._window,
            self._window.document,
            self._window.opening,
            self._window.saving,
        )
        self._add(menu, "&Open…", opening.choose_file, Key.Open, tool="Open")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        examples = menu.addMenu("Open an e&xample")
        for example in EXAMPLES:
            self._add(examples, example.title, partial(opening.open_example, example))
        self._add(menu, "&Paste cells as a table", opening.paste, Key.Paste)
        self._add(
            menu,
            "Rea&d the table again…",
            opening.read_again,
            when=lambda: document.loaded and document.loaded.source,
        )
        menu.addSeparator()
        self._add(menu, "&Save project", saving.save, Key.Save, lambda: document.analysis, "Save")
        self._add(menu, "Save project &as…", saving.save_as, "Ctrl+Shift+S", lambda: document.analysis)
        self._add(menu, "Save &model without rows…", saving.save_model, when=lambda: document.analysis)
        menu.addSeparator()
        self._add(
            menu,
            "&Export…",
            window.export,
            "Ctrl+E",
            lambda: document.labelled,
            "Export",
        )
        self._add(menu, "Save a repor&t…", saving.report, "Ctrl+Shift+R", lambda: document.analysis, "Report")
        menu.addSeparator()
        self._add(menu, "&Close", opening.close_work, "Ctrl+W", lambda: document.title)
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _edit_menu(self, menu: QMenu) -> None:
        document = self._window.document
        self._add(menu, "&Undo", document.undo, Key.Undo, lambda: document.can_undo, "Undo")
        self._add(menu, "&Redo", document.redo, Key.Redo, lambda: document.can_redo, "Redo")
        self._add(
            menu,
            "&Find rows",
            lambda: self._window.results.start_search(),
            Key.Find,
            lambda: document.analysis,
        )

    def _analysis_menu(self, menu: QMenu) -> None:
        document, opening, saving = self._window.document, self._window.opening, self._window.saving
        self._add(menu, "Clustering &wizard…", opening.cluster, "Ctrl+R", lambda: document.loaded, "Wizard")
        self._add(menu, "&Score a new table…", saving.score, "Ctrl+L", lambda: document.model, "Score")
        menu.addSeparator()
        self._add(menu, "Save the &recipe…", saving.save_recipe, when=lambda: document.title)
        self._add(menu, "&Apply a recipe…", opening.choose_recipe, when=lambda: document.loaded)

    def _view_menu(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for theme, title in THEMES.items():
            self._add(menu, title, partial(_choose_theme, theme))
            group.addAction(self.actions[title]).setCheckable(True)
            self.actions[title].setChecked(theme == recall("theme"))

    def _help_menu(self, menu: QMenu) -> None:
        self._add(menu, "&Help on this view", self._window.help, "F1", tool="Help")
        self._add(menu, "&Tutorial", partial(show_help, self._window, "tutorial"))
        self._add(menu, "&About", partial(inform, self._window, _ABOUT))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(menu_text(str(path))).triggered.connect(
                lambda _=False, chosen=path: self._window.opening.open_path(chosen)
            )


def _choose_theme(theme: str) -> None:
    remember("theme", theme)
    apply_theme()
