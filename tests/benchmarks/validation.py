"""Ten-fold validation at a million rows and 20 predictors, counted in single fits."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.data.source import Source
from core.engine import Engine, Request
from core.models.fitting import fit_model
from core.models.folds import divide
from core.models.validation import cross_validate
from core.models.validation.refitting import Refitter
from core.options import Model
from core.options.classification import ClassificationOptions
from core.options.validation import ValidationOptions
from core.project.document import Recipe
from core.views import views_of
from tests.benchmarks.harness import Limit, Result, best_of
from tests.frames import dataset_of
from tests.modelling import spec_of

ROWS = 1_000_000


def _validate(refitter: Refitter) -> None:
    cross_validate(refitter, divide(refitter.fit.design))


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": random.normal(size=ROWS) for i in range(20)})
    terms, signal = " + ".join(frame), frame.sum(axis=1) / 6
    frame["gaussian"] = signal + random.normal(size=ROWS)
    frame["binomial"] = 1.0 * (signal + random.logistic(size=ROWS) > 1)
    frame["poisson"] = 1.0 * random.poisson(np.exp(signal))
    frame["gamma"] = random.gamma(2, np.exp(signal))
    data = dataset_of(frame)
    recipe = Recipe(Source(data, "Simulated"))
    for family, most in (("gaussian", 4), ("binomial", 8), ("poisson", 8), ("gamma", 8)):
        model, engine = Model(spec_of(frame, f"{family} ~ {terms}", family=family)), Engine()
        (view,) = (view for view in views_of(model) if view.name == "validate")
        study = engine.study(Request(recipe, model, view))
        fit = study.fit(model.spec)
        once = best_of(partial(fit_model, data, model.spec))
        folds = best_of(partial(_validate, Refitter(fit, model.spec, study, fit)))
        yield Limit(f"Ten folds, {family} (one fit: {once:.2f} s)", folds / once, most, "fits")
        if family not in ("gaussian", "binomial"):
            continue
        grouped = replace(model, validation=ValidationOptions(by="x0"))
        moved = replace(grouped, classification=ClassificationOptions(0.3))
        for work, each, bound in (
            ("tab", model, 3),
            ("subgroups", grouped, 2),
            ("redraw", moved, 1),
        ):
            seconds = best_of(partial(engine.report, Request(recipe, each, view)), 1)
            yield Limit(f"Validate, {family}: {work}", seconds, bound)
