"""A view above and the rows below, where the rows give way on a small screen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.widgets.theme import SPACING

# In pixels: two lines of small maps, and a search box over a header and three rows.
_VIEW_NEEDS, _ROWS_NEED = 330, 155
_SMALLEST_VIEW = QSize(560, 240)


class RowsSplitter(QSplitter):
    """Until the user drags the handle, the rows get a quarter, or only their first line if room is short."""

    def __init__(self, view: QWidget, rows: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical)
        # Else the largest of the views that are not shown would keep the window larger than a small screen.
        view.setMinimumSize(_SMALLEST_VIEW)
        self.addWidget(view)
        self.addWidget(rows)
        self.setHandleWidth(SPACING)
        self._dragged = False
        self.splitterMoved.connect(lambda: setattr(self, "_dragged", True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._dragged:
            room = self.height() - SPACING
            lower = max(room // 4, _ROWS_NEED) if room >= _VIEW_NEEDS + _ROWS_NEED else 1
            self.setSizes([room - lower, lower])
