"""What the commands print: a progress bar on standard error, the result on standard output."""

import json
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from engine.core.progress import Progress

# Quick steps print no bar at all.
_BAR_DELAY = 0.3


class Steps:
    """Named steps, each with a bar, and the seconds that each took."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._since = time.perf_counter()

    def lap(self, name: str) -> None:
        now = time.perf_counter()
        self.seconds[name] = round(self.seconds.get(name, 0) + now - self._since, 4)
        self._since = now

    @contextmanager
    def step(self, name: str, title: str) -> Iterator[Progress]:
        layout = "{desc:<10} {percentage:3.0f}% |{bar:30}| {remaining} left"
        with tqdm(total=1.0, desc=title, bar_format=layout, leave=False, delay=_BAR_DELAY, miniters=0) as bar:

            def show(done: float) -> None:
                bar.update(min(done, 0.999) - bar.n)

            yield show
        self.lap(name)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def show_result(as_json: bool, result: Mapping[str, Any], lines: Sequence[str]) -> None:
    if as_json:
        utf8 = (sys.stdout.encoding or "").lower() == "utf-8"
        print(json.dumps(result, ensure_ascii=not utf8, allow_nan=False))
    else:
        # A cell's control characters must not reach the terminal as commands.
        print("\n".join("".join(each if each.isprintable() else " " for each in line) for line in lines))
