"""Puts Fitbench among this user's applications, in the way of each system."""

import sys
from collections.abc import Callable
from typing import Protocol

from gui.launcher.freedesktop import Freedesktop
from gui.launcher.macos import MacOS
from gui.launcher.windows import Windows


class Launcher(Protocol):
    promise: str  # what adding it does, in the user's words

    @property
    def is_added(self) -> bool: ...

    def add(self) -> None: ...

    def remove(self) -> None: ...


_SYSTEMS: dict[str, Callable[[], Launcher]] = {
    "win32": Windows.for_this_user,
    "darwin": MacOS,
}


def this_systems_launcher() -> Launcher:
    return _SYSTEMS.get(sys.platform, Freedesktop)()
