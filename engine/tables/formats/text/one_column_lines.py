"""Split whole lines that sit in one column, as when a spreadsheet opened a CSV with another separator."""

import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from engine.tables.entries import as_text, pieces, raw_bytes
from engine.tables.formats.sheets.sheet_marks import Marks
from engine.tables.formats.text.delimited import read_delimited
from engine.tables.formats.text.separators import guess_separator
from engine.tables.grid import Grid
from engine.tables.parse.numbers import looks_like_number


def unpacked(name: str, grid: Grid, tick: Callable[[], None]) -> Grid | None:
    """None unless the grid is one column of lines that all have a separator, and numbers between."""
    if len(grid.columns) != 1:
        return None
    lines = [text for [text] in grid.texts(np.arange(min(200, len(grid.row_numbers)))) if text]
    separator = guess_separator("\n".join(lines))
    if len(lines) < 2 or separator == " " or not all(separator in line for line in lines):
        return None
    if any(map(looks_like_number, lines[:2])) or not any(map(looks_like_number, lines[-1].split(separator))):
        return None
    [entries] = grid.columns.values()
    text = io.BytesIO()
    for _, piece in pieces(entries):
        tick()
        one_line_each = pc.replace_substring_regex(as_text(piece).fill_null(""), r"[\r\n]", " ")
        text.write(raw_bytes(pc.binary_join_element_wise(one_line_each, "\n", "")))
    text.seek(0)
    split, _ = read_delimited(name, io.TextIOWrapper(text, "utf-8"), separator, None, tick)
    return replace(
        split,
        row_numbers=grid.row_numbers[split.row_numbers - 1],
        cut_short=grid.cut_short,
        marks=Marks(hidden_rows=grid.marks.hidden_rows),
    )
