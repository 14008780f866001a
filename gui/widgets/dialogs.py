"""Messages and questions. None blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from gui.work.jobs import Unexpected


def present(dialog: QDialog) -> None:
    """Show the dialog without blocking, and delete it when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    """A box, not yet shown, whose text is never taken for markup."""
    box = QMessageBox(icon, "SOM Wizard", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    return box


def warn(parent: QWidget, text: str) -> None:
    """Say why something could not be done."""
    if not isinstance(text, Unexpected):
        present(message_box(parent.window(), text, QMessageBox.Icon.Warning))


def inform(parent: QWidget, text: str) -> None:
    """Say something that needs no answer."""
    present(message_box(parent.window(), text, QMessageBox.Icon.Information))


def ask(
    parent: QWidget,
    question: str,
    answers: Mapping[str, Callable[[], object]],
    cancelled: Callable[[], object] = lambda: None,
) -> None:
    """Offer a button for each of the `answers`, and Cancel, which is the default."""
    box = message_box(parent.window(), question, QMessageBox.Icon.Question)
    actions = {
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole): action for text, action in answers.items()
    }
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.finished.connect(
        lambda: next((act for button, act in actions.items() if button is box.clickedButton()), cancelled)()
    )
    present(box)


@runtime_checkable
class HoldsWork(Protocol):
    """A dialog that closing could rob of something slow to make again."""

    @property
    def holds_work(self) -> bool: ...

    def ask_to_close(self, then: Callable[[], object]) -> None:
        """Ask what to do with the work. Unless the user cancels, close and call `then`."""


def holds_work(window: QWidget) -> bool:
    """Whether closing the window's dialogs would need a question."""
    dialogs = (dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    return any(isinstance(dialog, HoldsWork) and dialog.holds_work for dialog in dialogs)


def close_dialogs(window: QWidget, then: Callable[[], object]) -> None:
    """Close the window's modal dialogs and call `then`. One that holds work asks first."""
    for dialog in reversed(window.findChildren(QDialog)):
        if dialog.isVisible() and dialog.isModal():
            if isinstance(dialog, HoldsWork) and dialog.holds_work:
                dialog.ask_to_close(partial(close_dialogs, window, then))
                return
            dialog.reject()
    then()
