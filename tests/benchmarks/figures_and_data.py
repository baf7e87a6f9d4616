"""A dozen figures in each format, and a million rows of data: the time and the longest stall."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from core.data.dataset import Column, Dataset
from core.export import data, figure
from tests.benchmarks.exporting import longest_wait
from tests.benchmarks.harness import Limit, best_of
from tests.gui.reports import cloud, every_figure

ROWS = 1_000_000


def draw(figures, format):
    for each in figures:
        figure.render(each, format)


def table():
    random = np.random.default_rng(0)
    days = np.datetime64("2020-01-01") + random.integers(900, size=ROWS).astype("m8[D]")
    numbers = (Column.of_numbers(f"x{at}", random.normal(size=ROWS)) for at in range(7))
    groups = (Column.of_codes(g, random.integers(2, size=ROWS), ["no", "yes"]) for g in "gh")
    return Dataset((*numbers, *groups, Column.of_dates("day", days)))


def run():
    figures = (2 * every_figure(cloud(1000)))[:12]
    for format in figure.FORMATS:
        yield Limit(f"12 figures as {format}", best_of(partial(draw, figures, format), 1), 3, "s")
    rows = table()
    with tempfile.TemporaryDirectory() as folder:
        for format in data.FORMATS:
            start = time.perf_counter()
            wait = longest_wait(partial(data.export_data, rows, Path(folder, f"a{format.suffix}")))
            yield Limit(f"Data to {format.label}, 1M x 10", time.perf_counter() - start, 30, "s")
            yield Limit(f"Longest stall, data to {format.label}", wait, 100, "ms")
