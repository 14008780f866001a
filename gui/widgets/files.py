"""Choosing files, and the question before one is replaced. Every file that is written is chosen here."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.core.formatting import listed, quoted, shortened
from engine.core.paths import shown_name
from engine.core.translation import later, tr, tr_n
from engine.output.overwriting import Content, FilesInUse, Loss, Replacement, replacement
from gui.widgets.dialogs import ask, present, warn
from gui.work.document import Document
from gui.work.jobs import Lane
from gui.work.preferences import last_folder, remember

TABLE_PATTERNS = (
    "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.xlsb *.ods *.parquet *.sav *.zsav *.dta"
)
_LONGEST_SHEET_LIST = 300
# What is said of each loss, and the button that accepts it.
_QUESTIONS = {
    Loss.FILE: (later("{file} already exists."), later("Replace")),
    Loss.SOURCE: (
        later("{file} is the file that the table came from. Everything in it would be replaced."),
        later("Overwrite the source"),
    ),
    Loss.LIKELY_SOURCE: (
        later("{file} seems to be the file that the table came from. Everything in it would be replaced."),
        later("Overwrite the source"),
    ),
    Loss.OTHERS_EDITS: (
        later(
            "Another window or program has changed {file} since it was last opened or saved here. "
            "Saving over it would erase those changes."
        ),
        later("Overwrite"),
    ),
}


def choose_to_open(
    parent: QWidget, title: str, filters: Mapping[str, str], chosen: Callable[[Path], object]
) -> None:
    """Ask for an existing file. `filters` maps patterns, such as "*.json", to their description."""
    dialog = QFileDialog(parent.window(), title, str(last_folder()))
    offered = {**filters, "*": tr("All files")}
    dialog.setNameFilters([f"{description} ({patterns})" for patterns, description in offered.items()])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: chosen(_chosen_path(dialog)))
    present(dialog)


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    """Ask for an existing folder."""
    dialog = QFileDialog(parent.window(), title, str(last_folder()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    present(dialog)


def choose_to_save(
    parent: QWidget,
    title: str,
    name: str,
    formats: Mapping[str, object],
    chosen: Callable[[Path], object],
    content: Content = Content.OTHER,
) -> None:
    """As `choose_name`, but `chosen` is called only if the file is safe to write, or the user says so."""

    def guard(path: Path) -> None:
        guard_writing(Lane(parent), path, content, files_in_use(parent), partial(chosen, path))

    choose_name(parent, title, name, formats, guard)


def choose_name(
    parent: QWidget,
    title: str,
    name: str,
    formats: Mapping[str, object],
    chosen: Callable[[Path], object],
    other_endings: Sequence[str] = (),
) -> None:
    """Ask where to write. `formats` maps extensions, without the dot and the usual one first, to names.

    A name that ends otherwise gets the chosen format's ending, so a table never turns into another thing.
    """
    dialog = QFileDialog(parent.window(), title, str(last_folder()))
    suffixes = {f"{description} (*.{suffix})": suffix for suffix, description in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda selected: dialog.setDefaultSuffix(suffixes[selected]))
    dialog.selectFile(f"{name}.{next(iter(formats))}")

    def accepted() -> None:
        path = _chosen_path(dialog)
        known = path.suffix.lower() in (*(f".{suffix}" for suffix in formats), *other_endings)
        chosen(path if known else path.with_name(f"{path.name}.{dialog.defaultSuffix()}"))

    dialog.accepted.connect(accepted)
    present(dialog)


def files_in_use(widget: QWidget) -> FilesInUse:
    """Those of the document in whose window, or in one of whose dialogs, the widget stands."""
    root: QObject = widget
    while (parent := root.parent()) is not None:
        root = parent
    document = root.findChild(Document)
    return document.files if document else FilesInUse()


def guard_writing(
    lane: Lane,
    path: Path,
    content: Content,
    in_use: FilesInUse,
    write: Callable[[], object],
    other_answers: Mapping[str, Callable[[], object]] | None = None,
) -> None:
    """Call `write` if nothing would be lost, or once the user agrees. The lane's owner shows the question."""
    owner = lane.parent()
    assert isinstance(owner, QWidget)

    def decide(replaced: Replacement | None) -> None:
        if replaced is None:
            write()
        else:
            question, answer = _question(path, replaced)
            ask(owner, question, {**(other_answers or {}), answer: write})

    lane.start(lambda _: replacement(path, content, in_use), decide, partial(warn, owner))


def _question(path: Path, replaced: Replacement) -> tuple[str, str]:
    text, answer = _QUESTIONS[replaced.loss]
    sentences = [text.filled(file=shown_name(path))]
    if len(replaced.sheets) > 1:
        names = shortened(listed([quoted(sheet) for sheet in replaced.sheets]), _LONGEST_SHEET_LIST)
        sentences.append(
            tr_n(
                "Its {n} sheet would be lost: {names}.",
                "All its {n} sheets would be lost: {names}.",
                len(replaced.sheets),
                names=names,
            )
        )
    return " ".join(sentences), str(answer)


def _chosen_path(dialog: QFileDialog) -> Path:
    path = Path(dialog.selectedFiles()[0])
    remember("folder", str(path.parent))
    return path
