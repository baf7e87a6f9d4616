"""Makes the README's picture from the real window. Without a screen, run it under xvfb-run."""

import os
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

from environment import ROOT
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from gui.app import start
from gui.theme import theme
from resources.examples import EXAMPLES

PICTURE = ROOT / "docs" / "window.png"
_PATIENCE = 60  # seconds


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The window did not finish its work, so no picture was taken.")
        QTest.qWait(50)


def main() -> None:
    _, window = start(None)
    try:
        theme.apply("light")
        window.resize(1440, 900)
        QCursor.setPos(
            window.mapToGlobal(window.rect().bottomRight())
        )  # so that nothing is hovered
        window.files.open_example(EXAMPLES[0])
        wait_until(lambda: window.files.is_open and window.workspace.analyses.report)
        window.workspace.analyses.view_tabs.setCurrentIndex(1)  # Diagnostics
        wait_until(lambda: window.jobs.idle)
        window.state.select(window.state.data["tv"].values > 270)
        QTest.qWait(1000)  # for fading and passing messages
        if not window.grab().save(str(PICTURE)):
            sys.exit(f"{PICTURE} could not be written.")
    finally:
        window.files.shut_down()
        window.jobs.shut_down()


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["FITBENCH_HOME"] = home  # none of the user's own settings or recent files
        main()
