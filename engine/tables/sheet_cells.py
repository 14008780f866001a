"""Pull cells out of a workbook with calamine. This runs in a child process, and imports little."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.limits import MAX_UNPACKED_WORKBOOK_BYTES, check_limit
from engine.tables.stored import Stored

_BLOCK_CELLS = 100_000
FAR_CELL_ADVICE = (
    "If there is a stray cell far from the table (Ctrl+End finds it), delete it; "
    "otherwise save the table as CSV."
)


class Block(NamedTuple):
    """Some rows of a sheet, with their columns by position."""

    row_numbers: list[int]
    numbers: dict[int, list[float | None]]  # columns that hold nothing else
    others: dict[int, tuple[list[str | None], bytes]]  # each cell's text, and what it was stored as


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
            if len(filled) >= 100 and len(filled) * len(row) >= _BLOCK_CELLS:
                yield _block(filled, sheet.end[1])
                filled = {}
        if filled:
            yield _block(filled, sheet.end[1])


def _block(rows: dict[int, list[Any]], last_position: int) -> Block:
    block = Block(list(rows), {}, {})
    first_position = last_position + 1 - len(next(iter(rows.values())))
    for position, cells in enumerate(zip(*rows.values(), strict=True), first_position):
        types = set(map(type, cells)) - {type(None)}
        if types == {float}:
            block.numbers[position] = list(cells)
        elif types:
            texts, stored = zip(*map(_spell, cells), strict=True)
            block.others[position] = (list(texts), bytes(stored))
    return block


def _spell(cell: Any) -> tuple[str | None, Stored]:
    if cell is None or isinstance(cell, str):
        return cell or None, Stored.TEXT
    if isinstance(cell, bool):
        return str(cell).upper(), Stored.TRUTH
    if isinstance(cell, int | float):
        return str(int(cell) if abs(cell) < 1e18 and cell == int(cell) else cell), Stored.NUMBER
    if isinstance(cell, datetime.date):
        return str(cell), Stored.DATE
    if isinstance(cell, datetime.time):
        return str(cell), Stored.TIME
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}", Stored.TEXT
    return cell.value if cell.value.startswith("#") else "#N/A", Stored.TEXT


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
            cause = f"has a sheet that spans too many cells. {FAR_CELL_ADVICE}"
        else:
            cause = "is damaged, cut off or not a workbook. Open it in a spreadsheet and save it again."
        raise UserError(f"{path.name} {cause}") from None
