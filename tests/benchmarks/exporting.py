"""Whole reports and a long table: the time, and how long the other threads are kept waiting."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.data.source import Source
from core.engine import Engine
from core.export import export, exporter_for
from core.project.starting import new_document
from core.publishing.composing import Audience, compose
from core.publishing.outline import pieces_of
from core.report.blocks import Field, Report, Table
from tests.benchmarks.harness import Limit, Race, best_of
from tests.frames import dataset_of


def longest_wait(work):
    """In milliseconds, for a thread that wants to run every millisecond, as the window's does."""
    longest = 0.0
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work)
        while not job.done():
            start = time.perf_counter()
            time.sleep(0.001)
            longest = max(longest, time.perf_counter() - start)
        job.result()
    return 1000 * longest


def exporting(frame, path):
    fields = [Field(name, name, frame[name].to_numpy()) for name in frame]
    return partial(export, Report("Rows", [Table("rows", "Rows", fields)]), path)


def whole_reports(rows, seconds):
    """From nothing computed to the file: a logistic model's tabs, with their figures."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(rows, 6))).add_prefix("x")
    frame["y"] = (frame.x0 + random.logistic(size=rows) > 0).astype(float)
    document = new_document(Source(dataset_of(frame), "Simulated"), "y ~ .", "binomial")

    def work(path):
        audience = Audience.of([exporter_for(path)])
        export(compose(Engine(), document, pieces_of(document), audience), path)

    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".docx", ".pdf", ".html"):
            start = time.perf_counter()
            wait = longest_wait(partial(work, Path(folder, f"report{suffix}")))
            name = f"{suffix} report, {rows:,} rows"
            yield Limit(name, time.perf_counter() - start, seconds, "s")
            yield Limit(f"Longest stall, {name}", wait, 100, "ms")


def run():
    yield from whole_reports(1_000, 3)
    yield from whole_reports(1_000_000, 10)
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(1_000_000, 8))).add_prefix("x")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.json")
        peer = best_of(lambda: frame.to_json(path, orient="records", double_precision=15), 1)
        yield Race("JSON, 1M x 8", best_of(exporting(frame, path), 1), {"pandas": peer}, 0.5)
        for suffix in (".xlsx", ".csv"):
            wait = longest_wait(exporting(frame[:50_000], path.with_suffix(suffix)))
            yield Limit(f"Longest stall while writing {suffix}, 50k x 8", wait, 100, "ms")
