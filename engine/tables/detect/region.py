"""Cut the table out of a grid: away with titles, notes, empty rows and empty columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError, require
from engine.core.translation import Text, later, later_n
from engine.tables.categories import tidy
from engine.tables.detect.header import Head, sort_of
from engine.tables.detect.totals import is_total_label
from engine.tables.entries import (
    Array,
    Entries,
    as_text,
    is_blank,
    keep,
    pieces,
    raw_bytes,
    take,
    to_mask,
    where,
)
from engine.tables.formats.separators import is_ruler
from engine.tables.grid import Grid
from engine.tables.notes import rows_named
from engine.tables.reading import Reading

_NOTE = re.compile(
    r"[*#©¹²³`_(]|(\S)\1{4}|-{3}|\d\) ?\D|.*: |.*:$|(source|notes?|источник|примечани[ея]|zdroj|pozn\w*)\b",
    re.IGNORECASE,
)
_RULER_ROWS = 5
_BREAK_ENTRIES = 4_000  # bounds the search for another table in a file full of empty rows


class NoTable(UserError):
    """There are no rows to read here, though another sheet may have some."""


@dataclass(frozen=True)
class Region:
    names: dict[int, str]  # by the column's position; blank where the file gives none
    columns: dict[int, Entries]
    row_numbers: Ints
    header_row: int | None
    header_depth: int | None
    notes: list[Text]


def find_region(name: str, grid: Grid, reading: Reading, tick: Callable[[], None]) -> Region:
    """The grid's columns are handed over one by one, so that no entry is held twice."""
    kept = ~_empty_rows(grid, tick)
    _require_rows(kept.any(), f"{name} is empty.")
    kept &= ~np.isin(grid.row_numbers, [row for row in reading.skip_rows if row < 2**31])
    for ends in (slice(_RULER_ROWS), slice(-_RULER_ROWS, None)):
        kept[_rulers(grid, np.flatnonzero(kept)[ends])] = False
    filled = np.flatnonzero(kept)
    require(len(filled), f"Every row of {name} is left out. Leave out fewer rows.")
    first = _first_to_look_at(name, grid, filled, reading)
    top = filled[first : first + max(30, min(200, 20_000 // len(grid.columns)))]
    head = Head(grid.texts(top), grid.row_numbers[top].tolist())
    at = head.find() if reading.header_row is None else None if reading.header_row == "none" else 0
    if at is None:
        start = next(
            (i for i, row in enumerate(head.rows) if head.is_wide(row) or head.values_and_words(row)[0]), 0
        )
        depth, names = 0, [""] * len(grid.columns)
    else:
        start, depth = at, reading.header_depth or head.depth(at)
        names = head.names(at, depth)
    above, header, body = np.split(filled, [first + start, first + start + depth])
    _require_rows(len(body), f"{name} has a header but no rows below it.")
    repeats = np.sort(np.concatenate([body[:0], *(_repeats_of(grid, row, body, tick) for row in header)]))
    body, other = np.split(body, [_end_of_table(grid, head, names, body) if depth else len(body)])
    below = body[:0] if grid.cut_short and not len(other) else _notes_below(grid, head, body)
    kept[np.concatenate([above, header, below, repeats, other])] = False
    _require_rows(kept.any(), f"{name} has a header but no rows below it.")

    def places(rows: Ints) -> str:
        return rows_named(grid.row_numbers[rows])

    left_out = (
        later_n(
            "Left out as a title above the table: row {rows}.",
            "Left out as titles above the table: {n} rows ({rows}).",
            len(above),
            rows=places(above),
        )
        if len(above)
        else None,
        later_n(
            "Left out as a note below the table: row {rows}.",
            "Left out as notes below the table: {n} rows ({rows}).",
            len(below),
            rows=places(below),
        )
        if len(below)
        else None,
        later_n(
            "Left out as a repeat of the header: row {rows}.",
            "Left out as repeats of the header: {n} rows ({rows}).",
            len(repeats),
            rows=places(repeats),
        )
        if len(repeats)
        else None,
        later_n(
            "Left out as another table: row {rows}.",
            "Left out as another table, which its own header row would select: {n} rows ({rows}).",
            len(other),
            rows=places(other),
        )
        if len(other)
        else None,
    )
    notes = [note for note in left_out if note]
    if depth > 1:
        notes.append(later("The header takes up rows {rows}.", rows=places(header)))
    if at is None and reading.header_row is None:
        notes.append(later("The first row is read as data, not names. If that is wrong, set the header row."))
    if grid.widths is not None:
        width = int(grid.widths[header].max()) if depth else int(np.median(grid.widths[kept]))
        names = _fit_to_rows(name, grid, kept, names, width, notes)
    named = dict(zip(grid.columns, names, strict=True))
    columns = {}
    for position, column_name in named.items():
        tick()
        entries = keep(grid.columns.pop(position), kept)
        if column_name or not all(is_blank(as_text(piece)).all() for _, piece in pieces(entries)):
            columns[position] = entries
    header_row = None if at is None else head.row_numbers[at]
    return Region(named, columns, grid.row_numbers[kept], header_row, depth or None, notes)


def _require_rows(found: object, message: str) -> None:
    if not found:
        raise NoTable(message)


def _first_to_look_at(name: str, grid: Grid, filled: Ints, reading: Reading) -> int:
    if not isinstance(reading.header_row, int):
        return 0
    found = np.flatnonzero(grid.row_numbers[filled] == min(reading.header_row, 2**31 - 1))
    _require_rows(
        len(found), f"Row {reading.header_row:,} of {name} is empty or left out. Choose another header row."
    )
    return int(found[0])


def _empty_rows(grid: Grid, tick: Callable[[], None]) -> Bools:
    empty = np.ones(len(grid.row_numbers), dtype=bool)
    for entries in grid.columns.values():
        tick()
        for rows, piece in pieces(entries):
            if empty[rows].any():
                empty[rows] &= is_blank(as_text(piece))
    return empty


def _rulers(grid: Grid, rows: Ints) -> Ints:
    return rows.compress([is_ruler(" ".join(row)) for row in grid.texts(rows)])


def _end_of_table(grid: Grid, head: Head, names: list[str], body: Ints) -> int:
    """Where in `body` another table starts: after an empty row and perhaps a title, other names."""
    breaks = 1 + np.flatnonzero(np.diff(grid.row_numbers[body]) > 1)
    breaks = breaks[breaks < len(body) - 2][: 1 + _BREAK_ENTRIES // len(names)]
    rows = grid.texts(body[(breaks[:, None] + np.arange(3)).ravel()])
    for index, start in enumerate(breaks.tolist()):
        row = next((row for row in rows[3 * index : 3 * index + 3] if sum(map(bool, row)) > 1), None)
        titled = row is not rows[3 * index]
        if row and head.is_other_header(row) and head.values_and_words(row)[1] + titled >= 2:
            same_names = sum(bool(row[i]) and tidy(row[i]) in names[i] for i in head.typed)
            if 2 * same_names < len(head.typed):
                return int(start)
    return len(body)


def _notes_below(grid: Grid, head: Head, body: Ints) -> Ints:
    """The rows after the table's end. A last row that merely lacks its numbers is not among them."""
    tail = body[-40:]
    rows = grid.texts(tail)
    usual = [row for row in (*head.rows[len(head.rows) // 3 : -1], *rows[:-1]) if head.is_wide(row)]
    longest = [max(map(len, entries)) for entries in zip(*usual, rows[0], strict=True)]
    end = len(tail)
    for index in range(len(tail) - 1, 0, -1):
        row = rows[index]
        position, text = next(((i, text) for i, text in enumerate(row) if text), (0, ""))
        values, words = head.values_and_words(row)
        worded = bool(_NOTE.match(text)) and sort_of(text) == "word"
        complete = all(row[i] for i in head.used)
        if values:  # only a detail such as "Rows:, 344" can be a note
            is_data = not worded or complete or is_total_label(text)
        else:
            is_data = head.is_wide(row) and not (worded and head.typed)
        if is_data:
            break
        set_apart = grid.row_numbers[tail[index]] > grid.row_numbers[tail[index - 1]] + 1
        if sum(map(bool, row)) == 1 and sort_of(text) != "gap":
            short_line = grid.widths is not None and grid.widths[tail[index]] == 1 and len(head.used) > 1
            long_text = len(text) > max(30, 2 * longest[position])
            starts_notes = set_apart or worded or words or short_line or long_text
        else:
            starts_notes = (set_apart and head.typed) or (worded and words and not values)
        if starts_notes or not any(row[i] for i in head.used):
            end = index
    return tail[end:]


def _repeats_of(grid: Grid, header: int, body: Ints, tick: Callable[[], None]) -> Ints:
    """The header again, as where files were joined or pages printed."""
    [names] = grid.texts(np.array([header]))
    # A header such as 0, 1, 2 may well come again as data.
    if sum(map(bool, names)) < 2 or not any(sort_of(text) == "word" or len(text) > 3 for text in names):
        return body[:0]
    columns = list(zip(names, grid.columns.values(), strict=True))
    for name, entries in sorted(columns, key=lambda column: not column[0]):
        tick()
        same = partial(_is_spelled, name)
        body = body[
            where(entries, same)[body] if 2 * len(body) > len(entries) else where(take(entries, body), same)
        ]
        if not len(body):
            break
    return body


def _is_spelled(name: str, text: Array) -> Bools:
    if not name:
        return is_blank(text)
    if name.encode() not in raw_bytes(text):
        return np.zeros(len(text), dtype=bool)
    return to_mask(pc.equal(pc.utf8_trim(text, " \t\n\u00a0\ufeff"), name))


def _fit_to_rows(
    name: str, grid: Grid, kept: Bools, names: list[str], width: int, notes: list[Text]
) -> list[str]:
    """Check a text file's rows against the expected width, since one separator too many shifts values."""
    assert grid.widths is not None
    if names[0] == "#" and (grid.widths[kept] == width - 1).all():  # a header written as a comment
        return [*names[1:], ""]
    last_named = max((index + 1 for index, text in enumerate(names) if text), default=width)
    short = kept & (grid.widths < last_named)
    if short.any():
        notes.append(
            later_n(
                "The last values are missing, and count as gaps, in row {rows}.",
                "The last values are missing, and count as gaps, in {n} rows ({rows}).",
                int(short.sum()),
                rows=rows_named(grid.row_numbers[short]),
            )
        )
    long = np.zeros_like(kept)
    for position in range(width, len(grid.columns)):
        long |= kept & ~where(grid.columns[position], is_blank)
    if not long.any():
        return names
    widths = grid.widths[kept]
    if widths.min() != widths.max():
        row = int(np.argmax(long))
        raise UserError(
            f"Row {grid.row_numbers[row]:,} of {name} has {grid.widths[row]} cells, not {width}, so "
            "its values may be in the wrong columns. Put quotes around a value that holds the separator, "
            "leave the row out, or check the separator and the header row."
        )
    labels = [row[0] for row in grid.texts(np.flatnonzero(kept)[:100])]
    counted = labels == [str(number + 1) for number in range(len(labels))]
    worded = len(set(labels)) == len(labels) and all(sort_of(label) == "word" for label in labels)
    if widths[0] == width + 1 and (counted or worded):  # as R writes its row names
        notes.append(
            later("The header is one name short, so the first column is taken to hold the rows' names.")
        )
        return ["", *names[:-1]]
    notes.append(
        later("The rows have more values than the header has names. Check that the names fit the columns.")
    )
    return names
