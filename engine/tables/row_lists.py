"""Lists of row numbers as people type them: 3, 7-9."""

import re
from collections.abc import Iterable
from itertools import groupby

from engine.core.errors import require
from engine.core.limits import MAX_LISTED_ROWS, check_limit
from engine.core.translation import later, tr


def parse_row_list(text: str) -> tuple[int, ...]:
    """The rows that the text lists, each once."""
    rows: list[int] = []
    for item in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").replace(";", " ").split():
        ends = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", item)
        require(ends, tr("“{text}” is not a row number or a range. Type them like 3, 7-9.", text=item))
        assert ends is not None
        first, last = sorted((int(ends[1]), int(ends[2] or ends[1])))
        check_limit(
            len(rows) + last - first + 1,
            MAX_LISTED_ROWS,
            later("The list has too many rows ({amount}); the limit is {limit}. List fewer."),
        )
        rows += range(first, last + 1)
    return tuple(dict.fromkeys(rows))


def row_list_text(rows: Iterable[int]) -> str:
    """The rows as `parse_row_list` reads them, with runs as ranges."""
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
