"""Zero-inflated and hurdle models, with the standard errors of both parts."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from core.models.inference.hypotheses import term_tests
from core.models.spec import Zeros
from core.models.zeros.inference import reported_parts
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of
from tests.modelling import spec_of

ROWS = 100_000
ZERO_TERMS = ["x0", "x1"]
TITLES = {"inflated": "Zero-inflated", "hurdle": "Hurdle"}


def counts(rows, family):
    """The predictors are standardised, without which the peers often fail to converge."""
    frame, eta, random = correlated(rows, 3, 3)
    numbers = frame.columns.drop("g")
    frame[numbers] = (frame[numbers] - frame[numbers].mean()) / frame[numbers].std()
    mean = np.exp(eta + 1) * (random.gamma(2, 1 / 2, rows) if family == "negbin" else 1)
    excess = random.random(rows) < expit(-1 + 0.7 * frame.x0 - 0.4 * frame.x1)
    return frame.assign(y=1.0 * random.poisson(mean) * ~excess)


def ours(task, kind, family, *then):
    part = spec_of(task.frame, f"y ~ {' + '.join(ZERO_TERMS)}").main
    return task.ours(*then, family=family, zeros=Zeros(kind, part))


def statsmodels(task, kind, family):
    """Its hurdle takes the same predictors in both parts, and has no logistic zero part."""
    import statsmodels.api as sm
    from statsmodels.discrete.truncated_model import HurdleCountModel

    frame = task.frame
    x = sm.add_constant(pd.get_dummies(frame[[*task.numbers, "g"]], drop_first=True, dtype=float))
    if kind == "hurdle":
        model = HurdleCountModel(frame.y, x, dist=family)
    else:
        inflated = (
            sm.ZeroInflatedPoisson if family == "poisson" else sm.ZeroInflatedNegativeBinomialP
        )
        model = inflated(frame.y, x, sm.add_constant(frame[ZERO_TERMS]))
    with warnings.catch_warnings(action="ignore"):
        return model.fit(disp=0, maxiter=200).bse


def all_tests(fit):
    return [term_tests(part) for part in reported_parts(fit)]


def run():
    for family, name in (("poisson", "Poisson"), ("negbin", "negative binomial")):
        with task_of(counts(ROWS, family)) as task:
            for kind, function in (("inflated", "zeroinfl"), ("hurdle", "hurdle")):
                formula = f"{task.formula} | {' + '.join(ZERO_TERMS)}"
                peers = {
                    "pscl": task.r(f'{function}({formula}, d, dist = "{family}")', "pscl"),
                    "statsmodels": best_of(partial(statsmodels, task, kind, family), 1),
                }
                seconds = best_of(ours(task, kind, family))
                yield Race(f"{TITLES[kind]} {name}, 100k rows", seconds, peers, 2)
    with task_of(counts(10 * ROWS, "negbin")) as task:
        work = "Zero-inflated negative binomial, 1M rows"
        yield Limit(work, best_of(ours(task, "inflated", "negbin"), 2), 2)
        yield Limit(
            f"{work}, with term tests", best_of(ours(task, "inflated", "negbin", all_tests), 1), 5
        )
