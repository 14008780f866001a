"""Finds the same customer in two tables by an identifier, however each file has written it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError
from engine.core.formatting import shortened
from engine.core.sampling import thinned
from engine.core.threads import in_threads
from engine.core.translation import tr_n
from engine.features.identifiers import ROW_COUNTER
from engine.features.roles import find_name, matching_name
from engine.pipeline.analysis import Analysis
from engine.tables.entries import (
    LARGEST_EXACT,
    Array,
    matches,
    to_mask,
    to_numpy,
    whole_text,
)
from engine.tables.notes import rows_named
from engine.tables.parse.gaps import GAP_WORDS, is_gap
from engine.tables.parse.name_hints import may_name_a_code, words_of
from engine.tables.table import Column, Table

_ROWS_TO_JUDGE = 20_000
_NEARLY_ALL = 0.9
_COUNTER = re.compile(r"(row|line)\b.*|[№#]( п п)?|no|nr|number|номер( строки)?|(pořadové )?číslo( řádku)?")
_THOUSANDS = r"^\d{1,3}([,\pZ]\d{3})+$"


def identify(old: Table, new: Table, name: str) -> tuple[Ints, Ints]:
    """For either table, a number for each row that stands for its identifier; -1 where it has none.

    0042, 42 and 42.0 are one identifier, and so are ab1 and AB1, unless the old table tells them apart.
    """
    tables = old, new
    columns = [
        table.column(find_name(name, [column.name for column in table.columns], table.name))
        for table in tables
    ]
    written = list(in_threads(_written, columns))
    numbers = _numbered(list(in_threads(lambda side: _plain(columns[side], written[side]), (0, 1))), tables)
    if _repeats(numbers[0]).any():
        numbers = _numbered(written, tables)
    for table, column, of_row in zip(tables, columns, numbers, strict=True):
        _refuse_repeats(table, column, of_row)
    return numbers


def suggest_identifier(analysis: Analysis, new: Table) -> str | None:
    """The column that most likely says who each row is: it is in both tables, and its values all differ."""
    table, names, ranks = analysis.table, [column.name for column in new.columns], {}
    rows = thinned(np.flatnonzero(table.is_data), _ROWS_TO_JUDGE)
    for column, plan in zip(table.columns, analysis.plans, strict=True):
        if plan.role != "info" or column.kind in ("date", "empty") or not matching_name(column.name, names):
            continue
        is_named = may_name_a_code(column.name) and not _COUNTER.fullmatch(" ".join(words_of(column.name)))
        # A count of the rows starts afresh in every file, and an amount differs by chance.
        if column.kind == "number" and not is_named and (plan.reason in (ROW_COUNTER, None)):
            continue
        distinct = pc.count_distinct(_written(column.take(rows))).as_py() / len(rows)
        if distinct >= _NEARLY_ALL:
            ranks[column.name] = (distinct, is_named, plan.reason != ROW_COUNTER)
    return max(ranks, key=ranks.__getitem__, default=None)


def _written(column: Column) -> Array:
    """The entries as text, or null. A word among numbers is an identifier too, so not every gap is null."""
    text = pc.utf8_trim_whitespace(whole_text(column.entries).combine_chunks())
    return pc.if_else(column.gaps & is_gap(text, GAP_WORDS), None, text) if column.missing else text


def _plain(column: Column, written: Array) -> Array:
    """In lower case, and a whole number without leading zeros, decimals or marks between its thousands."""
    numbers = column.numbers
    is_whole = (np.abs(numbers) < LARGEST_EXACT) & (numbers == np.floor(numbers))
    plain = pc.utf8_lower(pc.utf8_ltrim(written, "'"))
    digits = pc.ascii_is_decimal(pc.utf8_slice_codeunits(plain, 0, 1))
    if (unread := to_mask(digits) & ~is_whole).any():
        bare = plain.filter(unread)
        if (parted := matches(bare, _THOUSANDS)).any():
            bare = pc.if_else(parted, pc.replace_substring_regex(bare, r"\D", ""), bare)
        bare = pc.replace_substring_regex(bare, r"^0*(\d+)([.,]0+)?$", r"\1")
        plain = pc.replace_with_mask(plain, pa.array(unread), bare)
    if not is_whole.any():
        return plain
    return pc.if_else(
        is_whole, pa.array(np.where(is_whole, numbers, 0).astype(np.int64)).cast(pa.string()), plain
    )


def _numbered(texts: list[Array], tables: tuple[Table, Table]) -> tuple[Ints, Ints]:
    numbers = to_numpy(pa.concat_arrays(texts).dictionary_encode().indices.fill_null(-1))
    old, new = tables
    return _of_members(old, numbers[: old.n_rows]), _of_members(new, numbers[old.n_rows :])


def _of_members(table: Table, numbers: Ints) -> Ints:
    """A total is nobody, and nor is a repeat that a filter left out, such as last year's row."""
    return np.where(table.totals | (_repeats(numbers) & ~table.is_placeable), -1, numbers)


def _repeats(numbers: Ints) -> Bools:
    """Which rows share their identifier with another."""
    shared: Bools = (np.bincount(numbers + 1)[numbers + 1] > 1) & (numbers >= 0)
    return shared


def _refuse_repeats(table: Table, column: Column, numbers: Ints) -> None:
    repeated = numbers[_repeats(numbers)]
    if not len(repeated):
        return
    rows = np.flatnonzero(numbers == repeated[0])
    raise UserError(
        tr_n(
            "In {file}, {n} value of “{column}” repeats: “{example}” is in rows {rows}. "
            "Choose a column that differs in every row, or remove the repeats.",
            "In {file}, {n} values of “{column}” repeat: for one, “{example}” is in rows {rows}. "
            "Choose a column that differs in every row, or remove the repeats.",
            len(np.unique(repeated)),
            file=table.name,
            column=column.name,
            example=shortened(column.texts(rows[:1])[0], 40),
            rows=rows_named(table.row_numbers[rows]),
        )
    )
