"""Rows that the user picked to leave out.

They are known by a fingerprint of their values. A row number would hit another row in next month's file, and
the values themselves would travel with the recipe.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from engine.core.arrays import Bools, Ints
from engine.core.errors import require
from engine.core.formatting import count_text
from engine.core.limits import MAX_LISTED_ROWS
from engine.core.translation import tr
from engine.prepare.columns import ColumnFinder
from engine.prepare.keys import folded, keys_of, text_of
from engine.prepare.steps import LeaveOut
from engine.tables.entries import to_numpy
from engine.tables.table import Column, Table

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SPARE_BITS = np.uint64(11)  # JSON's readers keep 53 bits of a number


def leave_out(table: Table, positions: Ints) -> LeaveOut:
    """The step for these rows: by a text that names the rows, or else by all their values."""
    require(
        len(positions) <= MAX_LISTED_ROWS,
        tr("At most {limit} rows can be picked. Use a filter instead.", limit=count_text(MAX_LISTED_ROWS)),
    )
    naming = next((column for column in table.columns if _names_rows(column)), None)
    columns = [naming] if naming else list(table.columns)
    prints = np.unique(_fingerprints([column.take(positions) for column in columns]))
    return LeaveOut(tuple(column.name for column in columns), tuple(prints.tolist()))


def chosen(columns: ColumnFinder, step: LeaveOut) -> Bools:
    """Which rows the step leaves out. A table that lacks one of its columns holds none of them."""
    found = [column for name in step.columns if (column := columns.table.get(name)) is not None]
    if not found or len(found) < len(step.columns):
        return np.zeros(columns.table.n_rows, bool)
    return np.isin(_fingerprints(found), step.fingerprints)


def _names_rows(column: Column) -> bool:
    return column.kind == "text" and not column.missing and keys_of(column).count() == len(column)


def _fingerprints(columns: Sequence[Column]) -> Ints:
    prints = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        prints = (prints ^ _hashes(column)) * _MIXER
        prints ^= prints >> np.uint64(29)
    return (prints * _MIXER >> _SPARE_BITS).astype(np.int64)


def _hashes(column: Column) -> np.ndarray:
    """64 bits for each row; 0 for a gap."""
    if column.kind in ("number", "date"):
        return np.where(column.gaps, np.uint64(0), ~(column.numbers + 0.0).view(np.uint64))
    coded = folded(text_of(column)).dictionary_encode()
    codes, spelt = to_numpy(coded.indices.fill_null(-1)), to_numpy(coded.dictionary.cast(pa.binary()))
    digests = b"".join(hashlib.blake2b(value, digest_size=8).digest() for value in spelt)
    return np.asarray(np.append(np.frombuffer(digests, "<u8"), np.uint64(0))[codes])
