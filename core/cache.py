"""Remembering results that depend only on immutable inputs."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def remembered(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Computes a function of an immutable object once, and keeps the result as long as it lives."""
    slot = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def lookup(owner: Owner) -> Value:
        store: dict[str, Value] = vars(owner)
        if slot not in store:
            store[slot] = compute(owner)
        return store[slot]

    return lookup


def remembered_for_each(compute: Callable[[Owner, Key], Value]) -> Callable[[Owner, Key], Value]:
    """The same, once for each value of a second argument."""
    slot = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def lookup(owner: Owner, key: Key) -> Value:
        store: dict[Key, Value] = vars(owner).setdefault(slot, {})
        if key not in store:
            store[key] = compute(owner, key)
        return store[key]

    return lookup


class RecentCache(Generic[Value]):
    """Keeps the most recently used values while their weights fit a budget."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, weight: int = 1) -> Value:
        with self._lock:
            self._entries[key] = (value, weight)
            total = sum(weight for _, weight in self._entries.values())
            while total > self._budget and len(self._entries) > 1:
                total -= self._entries.popitem(last=False)[1][1]
        return value
