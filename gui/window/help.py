"""The manual, offline, opened at the part that matches what is on screen."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from engine.core.paths import MANUAL
from engine.core.translation import current_language, later, tr
from gui.widgets.layouts import column, row
from gui.widgets.theme import SPACING

PAGES = {
    "tutorial": later("Tutorial"),
    "wizard": later("The wizards"),
    "prepare": later("Preparing a table"),
    "views": later("The views"),
    "maps": later("The maps"),
    "acting": later("Acting on the result"),
    "files": later("Files"),
    "languages": later("Languages"),
    "limits": later("Limits"),
    "command-line": later("Command line"),
    "clusters": later("Finding clusters"),
    "methods": later("Methods"),
}
_PICTURE_WIDTH = 720


def _in_users_language(file: str) -> Path:
    """A file of the manual, or its translation if there is one."""
    translated = MANUAL / current_language() / file
    return translated if translated.exists() else MANUAL / file


class _Browser(QTextBrowser):
    def loadResource(self, type: int, name: QUrl | str) -> Any:
        """Qt would show a screenshot at full size, or shrink it coarsely."""
        if type != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(type, name)
        picture = QImage(str(_in_users_language(f"images/{QUrl(name).fileName()}")))
        scale = self.devicePixelRatioF()
        picture = picture.scaledToWidth(
            int(_PICTURE_WIDTH * scale), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(scale)
        return picture


class HelpWindow(QDialog):
    """The manual's pages in a list, beside the open one."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("SOM Wizard help"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._contents, self.text = QListWidget(), _Browser()
        self._contents.setAccessibleName(tr("Pages of the manual"))
        self._contents.addItems([str(title) for title in PAGES.values()])
        self._contents.setFixedWidth(self._contents.sizeHintForColumn(0) + 4 * SPACING)
        self._contents.setSpacing(3)
        self._contents.currentRowChanged.connect(lambda index: self.show_page(list(PAGES)[index]))
        self.text.setAccessibleName(tr("The manual"))
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.document().setDocumentMargin(2 * SPACING)
        self.setLayout(column(row(self._contents, (self.text, 1)), margin=SPACING))
        self.resize(980, 640)

    def show_page(self, page: str, anchor: str = "") -> None:
        with QSignalBlocker(self._contents):
            self._contents.setCurrentRow(list(PAGES).index(page) if page in PAGES else -1)
        self.text.setSource(QUrl.fromLocalFile(_in_users_language(f"{page}.md")))
        document = self.text.document()
        blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
        wanted = (
            block
            for block in blocks
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(anchor)
        )
        block = next(wanted, blocks[0])
        self.text.setTextCursor(QTextCursor(block))
        self.text.verticalScrollBar().setValue(
            int(document.documentLayout().blockBoundingRect(block).top()) - 2 * SPACING
        )

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        else:
            page = link.path().removeprefix("../") or self.text.source().fileName()
            self.show_page(page.removesuffix(".md"), link.fragment())


def show_help(parent: QWidget, page: str, anchor: str = "") -> None:
    """Open the manual at docs/`page`.md, scrolled to the heading of that `anchor`."""
    owner = parent.window()
    window = owner.findChild(HelpWindow, options=Qt.FindChildOption.FindDirectChildrenOnly) or HelpWindow(
        owner
    )
    window.show()
    window.raise_()
    window.show_page(page, anchor)


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))
