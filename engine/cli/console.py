"""What the commands print: a progress bar on standard error, the result on standard output."""

import errno
import io
import json
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from engine.core.errors import UserError
from engine.core.progress import Progress
from engine.core.translation import tr

# Quick steps print no bar at all.
_BAR_DELAY = 0.3


def prepare_streams() -> None:
    """Files and pipes get UTF-8, an absent stream swallows its text, and no character makes printing fail."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            # This also takes the stream's number, which an output file would otherwise get.
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper) and name != "stdin":
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def _write(stream: TextIO, text: str) -> OSError | None:
    """Write and flush. A stream that fails is silenced, or Python would try it again on leaving."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


class _Messages:
    """Standard error, for text that the work can do without."""

    def __init__(self) -> None:
        self.encoding = sys.stderr.encoding  # by which tqdm chooses its bar's signs

    def write(self, text: str) -> int:
        _write(sys.stderr, text)
        return len(text)

    def flush(self) -> None:
        """Every write is flushed."""


def show_error(message: str) -> None:
    """Print a fault that the user can mend."""
    _write(sys.stderr, f"somwizard: {_printable(message)}\n")


def _printable(line: str) -> str:
    """A table's control characters must not reach the terminal as commands."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in line)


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
        layout = "{desc:<10} {percentage:3.0f}% |{bar:30}| {remaining}"
        with tqdm(
            file=_Messages(),
            total=1.0,
            desc=title,
            bar_format=layout,
            leave=False,
            delay=_BAR_DELAY,
            miniters=0,
        ) as bar:

            def show(done: float) -> None:
                bar.update(min(done, 0.999) - bar.n)

            yield show
        self.lap(name)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of texts as lines whose columns line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def show_result(as_json: bool, result: Mapping[str, Any], lines: Sequence[str]) -> None:
    """Print the command's result: one JSON object, or the lines."""
    if as_json:
        # PowerShell reads a pipe in the console's code page, which only JSON's own escapes survive.
        utf8 = (sys.stdout.encoding or "").lower() == "utf-8" and (os.name != "nt" or sys.stdout.isatty())
        text = json.dumps(result, ensure_ascii=not utf8, allow_nan=False)
    else:
        text = "\n".join(_printable(line.replace("\n", " ")) for line in lines)
    error = _write(sys.stdout, text + "\n")
    # A reader such as `head` may leave early; Windows reports that as EINVAL.
    if error is not None and error.errno not in (errno.EPIPE, errno.EINVAL):
        raise UserError(tr("The result could not be printed: {cause}.", cause=error.strerror))
