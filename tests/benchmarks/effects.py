"""The Effects and Predict tabs at a million rows and 20 predictors, once the model is fitted."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from core.data.source import Source
from core.engine import Engine, Request
from core.options import Model
from core.project.document import Recipe
from core.views import View
from tests.benchmarks.harness import Limit, Result, best_of
from tests.frames import dataset_of
from tests.modelling import spec_of

ROWS = 1_000_000


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": random.uniform(1, 3, ROWS) for i in range(20)})
    signal = frame.sum(axis=1) / 4 - 10
    for name, levels in (("g", 5), ("site", 500)):
        frame[name] = pd.Categorical.from_codes(
            random.integers(levels, size=ROWS), [f"{name}{i}" for i in range(levels)]
        )
    frame["y"] = signal + random.normal(size=ROWS)
    frame["event"] = 1.0 * (signal + random.logistic(size=ROWS) > 0)
    recipe = Recipe(Source(dataset_of(frame), "Simulated"))
    plain = " + ".join(f"x{i}" for i in range(20))
    rich = "ns(x0, 4) + log(x1) + x2 * g + site + " + " + ".join(f"x{i}" for i in range(3, 18))
    for title, terms in (("plain", plain), ("spline, interaction, 500 levels", rich)):
        for outcome, family in (("y", "gaussian"), ("event", "binomial")):
            model = Model(spec_of(frame, f"{outcome} ~ {terms}", family=family))
            for view in (View("effects", "Effects"), View("predict", "Predict")):
                engine = Engine()
                engine.fit(engine.prepared(recipe).data, model.spec)
                seconds = best_of(partial(engine.report, Request(recipe, model, view)), 1)
                yield Limit(f"{view.title}, {family}, {title}", seconds, 2.0, "s")
