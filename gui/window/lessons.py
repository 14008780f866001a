"""The way from the window to the networks that are shown step by step."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from engine.competitive.lesson_kinds import LessonKey
from engine.pipeline.analysis import Analysis
from gui.views.lesson.dialog import LessonDialog
from gui.widgets.dialogs import present
from gui.window.help import show_help
from gui.work.document import Document


def steppable(document: Document) -> Analysis | None:
    """The open analysis, unless it is a map's."""
    analysis = document.analysis
    return analysis if analysis and not analysis.model.network.kind.has_lattice else None


def show_lesson(window: QWidget, document: Document, kind: LessonKey | None = None) -> None:
    """Open the example of this kind, or else the open analysis if it can be stepped through."""
    dialog = LessonDialog(window, steppable(document), kind)
    QShortcut(QKeySequence("F1"), dialog, partial(show_help, dialog, "methods", "step-by-step"))
    present(dialog)
