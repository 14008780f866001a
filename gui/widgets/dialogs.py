"""Messages, questions and file choosers. None blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from engine.core.translation import tr
from gui.work.jobs import Unexpected
from gui.work.preferences import last_folder, remember

TABLE_PATTERNS = "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.xlsb *.ods *.parquet"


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


def choose_to_open(
    parent: QWidget, title: str, filters: Mapping[str, str], chosen: Callable[[Path], object]
) -> None:
    """Ask for an existing file. `filters` maps patterns, such as "*.json", to their description."""
    dialog = QFileDialog(parent.window(), title, str(last_folder()))
    offered = {**filters, "*": tr("All files")}
    dialog.setNameFilters([f"{description} ({patterns})" for patterns, description in offered.items()])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _present_chooser(dialog, chosen)


def choose_to_save(
    parent: QWidget,
    title: str,
    name: str,
    formats: Mapping[str, object],
    chosen: Callable[[Path], object],
    confirm: bool = True,
) -> None:
    """Ask where to write. `formats` maps extensions, without the dot and the usual one first, to names."""
    dialog = QFileDialog(parent.window(), title, str(last_folder()))
    suffixes = {f"{description} (*.{suffix})": suffix for suffix, description in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda selected: dialog.setDefaultSuffix(suffixes[selected]))
    dialog.selectFile(f"{name}.{next(iter(formats))}")
    _present_chooser(dialog, chosen)


def _present_chooser(dialog: QFileDialog, chosen: Callable[[Path], object]) -> None:
    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        remember("folder", str(path.parent))
        chosen(path)

    dialog.accepted.connect(accepted)
    present(dialog)
