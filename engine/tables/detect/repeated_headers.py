"""Find the header again among the rows, as where files were joined or pages printed."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Bools, Ints
from engine.core.errors import UserError
from engine.core.translation import tr
from engine.tables.categories import category_key
from engine.tables.detect.first_rows import FirstRows, Row, count_filled, sort_of
from engine.tables.entries import Array, all_end_in_digits, is_blank, matches, raw_bytes, take, to_mask, where
from engine.tables.grid import Grid

_PADDING = " \t\n\u00a0\ufeff"
_MOST_JOINED_FILES = 1_000


def repeats_of(grid: Grid, header: int, body: Ints, tick: Callable[[], None]) -> Ints:
    """The rows of `body` that are the same as this row of the header."""
    [names] = grid.texts(np.array([header]))
    # A header such as 0, 1, 2 may well come again as data.
    if count_filled(names) < 2 or not any(sort_of(text) == "word" or len(text) > 3 for text in names):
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
    return to_mask(pc.equal(pc.utf8_trim(text, _PADDING), name))


def headers_of_joined_files(grid: Grid, head: FirstRows, names: Row, body: Ints) -> dict[int, Row]:
    """By their row of the grid, the rows that are mostly the header's names, in whatever order."""
    keys = {category_key(name) for name in names if name}
    if len(keys) < max(2, count_filled(names)):
        return {}
    wanted = pa.array({name.lower() for name in names if any(map(str.isalpha, name))}, pa.string())
    columns = list(grid.columns.values())
    suspect = np.zeros(len(grid.row_numbers), dtype=bool)
    for index in sorted(head.used, key=lambda index: head.typed.get(index) != "number")[:2]:
        suspect |= where(columns[index], partial(_is_among, wanted))
    suspects = body[suspect[body]]
    # In a ranking, every row's answers may be the columns' names.
    if len(suspects) > min(_MOST_JOINED_FILES, len(body) / (2 if head.typed else 10)):
        return {}
    return {
        int(at): row
        for at, row in zip(suspects, grid.texts(suspects), strict=True)
        if len(keys.intersection(map(category_key, row))) >= max(2, (count_filled(row) + 1) / 2)
    }


def _is_among(wanted: Array, text: Array) -> Bools:
    if np.frombuffer(raw_bytes(text), np.uint8).max(initial=0) < ord("A"):  # no letter at all
        return np.zeros(len(text), dtype=bool)
    if all_end_in_digits(text) and not matches(wanted, r"\d$").any():
        return np.zeros(len(text), dtype=bool)
    return to_mask(pc.is_in(pc.utf8_lower(pc.utf8_trim(text, _PADDING)), wanted))


def first_with_other_columns(
    file: str, grid: Grid, head: FirstRows, names: Row, headers: dict[int, Row]
) -> int | None:
    """The first of these headers that has a new column, and so starts another table.

    One that directly follows a row of data is refused, since it may be meant to go on with the same table.
    """
    keys = [category_key(name) for name in names]
    for at, row in headers.items():
        new = [index for index, text in enumerate(row) if text and category_key(text) not in keys]
        # A section may put its own name over the labels.
        if not new or (
            new == head.used[:1] and new[0] not in head.typed and keys[new[0]] not in map(category_key, row)
        ):
            continue
        [above] = grid.texts(np.array([at - 1]))
        if count_filled(above) <= 1 or grid.row_numbers[at] > grid.row_numbers[at - 1] + 1:
            return at
        raise UserError(
            tr(
                "Row {row} of {file} starts a table with other columns, such as “{column}”. Give both "
                "parts the same columns, or leave out the rows of one.",
                row=grid.row_numbers[at],
                file=file,
                column=row[new[0]],
            )
        )
    return None


def follow_headers(grid: Grid, names: Row, headers: dict[int, Row]) -> list[int]:
    """Move the entries below each header under their names. Returns the headers that differed."""
    keys, positions = [category_key(name) for name in names], list(grid.columns)
    orders: dict[int, list[int | None]] = {0: list(positions)}  # from a row on, where each column is found
    for at, row in headers.items():
        place = {category_key(text): position for text, position in zip(row, positions, strict=True) if text}
        pairs = list(zip(keys, positions, strict=True))
        if all(place.get(key, position) == position for key, position in pairs):
            orders[at] = list(positions)
            continue
        free = set(positions) - set(place.values())
        orders[at] = [place.get(key) if key or position not in free else position for key, position in pairs]
    differing = [at for at, order in orders.items() if order != positions]
    if differing:
        _rearrange(grid, orders)
    return differing


def _rearrange(grid: Grid, orders: dict[int, list[int | None]]) -> None:
    sections = list(pairwise([*orders, len(grid.row_numbers)]))
    before = dict(grid.columns)
    for index, (position, entries) in enumerate(before.items()):
        chunks: list[Array] = []
        for start, end in sections:
            source = orders[start][index]
            chunks += (
                [pa.nulls(end - start, entries.type)] if source is None else before[source][start:end].chunks
            )
        grid.columns[position] = pa.chunked_array(chunks, entries.type)
