"""What writing a file would destroy: the table's source, the open project, other sheets, or others' edits."""

import os
import zipfile
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from engine.core.errors import UserError, require
from engine.core.paths import same_file, shown_name
from engine.core.translation import tr
from engine.tables.read import sheet_names
from engine.tables.table import Table

# The name and checksum of each part of a project file. Copying or syncing the file leaves it the same.
Revision = frozenset[tuple[str, int]]


class Content(Enum):
    """What is about to be written."""

    TABLE = auto()
    PROJECT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class FilesInUse:
    """The open `table`, the open `project` with its `revision` as last read or written, and a scored file."""

    table: Table | None = None
    project: Path | None = None
    revision: Revision | None = None
    scored: Path | None = None


class Loss(Enum):
    """What a file is that writing would replace."""

    FILE = auto()
    SOURCE = auto()
    LIKELY_SOURCE = auto()  # it has the name, and the sheet, of a source whose place is not known
    OTHERS_EDITS = auto()  # the open project, which something else has written since


@dataclass(frozen=True)
class Replacement:
    """A loss that the user must agree to. `sheets` are those of a workbook."""

    loss: Loss
    sheets: tuple[str, ...] = ()


def project_revision(path: Path) -> Revision | None:
    """The project file's content in brief; None if it cannot be read as one."""
    try:
        with zipfile.ZipFile(path) as archive:
            return frozenset((member.filename, member.CRC) for member in archive.infolist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return None


def replacement(path: Path, content: Content, in_use: FilesInUse) -> Replacement | None:
    """What writing there would replace, or None if nothing would be lost.

    Refuses what nobody can mean: only a project takes the open project's place, and only a table a source's.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return None
    if in_use.project is not None and same_file(path, in_use.project):
        require(
            content is Content.PROJECT,
            tr(
                "{file} is the open project, which would be lost. Choose another name.", file=shown_name(path)
            ),
        )
        return None if project_revision(path) == in_use.revision else Replacement(Loss.OTHERS_EDITS)
    sheets = _sheets_of(path) if content is Content.TABLE else ()
    loss = _loss(path, sheets, in_use)
    require(
        loss is Loss.FILE or content is Content.TABLE,
        tr("{file} is the file that the table came from. Choose another name.", file=shown_name(path)),
    )
    return Replacement(loss, sheets)


def _loss(path: Path, sheets: tuple[str, ...], in_use: FilesInUse) -> Loss:
    table = in_use.table
    source = table.source.path if table else None
    if any(known is not None and same_file(path, known) for known in (source, in_use.scored)):
        return Loss.SOURCE
    if table is None or (source is not None and source.exists()):
        return Loss.FILE
    # A project keeps no path, since it is handed on, and a source may have been moved.
    sheet = table.source.reading.sheet
    named_so = shown_name(path).casefold() == table.name.casefold()
    return Loss.LIKELY_SOURCE if named_so and (not sheets or sheet in sheets) else Loss.FILE


def _sheets_of(path: Path) -> tuple[str, ...]:
    try:
        return sheet_names(path)
    except UserError:
        return ()
