"""Starting and running the app."""

import gc
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.widgets.theme import apply_theme
from gui.window.faults import show_fault
from gui.window.language import apply_language, preferred_language
from gui.window.main_window import MainWindow
from gui.window.wizard_port import Wizards

# A repaint calls into Python hundreds of times, and each call may wait this long for a busy job.
_SWITCH_SECONDS = 0.0001


class Application(QApplication):
    """Qt's application. `file_opened` passes on a file from macOS, which sends an event and no argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def make_window(wizards: Wizards, language: str | None = None) -> MainWindow:
    """Start Qt if need be, and show the main window, in the preferred language unless one is given."""
    # Knowing the arguments, Qt drops the events that macOS sends for them too.
    app = QApplication.instance() or Application(sys.argv)
    app.setApplicationName("SOM Wizard")
    QApplication.setDesktopFileName("somwizard")  # by which Wayland finds the menu entry's icon
    # A Mac has no Alt-letter shortcuts, and by default its Tab skips buttons and lists.
    QApplication.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    sys.setswitchinterval(_SWITCH_SECONDS)
    apply_theme()
    apply_language(language or preferred_language())
    window = MainWindow(wizards)
    if isinstance(app, Application):
        app.file_opened.connect(lambda path: window.opening.open_path(path))
    window.show()
    # The libraries' objects live for ever; scanning them in every full collection would stall the window.
    gc.freeze()
    return window


def run_window(wizards: Wizards, path: Path | None, language: str | None = None) -> int:
    """Run the app until its window closes, with `path` opened if given. Returns the exit status."""
    window = make_window(wizards, language)
    sys.excepthook = partial(show_fault, window)
    QApplication.styleHints().colorSchemeChanged.connect(apply_theme)
    open_given = partial(window.opening.open_path, path) if path else lambda: None
    QTimer.singleShot(0, lambda: window.opening.offer_recovery(window.recovery, open_given))
    return QApplication.exec()
