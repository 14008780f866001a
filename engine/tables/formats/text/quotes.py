"""Rewrite a text file's unusual quotation marks as CSV's own, before it is split."""

import csv
import re
from collections import Counter
from functools import cached_property

import numpy as np

from engine.core.arrays import Ints
from engine.tables.parse.numbers import looks_like_number

_WORDY_WITNESSES = 3  # whole rows that must follow a stray mark where no number shows them to be rows


def count_by_line(data: bytes, sign: str) -> Ints:
    """How often an ASCII sign occurs in each line."""
    signs = np.frombuffer(data, np.uint8)
    before_ends = np.searchsorted(np.flatnonzero(signs == ord(sign)), np.flatnonzero(signs == ord("\n")))
    return np.diff(before_ends, prepend=0)


def without_backslashes(block: str, separator: str) -> str:
    r"""Turn "3\" wide", as databases write it, into "3"" wide". A path such as "C:\" stays as it is."""
    if "\\" not in block or '\\"' not in block:  # one sign is found far sooner than two
        return block
    sign = re.escape(separator)
    quoted = rf'(?<![^{sign}\n]) *"(?:(?P<escaped>(?:[^"\\]++|\\.)*+)|(?:[^"]++|"")*+)"(?=[{sign}\n])'

    def doubled(found: re.Match[str]) -> str:
        if found["escaped"] is None:
            return found[0]
        return re.sub(r"\\.", lambda pair: '""' if pair[0] == '\\"' else pair[0], found[0], flags=re.DOTALL)

    return re.sub(quoted, doubled, block, flags=re.DOTALL)


class StrayQuotes:
    """Finds a quotation mark that is part of a value, and would swallow the rows up to the next mark.

    It is one if its line is a whole row without it, and so is the next line: as wide as the first lines
    are, with numbers where they have numbers. The lines of a value that really has several are not.
    """

    def __init__(self, first_lines: list[str], separator: str) -> None:
        self._first_lines, self._separator = first_lines, separator

    def mended(self, block: str) -> str:
        """The block with such values put in quotes, so that they are read as they are written."""
        width, numeric = self._shape
        data = block.encode()
        separators = count_by_line(data, self._separator)
        suspect = (count_by_line(data, '"') % 2 == 1) & (separators == width - 1)
        suspect[:-1] &= (separators[1:] >= width - 1) | (separators[1:] == 0)
        if width < 2 or not suspect.any():
            return block
        lines = block.split("\n")
        needed = 1 if numeric else _WORDY_WITNESSES
        for at in np.flatnonzero(suspect).tolist():
            entries = lines[at].split(self._separator)
            following = [line for line in lines[at + 1 : at + 2 + needed] if line][:needed]
            opens = any(entry.startswith('"') and entry.count('"') % 2 for entry in entries)
            if (
                opens
                and len(following) == needed
                and all(map(self._is_row, [entries, *map(self._split, following)]))
            ):
                lines[at] = self._separator.join(map(_quoted_if_odd, entries))
        return "\n".join(lines)

    @cached_property
    def _shape(self) -> tuple[int, list[int]]:
        """The usual number of entries in a row, and the positions of its numbers."""
        rows = [self._split(line) for line in self._first_lines if line.count('"') % 2 == 0]
        [(width, count)] = Counter(map(len, rows)).most_common(1) or [(0, 0)]
        columns = zip(*(row for row in rows if len(row) == width), strict=True)
        numbers = [sum(looks_like_number(entry.strip()) for entry in entries) for entries in columns]
        return width, [position for position, found in enumerate(numbers) if 2 * found > count]

    def _split(self, line: str) -> list[str]:
        if line.count('"') % 2:
            return line.split(self._separator)
        return next(csv.reader([line], delimiter=self._separator))

    def _is_row(self, entries: list[str]) -> bool:
        width, numeric = self._shape
        if len(entries) != width:
            return False
        found = sum(looks_like_number(entries[position].strip()) for position in numeric)
        return not numeric or 2 * found > len(numeric)


def _quoted_if_odd(entry: str) -> str:
    return '"{}"'.format(entry.replace('"', '""')) if entry.count('"') % 2 else entry
