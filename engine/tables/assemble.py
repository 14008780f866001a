"""Turn named entries into a Table: the steps that every format shares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.arrays import Ints
from engine.core.progress import Progress, part
from engine.core.translation import later, later_n
from engine.tables.categories import tidy
from engine.tables.column import Column
from engine.tables.detect.region import find_region
from engine.tables.detect.totals import find_totals
from engine.tables.entries import Entries, pieces, raw_bytes
from engine.tables.formats.sheets.workbooks import unmix
from engine.tables.formats.text.one_column_lines import unpacked
from engine.tables.grid import Grid
from engine.tables.notes import rows_named, strays_note
from engine.tables.parse.conventions import settle_day_first, settle_decimal
from engine.tables.parse.drafts import draft
from engine.tables.parse.kinds import chosen_by_name, finish
from engine.tables.parse.no_answer import codes_notes, settle_codes
from engine.tables.parse.number_columns import with_years_marked
from engine.tables.parse.shown_formats import with_number_format
from engine.tables.parse.ticks import find_ticks, tick_column, ticks_notes, with_counted_ticks
from engine.tables.table import Source, Table, unique_name

_SHORT_COLUMN = 10_000  # rows. A wide table comes in many small chunks, and every step pays for each


def table_of_grid(
    name: str, grid: Grid, source: Source, progress: Progress, max_columns: int | None = None
) -> Table:
    """The table in a file's grid of entries, without what stands around it."""
    tick = partial(progress, 0)
    if split := unpacked(name, grid, tick):
        note = later("Each row was in a single column, and is split into several.")
        grid, source = split, replace(source, notes=(*source.notes, note))
    region = find_region(name, grid, source.reading, tick)
    reading = msgspec.structs.replace(
        source.reading, header_row=region.header_row or "none", header_depth=region.header_depth
    )
    columns, formats = [], []
    for position, entries in islice(region.columns.items(), max_columns):
        tick()
        if entries.num_chunks > 1 and len(entries) <= _SHORT_COLUMN:
            entries = pa.chunked_array([entries.combine_chunks()])
        columns.append((region.names[position], unmix(entries)))
        formats.append((grid.marks.formats or {}).get(position, {}))
    region.columns.clear()
    source = replace(
        source, reading=reading, notes=(*source.notes, *region.notes), hidden_rows=region.hidden_rows
    )
    return table_of_columns(name, columns, region.row_numbers, source, progress, formats)


def table_of_columns(
    name: str,
    named_entries: list[tuple[str, Entries]],
    row_numbers: Ints,
    source: Source,
    progress: Progress,
    formats: Sequence[Mapping[int, str]] = (),
) -> Table:
    """The table of these columns. `formats` has each one's number formats by row, if a workbook gave them."""
    given = [tidy(name) for name, _ in named_entries]
    names = _unique_names(given)
    drafts = []
    for index, chosen in enumerate(chosen_by_name(names, source.reading.kinds)):
        progress(0.1 * index / len(names))
        entries = named_entries[index][1]
        side_notes = any(given) and not given[index] and 0.8 * len(entries) < entries.null_count
        drafts.append(draft(names[index], entries, chosen or ("text" if side_notes else None)))
    decimal = settle_decimal(drafts, source.reading, partial(progress, 0.1))
    order = settle_day_first(drafts, source.reading, decimal.for_file, partial(progress, 0.1))
    columns, notes = [], [*source.notes, *decimal.notes, *order.notes]
    if skipped := source.reading.skip_rows:
        notes.append(
            later_n(
                "Left out as the settings say: row {rows}.",
                "Left out as the settings say: {n} rows ({rows}).",
                len(skipped),
                rows=rows_named(np.array(sorted(skipped))),
            )
        )
    sampled_rows = np.array(list({row for by_row in formats for row in by_row}), dtype=np.int64)
    data_rows = set(sampled_rows[np.isin(sampled_rows, row_numbers)].tolist())
    ticks = find_ticks(drafts)
    for index, drafted in enumerate(drafts):
        mark = decimal.by_column.get(drafted.name, decimal.for_file)
        day_first = order.by_column.get(drafted.name, order.for_file) is not False
        step = part(part(progress, 0.1, 0.9), index / len(drafts), (index + 1) / len(drafts))
        if ticks[index]:
            columns.append(tick_column(drafted.name, drafted.entries))
            continue
        column, column_notes = finish(drafted, mark, day_first, step)
        if formats:
            codes = [code for row, code in formats[index].items() if row in data_rows]
            column, format_notes = with_number_format(column, codes)
            column_notes += format_notes
        columns.append(column)
        notes += column_notes
    chosen_codes = chosen_by_name(names, source.reading.no_answer_codes)
    settled = settle_codes(columns, chosen_codes)
    totals, totals_notes = find_totals(settled, row_numbers, partial(progress, 0.9))
    if totals.any():  # their sums may have hidden ticks and codes
        columns = with_counted_ticks(drafts, columns, totals)
        settled = settle_codes([column.with_aside(totals) for column in columns], chosen_codes)
    columns = [with_years_marked(column) for column in settled]
    notes += ticks_notes(columns) + codes_notes(columns, chosen_codes)
    for column in columns:
        if len(strays := column.strays[~totals[column.strays]]):
            notes.append(strays_note(replace(column, strays=strays), row_numbers))
    source = replace(
        source,
        reading=msgspec.structs.replace(source.reading, decimal=decimal.for_file, day_first=order.for_file),
        sample_words=_non_ascii_words(columns),
        notes=(*notes, *totals_notes),
    )
    return Table(name, tuple(columns), totals, row_numbers, source)


def _unique_names(given: list[str]) -> list[str]:
    """A name that the file gives once is never changed."""
    names: list[str] = []
    taken: set[str] = set()
    for index, name in enumerate(given):
        if not name or name in taken:
            wanted = name or f"Column {index + 1}"
            name = unique_name(wanted, [*given, *names]) if any(given) else wanted
        names.append(name)
        taken.add(name)
    return names


def _non_ascii_words(columns: list[Column], wanted: int = 8) -> tuple[str, ...]:
    texts = [" ".join(column.name for column in columns)]
    for column in columns:
        if column.kind != "number" and column.entries.type == pa.string() and len(texts) < wanted:
            foreign = next(
                (piece for _, piece in pieces(column.entries) if not raw_bytes(piece).isascii()), None
            )
            if foreign is not None:
                texts += foreign.filter(pc.invert(pc.string_is_ascii(foreign))).slice(0, 20).to_pylist()
    words = (word[:30] for text in texts for word in text.split() if not word.isascii())
    return tuple(dict.fromkeys(words))[:wanted]
