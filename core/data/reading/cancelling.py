"""Work that frees the GIL, spread over the cores while Cancel stays live."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from core.progress import awaited, checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")


def cancellable_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """On threads of its own, so that what Cancel abandons holds up no later sweep."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        results = []
        for done, future in enumerate([pool.submit(work, item) for item in items]):
            checkpoint(done / len(items))
            results.append(awaited(future))
        return results
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def cancellable(work: Callable[[], Result]) -> Result:
    """For one long call into a library, which on Cancel is left to finish unheeded."""
    return cancellable_map(lambda call: call(), [work])[0]
