"""The real window, from launch to a million rows: each gesture until its last pixel is painted.

The window runs in a process of its own, under `xvfb-run` where Linux has no screen.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Limit

ROOT = Path(__file__).parents[2]
FRAMES = 30
LAUNCH = """
import os, time
from gui.app import start
application, window = start(None)
window.painted.connect(lambda: (print(time.time(), flush=True), os._exit(0)))
application.exec()
"""


def run():
    return in_a_window(__name__)


def in_a_window(module):
    """What the module notes when it is run as a program."""
    return [Limit(*line, "ms") for line in lines_from_a_window(module)]


def lines_from_a_window(module, *arguments):
    headless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24"] if headless else []
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [*screen, sys.executable, "-m", module, *arguments],
            cwd=ROOT,
            env={**os.environ, "FITBENCH_HOME": home, "PYQTGRAPH_QT_LIB": "PySide6"},
            stdout=subprocess.PIPE,
            check=True,
        )
    return [json.loads(line) for line in done.stdout.splitlines()]


def note(work, seconds, bound):
    print(json.dumps([f"Window: {work}", 1000 * float(seconds), bound]), flush=True)


def launch():
    start = time.time()
    return float(subprocess.check_output([sys.executable, "-c", LAUNCH])) - start


def write_table(rows):
    import pyarrow as pa
    from pyarrow import csv

    random = np.random.default_rng(1)
    shared = random.normal(size=rows)
    columns = {f"x{i}": (shared + random.normal(size=rows)).round(4) for i in range(20)}
    columns["y"] = (sum(columns.values()) + 5 * random.normal(size=rows)).round(4)
    columns["group"] = pa.array(list("abcdefghij")).take(random.integers(0, 10, rows))
    path = Path(os.environ["FITBENCH_HOME"], f"{rows}.csv")
    csv.write_csv(pa.table(columns), path)
    return path


class Driver:
    def __init__(self):
        from PySide6.QtCore import QEvent, QEventLoop

        from gui.app import start

        self.application, self.window = start(None)
        self.window.resize(1440, 900)
        self.window.jobs.failed.connect(lambda error: print(error, file=sys.stderr))
        self._wait = QEventLoop.ProcessEventsFlag.WaitForMoreEvents
        self._deleting = QEvent.Type.DeferredDelete  # which only a running event loop sends
        time.sleep(0.2)
        self.timed(lambda: None)

    @property
    def pane(self):
        return self.window.workspace.analyses

    def timed(self, gesture, *arguments):
        """Until every job that the gesture set off is done, and its result is on the screen."""
        start = time.perf_counter()
        gesture(*arguments)
        while True:
            self.application.sendPostedEvents(None, self._deleting)
            self.application.processEvents()
            self.application.sendPostedEvents()  # a layout's last act is to ask for a repaint
            if self.window.jobs.idle:
                self.application.processEvents()
                return time.perf_counter() - start
            self.application.processEvents(self._wait)

    def frames(self, work, gesture):
        times = [self.timed(gesture, frame) for frame in range(FRAMES)]
        note(f"{work}, 1M rows (9 frames in 10)", np.quantile(times, 0.9), 33)

    def change_model(self, without):
        from core.formula.terms import parse_formula
        from core.models.spec import ModelSpec
        from core.options import Model

        state = self.window.state
        terms = [f"x{i}" for i in range(20) if i != without]
        formula = f"y ~ group + {' + '.join(terms)}"
        state.perform("Change", Model(ModelSpec(*parse_formula(formula, state.data.names))))

    def longest_stall(self, *gestures):
        """The longest gap between two ticks of a timer that scrolls the grid."""
        from PySide6.QtCore import QTimer

        bar, ticks = self.window.workspace.data.grid.verticalScrollBar(), [time.perf_counter()]

        def scroll():
            ticks.append(time.perf_counter())
            bar.setValue((bar.value() + 7) % 900)

        timer = QTimer(interval=16)
        timer.timeout.connect(scroll)
        timer.start()
        for gesture in gestures:
            self.timed(gesture)
        timer.stop()
        return np.diff([*ticks, time.perf_counter()]).max()


def measure_changes(driver, rows, bound, repeats):
    for index, view in enumerate(("Results", "Diagnostics")):
        driver.timed(driver.pane.view_tabs.setCurrentIndex, index)
        driver.timed(driver.change_model, None)
        times = [driver.timed(driver.change_model, 10 * index + i) for i in range(repeats)]
        assert driver.pane.report.title == view
        note(f"a change of model until {view} is painted, {rows} rows", np.median(times), bound)


def show_four_linked_plots(driver):
    """Diagnostics has three that show rows, so the first is shown twice."""
    from core.report.figures import Figure
    from core.report.scene import scene_of

    report = driver.pane.report
    linked = [figure for figure in report.find(Figure) if scene_of(figure).linked]
    figures = [*linked, replace(linked[0], name="again")][:4]
    rest = [block for block in report.blocks if not isinstance(block, Figure)]
    driver.timed(driver.pane.page.display, replace(report, blocks=[*figures, *rest]))


def measure_gestures(driver):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from gui.widgets.plots.grid import FigureGrid
    from tests.gui.reports import LEFT, PLAIN, turn_wheel

    plot = driver.pane.page.findChild(FigureGrid).plots[0]
    surface, area, state = plot.viewport(), plot.axes.area, driver.window.state
    control = Qt.KeyboardModifier.ControlModifier

    def dragging(work, button, start, step):
        QTest.mousePress(surface, button, PLAIN, start)
        driver.frames(work, lambda frame: QTest.mouseMove(surface, start + step * (frame + 1)))
        QTest.mouseRelease(surface, button, PLAIN, start + step * FRAMES)

    def select_all(frame):
        QTest.keyClick(plot, *((Qt.Key.Key_A, control) if frame % 2 else (Qt.Key.Key_Escape,)))

    step = QPoint(area.width() // FRAMES, area.height() // FRAMES)
    dragging("brush, with four linked plots and the grid", LEFT, area.topLeft() + 2 * step, step)
    assert 0 < state.selection.sum() < len(state.selection)
    driver.frames("select all in a plot, and clear", select_all)
    assert state.selection.all()
    driver.timed(plot.clear_selection)
    driver.frames(
        "zoom", lambda frame: turn_wheel(plot, area.center(), 1 if frame % 10 < 6 else -1, control)
    )
    assert plot.zoomed
    dragging("pan", Qt.MouseButton.RightButton, area.center(), QPoint(3, 1))
    driver.timed(plot.reset_view)
    driver.frames("hover", lambda frame: QTest.mouseMove(surface, area.topLeft() + step * frame))
    page, grid = driver.pane.page.page, driver.window.workspace.data.grid
    driver.frames(
        "scroll the page", lambda frame: page.verticalScrollBar().setValue(frame % 9 * 30)
    )
    page.verticalScrollBar().setValue(0)
    driver.frames(
        "scroll the grid", lambda frame: grid.verticalScrollBar().setValue(frame * 20_011)
    )


def measure_cancelling(driver):
    """Until the worker is free for the next job, wherever in the work the click falls."""
    jobs, times = driver.window.jobs, []
    for index, delay in enumerate((0.02, 0.08, 0.15, 0.25)):
        driver.change_model(5 + index)
        time.sleep(delay)
        times.append(driver.timed(lambda: (jobs.cancel(), jobs.submit("next", "", int, int))))
    note("Cancel takes effect, 1M rows (slowest of 4)", max(times), 250)


def main():
    note("launch to first paint (best of 3)", min(launch() for _ in range(3)), 600)
    small, large = write_table(1000), write_table(1_000_000)
    driver = Driver()
    files = driver.window.files
    try:
        driver.timed(files.open, small)
        measure_changes(driver, "1,000", 60, repeats=9)
        driver.timed(files.save_to, small.with_suffix(".fitbench"))
        opening = driver.longest_stall(lambda: files.open(large))
        note("longest stall while opening 1M rows and scrolling", opening, 100)
        measure_changes(driver, "1M", 1000, repeats=3)
        fitting = driver.longest_stall(*(lambda i=i: driver.change_model(i) for i in (17, 18)))
        note("longest stall while fitting 1M rows and scrolling", fitting, 100)
        show_four_linked_plots(driver)
        measure_gestures(driver)
        measure_cancelling(driver)
    finally:
        driver.window.jobs.shut_down()


if __name__ == "__main__":
    main()
