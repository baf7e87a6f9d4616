"""Shorthand for the tests of models."""

import numpy as np
import pandas as pd

from core.data.source import Source
from core.engine import Engine, Request
from core.formula.terms import parse_formula
from core.models.fitting import fit_model
from core.models.spec import ModelSpec
from core.options import Model
from core.project.document import Recipe
from core.views import VIEWS
from tests.frames import dataset_of


def spec_of(frame, formula, **options):
    return ModelSpec(*parse_formula(formula, list(frame)), **options)


def fit_of(frame, formula, **options):
    return fit_model(dataset_of(frame), spec_of(frame, formula, **options))


def report_of(frame, model, view="results"):
    """`model` is a Model or a formula."""
    model = Model(spec_of(frame, model)) if isinstance(model, str) else model
    wanted = next(each for each in VIEWS[Model] if each.name == view)
    return Engine().report(Request(Recipe(Source(dataset_of(frame), "Test")), model, wanted))


def simulated(rows=300, seed=0, levels=4):
    """Correlated a, b and positive c; factors g and h; weights w; and y with uneven spread."""
    random = np.random.default_rng(seed)
    a = random.normal(10, 2, rows)
    b = 0.5 * a + random.normal(size=rows)
    c = random.lognormal(size=rows)
    g = random.permutation(np.arange(rows) % levels)
    h = random.integers(3, size=rows)
    noise = random.normal(size=rows) * (1 + 0.3 * c)
    return pd.DataFrame(
        {
            "y": 1 + a - 2 * b + np.log(c) + np.sin(g) + 0.2 * a * h + noise,
            "a": a,
            "b": b,
            "c": c,
            "g": [f"g{level:04}" for level in g],
            "h": [f"h{level}" for level in h],
            "w": random.uniform(0.5, 3, rows),
        }
    )
