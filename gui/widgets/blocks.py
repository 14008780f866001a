"""The engine's worded blocks on screen: as parts of a Sheet, and a grid with bars as a table."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, product, repeat
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from engine.core.formatting import in_fewer_words, words_of
from engine.describe.blocks import Block, Entry, Grid, Heading, Paragraph
from engine.tables.table import category_column, new_table
from engine.tables.write import clipboard_text
from gui.widgets.rows import DISPLAY, ROOT, TOOLTIP, Index
from gui.widgets.text import html_heading, html_paragraph, tip
from gui.widgets.theme import ink

_SHEET_BAR, _BAR_HEIGHT, _PADDING, _DOT = 70, 7, 6, 10
_BREAK, _LONGEST = "\u200b", 120
_FONT_SCALES = (1, 0.92, 0.84)
_NUMBER_WIDTH = 90
_BESIDE_ASIDE = 0.42
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


def html_blocks(blocks: Iterable[Block]) -> Iterator[str]:
    """The blocks as parts of a Sheet."""
    for block in blocks:
        if isinstance(block, Heading):
            yield html_heading(block.text, block.colour)
        elif isinstance(block, Paragraph) and block.look == "note":
            yield f"<p style='margin: 4px 0; white-space: pre-wrap'><i>{escape(block.text)}</i></p>"
        elif isinstance(block, Paragraph):
            yield html_paragraph(block.text, faint=block.look == "faint")
        else:
            yield _html_grid(block)


def html_table(header: Sequence[str], rows: Sequence[Sequence[str]], numbers_from: int | None = None) -> str:
    """A table of plain texts for a Sheet. Columns from `numbers_from` on are aligned to the right."""
    numbers = () if numbers_from is None else range(numbers_from, len(header))
    return _html_grid(Grid.of_texts(header, rows, numbers=numbers))


def _html_grid(grid: Grid) -> str:
    def line(places: Iterable[str], look: str = "") -> str:
        number = f"align='right' width='{_NUMBER_WIDTH}'" if grid.is_wide else "align='right'"
        entries = (
            f"<td class='{look}' {number if index in grid.numbers else ''}>{place}</td>"
            for index, place in enumerate(places)
        )
        return f"<tr>{''.join(entries)}</tr>"

    body = line(map(escape, grid.header), "faint") + "".join(line(map(_html_entry, row)) for row in grid.rows)
    width = "width='100%'" if grid.is_wide else ""
    return f"<table {width} cellspacing='0' style='border-collapse: collapse; margin-top: 4px'>{body}</table>"


def _html_entry(entry: Entry) -> str:
    text = escape(entry.text) + (f" <span class='faint'>{escape(entry.aside)}</span>" if entry.aside else "")
    colour = escape(entry.colour or "#8d939c")
    if entry.bar is None:
        return f"<span style='color: {colour}'>■</span> {text}" if entry.colour else text
    # Rich text has no bars, so this is a table of its own.
    length, bare = max(1, round(entry.bar * _SHEET_BAR)), "padding: 0; border: none"
    return (
        f"<table cellspacing='0'><tr>"
        f"<td width='{length}' bgcolor='{colour}' style='{bare}; font-size: 1px'></td>"
        f"<td width='{_SHEET_BAR + _PADDING - length}' style='{bare}; font-size: 1px'></td>"
        f"<td style='{bare}; white-space: nowrap'>{text}</td></tr></table>"
    )


def paint_bar(
    painter: QPainter, track: QRectF, length: float, colour: str, mark: float | None = None
) -> None:
    """A bar on its track, with a tick at the `mark`. Both are from 0 to 1."""
    painter.fillRect(track, QColor(ink().blank))
    painter.fillRect(
        QRectF(track.left(), track.top(), track.width() * length, track.height()), QColor(colour)
    )
    if mark is not None:
        left = round(track.left() + (track.width() - 2) * mark)
        painter.fillRect(QRectF(left, track.top() - 2, 2, track.height() + 4), QColor(ink().text))


def paint_text(painter: QPainter, area: QRectF, text: str) -> None:
    """On as many lines as fit. If too long, it gets smaller, then loses words, and last of all letters."""
    fonts = [_scaled(painter.font(), scale) for scale in _FONT_SCALES]

    def fits(option: tuple[QFont, str]) -> bool:
        metrics, shown = QFontMetricsF(option[0]), option[1]
        needed = metrics.boundingRect(area, _WRAPPED, shown)
        return needed.width() <= area.width() and needed.height() <= max(area.height(), metrics.height()) + 1

    # A name such as TotalCharges may break between its words, where Qt would not break it.
    breakable = _BREAK.join(words_of(text))
    shorter = (
        _BREAK.join(words_of(in_fewer_words(text, length)))
        for length in range(min(len(text), _LONGEST), 0, -2)
    )
    elided = QFontMetricsF(fonts[-1]).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    options = chain(product(fonts, (text, breakable)), zip(repeat(fonts[-1]), shorter))
    font, shown = next(filter(fits, options), (fonts[-1], elided))
    painter.save()
    painter.setFont(font)
    painter.drawText(area, _WRAPPED | Qt.TextFlag.TextDontClip, shown)
    painter.restore()


def _scaled(font: QFont, scale: float) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(QFontInfo(font).pointSizeF() * scale)
    return scaled


class CopyingTable(QTableView):
    """A table whose texts Ctrl+C copies whole, with the headings, as a spreadsheet pastes them."""

    def copy(self) -> None:
        model = self.model()
        rows = range(model.rowCount())
        columns = [
            category_column(
                model.headerData(section, Qt.Orientation.Horizontal),
                np.arange(len(rows)),
                [model.index(row, section).data() for row in rows],
            )
            for section in range(model.columnCount())
        ]
        if rows:
            QApplication.clipboard().setText(clipboard_text(new_table(self.accessibleName(), columns)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


class GridModel(QAbstractTableModel):
    """The entries of a Grid, for a GridDelegate to paint."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.grid = Grid((), ())

    def show_grid(self, grid: Grid) -> None:
        self.beginResetModel()
        self.grid = grid
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        entry = self.grid.rows[index.row()][index.column()]
        text = f"{entry.text} ({entry.aside})" if entry.aside else entry.text
        return text if role == DISPLAY else tip(entry.details or text) if role == TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.grid.header):
            return None
        return self.grid.header[section] if role == DISPLAY else None


class GridDelegate(QStyledItemDelegate):
    """Paints an entry's text over its bar. The aside follows a short text, and otherwise the bar."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, GridModel)
        entry, whole = model.grid.rows[index.row()][index.column()], QRectF(option.rect)
        painter.save()
        painter.setFont(option.font)
        if option.state & QStyle.StateFlag.State_Selected:
            wash = QColor(ink().accent)
            wash.setAlpha(45)
            painter.fillRect(whole, wash)
        painter.fillRect(QRectF(whole.left(), whole.bottom() - 1, whole.width(), 1), QColor(ink().blank))
        area, metrics = whole.adjusted(_PADDING, 0, -_PADDING, -1), QFontMetricsF(option.font)
        if entry.bar is not None or entry.aside:
            below = QRectF(area.left(), area.bottom() - metrics.height(), area.width(), metrics.height())
            area.setBottom(below.top())
            widest = max(metrics.horizontalAdvance(row[index.column()].aside) for row in model.grid.rows)
            aside = widest + _PADDING if widest else 0
            painter.setPen(QColor(ink().faint))
            side = Qt.AlignmentFlag.AlignLeft if entry.bar is None else Qt.AlignmentFlag.AlignRight
            painter.drawText(below, side | Qt.AlignmentFlag.AlignVCenter, entry.aside)
            # Bars in one column share a length, so that they can be compared.
            width = min(below.width() - aside, below.width() * (_BESIDE_ASIDE if widest else 1))
            if entry.bar is not None and width > 2 * _PADDING:
                track = QRectF(below.left(), round(below.center().y() - _BAR_HEIGHT / 2), width, _BAR_HEIGHT)
                paint_bar(painter, track, entry.bar, entry.colour or ink().faint, entry.mark)
        elif entry.colour:
            painter.fillRect(
                QRectF(area.left(), area.center().y() - _DOT / 2, _DOT, _DOT), QColor(entry.colour)
            )
            area.setLeft(area.left() + _DOT + _PADDING)
        painter.setPen(QColor(ink().text))
        paint_text(painter, area, entry.text)
        painter.restore()


class WrappingHeader(QHeaderView):
    """Headings on so many `lines`, cut only between words, with a faint aside and a stripe of colour."""

    ASIDE, COLOUR = Qt.ItemDataRole.UserRole.value, Qt.ItemDataRole.UserRole.value + 1

    def __init__(self, parent: QTableView, lines: int) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)
        self.setFixedHeight(lines * self.fontMetrics().height() + 5)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        text, aside, colour = (
            self.model().headerData(section, self.orientation(), role)
            for role in (DISPLAY, self.ASIDE, self.COLOUR)
        )
        whole, stripe = QRectF(rect), 4 if colour else 1
        painter.fillRect(whole, self.palette().alternateBase())
        painter.fillRect(
            QRectF(whole.left(), whole.bottom() - stripe, whole.width(), stripe),
            QColor(colour) if colour else self.palette().mid().color(),
        )
        area = whole.adjusted(_PADDING, 0, -2, -4)
        painter.setFont(self.font())
        if aside:
            line = self.fontMetrics().height()
            painter.setPen(QColor(ink().faint))
            paint_text(painter, QRectF(area.left(), area.bottom() - line, area.width(), line), aside)
            area.setBottom(area.bottom() - line)
        is_sorted = self.isSortIndicatorShown() and section == self.sortIndicatorSection()
        painter.setPen(QColor(ink().accent if is_sorted else ink().text))
        paint_text(painter, area, text or "")
