"""Progress and cancelling, without a parameter on every function in between."""

from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")

_POLL_SECONDS = 0.03


class Cancelled(BaseException):
    """Not an Exception, so that no handler for bad input swallows it."""


@dataclass
class Monitor:
    """Shared between the thread that works and the one that watches."""

    fraction: float | None = None
    cancelled: bool = False


_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)
_share: ContextVar[tuple[float, float]] = ContextVar("share", default=(0.0, 1.0))


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    token = _monitor.set(monitor)
    try:
        yield
    finally:
        _monitor.reset(token)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Gives the enclosed work this part of the progress bar."""
    origin, width = _share.get()
    token = _share.set((origin + start * width, (end - start) * width))
    try:
        checkpoint(0.0)
        yield
    finally:
        _share.reset(token)


def checkpoint(fraction: float | None = None) -> None:
    """Reports how far the current stage is, and raises Cancelled if nobody wants it any more."""
    if (monitor := _monitor.get()) is None:
        return
    if monitor.cancelled:
        raise Cancelled
    if fraction is not None:
        origin, width = _share.get()
        monitor.fraction = origin + fraction * width


def awaited(future: Future[Result]) -> Result:
    """Waits for another thread, and still hears Cancel."""
    while wait([future], _POLL_SECONDS).not_done:
        checkpoint()
    return future.result()
