"""Read a text file into a grid, block by block."""

import csv
import io
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.core.arrays import Ints
from engine.core.errors import UserError, require
from engine.core.limits import MAX_ROWS, MAX_TABLE_ENTRIES
from engine.core.paths import shown_name
from engine.core.threads import in_threads
from engine.core.translation import tr
from engine.tables.entries import Array, matches
from engine.tables.formats.text.aligned import aligned_splitter
from engine.tables.formats.text.quotes import StrayQuotes, count_by_line, without_backslashes
from engine.tables.formats.text.separators import guess_separator
from engine.tables.grid import REPLACEMENT_SIGN, Grid, GridBuilder, check_size

_FIRST_BLOCK = 1 << 17  # small, since titles send it down the slower path
_BLOCK = 1 << 22
_BLOCK_LINES = 5_000
_BLOCKS_AT_ONCE = 32
_LONGEST_LINE = 1 << 24
Split = tuple[list[Array], Ints]  # a block's columns, and how many entries each row has
csv.field_size_limit(_LONGEST_LINE)


def check_length(path: Path, tick: Callable[[], None]) -> None:
    """Refuse a file past the limits before any of it is kept. Most files are too short to need counting."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_BLOCK)
        lines = _count_lines(start)
        if lines * size < 0.9 * MAX_ROWS * len(start) and size < MAX_TABLE_ENTRIES:
            return
        width = max(start.count(sign) for sign in b",;\t|") // max(1, lines) + 1
        while block := file.read(_BLOCK):
            tick()
            lines += _count_lines(block)
            check_size(shown_name(path), lines, width)


def read_delimited(
    name: str, stream: TextIO, separator: str | None, max_rows: int | None, tick: Callable[[], None]
) -> tuple[Grid, str]:
    """The grid and its separator. The stream turns every line end into a line feed."""
    start = _read_lines(name, stream, _FIRST_BLOCK).lstrip("\ufeff")
    _refuse_other_formats(name, start)
    if declared := re.match(r'"?sep=([ -~\t])"?[,;\t]*\n', start, re.IGNORECASE):
        separator = separator or declared[1].strip('"') or None
        start = "\n" + start[declared.end() :]
    separator = separator or guess_separator(start)
    splitter = _Splitter(name, separator, start)
    builder = GridBuilder(name)
    widths: list[Ints] = [np.empty(0, dtype=np.int16)]
    blocks, turn = enumerate(splitter.blocks(start, stream)), threading.Lock()

    def split_next(_: int) -> tuple[int, Split | bytes] | None:
        """The threads take turns to read, and split side by side. An uneven block comes back unsplit."""
        with turn:
            found = next(blocks, None)
        return found and (found[0], splitter.split_even(found[1]) or found[1])

    turns = range(_BLOCKS_AT_ONCE if max_rows is None else 1)
    while (max_rows is None or builder.n_rows <= max_rows) and (
        batch := dict(filter(None, in_threads(split_next, turns, lambda done: tick())))
    ):
        for _, block in sorted(batch.items()):
            columns, block_widths = splitter.split_any(block, tick) if isinstance(block, bytes) else block
            builder.add(builder.n_rows + 1 + np.arange(len(block_widths)), dict(enumerate(columns)))
            widths.append(block_widths)
    grid = builder.build(next(blocks, None) is not None, np.concatenate(widths))
    return replace(grid, has_replacements=splitter.met_replacements), separator


def _refuse_other_formats(name: str, start: str) -> None:
    require(
        not re.match(r'\s*(<(!doctype|html|table|\?xml|meta|head)|\[?\s*\{\s*"|%PDF)', start, re.IGNORECASE),
        tr(
            "{file} is a web page, XML, JSON or PDF, not a table. Open it in a spreadsheet and save it "
            "as xlsx.",
            file=name,
        ),
    )
    require(
        not re.match(r"(\s*+%.*\n)*+\s*@relation\s", start, re.IGNORECASE),
        tr("{file} is in the ARFF format, which is not read. Open it in Weka and save it as CSV.", file=name),
    )


def _read_lines(name: str, stream: TextIO, size: int) -> str:
    text, rest = stream.read(size), stream.readline(_LONGEST_LINE)
    if len(rest) >= _LONGEST_LINE:
        raise UserError(tr("{file} is not a table: it has a line of millions of characters.", file=name))
    text += rest
    if "\0" in text:  # the padding of fixed-width exports
        text = text.replace("\0", "")
    text = text.removesuffix("\x1a")  # the end-of-file mark of DOS
    return text if text.endswith("\n") or not text else text + "\n"


def _count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # quicker than bytes.count


def _has_odd_line(data: bytes) -> bool:
    """Whether some line has an odd number of quotation marks. Only then is the slow check needed."""
    return bool((count_by_line(data, '"') % 2).any())


class _Splitter:
    """Cuts a text into blocks of rows, and splits those into columns."""

    def __init__(self, name: str, separator: str, start: str) -> None:
        self._name, self._separator = name, separator
        sign = f"\\x{ord(separator):02x}"
        lines = [line for line in start.split("\n", 200)[:200] if line.strip()]
        self._split_aligned = aligned_splitter(lines, separator)
        self.met_replacements = False
        self._stray_quotes = StrayQuotes(lines, separator)
        # Arrow knows neither runs of spaces nor a space before an opening quote.
        self._padded = separator == " " or bool(re.search(rf'{sign} +"[^"]', start))
        pad = " *" if self._padded and separator != " " else ""
        bare = rf'(?:[^"{sign}\n{pad[:1]}][^{sign}\n]*)?'
        one_line = rf'"[^"\n]*(?:""[^"\n]*)*"(?:[^"{sign}\n][^{sign}\n]*)?'
        self._entries = rf'(?:{pad}(?:{one_line}|"[^"]*(?:""[^"]*)*" *|{bare})[{sign}\n])*'

    def blocks(self, block: str, stream: TextIO) -> Iterator[bytes]:
        """Runs of whole rows in UTF-8: none ends inside a quoted entry."""
        lines_before = 0
        # Small blocks stay in the processor's cache, but each costs a call for every column.
        size = int(np.clip(_BLOCK_LINES * len(block) / max(1, block.count("\n")), _BLOCK / 4, _BLOCK))
        while block:
            self.met_replacements |= REPLACEMENT_SIGN in block
            block = without_backslashes(block, self._separator)
            data = block.encode()
            if b'"' in data and _has_odd_line(data):
                block = self._stray_quotes.mended(block)
                data = (
                    block if self._is_closed(block) else self._close(block, stream, lines_before)
                ).encode()
            yield data
            lines_before += _count_lines(data)
            block = _read_lines(self._name, stream, size)

    def _is_closed(self, text: str) -> bool:
        return bool(matches(pa.array([text]), rf"\A{self._entries}\z")[0])

    def _close(self, block: str, stream: TextIO, lines_before: int) -> str:
        more = []
        while line := _read_lines(self._name, stream, 0):
            more.append(line)
            if len(more) > 10_000 or ('"' in line and self._is_closed('"' + line)):
                break
        block = self._stray_quotes.mended(block + "".join(more))
        if self._is_closed(block):
            return block
        sound = re.match(self._entries + "+", block)
        line_number = lines_before + block.count("\n", 0, sound.end() if sound else 0) + 1
        raise UserError(
            tr(
                "Line {line} of {file} opens a quotation mark that is not closed, so the rows after it "
                "cannot be told apart. Remove or close the mark, or check the separator.",
                line=line_number,
                file=self._name,
            )
        )

    def _rows(self, data: bytes) -> Iterator[list[str]]:
        lines: Iterator[str] = map(bytes.decode, io.BytesIO(data))
        if self._split_aligned:
            return map(self._split_aligned, lines)
        if self._separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=self._padded)

    def _is_single_spaced(self, data: bytes) -> bool:
        if self._separator != " " or b"\t" in data:
            return False
        blank = np.frombuffer(data, np.uint8) <= ord(" ")
        return not (blank[0] or (blank[1:] & blank[:-1]).any())

    def split_even(self, data: bytes) -> Split | None:
        """The quick way, or None if the rows are padded or of unequal length."""
        if self._split_aligned or (self._padded and not self._is_single_spaced(data)):
            return None
        width = max(1, len(next(self._rows(data))))
        check_size(self._name, 0, width)
        names = [str(position) for position in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            ).combine_chunks()
        except pa.ArrowInvalid:
            return None
        # One tight copy: the parser's own buffers leave holes that add a quarter to the memory.
        packed = table.to_batches()[0].serialize(pa.system_memory_pool())
        return pa.ipc.read_record_batch(packed, table.schema).columns, np.full(
            len(table), width, dtype=np.int16
        )

    def split_any(self, data: bytes, tick: Callable[[], None]) -> Split:
        """The slow way, for any rows."""
        entries: list[str] = []  # one flat list, since many small ones make the garbage collector pause
        lengths = []
        for row in self._rows(data):
            entries += row
            lengths.append(len(row))
            if len(lengths) % 10_000 == 0:
                tick()
        widths = np.array(lengths)
        check_size(self._name, len(widths), int(widths.max()))
        starts = np.cumsum(widths) - widths
        flat = pa.array(entries, pa.string())
        flat = pc.if_else(pc.equal(flat, ""), None, flat)
        columns = []
        for position in range(widths.max()):
            tick()
            columns.append(flat.take(pa.array(starts + position, mask=widths <= position)))
        return columns, widths.astype(np.int16)
