"""Ordinal and multinomial models, from a table in memory to coefficients with their errors."""

import numpy as np
import pandas as pd

from core.models.inference.hypotheses import term_tests
from core.models.levels.proportional import splits
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peer_seconds


def rated(rows):
    frame, eta, random = correlated(rows, 5, 4)
    return frame.assign(y=1.0 + np.digitize(2 * eta + random.logistic(size=rows), [-2, -0.5, 1, 2]))


def chosen(rows):
    frame, eta, random = correlated(rows, 5, 4)
    appeal = np.outer(eta, [0, 1, -1, 2]) + np.outer(frame.x0, [0, 0, 0.3, -0.3])
    return frame.assign(y=1.0 + (appeal + random.gumbel(size=(rows, 4))).argmax(axis=1))


def columns(task):
    return pd.get_dummies(task.frame[[*task.numbers, "g"]], drop_first=True, dtype=float)


def ordered_model(task):
    """Only three steps and no errors, which flatters it: the whole fit is too slow to wait for."""
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    model = OrderedModel(task.frame.y, columns(task), distr="logit")
    return model.fit(method="lbfgs", maxiter=3, disp=0, skip_hessian=True, warn_convergence=False)


def mnlogit(task):
    from statsmodels.api import MNLogit

    return MNLogit(task.frame.y, columns(task).assign(const=1.0)).fit(disp=0).bse


def run():
    with task_of(rated(100_000)) as task:
        formula = task.formula.replace("y", "factor(y)", 1)
        peers = {
            "MASS": task.r(f"vcov(polr({formula}, d, Hess = TRUE))", "MASS"),
            "statsmodels, 3 steps": peer_seconds(lambda: ordered_model(task), 1),
        }
        ours = best_of(task.ours(family="ordinal"), 5)
        yield Race("Ordinal, 5 levels, 100k rows, 5 numbers + 4 levels", ours, peers, 2)

    with task_of(chosen(100_000)) as task:
        peers = {  # nnet's errors take far longer than its fit, and are not counted
            "nnet": task.r(f"multinom({formula}, d, trace = FALSE)", "nnet"),
            "statsmodels": peer_seconds(lambda: mnlogit(task), 2),
        }
        ours = best_of(task.ours(family="multinomial"), 5)
        yield Race("Multinomial, 4 levels, 100k rows, 5 numbers + 4 levels", ours, peers, 2)

    with task_of(rated(1_000_000)) as task:
        work = task.ours(term_tests, splits, family="ordinal")
        yield Limit("Ordinal, 1M rows, with term tests and Brant's", best_of(work, 1), 5)
    with task_of(chosen(1_000_000)) as task:
        work = task.ours(term_tests, family="multinomial")
        yield Limit("Multinomial, 1M rows, with term tests", best_of(work, 1), 5)
