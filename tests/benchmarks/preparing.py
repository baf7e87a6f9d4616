"""Preparation steps and Describe on a simulated table of a million rows."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.dataset import Column, Dataset
from core.data.source import Source
from core.data.steps import Compute, Cut, Filter, MissingCodes, prepare
from core.data.steps.row_index import row_index
from core.engine import Engine, Request
from core.formula.parser import parse_expression
from core.options import Description
from core.project.correcting import correct_cells, exclude_rows
from core.project.document import Document, Recipe
from core.views import VIEWS
from tests.benchmarks.harness import Limit, Race, Result, best_of, peer_seconds

ROWS = 1_000_000
_STALL = 0.1  # the longest that the window may wait


def run() -> Iterable[Result]:

    random = np.random.default_rng(1)
    values = random.normal(size=(20, ROWS))
    values[random.random(values.shape) < 0.02] = np.nan
    numbers = [Column.of_numbers(f"x{index}", row) for index, row in enumerate(values)]
    group = Column.of_codes("g", random.integers(0, 5, ROWS), list("abcde"))
    data = Dataset((*numbers, group))
    source, frame = Source(data, "Simulated"), pd.DataFrame(values.T)

    for by, peer in ((None, frame), ("g", frame.groupby(group.values))):
        request = Request(Recipe(source), Description(by=by), VIEWS[Description][0])
        ours = best_of(lambda request=request: Engine().report(request), 2)
        work = f"Describe 1M x 21, with histograms and missing patterns{', by group' if by else ''}"
        yield Race(work, ours, {"pandas describe": peer_seconds(peer.describe)}, 1)

    steps = (
        MissingCodes("x0", above=3),
        Compute(parse_expression("scale(x0) * log(abs(x1))", data.names), "z"),
        Cut("z", "band"),
        Filter(parse_expression('x2 > -1 & g != "a"', data.names)),
    )
    yield Limit("Four steps, 1M rows", best_of(lambda: prepare(data, steps)), 1)
    held = prepare(data, steps)
    late = Filter(parse_expression("x3 < 2", held.data.names))
    yield Limit("A fifth step after them", best_of(lambda: prepare(data, (*steps, late))), _STALL)
    yield Limit("Fingerprint 1M x 21", best_of(lambda: row_index(replace(data))), 1)

    document, half = Document(Recipe(source, steps)), np.arange(0, ROWS, 2)
    yield Limit("Enter a cell", best_of(lambda: correct_cells(document, {"x5": {7: "1"}})), _STALL)
    row_index(data)
    yield Limit("Exclude 500,000 rows", best_of(lambda: exclude_rows(document, half)), _STALL)
    excluded = exclude_rows(document, half)
    yield Limit("Exclude one more", best_of(lambda: exclude_rows(excluded, [1])), _STALL)
