"""Logistic, Poisson and negative binomial models, with the check for separation included."""

import numpy as np

from core.explain.classification.risks import in_sample
from core.models.inference.hypotheses import term_tests
from core.stats.classification.curves import auc
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peak_megabytes, peer_seconds

ROWS = 1_000_000
RARE_LEVELS = [*[0.124975] * 8, 0.00015, 0.00005]


def binary(shift=-0.5, shares=None):
    frame, eta, random = correlated(ROWS, 20, 10, shares)
    return frame.assign(y=1.0 * (random.logistic(size=ROWS) < eta + shift))


def counts(rows, shift=0.0, shares=None, theta=None):
    frame, eta, random = correlated(rows, 20, 10, shares)
    hours = random.uniform(0.5, 2, rows)
    mean = np.exp(eta + shift) * (hours if theta is None else random.gamma(theta, 1 / theta, rows))
    return frame.assign(hours=hours, y=1.0 * random.poisson(mean))


def area(fit):
    return auc(in_sample(fit).ranked)


def scikit_learn(task):
    import pandas as pd
    from sklearn.linear_model import PoissonRegressor

    frame = task.frame
    x = pd.get_dummies(frame[[*task.numbers, "g"]], drop_first=True, dtype=float)
    model = PoissonRegressor(alpha=0, solver="newton-cholesky")
    return model.fit(x, frame.y / frame.hours, sample_weight=frame.hours)


def logistic(name, frame, with_tests=False):
    with task_of(frame) as task:
        peers = {"glum": peer_seconds(lambda: task.glum("binomial"), 2)}
        yield Race(name, best_of(task.ours(family="binomial")), peers, 3)
        if with_tests:
            work = task.ours(term_tests, area, family="binomial")
            yield Race(
                "The same with likelihood-ratio term tests and AUC", best_of(work), peers, 1.5
            )
            yield Limit(
                "Memory of that fit",
                peak_megabytes(task.ours(term_tests, family="binomial")),
                100,
                "MB",
            )


def poisson(name, frame):
    with task_of(frame) as task:
        peers = {
            "scikit-learn": peer_seconds(lambda: scikit_learn(task), 1),
            "glum": peer_seconds(lambda: task.glum("poisson", offset=np.log(frame.hours)), 1),
        }
        yield Race(name, best_of(task.ours(family="poisson", exposure="hours")), peers, 2.5)


def negative_binomial(name, frame):
    with task_of(frame) as task:
        peers = {"gretl": task.gretl("negbin y X D --quiet", 1)}
        yield Race(name, best_of(task.ours(family="negbin")), peers, 8)


def run():
    yield from logistic("Logistic, 1M rows, 20 numbers + 10 levels", binary(), with_tests=True)
    yield from logistic("Logistic, rare events", binary(shift=-7))
    yield from logistic("Logistic, rare levels", binary(shares=RARE_LEVELS))
    yield from logistic("Logistic, both: a level is separated", binary(-7, RARE_LEVELS))
    yield from poisson("Poisson with an offset, 1M rows", counts(ROWS))
    yield from poisson("Poisson, rare counts and levels", counts(ROWS, -4, RARE_LEVELS))
    yield from negative_binomial("Negative binomial, 200k rows", counts(200_000, 1, theta=2))
    rare = counts(200_000, -2, RARE_LEVELS, theta=2)
    yield from negative_binomial("Negative binomial, rare counts and levels", rare)
