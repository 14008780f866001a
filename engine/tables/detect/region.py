"""Cut the table out of a grid: away with titles, notes, empty rows and empty columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError, require
from engine.core.translation import Text, later, tr
from engine.tables.detect.column_names import column_names
from engine.tables.detect.first_rows import FirstRows, Row
from engine.tables.detect.header import find_header, header_depth
from engine.tables.detect.merged_ranges import filled_columns, spans_among
from engine.tables.detect.repeated_headers import (
    first_with_other_columns,
    follow_headers,
    headers_of_joined_files,
    repeats_of,
)
from engine.tables.detect.row_notes import RowNote, row_notes
from engine.tables.detect.row_widths import fit_names
from engine.tables.detect.table_end import notes_below, notes_between, start_of_other_table
from engine.tables.entries import Entries, as_text, is_blank, keep, pieces
from engine.tables.formats.text.separators import is_ruler
from engine.tables.grid import Grid
from engine.tables.reading import Reading

_RULER_ROWS = 5
_JUDGED_COLUMNS = 400  # the layout of a wider table shows in these


class NoTable(UserError):
    """There are no rows to read here, though another sheet may have some."""


@dataclass(frozen=True)
class Region:
    """The table within a grid."""

    names: dict[int, str]  # by the column's position; blank where the file gives none
    columns: dict[int, Entries]
    row_numbers: Ints
    header_row: int | None
    header_depth: int | None
    hidden_rows: int  # how many of the table's rows the sheet hides, whether or not they are left out
    notes: list[Text]


class _Header(NamedTuple):
    head: FirstRows
    start: int  # among the first rows
    rows: Ints  # of the grid
    names: list[str]


def find_region(name: str, grid: Grid, reading: Reading, tick: Callable[[], None]) -> Region:
    """The table in this grid. Its columns are handed over one by one, so that no entry is held twice."""
    filled = _rows_to_read(name, grid, reading, tick)
    first = _first_to_look_at(name, grid, filled, reading)
    head = _first_rows(grid.narrowed(_JUDGED_COLUMNS), filled[first:])
    start, depth = _header_place(head, reading)
    above, header, body = np.split(filled, [first + start, first + start + depth])
    header_texts = grid.texts(header)
    names = column_names(head, start, header_texts) if depth else [""] * len(grid.columns)
    left_out: dict[RowNote, Ints] = {}
    if depth and len(body):
        body, left_out = _join_parts(name, grid, _Header(head, start, header, names), body, tick)
    _require_rows(len(body), tr("{file} has a header but no rows below it.", file=name))
    if not grid.cut_short or len(left_out.get(RowNote.OTHER_TABLE, ())):
        below = notes_below(grid.narrowed(_JUDGED_COLUMNS), head, body)
        body, left_out = body[: len(body) - len(below)], {RowNote.NOTES_BELOW: below, **left_out}
    hidden = (
        body[np.isin(grid.row_numbers[body], grid.marks.hidden_rows)] if grid.marks.hidden_rows else body[:0]
    )
    kept = np.zeros(len(grid.row_numbers), dtype=bool)
    kept[body] = True
    if reading.skip_hidden:
        kept[hidden] = False
        require(kept.any(), tr("Every row of {file} is hidden. Keep the hidden rows.", file=name))

    places = {
        RowNote.TITLES: above,
        **left_out,
        RowNote.DEEP_HEADER: header if depth > 1 else header[:0],
        RowNote.HIDDEN_LEFT_OUT if reading.skip_hidden else RowNote.HIDDEN_KEPT: hidden,
    }
    notes = row_notes(grid.row_numbers, places)
    if not depth and reading.header_row is None:
        notes.append(later("The first row is read as data, not names. If that is wrong, set the header row."))
    if grid.widths is not None:
        width = int(grid.widths[header].max()) if depth else int(np.median(grid.widths[kept]))
        fitted, width_notes = fit_names(name, grid, kept, names, width)
        if fitted != names:
            names, header_texts = fitted, [fitted]
        notes += width_notes
    named = dict(zip(grid.columns, names, strict=True))
    return Region(
        names=named,
        columns=_take_columns(grid, head, header_texts, kept, int(filled[first + start + depth]), tick),
        row_numbers=grid.row_numbers[kept],
        header_row=head.row_numbers[start] if depth else None,
        header_depth=depth or None,
        hidden_rows=len(hidden),
        notes=notes,
    )


def _require_rows(found: object, message: str) -> None:
    if not found:
        raise NoTable(message)


def _rows_to_read(name: str, grid: Grid, reading: Reading, tick: Callable[[], None]) -> Ints:
    """The rows that are not empty, left out by the settings, or lines drawn around the table."""
    kept = ~_empty_rows(grid, tick)
    _require_rows(kept.any(), tr("{file} is empty.", file=name))
    kept &= ~np.isin(grid.row_numbers, [row for row in reading.skip_rows if row < 2**31])
    for ends in (slice(_RULER_ROWS), slice(-_RULER_ROWS, None)):
        rows = np.flatnonzero(kept)[ends]
        lines = (" ".join(row) for row in grid.narrowed(_JUDGED_COLUMNS).texts(rows))
        kept[rows.compress([is_ruler(line) for line in lines])] = False
    require(kept.any(), tr("Every row of {file} is left out. Leave out fewer rows.", file=name))
    return np.flatnonzero(kept)


def _empty_rows(grid: Grid, tick: Callable[[], None]) -> Bools:
    empty = np.ones(len(grid.row_numbers), dtype=bool)
    for entries in grid.columns.values():
        if not empty.any():
            break
        tick()
        for rows, piece in pieces(entries):
            if empty[rows].any():
                empty[rows] &= is_blank(as_text(piece))
    return empty


def _first_to_look_at(name: str, grid: Grid, filled: Ints, reading: Reading) -> int:
    if not isinstance(reading.header_row, int):
        return 0
    found = np.flatnonzero(grid.row_numbers[filled] == min(reading.header_row, 2**31 - 1))
    message = tr(
        "Row {row} of {file} is empty or left out. Choose another header row.",
        row=reading.header_row,
        file=name,
    )
    _require_rows(len(found), message)
    return int(found[0])


def _first_rows(grid: Grid, rows: Ints) -> FirstRows:
    top = rows[: min(200, 20_000 // len(grid.columns))]
    numbers = grid.row_numbers[top].tolist()
    return FirstRows(grid.texts(top), numbers, spans_among(grid, numbers))


def _join_parts(
    name: str, grid: Grid, header: _Header, body: Ints, tick: Callable[[], None]
) -> tuple[Ints, dict[RowNote, Ints]]:
    """The body without repeats of the header, the notes between its parts or a later table; and those rows.

    The parts that have their columns in another order are rearranged in the grid.
    """
    head, judged = header.head, grid.narrowed(_JUDGED_COLUMNS)
    [top_row] = grid.texts(header.rows[:1])
    joined = headers_of_joined_files(grid, head, top_row, body) if len(header.rows) == 1 else {}
    same = [repeats_of(judged, row, body, tick) for row in header.rows]
    repeats = np.unique(np.concatenate([*same, np.array(list(joined), dtype=int)]))
    rows = _without(body, repeats)
    between, end = notes_between(judged, head, head.rows[: header.start], rows, repeats)
    end = start_of_other_table(judged, head, header.names, rows[:end])
    last = rows[end - 1] if end else -1
    joined = {at: row for at, row in joined.items() if at < last}
    if (other := first_with_other_columns(name, grid, head, top_row, joined)) is not None:
        last, joined = other - 1, {at: row for at, row in joined.items() if at < other}
    reordered = np.array(follow_headers(grid, top_row, joined) if joined else [], dtype=int)
    is_whole = not len(rows) or last == rows[-1]
    return _without(rows[: np.searchsorted(rows, last, "right")], between), {
        RowNote.NOTES_BETWEEN: between[between <= last],
        RowNote.REPEATS: np.setdiff1d(repeats if is_whole else repeats[repeats <= last], reordered),
        RowNote.REORDERED: reordered,
        RowNote.OTHER_TABLE: body[:0] if is_whole else body[body > last],
    }


def _without(rows: Ints, others: Ints) -> Ints:
    return rows[~np.isin(rows, others)] if len(others) else rows


def _header_place(head: FirstRows, reading: Reading) -> tuple[int, int]:
    """Where among the first rows the table starts, and how many rows its header takes up: 0 for none."""
    if isinstance(reading.header_row, int):
        return 0, reading.header_depth or header_depth(head, 0)
    at = find_header(head) if reading.header_row is None else None
    if at is not None:
        return at, reading.header_depth or header_depth(head, at)
    data = (i for i, row in enumerate(head.rows) if head.is_wide(row) or head.values_and_words(row)[0])
    return next(data, 0), 0


def _take_columns(
    grid: Grid, head: FirstRows, header: list[Row], kept: Bools, first_row: int, tick: Callable[[], None]
) -> dict[int, Entries]:
    """The kept rows of the columns that have a name or an entry of their own, with merged ranges filled."""
    positions = list(grid.columns)
    wanted = set()
    for index, position in enumerate(positions):
        tick()
        if any(row[index] for row in header) or not all(
            is_blank(as_text(piece))[kept[rows]].all() for rows, piece in pieces(grid.columns[position])
        ):
            wanted.add(position)
    if grid.marks.merged:
        typed = {positions[index] for index in head.typed}
        grid.columns.update(filled_columns(grid, int(grid.row_numbers[first_row]), wanted, typed))
    rows = np.flatnonzero(kept)
    is_one_run = rows[-1] - rows[0] + 1 == len(rows)
    columns = {}
    for position in sorted(wanted):
        tick()
        entries = grid.columns.pop(position)
        columns[position] = entries.slice(int(rows[0]), len(rows)) if is_one_run else keep(entries, kept)
    return columns
