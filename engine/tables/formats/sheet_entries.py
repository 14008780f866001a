"""Pull entries out of a workbook with calamine. This runs in a child process, and imports little."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from engine.core.errors import UserError
from engine.core.limits import MAX_UNPACKED_WORKBOOK_BYTES, check_limit
from engine.tables.entry_types import EntryType

_BLOCK_ENTRIES = 100_000
FAR_ENTRY_ADVICE = (
    "If there is a stray cell far from the table (Ctrl+End finds it), delete it; "
    "otherwise save the table as CSV."
)


class Block(NamedTuple):
    """Some rows of a sheet, with their columns by position."""

    row_numbers: list[int]
    numbers: dict[int, list[float | None]]  # columns that hold nothing else
    others: dict[int, tuple[list[str | None], bytes]]  # each entry's text, and what it was stored as


def list_sheets(path: Path) -> Iterator[tuple[str, bool]]:
    """Each worksheet's name, and whether it is visible."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _opened(path) as book:
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                yield sheet.name, sheet.visible == SheetVisibleEnum.Visible


def sheet_blocks(path: Path, name: str) -> Iterator[Block]:
    with _opened(path) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return
        filled: dict[int, list[Any]] = {}
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
            if any(row) or row.count(None) < len(row):
                filled[number] = row
            if len(filled) >= 100 and len(filled) * len(row) >= _BLOCK_ENTRIES:
                yield _block(filled, sheet.end[1])
                filled = {}
        if filled:
            yield _block(filled, sheet.end[1])


def _block(rows: dict[int, list[Any]], last_position: int) -> Block:
    block = Block(list(rows), {}, {})
    first_position = last_position + 1 - len(next(iter(rows.values())))
    for position, entries in enumerate(zip(*rows.values(), strict=True), first_position):
        types = set(map(type, entries)) - {type(None)}
        if types == {float}:
            block.numbers[position] = list(entries)
        elif types:
            texts, stored = zip(*map(_spell, entries), strict=True)
            block.others[position] = (list(texts), bytes(stored))
    return block


def _spell(entry: Any) -> tuple[str | None, EntryType]:
    if entry is None or isinstance(entry, str):
        return entry or None, EntryType.TEXT
    if isinstance(entry, bool):
        return str(entry).upper(), EntryType.TRUTH
    if isinstance(entry, int | float):
        return str(int(entry) if abs(entry) < 1e18 and entry == int(entry) else entry), EntryType.NUMBER
    if isinstance(entry, datetime.date):
        return str(entry), EntryType.DATE
    if isinstance(entry, datetime.time):
        return str(entry), EntryType.TIME
    if isinstance(entry, datetime.timedelta):
        minutes, seconds = divmod(round(abs(entry.total_seconds())), 60)
        return f"{'-' * (entry.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}", EntryType.TEXT
    return entry.value if entry.value.startswith("#") else "#N/A", EntryType.TEXT


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        with path.open("rb") as file:
            if file.read(2) == b"PK":
                with zipfile.ZipFile(file) as archive:
                    size = sum(member.file_size for member in archive.infolist())
                advice = "Save the table as CSV."
                check_limit(size, MAX_UNPACKED_WORKBOOK_BYTES, path.name, "bytes when unpacked", advice)
            elif "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
                raise PasswordError
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)  # by content: the extension may be wrong
        yield book
    except (UserError, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        if isinstance(error, PasswordError):
            cause = "is protected by a password. Open it in Excel and save a copy without one."
        elif "limit exceeded" in str(error):
            cause = f"has a sheet that spans too many cells. {FAR_ENTRY_ADVICE}"
        else:
            cause = "is damaged, cut off or not a workbook. Open it in a spreadsheet and save it again."
        raise UserError(f"{path.name} {cause}") from None
