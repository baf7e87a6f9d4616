"""The data grid at a million rows: each gesture with its frame, at rest and during a job."""

import gc
import sys
import time

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data.dataset import Column, Dataset
from core.data.source import Source
from core.progress import checkpoint
from core.project.document import Document, Recipe
from gui.jobs import Jobs
from gui.panes.data import DataPane
from gui.panes.data.sheet import HEADING, Place, Sorting
from gui.state import State
from gui.theme import theme
from tests.benchmarks.harness import Limit

ROWS = 1_000_000
FRAMES = 40


def table():
    random = np.random.default_rng(1)
    numbers = [Column.of_numbers(f"x{i}", random.normal(size=ROWS)) for i in range(20)]
    group = Column.of_codes("group", random.integers(0, 10, ROWS), list("abcdefghij"))
    return Dataset((group, *numbers))


def spin():
    """The worst neighbour: a Python loop, which gives up the interpreter only when made to."""
    while True:
        checkpoint()


def run():
    app = QApplication.instance() or QApplication([])
    theme.install("light")
    gc.disable()
    sys.setswitchinterval(1e-4)
    jobs = Jobs()
    state = State(jobs, Document(Recipe(Source(table(), "Simulated"))))
    pane = DataPane(state)
    pane.resize(1440, 450)
    pane.show()
    grid = pane.grid

    def settle():
        while not jobs.idle:
            app.processEvents()
            time.sleep(0.001)

    def click(point):
        QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def pick(frame):
        state.select(np.arange(ROWS, dtype=np.int32) // 1000 == 20 * frame)

    gestures = {
        "Scroll": lambda frame: grid.verticalScrollBar().setValue(frame * 20_011),
        "Select all": lambda frame: pane.selection.clear() if frame % 2 else click(QPoint(5, 5)),
        "Select a column": lambda frame: click(
            grid.places.rect(Place(HEADING, frame % 5)).center()
        ),
        "Follow a plot's selection": pick,
    }

    def frames(circumstance):
        for name, gesture in gestures.items():
            times = []
            for frame in range(FRAMES):
                start = time.perf_counter()
                gesture(frame)
                app.processEvents()
                times.append(time.perf_counter() - start)
            work = f"Grid, 1M rows{circumstance}: {name.lower()} (9 frames in 10)"
            yield Limit(work, 1000 * np.quantile(times, 0.9), 33, "ms")

    try:
        pick(0)
        settle()
        yield from frames("")
        pane.sheet.sort(Sorting("x0", False))
        settle()
        yield from frames(", sorted")
        jobs.submit("spin", "", spin, print)
        yield from frames(", sorted, during a job")
    finally:
        jobs.shut_down()
        gc.enable()
