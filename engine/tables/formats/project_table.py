"""Keep a Table inside a project file, as Parquet that comes back without any guessing.

Column i is stored as "cells i" and "state i", and, where it was parsed, "parsed i". The rest is JSON in the
file's metadata. This layout is part of the released project format: add to it, never change it.
"""

import io
from typing import IO, Any

import msgspec
import numpy as np
import pyarrow as pa

from engine.core.progress import Progress, unwatched
from engine.core.translation import Text, tr
from engine.tables.column import Column, category_column
from engine.tables.entries import to_numpy
from engine.tables.formats.parquet import damage_reported, read_parquet, write_parquet
from engine.tables.notation import PLAIN, Notation
from engine.tables.reading import Kind, Reading
from engine.tables.table import Source, Table

_KEY = b"somwizard.table"
_FILLED, _STRAY = 0, 2  # 1 is a gap


class _ColumnFacts(msgspec.Struct):
    name: str
    kind: Kind
    levels: tuple[str, ...] | None  # of a result column, whose entries are stored as codes
    notation: Notation = PLAIN  # since format 2
    order: tuple[str, ...] = ()


class _Facts(msgspec.Struct):
    name: str
    columns: list[_ColumnFacts]
    reading: Reading
    sheets: tuple[str, ...]
    sample_words: tuple[str, ...]
    notes: tuple[Text | str, ...]  # format 1 holds English sentences


def save_table(table: Table, file: IO[bytes], progress: Progress = unwatched) -> None:
    """Write the table, with all that is known about it but its path."""
    arrays: dict[str, Any] = {"row": table.row_numbers, "total": table.totals}
    columns = []
    for index, column in enumerate(table.columns):
        progress(0)
        coded = pa.types.is_dictionary(column.entries.type)
        levels = column.categories.levels if coded else None
        columns.append(_ColumnFacts(column.name, column.kind, levels, column.notation, column.order))
        state = column.gaps.astype(np.int8)
        state[column.strays] = _STRAY
        arrays[f"cells {index}"] = column.categories.codes if coded else column.entries
        arrays[f"state {index}"] = state
        if column.parsed is not None:
            arrays[f"parsed {index}"] = column.parsed
    source = table.source
    facts = _Facts(table.name, columns, source.reading, source.sheets, source.sample_words, source.notes)
    write_parquet(pa.table(arrays, metadata={_KEY: msgspec.json.encode(facts)}), file, progress)


def load_table(file: IO[bytes] | bytes, progress: Progress = unwatched) -> Table:
    """The table as it was saved, except that its source has no path."""
    name = tr("The project's table")
    with damage_reported(name):
        arrow = read_parquet(name, io.BytesIO(file) if isinstance(file, bytes) else file, None, progress)
        facts = msgspec.json.decode(arrow.schema.metadata[_KEY], type=_Facts)
        arrays = dict(zip(arrow.column_names, arrow.columns, strict=True))
        del arrow  # each array is freed as it is converted
        columns = []
        for index, about in enumerate(facts.columns):
            progress(1)
            columns.append(_column(about, index, arrays))
        notes = tuple(Text(note) if isinstance(note, str) else note for note in facts.notes)
        source = Source(None, facts.reading, facts.sheets, facts.sample_words, notes)
        totals, row_numbers = to_numpy(arrays["total"]).astype(bool), to_numpy(arrays["row"]).astype(np.int32)
        return Table(facts.name, tuple(columns), totals, row_numbers, source)


def _column(about: _ColumnFacts, index: int, arrays: dict[str, Any]) -> Column:
    entries, state = arrays.pop(f"cells {index}"), to_numpy(arrays.pop(f"state {index}"))
    if about.levels is not None:
        return category_column(about.name, to_numpy(entries), about.levels)
    parsed = arrays.pop(f"parsed {index}", None)
    values = None if parsed is None else np.asarray(to_numpy(parsed), dtype=float)
    strays = np.flatnonzero(state == _STRAY)
    return Column(
        about.name, about.kind, entries, state != _FILLED, values, strays, about.notation, about.order
    )
