"""What every wizard page has: a heading, a line on its purpose, and a place to explain a wrong setting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QWizardPage

from engine.core.errors import UserError
from engine.core.translation import tr
from gui.widgets.fields import Field
from gui.widgets.layouts import Item, column
from gui.widgets.text import hint, label
from gui.widgets.theme import SPACING


class Page(QWizardPage):
    """A step of a wizard. `name` heads it and stands in the side list; `purpose` is the line under that."""

    topic = ""  # its anchor in docs/wizard.md

    def __init__(self, name: str, purpose: str) -> None:
        super().__init__()
        self.name, self.purpose = name, hint(purpose)
        self.setAccessibleName(name)
        self.problem = label(look="problem", wrap=True)
        self.problem.setAccessibleName(tr("Problem"))
        self._filling = False

    def arrange(self, *items: Item) -> None:
        layout = column(label(self.name, "page title"), self.purpose, *items, self.problem)
        layout.insertSpacing(2, SPACING // 2)
        layout.setContentsMargins(SPACING, 0, 0, 0)
        self.setLayout(layout)
        self.problem.hide()

    def applies(self) -> bool:
        """The wizard passes over a page that does not."""
        return True

    def enter(self) -> None:
        """Called whenever the page comes into view, forward or back."""

    def leave(self) -> None:
        """Called when another page takes its place."""

    def watch(self, action: Callable[[], object], *fields: Field) -> None:
        """Run `action` when the user changes a field, but not when the page fills it."""
        for field in fields:
            field.changed.connect(lambda: self._filling or action())

    @contextmanager
    def filling(self) -> Iterator[None]:
        before, self._filling = self._filling, True
        try:
            yield
        finally:
            self._filling = before

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """A fault the user can mend ends the block, is shown on the page, and holds Next back."""
        try:
            yield
        except UserError as error:
            self.show_problem(str(error))
        else:
            self.show_problem("")

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        self.completeChanged.emit()

    def isComplete(self) -> bool:
        return not self.problem.text()
