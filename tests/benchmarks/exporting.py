"""Exporting a long table: beside pandas, and how long the other threads are kept waiting."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.export import export
from core.report.blocks import Field, Report, Table
from tests.benchmarks.harness import Limit, Race, best_of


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


def run():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(1_000_000, 8))).add_prefix("x")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.json")
        peer = best_of(lambda: frame.to_json(path, orient="records", double_precision=15), 1)
        yield Race("JSON, 1M x 8", best_of(exporting(frame, path), 1), {"pandas": peer}, 0.5)
        for suffix in (".xlsx", ".csv"):
            wait = longest_wait(exporting(frame[:50_000], path.with_suffix(suffix)))
            yield Limit(f"Longest stall while writing {suffix}, 50k x 8", wait, 100, "ms")
