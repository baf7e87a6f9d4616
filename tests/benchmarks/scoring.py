"""Freezing a logistic model of 20 predictors, and scoring a million rows with it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.analyses.scoring import drift, performance, scores
from core.analyses.scoring.subject import run_of
from core.data.source import Source
from core.data.steps import prepare
from core.models.fitting import fit_model
from core.models.scoring.freezing import freeze
from core.models.scoring.scores import score
from core.options import Scoring
from core.project.new_rows import copied
from tests.benchmarks.harness import Limit, Result, best_of
from tests.frames import dataset_of
from tests.modelling import spec_of

ROWS = 1_000_000


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": random.normal(size=ROWS) for i in range(19)})
    frame["event"] = 1.0 * (frame.sum(axis=1) / 4 + random.logistic(size=ROWS) > 0)
    frame["g"] = pd.Categorical.from_codes(random.integers(5, size=ROWS), list("abcde"))
    source = Source(dataset_of(frame), "Simulated")
    fit = fit_model(source.data, spec_of(frame, "event ~ .", family="binomial"))

    def frozen():
        return freeze("First", fit, source, prepare(source.data, ()), 0.5, ())

    yield Limit("Freeze", best_of(frozen, 1), 2.0, "s")
    model = frozen()
    yield Limit("Score", best_of(lambda: score(model, source.data, "New"), 1), 1.0, "s")
    found = score(model, source.data, "New")
    for title, work in (
        ("Contributions and table", lambda: scores.predictions(found)),
        ("Drift", lambda: list(drift.blocks(found, figures=True))),
        ("Performance", lambda: list(performance.blocks(found, figures=True))),
        ("Entry in the log", lambda: run_of(found, Scoring())),
        ("The project's copy of the file", lambda: copied(source)),
    ):
        yield Limit(title, best_of(work, 1), 1.0, "s")
