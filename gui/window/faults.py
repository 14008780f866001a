"""What happens to an exception that nothing expected: it is logged and shown, and the work stays open."""

import datetime
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from engine.core.errors import UserError
from engine.core.translation import tr
from gui.widgets.dialogs import message_box, present, warn
from gui.work.preferences import data_folder

_DIALOG = "fault"


def show_fault(
    window: QWidget, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """The app's `sys.excepthook`, once `window` is bound."""
    if isinstance(error, UserError):
        warn(window, str(error))
        return
    details, log = "".join(traceback.format_exception(kind, error, trace)), data_folder() / "faults.log"
    with suppress(OSError), log.open("a", encoding="utf-8", errors="replace") as file:
        file.write(f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S}\n{details}\n")
    # A fault in painting recurs at once, and must not bury the screen in dialogs.
    if any(box.isVisible() for box in window.findChildren(QMessageBox, _DIALOG)):
        return
    text = tr(
        "Something went wrong inside SOM Wizard. Your analysis is still open and can be saved.\n\n"
        "The details are in {file}",
        file=log,
    )
    box = message_box(QApplication.activeModalWidget() or window, text, QMessageBox.Icon.Critical)
    box.setObjectName(_DIALOG)
    box.setDetailedText(details)
    box.addButton(tr("Copy details"), QMessageBox.ButtonRole.ActionRole).clicked.connect(
        lambda: QApplication.clipboard().setText(details)
    )
    box.addButton(QMessageBox.StandardButton.Close)
    present(box)
