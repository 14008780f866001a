"""The labels by which rows say that they are totals, or parts of the row above."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from engine.core.arrays import Bools, Ints
from engine.tables.column import Column
from engine.tables.entries import (
    Array,
    all_end_in_digits,
    as_text,
    is_numeric,
    matches,
    pieces,
    raw_bytes,
    take,
    where_watched,
)

_WORDS = "(sub-?)?totals?|sum|итого?|всего|сумма|celkem|součet|úhrn(em)?|(ins)?gesamt|summe|razem|spolu"
_FIRST_WORDS = "all|overall|σ"
# Such a label may mean a total, as "All regions" does, or not, as "All Night Long" does: the numbers decide.
_LABEL = rf"(?i)(^|\PL)({_WORDS})(\PL|$)|^\s*({_FIRST_WORDS})(\s|$)"
_BARE_LABEL = rf"(?i)^\PL*({_WORDS}|overall)[^\pL\d]*(\d\))?$"
# No firm, product or song is called so.
_SURE_LABEL = (
    r"(?i)^\s*((grand |sub-?)totals?|totals? ?:|(общий )?итог|итого( .*)?|всего( (по|за) .*)?"
    r"|.*[ ,](итого?|всего)|celkem( za .*)?|.* celkem|(celkový |mezi)součet|insgesamt)[\s:]*$"
)
_BREAKDOWN = (
    r"(?i)^\PL*(of which|including|incl\.|thereof"
    r"|в том числе|в т\. ?ч\.|из н(их|его|е[её])|z toho|v tom)(\PL|$)"
)
# The statistical offices list a country and its larger parts among its regions, with no word for a total.
_COUNTRY = r"(?i)^\s*(российская федерация|россия|рф|česká republika|česko|čr)\PL*$"
_LARGER_PART = r"(?i)федеральный\s+округ|(^|\s)kraj(\s|$)"
_REGION = r"(?i)\sобласть"
_MOST_REGIONS = 1_000


def is_total_label(text: str) -> bool:
    """Whether the text may be a total's label."""
    return bool(matches(pa.array([text]), _LABEL)[0])


def labelled_rows(columns: list[Column], tick: Callable[[], None]) -> Ints:
    """The rows with a label that may be a total's."""
    labelled = np.zeros(len(columns[0]), dtype=bool)
    for column in _label_columns(columns):
        tick()
        if column.kind == "category":
            codes, levels = column.categories
            labelled |= np.append(matches(pa.array(levels, pa.string()), _LABEL), False)[codes]
        else:
            labelled |= where_watched(column.entries, _is_labelled, lambda done: tick())
    for column in columns[:3]:  # a label typed in a column of numbers or dates
        for rows, piece in pieces(take(column.entries, column.strays)):
            labelled[column.strays[rows]] |= matches(as_text(piece), _LABEL)
    return np.flatnonzero(labelled)


def totals_by_label(columns: list[Column], labelled: Ints, known: Bools) -> tuple[Ints, Ints]:
    """The rows that are totals whatever their numbers, as with rates; and those that only may be.

    A label that over a quarter of the rows have is an ordinary value. A bare "Total" is also a firm's name,
    so it counts only once, at an end of the table.
    """
    rest = np.flatnonzero(~known)
    most = max(3, len(known) / 4)
    pending = labelled[~known[labelled]]
    if len(rest) < 3:
        return pending[:0], pending[:0]
    sure, bare = (_matching(columns, pending, pattern) for pattern in (_SURE_LABEL, _BARE_LABEL))
    certain = [sure if len(sure) <= most else sure[:0]]
    if len(bare) == 1 and bare[0] in (rest[0], rest[-1]):
        certain.append(bare)
    if len(known) <= _MOST_REGIONS:
        certain.append(_larger_territories(columns))
    totals = np.setdiff1d(np.concatenate(certain), np.flatnonzero(known))
    doubtful = np.setdiff1d(bare, totals)
    return totals, doubtful if len(doubtful) <= max(3, len(known) / 10) else doubtful[:0]


def breakdown_rows(columns: list[Column]) -> Ints:
    """The rows whose label starts with "of which" or the like."""
    return _matching(columns, np.arange(len(columns[0])), _BREAKDOWN)


def _larger_territories(columns: list[Column]) -> Ints:
    """A country at an end of a list of its regions, and the districts that stand among their regions."""
    everywhere = np.arange(len(columns[0]))
    names = [column for column in _label_columns(columns) if column.kind == "text"][:1]
    if not names:
        return everywhere[:0]
    find = partial(_matching, names, everywhere)
    parts, regions = find(_LARGER_PART), find(_REGION)
    country = _matching(names, everywhere[[0, -1]], _COUNTRY) if len(parts) + len(regions) >= 3 else parts[:0]
    return np.append(country, parts) if 3 <= len(parts) <= len(everywhere) / 4 else country


def _label_columns(columns: list[Column]) -> list[Column]:
    worded = (column for column in columns if column.kind in ("category", "text"))
    return [column for column in worded if not is_numeric(column.entries)][:3]


def _matching(columns: list[Column], rows: Ints, pattern: str) -> Ints:
    found = np.zeros(len(rows), dtype=bool)
    for column in {*_label_columns(columns), *(column for column in columns[:3] if len(column.strays))}:
        for span, piece in pieces(take(column.entries, rows)):
            found[span] |= matches(as_text(piece), pattern)
    return rows[found]


def _is_labelled(text: Array) -> Bools:
    # Most pieces are identifiers, or have none of the words, which one search of all their text shows.
    raw = raw_bytes(text)
    are_identifiers = b" " not in raw and all_end_in_digits(text)
    if are_identifiers or not matches(pa.array([raw], pa.string()), f"(?i){_WORDS}|{_FIRST_WORDS}")[0]:
        return np.zeros(len(text), dtype=bool)
    return matches(text, _LABEL)
