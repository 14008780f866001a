"""Write a table to a file, in the format that its extension names, or to the clipboard."""

import codecs
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import pyarrow as pa

from engine.core.atomic import check_place, replacing
from engine.core.errors import UserError
from engine.core.formatting import count_text
from engine.core.limits import EXCEL_COLUMNS, EXCEL_ROWS
from engine.core.paths import shown_name
from engine.core.progress import Progress, unwatched
from engine.core.translation import tr, tr_n
from engine.tables.dialect import STANDARD, Dialect
from engine.tables.formats.export.styled_sheet import StyledSheet
from engine.tables.formats.export.typed_entries import for_parquet
from engine.tables.formats.export.write_text import TextWriter, is_ascii
from engine.tables.formats.export.write_xlsx import write_xlsx
from engine.tables.reading import Mark
from engine.tables.table import Table

EXTENSIONS = (".xlsx", ".csv", ".tsv", ".txt", ".parquet")


def check_writable(path: Path, n_rows: int, n_columns: int) -> None:
    """Refuse early what write_table would refuse after the work is done."""
    extension = path.suffix.lower()
    if extension not in EXTENSIONS:
        endings = ", ".join(EXTENSIONS)
        raise UserError(tr("{file} must end in one of {endings}.", file=shown_name(path), endings=endings))
    check_place(path)
    if extension == ".xlsx" and n_rows >= EXCEL_ROWS:
        message = tr_n(
            "The table has {n} row, and Excel holds {limit}. Export to CSV or Parquet.",
            "The table has {n} rows, and Excel holds {limit}. Export to CSV or Parquet.",
            n_rows,
            limit=count_text(EXCEL_ROWS - 1),
        )
        raise UserError(message)
    if extension == ".xlsx" and n_columns > EXCEL_COLUMNS:
        message = tr_n(
            "The table has {n} column, and Excel holds {limit}. Export to CSV or Parquet.",
            "The table has {n} columns, and Excel holds {limit}. Export to CSV or Parquet.",
            n_columns,
            limit=count_text(EXCEL_COLUMNS),
        )
        raise UserError(message)


def write_table(
    table: Table,
    path: Path,
    progress: Progress = unwatched,
    extra_sheets: Mapping[str, Table | StyledSheet] | None = None,
    dialect: Dialect = STANDARD,
) -> tuple[str, ...]:
    """Write the table, and return notes for the user. Only a workbook gets the extra sheets."""
    check_writable(path, table.n_rows, len(table.columns))
    extension = path.suffix.lower()
    guarded = 0
    with replacing(path) as temporary:
        if extension == ".xlsx":
            write_xlsx([(tr("Data"), table), *(extra_sheets or {}).items()], temporary, dialect, progress)
        elif extension == ".parquet":
            _write_parquet(table, temporary, progress)
        else:
            separator = "\t" if extension == ".tsv" else _separator(table, dialect)
            guarded = _write_text(table, temporary, TextWriter(separator, _decimal(table, dialect)), progress)
        progress(1)
    if not guarded:
        return ()
    note = tr_n(
        "{n} value that a spreadsheet would run as a formula got a leading apostrophe.",
        "{n} values that a spreadsheet would run as formulas got a leading apostrophe.",
        guarded,
    )
    return (note,)


def clipboard_text(table: Table, progress: Progress = unwatched, dialect: Dialect = STANDARD) -> str:
    """The table as tab-separated text, as spreadsheets paste it."""
    writer = TextWriter("\t", _decimal(table, dialect))
    return "".join(block.decode() for block, _ in writer.blocks(table, progress))


def _decimal(table: Table, dialect: Dialect) -> Mark:
    """A text file's entries keep their own mark, so the added columns must have it too."""
    reading = table.source.reading
    return dialect.decimal if reading.separator is None else reading.decimal or "."


def _separator(table: Table, dialect: Dialect) -> str:
    reading = table.source.reading
    separator = reading.separator or dialect.separator
    # Runs of spaces cannot hold a gap, and the tabs of pasted entries are not the user's choice.
    if separator in (None, " ") or (reading.separator == "\t" and not reading.encoding):
        return ";" if _decimal(table, dialect) == "," else ","
    return separator or ","


def _write_text(table: Table, path: Path, writer: TextWriter, progress: Progress) -> int:
    guarded = 0
    with path.open("wb") as file, closing(writer.blocks(table, progress)) as blocks:
        if not is_ascii(table, lambda: progress(0)):
            file.write(codecs.BOM_UTF8)  # without it Excel assumes the system's code page
        for block, count in blocks:
            file.write(block)
            guarded += count
    return guarded


def _write_parquet(table: Table, path: Path, progress: Progress) -> None:
    from engine.tables.formats.parquet import write_parquet

    columns = []
    for column in table.columns:
        progress(0)
        columns.append(for_parquet(column, table.source.reading))
    with path.open("wb") as file:
        write_parquet(pa.table(columns, names=[column.name for column in table.columns]), file, progress)
