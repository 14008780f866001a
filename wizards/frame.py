"""What the wizards share: the step list at the side, Help, and a clean end to their jobs."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QPushButton, QWidget, QWizard

from gui.widgets.layouts import button, column, panel
from gui.widgets.number_box import NumberBox
from gui.widgets.text import set_look
from gui.window.help import show_help
from gui.work.jobs import Lane
from wizards.page import Page

Button, Option = QWizard.WizardButton, QWizard.WizardOption
_SIDE_WIDTH = 160
_SCREEN_MARGIN = QSize(32, 80)
_USUAL_SIZE = QSize(1160, 660)


class Wizard(QWizard):
    """A wizard of these pages, in this order, with their steps listed at the side to click on."""

    def __init__(self, parent: QWidget, title: str, pages: Sequence[Page], size: QSize = _USUAL_SIZE) -> None:
        super().__init__(parent)
        self.pages = pages
        self._shown: Page | None = None
        self.setWindowTitle(title)
        self.setWizardStyle(QWizard.WizardStyle.ClassicStyle)
        # On Windows, Qt makes the Aero style's back arrow for every wizard, and leaves it showing.
        for arrow in self.findChildren(QAbstractButton, options=Qt.FindChildOption.FindDirectChildrenOnly):
            arrow.hide()
        self.setOptions(Option.IndependentPages | Option.HaveHelpButton)
        self.setOption(Option.NoBackButtonOnStartPage, len(pages) == 1)
        self._steps = [self._step(index) for index in range(len(pages))]
        if len(pages) > 1:
            steps = column(*self._steps, None)
            steps.setSpacing(2)
            side = panel(steps)
            side.setFixedWidth(max(_SIDE_WIDTH, side.sizeHint().width()))
            # Qt adopts a side widget only when the wizard is shown; until then Python would free it.
            side.setParent(self)
            self.setSideWidget(side)
        for page in pages:
            self.addPage(page)
        self.currentIdChanged.connect(self._turn_page)
        self.helpRequested.connect(self.help)
        QShortcut(QKeySequence("F1"), self, self.help)
        self.resize(size.boundedTo(self.screen().availableSize() - _SCREEN_MARGIN))

    def help(self) -> None:
        show_help(self, "wizard", self.pages[self.currentId()].topic)

    def go_to(self, goal: int) -> None:
        """Turn to that page as Back or Next would, halting where a page does not let the user on."""
        while self.currentId() > goal:
            self.back()
        while self.currentId() < goal and self.nextId() >= 0 and self.currentPage().isComplete():
            before = self.currentId()
            self.next()
            if self.currentId() == before:
                return

    def validateCurrentPage(self) -> bool:
        """A key or a shortcut can turn the page while something is still being typed."""
        page = self.currentPage()
        if not all(box.confirm() for box in page.findChildren(NumberBox)):
            return False
        page.setFocus()  # a table's editor hands its value over when it loses the focus
        return page.isComplete() and super().validateCurrentPage()

    def _step(self, index: int) -> QPushButton:
        step = button(f"{index + 1}   {self.pages[index].name}", partial(self.go_to, index), look="step")
        # The keyboard has Back and Next, and would otherwise pass every step on its way to the fields.
        step.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        step.setCursor(Qt.CursorShape.PointingHandCursor)
        return step

    def nextId(self) -> int:
        later = range(self.currentId() + 1, len(self.pages))
        return next((index for index in later if self.pages[index].applies()), -1)

    def show_steps(self) -> None:
        for index, (step, page) in enumerate(zip(self._steps, self.pages, strict=True)):
            set_look(step, "current step" if index == self.currentId() else "step")
            step.setEnabled(page.applies())

    def _turn_page(self, index: int) -> None:
        if self._shown is not None:
            self._shown.leave()
        self._shown = self.pages[index] if index >= 0 else None
        if self._shown is not None:
            self._shown.enter()
            self.show_steps()

    def done(self, result: int) -> None:
        """Esc and Cancel both end here, whereas only the title bar's button sends a close event."""
        if result == QWizard.DialogCode.Accepted and not self.validateCurrentPage():
            return
        for lane in self.findChildren(Lane):
            lane.cancel()
        super().done(result)
