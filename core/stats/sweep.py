"""One pass over the rows, a block at a time on every core.

Blocks do not depend on the number of cores, and their results come back in order, so neither
does any sum of them. Between blocks is the place for progress and cancelling.
"""

import operator
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache, reduce
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from core.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")
Sums = TypeVar("Sums", bound=tuple[Any, ...])

_BLOCK_CELLS = 2**19
_MOST_ROWS, _LEAST_ROWS = 32_768, 1024
_THREADS = min(os.cpu_count() or 1, 8)
_WORKER = "sweep"
_LOADING_BLAS = ("scipy.linalg._flapack", "scipy.special._ufuncs")  # each brings a second copy


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_THREADS, thread_name_prefix=_WORKER)


def pin_blas() -> None:
    """To one thread, since its own would only compete with ours. Cheap enough to call often."""
    _pin(tuple(name in sys.modules for name in _LOADING_BLAS))


@lru_cache(maxsize=1)
def _pin(_loaded: tuple[bool, ...]) -> None:
    threadpool_limits(1, user_api="blas")


def in_parallel(visit: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Results in order. Parallel work that `visit` starts stays on its own thread."""

    def quietly(item: Item) -> Result:
        with np.errstate(all="ignore"):  # callers look for the NaN that matter
            return visit(item)

    pin_blas()
    pool = _pool()
    if len(items) == 1 or threading.current_thread().name.startswith(_WORKER):
        checkpoint()
        yield from map(quietly, items)
        return
    ahead = 2 * _THREADS
    running: deque[Future[Result]] = deque(pool.submit(quietly, item) for item in items[:ahead])
    for position in range(len(items)):
        checkpoint(position / len(items))
        result = running.popleft().result()
        running.extend(pool.submit(quietly, item) for item in items[position + ahead :][:1])
        yield result


def blocks(row_count: int, width: int = 1) -> list[slice]:
    """Equal spans of rows, short enough that `width` columns of one stay in the cache."""
    longest = min(max(_BLOCK_CELLS // max(width, 1), _LEAST_ROWS), _MOST_ROWS)
    count = max(1, -(-row_count // longest))
    return [slice(i * row_count // count, (i + 1) * row_count // count) for i in range(count)]


def sweep(row_count: int, width: int, visit: Callable[[slice], Result]) -> Iterator[Result]:
    return in_parallel(visit, blocks(row_count, width))


def summed(parts: Iterable[Sums]) -> Sums:
    """Adds tuples member by member."""

    def add(left: Any, right: Any) -> Any:
        return tuple(map(operator.add, left, right))

    total: Sums = reduce(add, parts)
    return total
