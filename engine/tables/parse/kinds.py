"""Decide what each column holds, and parse it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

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
    Entries,
    as_text,
    is_dated,
    is_numeric,
    matches,
    pieces,
    sample,
    stored_as,
    take,
    to_numpy,
    where,
    where_watched,
)
from engine.tables.entry_types import EntryType
from engine.tables.parse.date_columns import numbers_are_dates, words_are_dates
from engine.tables.parse.dates import SERIAL, milliseconds, parse_dates
from engine.tables.parse.gaps import NUMBER_GAP_WORDS, gap_words_among, is_gap, is_number_gap
from engine.tables.parse.numbers import CURRENCY, looks_like_number, parse_numbers, shared_unit
from engine.tables.reading import Kind, Mark

_LONG_CODE = re.compile(r"\d{16,}|\+[\d ]{11,}")
_GLANCE = 200  # entries enough to tell what is worth parsing
_CENSUS = 50_000  # entries enough to tell categories from free text


@dataclass(frozen=True)
class Draft:
    """A column before parsing, with what a glance at it suggests."""

    name: str
    entries: Entries
    likely: Kind  # number, date or text
    chosen: Kind | None  # by the user
    glance: list[str]  # some filled entries
    unit: str | None = None

    @property
    def written(self) -> Entries:
        """The entries that came as text, and so depend on the file's dialect."""
        if self.entries.type == MIXED:
            return pa.chunked_array([_written(piece) for _, piece in pieces(self.entries)], pa.string())
        return self.entries if self.entries.type == pa.string() else pa.chunked_array([], pa.string())


def draft(name: str, entries: Entries, chosen: Kind | None) -> Draft:
    some = sample(entries, _GLANCE)
    glance = [text for text in map(str.strip, some.to_pylist()) if text.lower() not in NUMBER_GAP_WORDS]
    if chosen in ("category", "text", "empty"):
        return Draft(name, entries, "text", chosen, glance)
    if chosen == "date" or (chosen is None and numbers_are_dates(name, glance)):
        return Draft(name, entries, "date", chosen, glance)
    if is_numeric(entries) or (
        chosen is None and np.isfinite(parse_numbers(some, ".")).sum() > 0.9 * len(glance)
    ):
        return Draft(name, entries, "number", chosen, glance)
    if chosen is None and words_are_dates(name, glance):
        return Draft(name, entries, "date", chosen, glance)
    unit = shared_unit(glance)
    numeric = chosen or unit or _many_are_numbers(glance) or _many_are_numbers(set(glance))
    return Draft(name, entries, "number" if numeric else "text", chosen, glance, unit)


def _many_are_numbers(texts: Collection[str]) -> bool:
    return 3 * sum(map(looks_like_number, texts)) >= len(texts)


def finish(draft: Draft, mark: Mark, day_first: bool, progress: Progress) -> tuple[Column, list[Text]]:
    """The parsed column, and what the user should know about how it was read."""
    notes: list[Text] = []
    if draft.likely != "text":
        if draft.likely == "number":
            column = _parse(draft, lambda piece: _numbers(piece, mark, draft.unit), part(progress, 0, 0.9))
        else:
            column = _parse(draft, lambda piece: _dates(piece, day_first), part(progress, 0, 0.9))
        if draft.chosen or (_strays_are_few(column) and not _is_long_code(column, draft.glance)):
            if column.kind == "number":
                return _scale_percentages(column, draft)
            return column, _serial_notes(draft)
        notes = _doubt_notes(column)
    return _words(draft, part(progress, 0.9, 1)), notes


def _written(piece: Array) -> Array:
    return pc.if_else(stored_as(piece, EntryType.TEXT), as_text(piece), None)


def _numbers(piece: Array, mark: Mark, unit: str | None) -> Floats:
    if pa.types.is_integer(piece.type) or piece.type == pa.float64():
        return np.asarray(to_numpy(piece), dtype=float)
    if piece.type != MIXED:  # through text, a 32-bit or decimal 0.1 stays 0.1
        return parse_numbers(as_text(piece), mark if piece.type == pa.string() else ".", unit)
    typed = parse_numbers(as_text(piece), ".")
    return np.where(stored_as(piece, EntryType.NUMBER), typed, parse_numbers(_written(piece), mark, unit))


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


def _is_long_code(column: Column, glance: list[str]) -> bool:
    """Whether it holds telephone numbers, or identifiers of 16 digits or more, which a float would round."""
    codes = sum(bool(_LONG_CODE.fullmatch(text)) for text in glance)
    return 2 * codes > len(glance) and not pa.types.is_floating(column.entries.type)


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


def _scale_percentages(column: Column, draft: Draft) -> tuple[Column, list[Text]]:
    """Turn 45% into 0.45, as a spreadsheet stores it."""
    notes = []
    if draft.unit:
        unit = draft.unit.replace("^", "").rstrip(".")
        notes.append(later("“{column}” is read as numbers in {unit}.", column=column.name, unit=unit))
    signs = sorted(set(re.findall(CURRENCY, " ".join(draft.glance))))
    if len(signs) > 1:
        notes.append(
            later(
                "“{column}” mixes currencies ({signs}). The amounts are not converted.",
                column=column.name,
                signs=", ".join(signs),
            )
        )
    if not column.has_percent_signs:
        return column, notes
    signed = where(column.entries, lambda text: matches(text, "%")) & ~column.gaps
    bare = np.abs(column.numbers[~signed & ~column.gaps])
    if signed.any() and bare.any() and np.median(bare[bare > 0]) > 1:
        note = later("Only some numbers of “{column}” have a % sign, so it is ignored.", column=column.name)
        return column, [*notes, note]
    return replace(column, parsed=np.where(signed, column.numbers / 100, column.numbers)), notes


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


def chosen_kinds(names: list[str], kinds: dict[str, Kind]) -> list[Kind | None]:
    """The user's choice for each column, by its exact name or else in another case or spacing."""
    folded = {category_key(name): kind for name, kind in kinds.items() if name not in names}
    return [kinds.get(name) or folded.get(category_key(name)) for name in names]
