"""Run a library's long call in a process of its own.

The workbook libraries cannot be interrupted, the writer holds the GIL, and a damaged file can make the
reader abort. In a child process none of that reaches the window, and Cancel simply ends the child.
A small second process, the guard, ends the child if the program itself is killed.
"""

import gc
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from engine.core.progress import Progress
from engine.core.translation import current_language, use_language

T = TypeVar("T")
_START = "import sys; sys.path.insert(0, sys.argv[1]); from engine.core.child_process import serve; serve()"
# The guard's input closes when this process ends, however it ends. A thread in the child could not do the
# guard's job, since it would wait for the GIL. On Windows, os.kill ends a process whatever the number.
_GUARD = "import os, sys; sys.stdin.buffer.read(); os.kill(int(sys.argv[1]), 9)"


class ChildDied(Exception):
    """The process ended without an answer: it aborted or ran out of memory."""


def in_child_process(
    function: Callable[..., Iterable[T]], arguments: tuple[Any, ...], tick: Callable[[], None]
) -> Generator[T, None, None]:
    """Yield what `function(*arguments)` yields, calling `tick` while waiting. Close it to end the child."""
    messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    language = current_language()  # for the child's own messages
    child = _python("-P", "-c", _START, str(Path(__file__).parents[2]))
    guard = _python("-I", "-S", "-c", _GUARD, str(child.pid))

    def converse() -> None:
        assert child.stdin and child.stdout
        with suppress(Exception), child.stdout:
            with child.stdin:
                pickle.dump((language, function, arguments), child.stdin, pickle.HIGHEST_PROTOCOL)
            while True:
                messages.put(pickle.load(child.stdout))
        messages.put(("raise", ChildDied()))

    listener = threading.Thread(target=converse, daemon=True)
    listener.start()
    try:
        while True:
            tick()
            try:
                verb, value = messages.get(timeout=0.05)
            except queue.Empty:
                continue
            if verb == "return":
                return
            if verb == "raise":
                raise value
            yield value
    finally:
        guard.kill()
        guard.communicate()
        child.kill()
        child.wait()
        listener.join()


def _python(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def paced_by_clock(progress: Progress, expected_seconds: float) -> Callable[[], None]:
    """A tick for work that cannot say how far it is: the bar nears its end by the clock."""
    start = time.monotonic()
    return lambda: progress(1 - 0.2 ** ((time.monotonic() - start) / (expected_seconds + 0.1)))


def serve() -> None:
    """The child's side."""

    def send(verb: str, value: object) -> None:
        pickle.dump((verb, value), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()

    gc.disable()  # the process is short-lived, and makes millions of small objects
    try:
        language, function, arguments = pickle.load(sys.stdin.buffer)
        use_language(language)
        for value in function(*arguments):
            send("yield", value)
        send("return", None)
    except Exception as error:
        send("raise", error)
