"""Read SPSS and Stata files, with their value labels and missing codes, through pyreadstat."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.core.child_process import ChildDied, in_child_process, paced_by_clock
from engine.core.errors import UserError, require
from engine.core.paths import shown_name
from engine.core.progress import Progress, part
from engine.core.translation import tr
from engine.tables.assemble import table_of_columns
from engine.tables.entries import Array, keep
from engine.tables.grid import check_size
from engine.tables.parse.scales import is_no_answer
from engine.tables.reading import Reading
from engine.tables.table import Source, Table

_SPSS_STARTS = (b"$FL2", b"$FL3")
_STATA_START = b"<stat"
_BYTES_A_SECOND = 2e7  # only paces the progress bar


@dataclass(frozen=True)
class _Variable:
    """`order` holds the labels of an ordinal variable by their codes."""

    name: str
    entries: Array
    labelled: bool = False
    order: tuple[str, ...] = ()


def is_statistics_file(path: Path, start: bytes) -> bool:
    """`start` is the file's first bytes. Stata's older formats have no signature."""
    return start.startswith((*_SPSS_STARTS, _STATA_START)) or path.suffix.lower() == ".dta"


def read_statistics_file(path: Path, reading: Reading, max_rows: int | None, progress: Progress) -> Table:
    """In a child process, since the library holds the GIL and cannot be called off."""
    tick = paced_by_clock(part(progress, 0, 0.7), path.stat().st_size / _BYTES_A_SECOND)
    try:
        with closing(in_child_process(_variables, (path, reading.encoding, max_rows), tick)) as found:
            variables = list(found)
    except ChildDied:
        raise UserError(
            tr("{file} is damaged or cut off. Get a new copy of it.", file=shown_name(path))
        ) from None
    row_numbers = np.arange(1, len(variables[0].entries) + 1 if variables else 1, dtype=np.int32)
    kept = ~np.isin(row_numbers, reading.skip_rows)
    require(kept.any(), tr("{file} has no rows.", file=shown_name(path)))
    replace_settings = msgspec.structs.replace
    # Labels such as "2" or "1-2" are words, whatever they look like.
    kinds = {variable.name: "category" for variable in variables if variable.labelled} | reading.kinds
    used = replace_settings(
        reading, sheet=None, separator=None, header_row=None, header_depth=None, kinds=kinds
    )
    named = [(variable.name, keep(pa.chunked_array([variable.entries]), kept)) for variable in variables]
    table = table_of_columns(
        shown_name(path), named, row_numbers[kept], Source(path, used), part(progress, 0.7, 1)
    )
    columns = (
        column.ordered(variable.order) if variable.order and column.kind == "category" else column
        for column, variable in zip(table.columns, variables, strict=True)
    )
    source = replace(table.source, reading=replace_settings(table.source.reading, kinds=reading.kinds))
    return replace(table.with_columns(columns), source=source)


def _variables(path: Path, encoding: str | None, max_rows: int | None) -> Iterator[_Variable]:
    """The child's side. The library makes gaps of the missing codes."""
    import pyreadstat

    # An open file, since the library cannot open every Windows path.
    with path.open("rb") as file:
        read: Any = pyreadstat.read_sav if file.read(4) in _SPSS_STARTS else pyreadstat.read_dta
        try:
            file.seek(0)
            _, about = read(file, metadataonly=True, encoding=encoding, output_format="dict")
            check_size(shown_name(path), about.number_rows or 0, about.number_columns)
            file.seek(0)
            values, about = read(file, row_limit=max_rows or 0, encoding=encoding, output_format="dict")
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            raise UserError(
                tr(
                    "{file} cannot be read as an SPSS or Stata file: {cause}. "
                    "Get a new copy of it, or choose its encoding.",
                    file=shown_name(path),
                    cause=error,
                )
            ) from None
    for name in about.column_names:
        entries = pa.array(values.pop(name), from_pandas=True)
        entries = entries.cast(pa.string()) if entries.type == pa.null() else entries
        labels = about.variable_value_labels.get(name, {})
        yield _labelled(name, entries, labels, about.variable_measure.get(name) == "ordinal")


def _labelled(name: str, entries: Array, labels: dict[Any, str], ordinal: bool) -> _Variable:
    """Labels replace the codes, unless only a few numbers have one, such as the ends of a scale or 99."""
    coded = entries.dictionary_encode()
    codes = coded.dictionary.to_pylist()
    named = [code for code in codes if labels.get(code)]
    answers = [code for code in named if not is_no_answer(labels[code])]
    scale = [code for code in codes if code in answers or code not in named]
    if not named:
        return _Variable(name, entries)
    if entries.type != pa.string() and len(answers) < len(scale) and len(answers) <= max(3, len(scale) / 2):
        refusals = pa.array([code for code in named if code not in answers], entries.type)
        return _Variable(name, pc.if_else(pc.is_in(entries, refusals), None, entries))
    words = {code: labels.get(code) or (code if isinstance(code, str) else f"{code:g}") for code in codes}
    order = tuple(dict.fromkeys(words[code] for code in sorted(scale))) if ordinal and len(scale) > 2 else ()
    return _Variable(name, pa.array(list(words.values())).take(coded.indices), True, order)
