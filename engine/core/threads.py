"""Blocks of rows spread over threads, with results that do not depend on the number of threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy  # noqa: F401  (loads the BLAS that is limited below)
from threadpoolctl import threadpool_limits

from engine.core.progress import Progress, unwatched

Block = TypeVar("Block")
Result = TypeVar("Result")

# The cores that this process may use. Past eight, the threads only queue for the interpreter lock.
THREADS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)

# BLAS's own threads would fight ours, and would round differently on another machine.
threadpool_limits(1, user_api="blas")
_THREAD_NAME = "somwizard-block"
_pool = ThreadPoolExecutor(THREADS, _THREAD_NAME)


def one_thread() -> AbstractContextManager[object]:
    """Holds libraries that were loaded later to one thread too: SciPy's BLAS and scikit-learn's OpenMP."""
    threadpool_limits(1, user_api="blas")
    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="openmp")
    return limits


def spans(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length` positions."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_threads(
    work: Callable[[Block], Result], blocks: Iterable[Block], progress: Progress = unwatched
) -> Iterator[Result]:
    """Yield `work(block)` in the blocks' order."""
    waiting = deque(blocks)
    total = len(waiting)
    # A thread of the pool must not wait for the pool.
    if total <= 1 or threading.current_thread().name.startswith(_THREAD_NAME):
        for done, block in enumerate(waiting, 1):
            yield work(block)
            progress(done / total)
        return
    running: deque[Future[Result]] = deque()
    try:
        for done in range(1, total + 1):
            # A short queue bounds the memory, and the wait after a pause or Cancel.
            while waiting and len(running) < 2 * THREADS:
                running.append(_pool.submit(work, waiting.popleft()))
            yield running.popleft().result()
            progress(done / total)
    finally:
        wait([future for future in running if not future.cancel()])


def run_in_threads(
    work: Callable[[Block], None], blocks: Iterable[Block], progress: Progress = unwatched
) -> None:
    """As `in_threads`, for work that returns nothing."""
    deque(in_threads(work, blocks, progress), maxlen=0)
