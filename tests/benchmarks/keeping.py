"""Saving, reopening and autosaving a million rows, and the launch to first paint."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from core.data.dataset import Column, Dataset, Kind
from core.data.source import Source
from core.options import Model
from core.project.backup import Backup
from core.project.starting import new_document
from core.project.storage import load_project, save_project
from tests.benchmarks.harness import Limit, best_of

ROWS = 1_000_000
FIRST_PAINT = """
import os
from gui.app import start
application, window = start(None)
window.painted.connect(lambda: os._exit(0))
application.exec()
"""


def run():
    random = np.random.default_rng(1)
    numbers = [Column.of_numbers(f"x{i}", random.normal(size=ROWS)) for i in range(20)]
    levels = [f"level {i}" for i in range(10)]
    factors = [Column.of_codes(f"f{i}", random.integers(-1, 10, ROWS), levels) for i in range(6)]
    dates = Column.of_dates("day", random.integers(0, 20_000, ROWS).astype("datetime64[D]"))
    names = Column.of_codes("id", np.arange(ROWS), [f"P{i:07}" for i in range(ROWS)], Kind.TEXT)
    tables = {"numbers": numbers, "mixed columns": [*numbers[:12], *factors, dates, names]}
    with tempfile.TemporaryDirectory() as folder:
        for title, columns in tables.items():
            document = new_document(Source(Dataset(tuple(columns)), "Simulated"))
            yield from _keeping(f"1M x 20 {title}", document, Path(folder))
        environment = {**os.environ, "FITBENCH_HOME": folder}
        if "DISPLAY" not in environment and sys.platform == "linux":
            environment["QT_QPA_PLATFORM"] = "offscreen"
        command = [sys.executable, "-c", FIRST_PAINT]
        root = Path(__file__).parents[2]
        launch = best_of(lambda: subprocess.run(command, env=environment, cwd=root, check=True))
        yield Limit("Launch to first paint", launch, 0.6)


def _keeping(title, document, folder):
    path = folder / "large.fitbench"
    yield Limit(f"Save {title}", best_of(lambda: save_project(document, path)), 2)
    yield Limit(f"Reopen {title}", best_of(lambda: load_project(path)), 2)
    backup = Backup(folder / "work.json")
    backup.write(document, None)
    edited = document.adding(Model())
    yield Limit(f"Autosave an edit to {title}", best_of(lambda: backup.write(edited, None)), 0.1)
