"""The one job runner. Everything slow runs here, off the GUI thread, and reports back on it."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.core.errors import UserError, explanation
from engine.core.progress import Cancelled, Progress
from engine.core.translation import tr

Result = TypeVar("Result")

_WORKERS = 8
_REPORT_SECONDS = 0.05


class Unexpected(str):
    """The message for a fault that nothing foresaw, which already has a dialog of its own."""


class Job:
    """A running job, and its progress callback: a call reports, waits if paused, raises on Cancel."""

    def __init__(self, report: Progress) -> None:
        self.cancelled = False
        self._report, self._reported = report, 0.0
        self._going = threading.Event()
        self._going.set()

    def __call__(self, done: float) -> None:
        self._going.wait()
        if self.cancelled:
            raise Cancelled
        if (now := time.monotonic()) - self._reported > _REPORT_SECONDS:
            self._reported = now
            self._report(done)

    def pause(self) -> None:
        self._going.clear()

    def resume(self) -> None:
        self._going.set()

    def cancel(self) -> None:
        self.cancelled = True
        self.resume()


class _Runner(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.workers = ThreadPoolExecutor(_WORKERS, "somwizard-job")
        # matplotlib draws one picture at a time, so pictures queue apart and keep no other job waiting.
        self.painter = ThreadPoolExecutor(1, "somwizard-picture")
        self.unfinished: dict[Job, threading.Event] = {}
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


@cache
def _runner() -> _Runner:
    return _Runner()


def jobs_running() -> bool:
    """Whether any job has yet to report back, even one that was called off."""
    return bool(_runner().unfinished)


def stop_all_jobs() -> None:
    """Call every job off, and wait until each has ended."""
    unfinished = _runner().unfinished
    for job in unfinished:
        job.cancel()
    while unfinished:
        unfinished.popitem()[1].wait()


class Lane(QObject):
    """Runs one job at a time for its owner. A new job, or the owner's end, calls the old one off.

    Signals:
        progressed(share): the job has done this share of its work.
        busy_changed(busy): a job began in an idle lane, or the last one ended.
    """

    progressed = Signal(float)
    busy_changed = Signal(bool)

    def __init__(self, owner: QObject, pictures: bool = False) -> None:
        super().__init__(owner)
        self._executor = _runner().painter if pictures else _runner().workers
        current: list[Job] = []
        self._current = current
        self.destroyed.connect(lambda: current[0].cancel() if current else None)

    @property
    def busy(self) -> bool:
        return bool(self._current)

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> Job:
        """`failed` gets a message for the user. Neither callback runs once the job has been called off."""
        runner, ended = _runner(), threading.Event()

        def report(share: float) -> None:
            runner.posted.emit(lambda: None if job.cancelled else self.progressed.emit(share))

        def finish(outcome: Callable[[], object]) -> None:
            runner.unfinished.pop(job, None)
            if not job.cancelled:
                self._set_job(None)
                outcome()

        def run() -> None:
            outcome = _attempt(work, job, done, failed)
            runner.posted.emit(lambda: finish(outcome))
            ended.set()

        job = Job(report)
        self._set_job(job)
        runner.unfinished[job] = ended
        self._executor.submit(run)
        return job

    def cancel(self) -> None:
        self._set_job(None)

    def _set_job(self, job: Job | None) -> None:
        was_busy = self.busy
        if was_busy:
            self._current.pop().cancel()
        if job is not None:
            self._current.append(job)
        if was_busy != self.busy:
            self.busy_changed.emit(self.busy)


def _attempt(
    work: Callable[[Progress], Result],
    job: Job,
    done: Callable[[Result], object],
    failed: Callable[[str], object],
) -> Callable[[], object]:
    """Do the work, and return what the GUI thread should do about it."""
    try:
        job(0.0)
        result = work(job)
    except Cancelled:
        return lambda: None
    except (UserError, MemoryError) as error:
        message = explanation(error)
        return lambda: failed(message)
    except BaseException as error:  # a panic in a Rust library is not an Exception
        return partial(_report_fault, error, failed)
    return lambda: done(result)


def _report_fault(fault: BaseException, failed: Callable[[str], object]) -> None:
    sys.excepthook(type(fault), fault, fault.__traceback__)
    failed(Unexpected(tr("It failed unexpectedly.")))
