"""Asking the document for other clusters, from whichever view, and waiting for them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.clusters.settings import Clustering
from engine.core.translation import tr
from gui.widgets.dialogs import ask
from gui.widgets.layouts import button, row
from gui.widgets.task_bar import Bar
from gui.widgets.text import label
from gui.work.document import Document

# Arrows held down in a spin box ask for one clustering, not for each on the way.
SPIN_DELAY_MS = 150
# A quick edit shows no bar, which would only flicker.
_BAR_DELAY_MS = 300


def recluster(
    parent: QWidget, document: Document, clustering: Clustering, cancelled: Callable[[], object]
) -> None:
    """Find the clusters anew: at once, or after a question if that would discard the user's edits."""
    go = partial(document.recluster, clustering)
    if document.analysis is not None and document.analysis.edited:
        question = tr("New clusters will replace your names, colours and other edits. Undo brings them back.")
        ask(parent, question, {tr("Replace"): go}, cancelled)
    else:
        go()


class EditProgress(QWidget):
    """A bar with Cancel, visible while the document takes a noticeable time over new clusters."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.bar = document, Bar()
        self.setLayout(
            row(label(tr("Clustering…")), (self.bar, 1), button(tr("Cancel"), document.cancel_edit))
        )
        self._delay = QTimer(self, singleShot=True, interval=_BAR_DELAY_MS)
        self._delay.timeout.connect(self.show)
        document.edit_progressed.connect(self.bar.show_share)
        document.state_changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        if not self._document.editing:
            self._delay.stop()
            self.bar.show_share(0)
            self.hide()
        elif not self._delay.isActive():
            self._delay.start()
