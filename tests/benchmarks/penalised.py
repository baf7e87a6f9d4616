"""Lasso paths of 100 lambdas in 10 folds, beside scikit-learn and glmnet, on simulated data."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from core.models.fitting import fit_model
from core.models.spec import Penalty
from tests.benchmarks.harness import Race, best_of, peer_seconds, r_seconds
from tests.frames import dataset_of
from tests.modelling import spec_of

CASES = (
    ("Lasso, 100k x 100", 100_000, 100, "gaussian", 15),
    ("Logistic lasso, 100k x 50", 100_000, 50, "binomial", 8),
    ("Lasso, 200 x 5,000", 200, 5_000, "gaussian", 1),
)


def simulated(rows, columns, family):
    """Predictors correlate at 0.5, and ten of them matter."""
    random = np.random.default_rng(0)
    x = (random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))) / np.sqrt(2)
    eta = x[:, :10] @ np.linspace(-1, 1.2, 10)
    noisy = eta + random.normal(size=rows)
    return x, noisy if family == "gaussian" else 1.0 * (random.random(rows) < expit(eta))


def ours(x, y, family):
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    spec = spec_of(frame, "y ~ .", family=family, penalty=Penalty())
    tables = [dataset_of(frame) for _ in range(3)]  # a table's tuning is remembered
    return best_of(lambda: fit_model(tables.pop(), spec), len(tables))


def scikit_learn(x, y):
    from sklearn.linear_model import LassoCV

    with warnings.catch_warnings(action="ignore"):
        LassoCV(cv=10, eps=1e-4 if len(x) > x.shape[1] else 1e-2).fit(x / x.std(axis=0), y)


def glmnet(x, y, family):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        np.vstack([y, x.T]).tofile(path)
        read = f'readBin("{path.as_posix()}", "double", {x.size + y.size})'
        setup = f"m <- matrix({read}, {len(y)}); y <- m[, 1]; x <- m[, -1]"
        return r_seconds(setup, f'cv.glmnet(x, y, family = "{family}")', 1, ["glmnet"])


def race(work, rows, columns, family, target):
    x, y = simulated(rows, columns, family)
    seconds, peers = ours(x, y, family), {"glmnet": glmnet(x, y, family)}
    if family == "gaussian":
        peers["scikit-learn"] = peer_seconds(lambda: scikit_learn(x, y), 1)
    return Race(work, seconds, peers, target)


def run():
    return (race(*case) for case in CASES)
