"""The job queue: the only place where the window meets threads.

A job's work must neither use Qt nor import a module that does, or the program may crash.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from core.errors import UserError
from core.progress import Cancelled, Monitor, checkpoint, monitored

Value = TypeVar("Value")
log = logging.getLogger(__name__)

_EXPORT = "writing to "
_STACK_BYTES = 16 << 20  # macOS gives a thread 512 KB, which OpenBLAS can overflow


class Lane(Enum):
    """Each lane is one thread, so that a long fit holds up neither a save nor a sort."""

    ANALYSIS = auto()
    FILES = auto()
    VIEWS = auto()


@dataclass(eq=False)
class Job:
    channel: str
    label: str  # shown beside the progress bar; a job without one is quiet and cannot be cancelled
    work: Callable[[], Iterable[Any]]
    done: Callable[[Any], None]
    failed: Callable[[UserError], None] | None
    cancelled: Callable[[], object] | None
    monitor: Monitor = field(default_factory=Monitor)


class _Worker(QThread):
    produced = Signal(object)
    ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.queue: SimpleQueue[Job | None] = SimpleQueue()

    def run(self) -> None:
        while job := self.queue.get():
            self.ended.emit((job, self._attempt(job)))
            del job  # an idle worker must not keep a closed file's data alive

    def _attempt(self, job: Job) -> UserError | None:
        try:
            with monitored(job.monitor):
                checkpoint()
                for value in job.work():
                    self.produced.emit((job, value))
        except Cancelled:
            pass
        except Exception as error:
            return explained(error)
        return None


def explained(error: BaseException) -> UserError:
    """What to tell the user. A fault of our own is logged too."""
    if isinstance(error, UserError):
        return error
    if isinstance(error, MemoryError):
        return UserError("There is not enough memory for this. Your work is unchanged.")
    log.error("Unexpected exception", exc_info=error)
    return UserError(
        f"Something went wrong inside Fitbench ({type(error).__name__}: {error}). "
        "Your work is unchanged, and the details are in the log (Help ▸ Show Log)."
    )


class Jobs(QObject):
    """A channel wants one job at a time: a newer one cancels the older, whose results are dropped.

    Callbacks always run on the GUI thread.
    """

    changed = Signal()
    failed = Signal(object)  # a UserError that its job had no place for

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, Job] = {}
        self._workers = {lane: _Worker(self) for lane in Lane}
        for worker in self._workers.values():
            worker.produced.connect(self._deliver)
            worker.ended.connect(self._finish)
            worker.start()

    @property
    def idle(self) -> bool:
        return not self._wanted

    @property
    def announced(self) -> list[Job]:
        return [job for job in self._wanted.values() if job.label]

    @property
    def exports(self) -> list[Job]:
        return [job for job in self.announced if job.channel.startswith(_EXPORT)]

    def write_file(
        self,
        path: Path,
        verb: str,
        work: Callable[[], Value],
        done: Callable[[Value], None],
        lane: Lane = Lane.FILES,
    ) -> None:
        """Each file has its own channel, so that a second export does not cancel the first."""
        self.submit(f"{_EXPORT}{path}", f"{verb} {path.name}", work, done, lane=lane)

    def submit(
        self,
        channel: str,
        label: str,
        work: Callable[[], Value],
        done: Callable[[Value], None],
        *,
        failed: Callable[[UserError], None] | None = None,
        cancelled: Callable[[], object] | None = None,
        lane: Lane = Lane.ANALYSIS,
    ) -> None:
        self._queue(Job(channel, label, lambda: [work()], done, failed, cancelled), lane)

    def stream(
        self,
        channel: str,
        label: str,
        work: Callable[[], Iterable[Value]],
        each: Callable[[Value], None],
        *,
        failed: Callable[[UserError], None] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        self._queue(Job(channel, label, work, each, failed, cancelled), Lane.ANALYSIS)

    def drop(self, channel: str) -> None:
        """Nobody wants this channel's result any more."""
        if job := self._wanted.pop(channel, None):
            job.monitor.cancelled = True
            self.changed.emit()

    def cancel(self) -> None:
        """The user's Cancel."""
        for job in self.announced:
            self.drop(job.channel)
            if job.cancelled:
                job.cancelled()

    def shut_down(self) -> None:
        for channel in list(self._wanted):
            self.drop(channel)
        for worker in self._workers.values():
            worker.queue.put(None)
        for worker in self._workers.values():
            worker.wait()

    def _queue(self, job: Job, lane: Lane) -> None:
        self.drop(job.channel)
        self._wanted[job.channel] = job
        self._workers[lane].queue.put(job)
        self.changed.emit()

    def _deliver(self, result: tuple[Job, Any]) -> None:
        job, value = result
        if not job.monitor.cancelled:
            job.done(value)

    def _finish(self, outcome: tuple[Job, UserError | None]) -> None:
        job, error = outcome
        if job.monitor.cancelled:
            return
        self.drop(job.channel)
        if error:
            (job.failed or self.failed.emit)(error)
