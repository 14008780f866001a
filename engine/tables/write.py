"""Write a table to a file, in the format that its extension names, or to the clipboard."""

import codecs
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import pyarrow as pa

from engine.core.atomic import check_place, replacing
from engine.core.errors import require
from engine.core.formatting import counted
from engine.core.limits import EXCEL_COLUMNS, EXCEL_ROWS
from engine.core.progress import Progress, unwatched
from engine.tables.entries import MIXED
from engine.tables.formats.typed_entries import typed_entries
from engine.tables.formats.write_text import TextWriter, is_ascii
from engine.tables.formats.write_xlsx import write_xlsx
from engine.tables.reading import Mark
from engine.tables.table import Table

EXTENSIONS = (".xlsx", ".csv", ".tsv", ".txt", ".parquet")


def check_writable(path: Path, n_rows: int, n_columns: int) -> None:
    """Refuse early what write_table would refuse after the work is done."""
    extension = path.suffix.lower()
    require(extension in EXTENSIONS, f"{path.name} must end in one of {', '.join(EXTENSIONS)}.")
    check_place(path)
    if extension == ".xlsx":
        for amount, limit, unit in ((n_rows, EXCEL_ROWS - 1, "rows"), (n_columns, EXCEL_COLUMNS, "columns")):
            require(
                amount <= limit,
                f"The table has {amount:,} {unit}, and Excel holds {limit:,}. Export to CSV or Parquet.",
            )


def write_table(
    table: Table, path: Path, progress: Progress = unwatched, extra_sheets: Mapping[str, Table] | None = None
) -> tuple[str, ...]:
    """Returns notes for the user. Only a workbook gets the extra sheets."""
    check_writable(path, table.n_rows, len(table.columns))
    extension = path.suffix.lower()
    guarded = 0
    with replacing(path) as temporary:
        if extension == ".xlsx":
            write_xlsx([("Data", table), *(extra_sheets or {}).items()], temporary, progress)
        elif extension == ".parquet":
            _write_parquet(table, temporary, progress)
        else:
            guarded = _write_text(
                table, temporary, "\t" if extension == ".tsv" else _separator(table), progress
            )
        progress(1)
    if not guarded:
        return ()
    return (
        f"{counted(guarded, 'cell')} that a spreadsheet would run as a formula got a leading apostrophe.",
    )


def clipboard_text(table: Table, progress: Progress = unwatched) -> str:
    """Tab-separated, as spreadsheets paste it."""
    writer = TextWriter("\t", table.source.reading.decimal or ".")
    return "".join(block.decode() for block, _ in writer.blocks(table, progress))


def _decimal(table: Table) -> Mark:
    reading = table.source.reading
    return (reading.separator and reading.decimal) or "."


def _separator(table: Table) -> str:
    source = table.source
    # Runs of spaces cannot hold a gap, and the tabs of pasted entries are not the user's choice.
    if source.reading.separator in (None, " ") or (
        source.reading.separator == "\t" and not source.reading.encoding
    ):
        return ";" if _decimal(table) == "," else ","
    return source.reading.separator or ","


def _write_text(table: Table, path: Path, separator: str, progress: Progress) -> int:
    writer = TextWriter(separator, _decimal(table))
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
        untyped = table.source.reading.separator is not None or column.entries.type == MIXED
        entries = typed_entries(column, allow_mixed=False) if untyped else column.entries
        columns.append(entries.cast(pa.string()) if pa.types.is_dictionary(entries.type) else entries)
    with path.open("wb") as file:
        write_parquet(pa.table(columns, names=[column.name for column in table.columns]), file, progress)
