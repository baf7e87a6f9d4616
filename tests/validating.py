"""Shorthand for the tests of validation."""

import numpy as np
import pandas as pd

from core.data.source import Source
from core.engine import Engine, Request
from core.models.spec import Folds
from core.models.validation import validation_of
from core.options import Model
from core.options.classification import ClassificationOptions
from core.options.validation import ValidationOptions
from core.project.document import Document, Recipe
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import simulated, spec_of

GIVEN = Folds("column", column="fold")


def patients(rows=400, seed=0):
    """`simulated`, with an outcome for each family, a fold column, sites and dates."""
    frame, random = simulated(rows, seed), np.random.default_rng(seed + 1)
    signal = 0.5 * (frame.a - 10) - 0.6 * (frame.b - 5) + 0.4 * (frame.h == "h1")
    return frame.assign(
        event=1.0 * (signal + random.logistic(size=rows) > 0.7),
        count=1.0 * random.poisson(frame.w * np.exp(signal / 2)),
        cost=random.gamma(3, np.exp(signal / 2)),
        fold=1.0 * random.permutation(np.arange(rows) % 5),
        site=[f"s{site:02}" for site in random.integers(20, size=rows)],
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) // 2, "D"),
    )


def model_of(frame, formula, by=None, rule=None, **options):
    options.setdefault("family", "binomial" if formula.startswith("event") else "gaussian")
    return Model(
        spec_of(frame, formula, **options),
        classification=ClassificationOptions(**rule or {}),
        validation=ValidationOptions(wanted=True, by=by),
    )


def document_of(frame, *analyses, steps=()):
    document = Document(Recipe(Source(dataset_of(frame), "Test"), tuple(steps)))
    for analysis in analyses:
        document = document.adding(analysis)
    return document


def request_of(document, view="validate"):
    """For the last analysis."""
    entry = document.entries[-1]
    (wanted,) = (each for each in views_of(entry.analysis) if each.name == view)
    return Request.of(document, entry, wanted)


def study_of(frame, model, steps=()):
    return Engine().study(request_of(document_of(frame, model, steps=steps)))


def out_of_fold(frame, model, steps=()):
    return validation_of(model.spec, study_of(frame, model, steps))


def tab(frame, model, steps=(), view="validate"):
    return Engine().report(request_of(document_of(frame, model, steps=steps), view))
