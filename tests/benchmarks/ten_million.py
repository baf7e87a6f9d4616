"""Ten million simulated rows from file to report, in the window and on the command line.

Each step may take twelve times as long as at one million, and three times the data's memory.
"""

import json
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

from tests.benchmarks.harness import Limit
from tests.benchmarks.opening import kept
from tests.benchmarks.usage import Usage, command_usage, watching
from tests.benchmarks.window import Driver, lines_from_a_window

MILLION = 1_000_000
FORMULA = "y ~ x0 + x1 + x2 + x3 + x4 + x5 + count + group"
ROW_BYTES = 8 * 9 + 4  # in memory: eight numbers, a date and a category


def simulated(millionth):
    random = np.random.default_rng(millionth)
    shared = random.normal(size=MILLION)
    columns = {
        f"x{i}": (50 + 9 * (shared + random.normal(size=MILLION))).round(4) for i in range(6)
    }
    columns["y"] = sum(columns.values()) + 30 * random.normal(size=MILLION)  # with every digit
    columns["count"] = random.poisson(30, MILLION)
    columns["group"] = pa.array([f"group {i}" for i in range(10)]).take(
        random.integers(0, 10, MILLION)
    )
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 1500, MILLION)
    return pa.table(columns)


def table_file(millions):
    def write(path):
        with csv.CSVWriter(path, simulated(0).schema) as writer:
            for millionth in range(millions):
                writer.write_table(simulated(millionth))

    return kept(f"{millions} million.csv", write)


def on_the_command_line(table):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project = folder / "work.fitbench"
        commands = {
            "open, fit, diagnose and save": ("fit", table, FORMULA, "--save", project),
            "reopen and export a report": ("report", project, "-o", folder / "report.docx"),
            "reopen and export the data": ("data", project, folder / "data.csv"),
        }
        return {step: command_usage(*words) for step, words in commands.items()}


def in_the_window(table):
    lines = lines_from_a_window("tests.benchmarks.ten_million", table)
    return {step: Usage(*usage) for step, usage in lines}


def compared(place, measure):
    small, large = measure(table_file(1)), measure(table_file(10))
    for step, usage in large.items():
        work = f"{place}: {step}"
        yield Limit(f"{work}, 10M rows", usage.seconds, 12 * small[step].seconds)
        yield Limit("  CPU time", usage.cpu, 12 * small[step].cpu)
        yield Limit("  peak memory", usage.megabytes / (10 * ROW_BYTES), 3, "x the data")


def run():
    yield from compared("Command line", on_the_command_line)
    yield from compared("Window", in_the_window)


def window_steps(driver, table, folder):
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from core.export import export, exporter_for
    from core.export.data import export_data
    from core.formula.terms import parse_formula
    from core.models.spec import ModelSpec
    from core.options import Model
    from core.publishing.composing import Audience, compose
    from core.publishing.outline import pieces_of
    from gui.widgets.plots.grid import FigureGrid
    from tests.gui.reports import LEFT, PLAIN

    window, project, word = driver.window, folder / "work.fitbench", folder / "report.docx"

    def fit(formula):
        spec = ModelSpec(*parse_formula(formula, window.state.data.names))
        window.state.perform("Change", Model(spec))

    def brush():
        plot = driver.pane.page.findChild(FigureGrid).plots[0]
        surface, start = plot.viewport(), plot.axes.area.center()
        QTest.mousePress(surface, LEFT, PLAIN, start)
        for frame in range(1, 21):
            driver.timed(QTest.mouseMove, surface, start + QPoint(3, 2) * frame)
        QTest.mouseRelease(surface, LEFT, PLAIN, start + QPoint(60, 40))

    def report():
        engine, document = window.state.engine, window.state.document
        audience = Audience.of([exporter_for(word)])
        export(compose(engine, document, pieces_of(document), audience), word)

    def as_a_job(work):
        return lambda: window.jobs.submit("export", "", work, lambda _: None)

    yield "open", lambda: window.files.open(table)
    yield "fit", lambda: fit(FORMULA)
    yield "diagnostics", lambda: driver.pane.view_tabs.setCurrentIndex(1)
    assert driver.pane.report.title == "Diagnostics"
    yield "brush for 20 frames", brush
    assert 0 < window.state.selection.sum() < window.state.data.row_count
    yield "export the data", as_a_job(lambda: export_data(window.state.data, folder / "data.csv"))
    yield "export a report", as_a_job(report)
    yield "save", lambda: window.files.save_to(project)
    assert word.exists()
    yield "close", window.files.close
    yield "reopen", lambda: window.files.open(project)
    assert driver.pane.report.title == "Diagnostics"


def main(table):
    from gui import autosave

    autosave.DELAY_MS = 10**9  # it is the same work as saving, and would fall into any other step
    driver = Driver()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for step, gesture in window_steps(driver, table, Path(folder)):
                with watching(psutil.Process()) as usage:
                    driver.timed(gesture)
                print(json.dumps([step, astuple(usage)]), flush=True)
    finally:
        driver.window.jobs.shut_down()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
