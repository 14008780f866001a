"""Cut the table out of a grid: away with titles, notes, empty rows and empty columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError, require
from engine.core.translation import Text, later, tr
from engine.tables.detect.column_names import column_names
from engine.tables.detect.first_rows import FirstRows, Row
from engine.tables.detect.header import find_header, header_depth
from engine.tables.detect.merged_ranges import filled_columns, spans_among
from engine.tables.detect.repeated_headers import follow_headers, headers_of_joined_files, repeats_of
from engine.tables.detect.row_notes import RowNote, row_notes
from engine.tables.detect.row_widths import fit_names
from engine.tables.detect.table_end import notes_below, start_of_other_table
from engine.tables.entries import Entries, as_text, is_blank, keep, pieces
from engine.tables.formats.separators import is_ruler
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


def find_region(name: str, grid: Grid, reading: Reading, tick: Callable[[], None]) -> Region:
    """The table in this grid. Its columns are handed over one by one, so that no entry is held twice."""
    judged = grid.narrowed(_JUDGED_COLUMNS)
    filled = _rows_to_read(name, grid, reading, tick)
    first = _first_to_look_at(name, grid, filled, reading)
    top = filled[first : first + min(200, 20_000 // len(judged.columns))]
    top_numbers = grid.row_numbers[top].tolist()
    head = FirstRows(judged.texts(top), top_numbers, spans_among(judged, top_numbers))
    start, depth = _header_place(head, reading)
    above, header, body = np.split(filled, [first + start, first + start + depth])
    no_rows = tr("{file} has a header but no rows below it.", file=name)
    _require_rows(len(body), no_rows)
    header_texts = grid.texts(header)
    names = column_names(head, start, header_texts) if depth else [""] * len(grid.columns)

    repeats = [repeats_of(judged, row, body, tick) for row in header]
    joined = headers_of_joined_files(grid, head, header_texts[0], body) if depth == 1 else {}
    body = body[~np.isin(body, np.concatenate([body[:0], *repeats, np.array(list(joined), dtype=int)]))]
    _require_rows(len(body), no_rows)
    body, other = np.split(body, [start_of_other_table(judged, head, names, body) if depth else len(body)])
    joined = {at: row for at, row in joined.items() if at < body[-1]}
    reordered = follow_headers(name, grid, header_texts[0], joined) if joined else []
    judged = grid.narrowed(_JUDGED_COLUMNS)
    below = body[:0] if grid.cut_short and not len(other) else notes_below(judged, head, body)
    del judged
    body = body[: len(body) - len(below)]
    hidden = (
        body[np.isin(grid.row_numbers[body], grid.marks.hidden_rows)] if grid.marks.hidden_rows else body[:0]
    )
    kept = np.zeros(len(grid.row_numbers), dtype=bool)
    kept[body] = True
    if reading.skip_hidden:
        kept[hidden] = False
        require(kept.any(), tr("Every row of {file} is hidden. Keep the hidden rows.", file=name))

    notes = row_notes(
        grid.row_numbers,
        {
            RowNote.TITLES: above,
            RowNote.NOTES_BELOW: below,
            RowNote.REPEATS: np.setdiff1d(np.concatenate([body[:0], *repeats, list(joined)]), reordered),
            RowNote.REORDERED: reordered,
            RowNote.OTHER_TABLE: other,
            RowNote.DEEP_HEADER: header if depth > 1 else [],
            RowNote.HIDDEN_LEFT_OUT if reading.skip_hidden else RowNote.HIDDEN_KEPT: hidden,
        },
    )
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
