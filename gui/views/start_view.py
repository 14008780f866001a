"""The first thing seen: open or drop a file, recent files, and the examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QScrollArea, QWidget

from engine.core.paths import RESOURCES
from engine.core.translation import Text, later, tr
from engine.features.settings import ColumnChoice
from engine.pipeline.recipe import Recipe
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.text import hint, label, tip
from gui.widgets.theme import SPACING, icon
from gui.work.preferences import recent_files


@dataclass(frozen=True)
class Example:
    """A table that ships with the program, with its target and its columns of information."""

    title: Text
    file: str
    target: str | None
    about: Text
    info: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / self.file

    @property
    def recipe(self) -> Recipe:
        recipe = Recipe(columns=dict.fromkeys(self.info, ColumnChoice("info")))
        return recipe if self.target is None else recipe.with_role(self.target, "target")


EXAMPLES = (
    Example(later("Customers"), "customers.csv", "Churn", later("1,200 made-up customers of a grocer.")),
    Example(later("Purchases"), "purchases.csv", None, later("Made-up order lines of 310 customers.")),
    Example(later("Survey"), "survey.csv", None, later("360 made-up commuters, who answer in words.")),
    Example(
        later("Penguins"),
        "penguins.csv",
        "species",
        later("344 birds, with gaps. Gorman and Palmer Station LTER."),
        ("island", "sex", "year"),
    ),
    Example(
        later("Irises"), "irises.csv", "Species", later("150 flowers of three species. Anderson and Fisher.")
    ),
    Example(later("Baskets"), "baskets.csv", "Shopper", later("200 made-up shopping baskets, all yes/no.")),
)


class StartView(QWidget):
    """Shown while nothing is open. It is given what each of its buttons does."""

    def __init__(
        self,
        choose: Callable[[], object],
        paste: Callable[[], object],
        open_path: Callable[[Path], object],
        open_example: Callable[[Example], object],
        open_lessons: Callable[[], object],
    ) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(icon("app").pixmap(72, 72))
        heading = row(
            logo,
            column(
                None,
                label("SOM Wizard", "title"),
                label(tr("Find the clusters in your spreadsheet."), "hint"),
                None,
            ),
            None,
        )
        heading.setSpacing(2 * SPACING)
        invitation = label(tr("Drop a spreadsheet or a project here"), "heading")
        formats = label(tr("Excel, CSV and other text, OpenDocument, Parquet, SPSS, Stata"), "hint")
        for text in (invitation, formats):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        actions = row(
            None,
            button(tr("Open a file…"), choose, look="primary"),
            button(tr("Paste cells"), paste, "paste"),
            None,
        )
        drop = panel(column(invitation, formats, actions, margin=4 * SPACING), "card")

        self.recent, self._none_yet = QListWidget(), hint(tr("Files that you open will be listed here."))
        self.recent.setAccessibleName(tr("Recent files"))
        self.recent.setFrameShape(QFrame.Shape.NoFrame)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setSpacing(2)
        self.recent.itemActivated.connect(lambda item: open_path(Path(item.data(Qt.ItemDataRole.UserRole))))
        examples = column(label(tr("Examples"), "heading"), margin=2 * SPACING)
        offers = [
            (button(str(example.title), partial(open_example, example), "table"), str(example.about))
            for example in EXAMPLES
        ]
        lessons = tr("MAXNET, Hamming and a winner-only layer, step by step.")
        for opener, about in (*offers, (button(tr("Textbook"), open_lessons, "play"), lessons)):
            opener.setMinimumWidth(110)
            examples.addLayout(row(opener, (hint(about), 1)))
        examples.addStretch()
        recent = column(
            label(tr("Recent files"), "heading"), self._none_yet, (self.recent, 1), margin=2 * SPACING
        )
        lists = panel(row((panel(recent, "card"), 1), (panel(examples, "card"), 1)))
        lists.setFixedHeight(350)
        content = panel(column(heading, drop, lists))
        content.setFixedWidth(820)
        # It scrolls, so that it never keeps the window larger than a small screen.
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(panel(column(None, row(None, content, None), None)))
        self.setLayout(column(area))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in recent_files():
            item = QListWidgetItem(icon("table"), path.name)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tip(str(path)))
            self.recent.addItem(item)
        self._none_yet.setVisible(not self.recent.count())
