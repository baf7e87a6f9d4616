"""Numbers for each row in use that only some kinds of model have."""

from collections.abc import Callable
from functools import singledispatch

from core.arrays import Floats
from core.models.fit import Fit


@singledispatch
def own_columns(fit: Fit) -> dict[str, tuple[str, Callable[[Fit], Floats]]]:
    """By a name for the column: what it holds, in a few words, and how to get it."""
    return {}
