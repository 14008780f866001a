"""Pull entries out of a workbook. This runs in a child process, and imports little."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from engine.core.errors import UserError
from engine.core.limits import MAX_UNPACKED_WORKBOOK_BYTES, check_limit
from engine.core.translation import later
from engine.tables.entry_types import EntryType
from engine.tables.formats.sheets.sheet_marks import Marks
from engine.tables.number_formats import meaning_of

_BLOCK_ENTRIES = 100_000
_DAY_ZERO = datetime.datetime(1899, 12, 31)


class Fault(Enum):
    """Why a workbook cannot be read."""

    PASSWORD = auto()
    TOO_WIDE = auto()
    DAMAGED = auto()


class Unreadable(Exception):
    """Carries a `Fault` out of the child process, to be worded in the user's language."""


class _Book(Protocol):
    def sheets(self) -> Iterator[tuple[str, bool]]: ...
    def read(self, name: str) -> tuple[Marks, Iterator[list[Any]]]: ...


class Block(NamedTuple):
    """Some rows of a sheet, with their columns by position."""

    row_numbers: list[int]
    numbers: dict[int, list[float | None]]  # columns that hold nothing else
    others: dict[int, tuple[list[str | None], bytes]]  # each entry's text, and what it was stored as


def list_sheets(path: Path) -> Iterator[tuple[str, bool]]:
    """Each worksheet's name, and whether it is visible."""
    with _opened(path) as book:
        yield from book.sheets()


def sheet_blocks(path: Path, name: str) -> Iterator[Block | Marks]:
    """The sheet's marks, and then its filled rows in blocks."""
    with _opened(path) as book:
        marks, rows = book.read(name)
        yield marks
        timed = _timed_positions(marks)
        filled: dict[int, list[Any]] = {}
        for number, row in enumerate(rows, 1):
            if any(row) or row.count(None) < len(row):
                filled[number] = row
            if len(filled) >= 100 and len(filled) * len(row) >= _BLOCK_ENTRIES:
                yield _block(filled, timed)
                filled = {}
        if filled:
            yield _block(filled, timed)


def _timed_positions(marks: Marks) -> set[int]:
    """The columns with a format that shows a time and no date."""
    return {
        position
        for position, formats in (marks.formats or {}).items()
        if any(meaning_of(code).sort in ("time", "duration") for code in set(formats.values()))
    }


def _as_duration(entry: Any) -> Any:
    """Under a format such as h:mm, the libraries give 26 hours as a moment in January 1900."""
    if not isinstance(entry, datetime.date) or entry.year > 1900:
        return entry
    return datetime.datetime.fromisoformat(str(entry)) - _DAY_ZERO


def _block(rows: dict[int, list[Any]], timed: set[int]) -> Block:
    block = Block(list(rows), {}, {})
    for position, entries in enumerate(zip(*rows.values(), strict=True)):
        types = set(map(type, entries)) - {type(None)}
        if types == {float}:
            block.numbers[position] = list(entries)
        elif types:
            values = map(_as_duration, entries) if position in timed else entries
            texts, stored = zip(*map(_spell, values), strict=True)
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
        minutes, thousandths = divmod(round(abs(entry.total_seconds()) * 1000), 60_000)
        clock = f"{minutes // 60:02}:{minutes % 60:02}:{thousandths / 1000:06.3f}".removesuffix(".000")
        return f"-{clock}" if entry.days < 0 else clock, EntryType.TIME
    return entry.value if entry.value.startswith("#") else "#N/A", EntryType.TEXT


@contextmanager
def _opened(path: Path) -> Iterator[_Book]:
    """Each format has one library, which is imported only for a file of that format."""
    try:
        with path.open("rb") as file:
            is_zipped = file.read(2) == b"PK"
            if is_zipped:
                with zipfile.ZipFile(file) as archive:
                    size = sum(member.file_size for member in archive.infolist())
                check_limit(
                    size,
                    MAX_UNPACKED_WORKBOOK_BYTES,
                    later(
                        "{file} has too many bytes when unpacked ({amount}); the limit is {limit}. "
                        "Save the table as CSV.",
                        file=path.name,
                    ),
                )
            elif "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
                raise Unreadable(Fault.PASSWORD)
        if is_zipped:
            from engine.tables.formats.sheets.zipped_sheets import ZippedBook

            yield ZippedBook(path)
        else:
            from engine.tables.formats.sheets.xls_sheets import XlsBook

            yield XlsBook(path)
    except (UserError, Unreadable, GeneratorExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        cause = str(error).lower()
        if "password" in cause or "encrypted" in cause:
            raise Unreadable(Fault.PASSWORD) from None
        raise Unreadable(Fault.TOO_WIDE if "limit exceeded" in cause else Fault.DAMAGED) from None
