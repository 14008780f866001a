"""Parse a column as its draft suggests, and settle its kind."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Floats, Ints
from engine.core.progress import Progress, part
from engine.core.threads import in_threads, spans
from engine.core.translation import Text, later, later_n
from engine.tables.categories import category_key
from engine.tables.column import Column
from engine.tables.entries import (
    MIXED,
    PIECE_ROWS,
    Array,
    as_text,
    is_dated,
    is_numeric,
    pieces,
    sample,
    stored_as,
    take,
    to_numpy,
    where,
    where_watched,
)
from engine.tables.entry_types import EntryType
from engine.tables.parse.dates import SERIAL, milliseconds, parse_dates
from engine.tables.parse.drafts import Draft, written_text
from engine.tables.parse.durations import (
    MINUTES_FIRST,
    meaning_of_two_parts,
    notation_of_durations,
    parse_durations,
)
from engine.tables.parse.gaps import gap_words_among, is_gap, is_number_gap
from engine.tables.parse.number_columns import are_classes, with_shorthand, with_unit
from engine.tables.parse.numbers import parse_numbers
from engine.tables.reading import Kind, Mark

T = TypeVar("T")
_CENSUS = 50_000  # entries enough to tell categories from free text


def finish(draft: Draft, mark: Mark, day_first: bool, progress: Progress) -> tuple[Column, list[Text]]:
    """The parsed column, and what the user should know about how it was read."""
    if draft.likely == "text":
        return _words(draft, progress), []
    parsing = part(progress, 0, 0.9)
    if draft.likely == "date":
        column, notes = _parse(draft, lambda piece: _dates(piece, day_first), parsing), _serial_notes(draft)
    elif draft.timed:
        column, notes = _durations(draft, parsing), []
    else:
        column = _parse(draft, lambda piece: _numbers(piece, mark, draft.unit), parsing)
        # Classes count only in a column that they turn into a category.
        is_classes = not draft.chosen and are_classes(column, draft.glance) and not _strays_are_few(column)
        column, shorthand_notes = (column, []) if is_classes else with_shorthand(column, draft, mark)
        column, unit_notes = with_unit(column, draft)
        notes = shorthand_notes + unit_notes
    if draft.chosen or _strays_are_few(column):
        return column, notes
    return _words(draft, part(progress, 0.9, 1)), _doubt_notes(column)


def _durations(draft: Draft, progress: Progress) -> Column:
    two_parts = meaning_of_two_parts(draft.glance)
    column = _parse(
        draft, lambda piece: parse_durations(as_text(piece), two_parts == MINUTES_FIRST), progress
    )
    return replace(column, notation=notation_of_durations(draft.name, column.numbers, two_parts))


def _numbers(piece: Array, mark: Mark, unit: str | None) -> Floats:
    if pa.types.is_integer(piece.type) or piece.type == pa.float64():
        return np.asarray(to_numpy(piece), dtype=float)
    if piece.type != MIXED:  # through text, a 32-bit or decimal 0.1 stays 0.1
        return parse_numbers(as_text(piece), mark if piece.type == pa.string() else ".", unit)
    typed = parse_numbers(as_text(piece), ".")
    return np.where(stored_as(piece, EntryType.NUMBER), typed, parse_numbers(written_text(piece), mark, unit))


def _dates(piece: Array, day_first: bool) -> Floats:
    return milliseconds(piece) if is_dated(piece) else parse_dates(as_text(piece), day_first)


def _parse(draft: Draft, parse: Callable[[Array], Floats], progress: Progress) -> Column:
    size = len(draft.entries)
    values = np.empty(size)
    gaps = np.zeros(size, dtype=bool)  # takes no memory until a gap is set

    def fill(span: slice) -> Ints:
        """Returns the span's strays."""
        entries, parsed = draft.entries[span], values[span]
        for rows, piece in pieces(entries):
            parsed[rows] = parse(piece)
        failed = np.flatnonzero(~np.isfinite(parsed))
        if not len(failed):
            return failed
        parsed[failed] = np.nan
        gaps[span][failed] = True
        if len(failed) == entries.null_count:
            return failed[:0]
        strays: Ints = failed[~where(take(entries, failed), is_number_gap)]
        return strays + int(span.start)

    strays = np.concatenate(list(in_threads(fill, spans(size, PIECE_ROWS), progress)))
    return Column(draft.name, draft.likely, draft.entries, gaps, values, strays)


def _strays_are_few(column: Column) -> bool:
    """Whether the words are slips among values, rather than values of their own, like the 4+ of 1, 2, 4+."""
    values, strays = len(column) - column.missing, len(column.strays)
    if values and is_numeric(column.entries):
        return True
    if values > strays and (strays <= 1 or strays <= 0.03 * values):
        return True
    distinct = len(np.unique(column.numbers[~column.gaps][:_CENSUS]))
    words = len(set(column.texts(column.strays[:_CENSUS])))
    if distinct > 12 or (distinct > 0.7 * values and values > strays):
        return strays <= values / 4 or words <= 3
    return strays <= values / 10 and words > strays / 2


def _doubt_notes(column: Column) -> list[Text]:
    """For a column that is read as words, though most of its entries are numbers or dates."""
    strays = len(column.strays)
    if not 0 < strays < len(column) - column.missing:
        return []
    [example] = column.texts(column.strays[:1])
    places = {"column": column.name, "example": example.strip()[:30]}
    if column.kind == "date":
        note = later_n(
            "“{column}” is not read as dates, since {n} of its values is “{example}”. "
            "To count that as a gap, set the column's kind to Date.",
            "“{column}” is not read as dates, since {n} of its values are like “{example}”. "
            "To count those as gaps, set the column's kind to Date.",
            strays,
            **places,
        )
    else:
        note = later_n(
            "“{column}” is not read as numbers, since {n} of its values is “{example}”. "
            "To count that as a gap, set the column's kind to Number.",
            "“{column}” is not read as numbers, since {n} of its values are like “{example}”. "
            "To count those as gaps, set the column's kind to Number.",
            strays,
            **places,
        )
    return [note]


def _serial_notes(draft: Draft) -> list[Text]:
    serial = next((text for text in draft.glance if re.match(SERIAL, text)), None)
    if serial is None or draft.chosen:
        return []
    return [
        later(
            "In “{column}”, numbers such as {example} are read as a spreadsheet's dates. "
            "If that is wrong, set the column's kind.",
            column=draft.name,
            example=serial,
        )
    ]


def _words(draft: Draft, progress: Progress) -> Column:
    census = sample(draft.entries, _CENSUS)
    distinct = pc.unique(census)
    words = gap_words_among(set(distinct.slice(0, 1000).to_pylist()))
    if draft.chosen == "empty":
        return Column(draft.name, "empty", draft.entries, np.ones(len(draft.entries), dtype=bool))
    gaps = where_watched(draft.entries, lambda text: is_gap(text, words), progress)
    filled = census.filter(~is_gap(census, words))
    levels = len(pc.unique(pc.utf8_lower(pc.utf8_trim_whitespace(filled))))
    free_text = 2 * levels > len(filled) and (levels > 12 or levels == len(filled) > 2)
    guess: Kind = "empty" if gaps.all() else "text" if free_text else "category"
    return Column(draft.name, draft.chosen or guess, draft.entries, gaps)


def chosen_by_name(names: list[str], choices: Mapping[str, T]) -> list[T | None]:
    """The user's choice for each column, by its exact name or else in another case or spacing."""
    exact = set(names)
    folded = {category_key(name): choice for name, choice in choices.items() if name not in exact}
    return [choices.get(name, folded.get(category_key(name)) if folded else None) for name in names]
