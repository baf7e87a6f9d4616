"""Why the window cannot open, in one line. Imports no Qt, since Qt may be what is broken."""

import os
import sys

NO_SCREEN = (
    "There is no screen to open the window on; "
    "the subcommands work without one (fitbench --help lists them)."
)


def is_present() -> bool:
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, hints))


def missing_library(error: Exception) -> str:
    return (
        f"The window needs a library that is missing ({error}). Install it with your package "
        "manager, or run scripts/start.py from Fitbench's source, which installs all that Qt needs."
    )
