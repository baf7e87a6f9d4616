"""Picks the window or the command line, and imports only what that needs."""

import os
import sys
from pathlib import Path


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments:
        return _open_window(None)
    from core import cli

    first, *rest = arguments
    names_a_file = Path(first).suffix or Path(first).is_file()  # and is no misspelt command
    if names_a_file and not (rest or first in cli.COMMANDS or first.startswith("-")):
        return _open_window(Path(first))
    return cli.main(arguments)


def _open_window(path: Path | None) -> int:
    from gui import screen

    if not screen.is_present():
        print(screen.NO_SCREEN, file=sys.stderr)
        return 1
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        print(screen.missing_library(error), file=sys.stderr)
        return 1
    from gui.app import run

    return run(path)


if __name__ == "__main__":
    sys.exit(main())
