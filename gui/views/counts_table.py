"""The table of counts, whose last column is one picture of how the clusters split from line to line."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, qGray
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from engine.core.formatting import share_text
from engine.core.translation import later, tr
from engine.describe.counts import COUNT_HEADINGS, CountLine, Flow, Stretch
from gui.widgets.rows import BACKGROUND, DISPLAY, ROOT, TOOLTIP, Index
from gui.widgets.theme import SPACING, ink

PICTURE = len(COUNT_HEADINGS)
_HEADINGS = (*COUNT_HEADINGS, later("How the clusters split"))
_EXPLANATIONS = (
    later("The number of clusters."),
    later("How well a cluster is found again when the rows are resampled, on average."),
    later("The smallest cluster's share of the rows."),
    later("The share of the differences between rows that the clusters account for."),
    later("Each bar is the whole table. The bands lead a cluster's rows into the next line's clusters."),
)
_FONT, _SPOKEN = Qt.ItemDataRole.FontRole, Qt.ItemDataRole.AccessibleTextRole
_BAR_HEIGHT = 18
_IN_VIEW_ALPHA, _FLOW_ALPHA = 36, 52
_LIGHT_GREY = 140


class CountsModel(QAbstractTableModel):
    """A line for each count. The one in view is tinted and bold."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: Sequence[CountLine] = ()

    def show_lines(self, lines: Sequence[CountLine]) -> None:
        if lines and len(lines) == len(self.lines):
            # A reset would take the keyboard's place in the table away.
            self.lines = lines
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, PICTURE))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (DISPLAY, TOOLTIP):
            return None
        return str((_HEADINGS if role == DISPLAY else _EXPLANATIONS)[section])

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        line = self.lines[index.row()]
        if role == DISPLAY and index.column() != PICTURE:
            return line.texts[index.column()]
        if role in (TOOLTIP, _SPOKEN) and index.column() == PICTURE:
            return tr(
                "Shares of the rows: {shares}",
                shares=" · ".join(share_text(stretch.stated_share) for stretch in line.stretches),
            )
        if role == BACKGROUND and line.in_view:
            return _faded(ink().accent, _IN_VIEW_ALPHA)
        if role == _FONT and line.in_view:
            font = QFont()
            font.setBold(True)
            return font
        return None


class SplitDelegate(QStyledItemDelegate):
    """Paints a count's clusters as a bar, and its line's halves of the bands above and below."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, CountsModel)
        place, line = QRectF(option.rect), model.lines[index.row()]
        bar = QRectF(0, 0, place.width() - 2 * SPACING, _BAR_HEIGHT)
        bar.moveCenter(place.center())
        painter.save()
        painter.setClipRect(place)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_flows(painter, line.flows, bar.translated(0, -place.height()), bar)
        if index.row() + 1 < len(model.lines):
            _paint_flows(painter, model.lines[index.row() + 1].flows, bar, bar.translated(0, place.height()))
        for stretch in line.stretches:
            _paint_stretch(painter, stretch, bar)
        painter.restore()


def _paint_flows(painter: QPainter, flows: Sequence[Flow], upper: QRectF, lower: QRectF) -> None:
    top, bottom = upper.bottom(), lower.top()
    middle = (top + bottom) / 2
    for flow in flows:
        source, goal = (upper.left() + upper.width() * start + 1 for start in (flow.source, flow.goal))
        width = max(upper.width() * flow.share - 2, 1)
        band = QPainterPath()
        band.moveTo(source, top)
        band.cubicTo(source, middle, goal, middle, goal, bottom)
        band.lineTo(goal + width, bottom)
        band.cubicTo(goal + width, middle, source + width, middle, source + width, top)
        painter.fillPath(band, _faded(ink().faint, _FLOW_ALPHA))


def _paint_stretch(painter: QPainter, stretch: Stretch, bar: QRectF) -> None:
    width = max(bar.width() * stretch.share - 2, 1)
    area = QRectF(bar.left() + bar.width() * stretch.start + 1, bar.top(), width, bar.height())
    colour = QColor(stretch.colour or ink().faint)
    if stretch.shaky:
        painter.fillRect(area, QColor(ink().paper))
        painter.setPen(QPen(colour, 2 if stretch.colour else 1, Qt.PenStyle.DashLine))
        painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setPen(QColor(ink().text))
    else:
        painter.fillRect(area, colour)
        painter.setPen(QColor("white" if qGray(colour.rgb()) < _LIGHT_GREY else "black"))
    if painter.fontMetrics().horizontalAdvance(text := share_text(stretch.stated_share)) + 4 < width:
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def _faded(colour: str, alpha: int) -> QColor:
    faded = QColor(colour)
    faded.setAlpha(alpha)
    return faded
