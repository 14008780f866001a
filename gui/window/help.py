"""The manual, offline, opened at the part that matches what is on screen."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from engine.core.paths import MANUAL
from gui.widgets.layouts import column, row
from gui.widgets.theme import SPACING

PAGES = {
    "tutorial": "Tutorial",
    "wizard": "The wizards",
    "views": "The views",
    "files": "Files",
    "limits": "Limits",
    "command-line": "Command line",
    "clusters": "Finding clusters",
    "methods": "Methods",
}
_PICTURE_WIDTH = 720


class _Browser(QTextBrowser):
    def loadResource(self, type: int, name: QUrl | str) -> Any:
        """Qt would show a screenshot at full size, or shrink it coarsely."""
        if type != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(type, name)
        picture, scale = QImage(str(MANUAL / "images" / QUrl(name).fileName())), self.devicePixelRatioF()
        picture = picture.scaledToWidth(
            int(_PICTURE_WIDTH * scale), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(scale)
        return picture


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("SOM Wizard help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._contents, self.text = QListWidget(), _Browser()
        self._contents.setAccessibleName("Pages of the manual")
        self._contents.addItems(list(PAGES.values()))
        self._contents.setFixedWidth(160)
        self._contents.setSpacing(3)
        self._contents.currentRowChanged.connect(lambda index: self.show_page(list(PAGES)[index]))
        self.text.setAccessibleName("The manual")
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.document().setDocumentMargin(2 * SPACING)
        self.setLayout(column(row(self._contents, (self.text, 1)), margin=SPACING))
        self.resize(980, 640)

    def show_page(self, page: str, heading: str = "") -> None:
        self._contents.blockSignals(True)
        self._contents.setCurrentRow(list(PAGES).index(page) if page in PAGES else -1)
        self._contents.blockSignals(False)
        self.text.setSource(QUrl.fromLocalFile(MANUAL / f"{page}.md"))
        document = self.text.document()
        blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
        wanted = (
            block
            for block in blocks
            if block.blockFormat().headingLevel() and _anchor(block.text()) == _anchor(heading)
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
            self.show_page(
                (link.fileName() or self.text.source().fileName()).removesuffix(".md"), link.fragment()
            )


def show_help(parent: QWidget, page: str, heading: str = "") -> None:
    owner = parent.window()
    window = owner.findChild(HelpWindow, options=Qt.FindChildOption.FindDirectChildrenOnly) or HelpWindow(
        owner
    )
    window.show()
    window.raise_()
    window.show_page(page, heading)


def _anchor(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))
