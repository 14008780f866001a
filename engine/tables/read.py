"""Read a table from a file of any supported format, or from pasted entries."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from engine.core.errors import UserError, require
from engine.core.formatting import listed, quoted
from engine.core.paths import shown_name
from engine.core.progress import Progress, part, unwatched
from engine.core.threads import spans
from engine.core.translation import later, later_n, tr
from engine.tables.assemble import table_of_columns, table_of_grid
from engine.tables.categories import category_key
from engine.tables.detect.row_notes import RowNote, row_notes
from engine.tables.entries import keep
from engine.tables.formats.sheets.sheet_choice import first_table
from engine.tables.formats.sheets.workbooks import read_sheet, visibility_of_sheets
from engine.tables.formats.statistics_files import is_statistics_file, read_statistics_file
from engine.tables.formats.text.delimited import check_length, read_delimited
from engine.tables.formats.text.text_encoding import UNICODE, guess_encoding
from engine.tables.grid import REPLACEMENT_SIGN, check_size
from engine.tables.reading import Reading
from engine.tables.table import Source, Table

_GUESS_ALL = Reading()
_PREVIEW_ROWS = 2_000  # a preview reads at least these, so that its guesses are those of the real load
_PREVIEW_BLOCKS = 500
_STRAY_BYTES = 3
# A zip archive, a compound file, or the bare first record of Excel 2 to 95.
_WORKBOOK_START = re.compile(
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x09[\0\2\4\x08][\4\6\x08\x10]\0..[\5\x10]\0", re.DOTALL
)


def read_table(
    path: Path,
    reading: Reading = _GUESS_ALL,
    progress: Progress = unwatched,
    max_rows: int | None = None,
    max_columns: int | None = None,
) -> Table:
    """The table in a file.

    With `max_rows`, a quick preview: only the start of the file is read. With `max_columns`, the later
    columns may be left unparsed and out of the table.
    """
    enough = None if max_rows is None else max(max_rows, _PREVIEW_ROWS) + len(reading.skip_rows)
    if enough and isinstance(reading.header_row, int):
        enough += reading.header_row
    with _reported(path):
        readers: dict[str, Callable[[Path, Reading, int | None, Progress], Table]] = {
            "text": partial(_read_text, max_columns=max_columns),
            "workbook": partial(_read_workbook, max_columns=max_columns),
            "parquet": partial(_read_parquet, max_columns=max_columns),
            "statistics": read_statistics_file,
        }
        table = readers[_format_of(path)](path, reading, enough, progress)
    progress(1)
    return table if max_rows is None or table.n_rows <= max_rows else table.take(np.arange(max_rows))


def read_pasted(text: str, reading: Reading = _GUESS_ALL, progress: Progress = unwatched) -> Table:
    """The table in text that was copied from a spreadsheet."""
    name = tr("Pasted table")
    require(text and not text.isspace(), tr("The clipboard holds no table. Copy one in a spreadsheet first."))
    data = io.BytesIO()
    for span in spans(len(text), 1 << 20):  # one long call would hold the GIL
        progress(0)
        data.write(text[span].encode(errors="replace"))
    data.seek(0)
    stream = io.TextIOWrapper(data, "utf-8")
    grid, separator = read_delimited(name, stream, reading.separator, None, partial(progress, 0))
    used = msgspec.structs.replace(reading, sheet=None, encoding=None, separator=separator)
    return table_of_grid(name, grid, Source(None, used), progress)


def sheet_names(path: Path) -> tuple[str, ...]:
    """A workbook's sheets in their order. Empty for a file that is not a workbook."""
    with _reported(path):
        return tuple(visibility_of_sheets(path)) if _format_of(path) == "workbook" else ()


def is_read_so(table: Table, reading: Reading) -> bool:
    """Whether reading the table's source with these settings would change nothing."""
    used, settings = table.source.reading, msgspec.to_builtins(reading)
    kinds = {column.name: column.kind for column in table.columns}
    return (
        all(
            getattr(used, name) == value
            for name, value in settings.items()
            if name not in ("kinds", "skip_rows", "no_answer_codes")
        )
        and used.skip_rows == reading.skip_rows
        and used.no_answer_codes == reading.no_answer_codes
        and used.skip_hidden == reading.skip_hidden
        and reading.kinds.items() <= kinds.items()
        and used.kinds.items() <= reading.kinds.items()
    )


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UserError(tr("The file {path} does not exist.", path=path)) from None
    except OSError as error:
        if path.is_dir():
            raise UserError(tr("{file} is a folder, not a file.", file=shown_name(path))) from error
        cause = error.strerror or error
        raise UserError(
            tr("{file} cannot be opened: {cause}.", file=shown_name(path), cause=cause)
        ) from error
    except MemoryError:
        message = tr("{file} does not fit in the memory. Take a sample of its rows.", file=shown_name(path))
        raise UserError(message) from None


def _format_of(path: Path) -> Literal["text", "workbook", "parquet", "statistics"]:
    """By content, since old systems call anything .xls."""
    with path.open("rb") as file:
        start = file.read(8)
    require(start, tr("{file} is empty.", file=shown_name(path)))
    if _WORKBOOK_START.match(start):
        return "workbook"
    if is_statistics_file(path, start):
        return "statistics"
    return "parquet" if start.startswith(b"PAR1\x15") or path.suffix.lower() == ".parquet" else "text"


def _read_text(
    path: Path, reading: Reading, max_rows: int | None, progress: Progress, max_columns: int | None
) -> Table:
    if max_rows is None:
        check_length(path, partial(progress, 0))
    name, size = shown_name(path), path.stat().st_size
    encoding = reading.encoding or guess_encoding(path, max_rows and _PREVIEW_BLOCKS, partial(progress, 0))
    try:
        with path.open("rb") as file, io.TextIOWrapper(file, encoding, errors="replace") as stream:
            grid, separator = read_delimited(
                name, stream, reading.separator, max_rows, lambda: progress(0.6 * file.tell() / size)
            )
        undecoded = grid.rows_holding(REPLACEMENT_SIGN) if grid.has_replacements else np.empty(0, dtype=int)
        # A few stray bytes are no reason to refuse a file. Many are, unless it was saved with these signs.
        if len(undecoded) > max(_STRAY_BYTES, len(grid.row_numbers) / 20):
            path.read_text(encoding)
    except UnicodeError:
        message = tr(
            "{file} is not text in the encoding {encoding}. Choose another one.", file=name, encoding=encoding
        )
        raise UserError(message) from None
    notes = row_notes(grid.row_numbers, {RowNote.UNDECODED: undecoded})
    if reading.encoding is None and encoding not in UNICODE:
        notes.insert(
            0,
            later(
                "The encoding {encoding} is only a guess. If letters look wrong, choose another, "
                "such as UTF-8.",
                encoding=encoding,
            ),
        )
    used = msgspec.structs.replace(reading, sheet=None, encoding=encoding, separator=separator)
    return table_of_grid(
        name, grid, Source(path, used, notes=tuple(notes)), part(progress, 0.6, 1), max_columns
    )


def _read_parquet(
    path: Path, reading: Reading, max_rows: int | None, progress: Progress, max_columns: int | None
) -> Table:
    from engine.tables.formats.parquet import damage_reported, read_parquet

    file_name = shown_name(path)
    with path.open("rb") as file, damage_reported(file_name):
        arrow = read_parquet(file_name, file, max_rows, part(progress, 0, 0.6))
        # pandas saves a frame's unnamed row labels under such a name, and never shows them as a column.
        arrow = arrow.drop_columns([name for name in arrow.column_names if name.startswith("__index_level_")])
        names = arrow.column_names
    check_size(file_name, len(arrow), len(names))
    row_numbers = np.arange(1, len(arrow) + 1, dtype=np.int32)
    kept = ~np.isin(row_numbers, reading.skip_rows)
    require(names and kept.any(), tr("{file} has no rows.", file=file_name))
    columns = [(name, keep(entries, kept)) for name, entries in zip(names, arrow.columns, strict=True)]
    used = msgspec.structs.replace(
        reading, sheet=None, encoding=None, separator=None, header_row=None, header_depth=None
    )
    return table_of_columns(
        file_name, columns[:max_columns], row_numbers[kept], Source(path, used), part(progress, 0.6, 1)
    )


def _read_workbook(
    path: Path, reading: Reading, max_rows: int | None, progress: Progress, max_columns: int | None
) -> Table:
    file_name, visible = shown_name(path), visibility_of_sheets(path, progress)
    require(visible, tr("{file} has no worksheet.", file=file_name))

    def read(sheet: str) -> Table:
        grid = read_sheet(path, sheet, max_rows, part(progress, 0, 0.85))
        used = msgspec.structs.replace(reading, sheet=sheet, encoding=None, separator=None)
        return table_of_grid(
            file_name, grid, Source(path, used, tuple(visible)), part(progress, 0.85, 1), max_columns
        )

    if reading.sheet is not None:
        alike = [name for name in visible if category_key(name) == category_key(reading.sheet)]
        require(
            alike,
            tr(
                "{file} has no sheet “{sheet}”. It has {sheets}.",
                file=file_name,
                sheet=reading.sheet,
                sheets=listed([quoted(name) for name in visible]),
            ),
        )
        return read(reading.sheet if reading.sheet in alike else alike[0])
    return _naming_sheet(first_table(sorted(visible, key=lambda name: not visible[name]), read))


def _naming_sheet(table: Table) -> Table:
    source = table.source
    if len(source.sheets) == 1:
        return table
    note = later_n(
        "Of the workbook's {n} sheet, “{sheet}” is read.",
        "Of the workbook's {n} sheets, “{sheet}” is read.",
        len(source.sheets),
        sheet=source.reading.sheet,
    )
    return replace(table, source=replace(source, notes=(note, *source.notes)))
