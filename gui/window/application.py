"""Starting and running the app."""

import gc
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gui.widgets.theme import apply_theme
from gui.window.faults import show_fault
from gui.window.main_window import MainWindow
from gui.window.wizard_port import Wizards

# A repaint calls into Python hundreds of times, and each call may wait this long for a busy job.
_SWITCH_SECONDS = 0.0001


def make_window(wizards: Wizards) -> MainWindow:
    """Start Qt if need be, and show the main window."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("SOM Wizard")
    sys.setswitchinterval(_SWITCH_SECONDS)
    apply_theme()
    window = MainWindow(wizards)
    window.show()
    # The libraries' objects live for ever; scanning them in every full collection would stall the window.
    gc.freeze()
    return window


def run_window(wizards: Wizards, path: Path | None) -> int:
    """Run the app until its window closes, with `path` opened if given. Returns the exit status."""
    window = make_window(wizards)
    sys.excepthook = partial(show_fault, window)
    QApplication.styleHints().colorSchemeChanged.connect(apply_theme)
    open_given = partial(window.opening.open_path, path) if path else lambda: None
    QTimer.singleShot(0, lambda: window.opening.offer_recovery(window.recovery, open_given))
    return QApplication.exec()
