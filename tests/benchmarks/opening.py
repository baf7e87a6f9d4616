"""Opening large files beside data.table and readxl, with stalls and the time to cancel."""

import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import xlsxwriter
from pyarrow import csv

from core.data.reading import read_table
from core.progress import Cancelled, Monitor, monitored
from tests.benchmarks.harness import Limit, Race, best_of, r_seconds


def simulated(rows, numbers):
    random = np.random.default_rng(1)
    columns = {f"x{at}": random.normal(50, 20, rows).round(4) for at in range(numbers - 1)}
    columns["count"] = random.poisson(30, rows)
    columns["group"] = pa.array([f"group {at}" for at in range(10)]).take(
        random.integers(0, 10, rows)
    )
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 1500, rows)
    return pa.table(columns)


def write_workbook(path, table):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, table.column_names)
        for position, values in enumerate(table.columns):
            sheet.write_column(1, position, values.to_pylist())


def kept(name, write):
    """Writing the workbook takes a minute, so the files stay for the next run."""
    path = Path(tempfile.gettempdir(), "fitbench-benchmarks", name)
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write(path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


def files():
    plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
    points = kept("points.csv", lambda path: csv.write_csv(simulated(1_000_000, 20), path, plain))
    german = bytes.maketrans(b",.", b";,")
    commas = kept(
        "commas.csv", lambda path: path.write_bytes(points.read_bytes().translate(german))
    )
    return (
        points,
        commas,
        kept("book.xlsx", lambda path: write_workbook(path, simulated(200_000, 18))),
    )


def open_afresh(path):
    path.touch()  # or the sheet that was read last would be remembered
    read_table(path)


def watched(path, cancel_after=None):
    """The longest that another thread was kept waiting, and how long Cancel took."""
    monitor = Monitor()

    def work():
        with monitored(monitor), suppress(Cancelled):
            open_afresh(path)

    worker = threading.Thread(target=work)
    start = last = time.perf_counter()
    worker.start()
    stall, cancelled_at = 0.0, None
    while worker.is_alive():
        time.sleep(0.002)
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
        if cancel_after and not cancelled_at and now - start > cancel_after:
            monitor.cancelled, cancelled_at = True, now
    return stall, last - (cancelled_at or last)


def run():
    points, commas, book = files()

    def in_r(package, call, path, repeats):
        setup = "setDTthreads(0)" if package == "data.table" else ""
        return {package: r_seconds(setup, f'{call}("{path.as_posix()}")', repeats, [package])}

    for work, path, package, call, target, repeats in (
        ("a CSV, 1M x 22", points, "data.table", "fread", 1 / 2, 7),
        ("the same with decimal commas", commas, "data.table", "fread", 1 / 4, 3),
        ("an xlsx, 200k x 20", book, "readxl", "read_excel", 1 / 2, 1),
    ):
        ours = best_of(partial(open_afresh, path), repeats)
        peer = in_r(package, call, book if path is book else points, repeats)
        yield Race(f"Open {work}", ours, peer, target)
        yield Limit("  longest stall", watched(path)[0], 0.1)
        yield Limit("  cancel", max(watched(path, ours * at)[1] for at in (0.2, 0.7)), 0.25)
