"""The Effects and Predict tabs at a million rows once the model is fitted: a plain one with 20
predictors, and the further kinds with 10.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from core.analyses.predict import predictions
from core.data.source import Source
from core.engine import Engine, Request
from core.models.spec import Zeros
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
    yield from _further_kinds(frame, signal, random)


def _further_kinds(
    frame: pd.DataFrame, signal: pd.Series, random: np.random.Generator
) -> Iterator[Result]:
    frame["grade"] = 1.0 * np.digitize(signal + random.logistic(size=ROWS), [-1, 0, 1])
    frame["count"] = 1.0 * random.poisson(np.exp(signal / 2)) * (random.random(ROWS) > 0.3)
    data, terms = dataset_of(frame), " + ".join(["g", *(f"x{i}" for i in range(9))])
    zeros = Zeros("inflated", spec_of(frame, "count ~ x0").main)
    for title, spec in {
        "ordinal": spec_of(frame, f"grade ~ {terms}", family="ordinal"),
        "multinomial": spec_of(frame, f"grade ~ {terms}", family="multinomial"),
        "zero-inflated": spec_of(frame, f"count ~ {terms}", family="poisson", zeros=zeros),
        "mixed": spec_of(frame, f"y ~ {terms} + (1 | site)"),
    }.items():
        engine, recipe = Engine(), Recipe(Source(data, "Simulated"))
        fit = engine.fit(engine.prepared(recipe).data, spec)
        request = Request(recipe, Model(spec), View("effects", "Effects"))
        yield Limit(f"Effects, {title}", best_of(partial(engine.report, request), 1), 2.0, "s")
        seconds = best_of(lambda fit=fit: list(predictions(fit, data, 0.95)), 1)
        yield Limit(f"Predictions for every row, {title}", seconds, 2.0, "s")
