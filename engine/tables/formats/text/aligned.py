"""Split text whose columns are lined up with spaces or with several tabs."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from engine.tables.parse.numbers import looks_like_number

SplitLine = Callable[[str], list[str]]
_LATER_GROUP = re.compile(r"(?<=\d )\d{3}(?!\d)")


def aligned_splitter(lines: list[str], separator: str) -> SplitLine | None:
    """A way to split lines that the separator alone would split unevenly, or None unless they line up."""
    if separator == "\t":
        uneven = len({line.strip().count("\t") for line in lines if "\t" in line}) > 1
        even = len({len(_at_tabs(line)) for line in lines if "\t" in line}) == 1
        return _at_tabs if uneven and even and not any('"' in line for line in lines) else None
    spaced = [
        " ".join(re.split(r"\s", line.expandtabs())) for line in lines if re.search(r"\S(  |\t)\s*\S", line)
    ]
    if separator != " " or len(spaced) < max(3, 0.7 * len(lines)) or any('"' in line for line in spaced):
        return None
    widths = {len(line.split()) for line in spaced}
    starts = _column_starts(spaced) if len(widths) > 1 else []
    if len(starts) < 2:
        return None
    split = partial(_at_positions, starts)
    columns = list(zip(*map(split, spaced[1:]), strict=True))
    lined_up = all(
        any(entries) and 10 * sum(map(_is_two_numbers, entries)) < len(entries) for entries in columns
    )
    return split if lined_up else None


def _is_two_numbers(entry: str) -> bool:
    return not looks_like_number(entry) and sum(map(looks_like_number, entry.split())) >= 2


def _at_tabs(line: str) -> list[str]:
    return re.split(r"\t+", line.strip("\t\n"))


def _column_starts(lines: list[str]) -> list[int]:
    """A column starts after a gutter that is blank in every line."""
    width = max(map(len, lines))
    inked = np.array([line.ljust(width) for line in lines]).view("U1").reshape(len(lines), width) != " "
    runs = np.flatnonzero(np.diff(inked.any(axis=0), prepend=False, append=False)).reshape(-1, 2).tolist()
    starts = [0]
    for (_, before), (start, end) in pairwise(runs):
        # One space can also part thousands, or the words of a name, which most lines then do not reach.
        reached = inked[:, start:end].any(axis=1)
        if start - before > 1 or (reached.mean() > 0.5 and not _holds_thousands(lines, start)):
            starts.append(before + 1)
    return starts


def _holds_thousands(lines: list[str], start: int) -> bool:
    """Whether the entries from `start` on are the 456 of 123 456, with no name of their own above them."""
    named = lines[0][start : start + 3].strip()
    groups = sum(bool(_LATER_GROUP.match(line, start)) for line in lines)
    return not named and 2 * groups > len(lines)


def _at_positions(starts: list[int], line: str) -> list[str]:
    line = line.expandtabs()
    if any(line[start - 1 : start].strip() for start in starts[1:]):  # a title, or a value that overflows
        return re.split(r"\s{2,}", line.strip())
    return [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]
