"""Works the real window as a user does, for the tests, the benchmarks and the manual's screenshots."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QDialog,
    QFileDialog,
    QMenu,
    QMessageBox,
    QWizard,
)

from gui.window.application import make_window
from gui.work.jobs import jobs_running
from wizards.launcher import QtWizards

Button = QWizard.WizardButton
PATIENCE_SECONDS = 60


def turn():
    """One turn of the event loop. The sleep lets the jobs have the interpreter."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(0.001)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "The window never got there."
        turn()
    return result


def settle(seconds=0.0):
    """Let that much time pass, then wait until no job runs and none follows."""
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() >= end)
    quiet_turns = 0
    while quiet_turns < 3:
        turn()
        quiet_turns = 0 if jobs_running() else quiet_turns + 1
        wait_until(lambda: not jobs_running())


def click(button):
    assert button.isVisible() and button.isEnabled(), f"“{button.text()}” cannot be clicked."
    # A tick box can be wider than its text, and takes no click beyond that.
    spot = QPoint(8, button.height() // 2) if isinstance(button, QCheckBox) else button.rect().center()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=spot)


def press(parent, text):
    """Click the visible button with this caption."""
    buttons = parent.findChildren(QAbstractButton)
    click(next(each for each in buttons if each.isVisible() and each.text().replace("&", "") == text))


def type_in(field, text, paste=False):
    """Replace what a field holds, key by key or from the clipboard."""
    field.setFocus()
    field.selectAll()
    if paste:
        QApplication.clipboard().setText(text)
        QTest.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    else:
        QTest.keyClicks(field, text)


class Driver:
    def __init__(self, language="en"):
        self.window = make_window(QtWizards(), language)
        settle()

    @property
    def document(self):
        return self.window.document

    @property
    def results(self):
        return self.window.results

    @property
    def analysis(self):
        return self.document.analysis

    def dialogs(self, kind=QDialog):
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def dialog(self, kind=QDialog):
        return wait_until(lambda: self.dialogs(kind))[-1]

    @property
    def wizard(self):
        return self.dialog(QWizard)

    @property
    def page(self):
        return self.wizard.currentPage()

    def action(self, name):
        """The action with this caption on the toolbar or, if it is not there, in the menus."""
        actions = [action for menu in self.window.menuBar().findChildren(QMenu) for action in menu.actions()]
        return next(action for action in actions if action.iconText().rstrip("…") == name)

    def open_tab(self, title):
        """Bring the view with this title forward, and wait until it is filled."""
        tabs = self.results.tabs
        tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(title))
        settle()

    def sheet_text(self, title):
        self.open_tab(title)
        return self.results.sheets[self.results.tab].toPlainText()

    def act(self, name):
        action = self.action(name)
        assert action.isEnabled(), f"{name} is not available."
        action.trigger()

    def answer(self, text):
        """Press a button of the message on screen, and return the message."""
        box = self.dialog(QMessageBox)
        message = box.text()
        press(box, text)
        settle()
        return message

    def choose(self, path):
        chooser = self.dialog(QFileDialog)
        chooser.focusWidget().setText(str(path))
        chooser.accept()
        settle()

    def preview(self, path):
        self.act("Open")
        self.choose(path)
        return self.wizard

    def finish(self):
        settle()
        click(self.wizard.button(Button.FinishButton))
        settle()

    def load(self, path):
        """Through the import wizard, to the clustering wizard's first page."""
        self.preview(path)
        self.finish()
        return self.wizard

    def go_to(self, name):
        while self.page.name != name:
            turn()
            assert not self.dialogs(QMessageBox), self.dialog(QMessageBox).text()
            click(self.wizard.button(Button.NextButton))
            if self.page.name != "Run":
                settle()
        return self.page

    def back_to(self, name):
        while self.page.name != name:
            click(self.wizard.button(Button.BackButton))
        settle()
        return self.page

    def set_role(self, role, *names):
        page = self.page
        page.view.clearSelection()
        for name in names:
            index = page.model.index([plan.name for plan in page.model.plans].index(name), 0)
            page.view.scrollTo(index)
            place = page.view.visualRect(index).center()
            QTest.mouseClick(
                page.view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, place
            )
        click(page.role_buttons[role])

    def fix_count(self, count):
        page = self.go_to("Clusters")
        page.fixed.set_value(True)
        page.count.set_value(count)

    def run(self):
        if self.page.name != "Run":
            press(self.wizard, "Run with defaults")
        self.finish()
        return self.analysis

    def select_clusters(self, *clusters):
        items = self.results.clusters.list
        items.clearSelection()
        for cluster in clusters:
            items.item(cluster).setSelected(True)
        settle()

    def rename(self, cluster, name):
        self.select_clusters(cluster)
        click(self.results.clusters.rename_button)
        dialog = self.dialog()
        dialog.setTextValue(name)
        dialog.accept()
        settle()

    def export(self, path):
        """From the export wizard if it is open, else from the toolbar."""
        if not self.dialogs(QWizard):
            self.act("Export")
        self.page.file.setText(str(path))
        self.finish()

    def close(self):
        self.window.close_now()
        self.window.deleteLater()
        settle()
