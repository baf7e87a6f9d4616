"""Every tab of the plain analyses, on simulated tables of many sizes and awkward shapes.

A tab is timed after those before it, as a user meets it, and a command from its launch.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv

from core.data.reading import read_table
from core.engine import Engine, Request
from core.options import Correlation, Description
from core.project.starting import new_document
from core.views import views_of
from tests.benchmarks.harness import Limit
from tests.benchmarks.usage import command_usage, watching

TAB_SECONDS, COMMAND_SECONDS = 2, 5


def plain(rows, numbers=20, levels=10):
    random = np.random.default_rng(2)
    x = random.normal(size=(rows, numbers)) + random.normal(size=(rows, 1))
    frame = pd.DataFrame(x.round(4)).add_prefix("x")
    signal = x[:, :5] @ [0.5, -0.4, 0.3, 0.2, -0.1]
    return frame.assign(
        group=np.char.add("g", random.integers(0, levels, rows).astype(str)),
        y=(signal + random.normal(size=rows)).round(4),
        event=(signal > random.logistic(size=rows)).astype(int),
    )


def with_gaps():
    frame, random = plain(100_000), np.random.default_rng(3)
    gappy = ["x0", "x1", "x2", "x3", "group", "y"]
    frame[gappy] = frame[gappy].mask(random.random((len(frame), len(gappy))) < 0.3)
    return frame


def badly_scaled():
    frame = plain(100_000)
    return frame.assign(x0=frame.x0 * 1e9, x1=frame.x1 * 1e-9, x2=frame.x2 + 1e8)


def nearly_collinear():
    frame = plain(100_000)
    return frame.assign(x5=frame.x0 + frame.x1 + 1e-6 * frame.x5, x6=frame.x2 + 1e-4 * frame.x6)


def with_long_text():
    frame = plain(100_000)
    return frame.assign(note=[f"Note {row}: {'simulated words, ' * 30}" for row in frame.index])


SHAPES = {
    "200 rows": (lambda: plain(200), ""),
    "100k rows": (lambda: plain(100_000), ""),
    "1M rows": (lambda: plain(1_000_000), ""),
    "500 columns": (lambda: plain(20_000, numbers=500), ""),
    "2,000 levels in an interaction": (lambda: plain(200_000, 5, levels=2000), " + x0:group"),
    "30% missing": (with_gaps, ""),
    "badly scaled": (badly_scaled, ""),
    "nearly collinear": (nearly_collinear, ""),
    "long text": (with_long_text, ""),
}


def written(shape, folder):
    make, further_terms = SHAPES[shape]
    frame, path = make(), Path(folder, "table.csv")
    csv.write_csv(pa.table(frame), path)
    numbers = [name for name in frame if name.startswith("x")]
    return path, numbers, f"{' + '.join(numbers)} + group{further_terms}"


def tabs(path, numbers, terms):
    with watching(psutil.Process()) as usage:
        source = read_table(path)
    yield "open", usage
    documents = {
        "linear": new_document(source, f"y ~ {terms}"),
        "logistic": new_document(source, f"event ~ {terms}", "binomial"),
        "correlation": new_document(source).adding(Correlation(tuple(numbers))),
        "description": new_document(source).adding(Description()),
    }
    for name, document in documents.items():
        engine, entry = Engine(), document.entries[-1]
        for view in views_of(entry.analysis):
            with watching(psutil.Process()) as usage:
                engine.report(Request.of(document, entry, view))
            yield f"{name}, {view.title}", usage


def commands(path, numbers, terms):
    yield "fitbench fit", command_usage("fit", path, f"y ~ {terms}")
    logistic = ("fit", path, f"event ~ {terms}", "--family", "binomial")
    yield "fitbench fit --family binomial", command_usage(*logistic)
    yield "fitbench correlate", command_usage("correlate", path, *numbers)
    yield "fitbench describe", command_usage("describe", path)


def run():
    """The slowest first."""
    results = []
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            table = written(shape, folder)
            for measure, bound in ((tabs, TAB_SECONDS), (commands, COMMAND_SECONDS)):
                results += [
                    Limit(f"{shape}: {work} (CPU {usage.cpu:.2f} s)", usage.seconds, bound)
                    for work, usage in measure(*table)
                ]
    return sorted(results, key=lambda result: -result.ours / result.bound)
