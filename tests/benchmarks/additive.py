"""Additive models of three curves, two straight terms and a factor, with their tests."""

import numpy as np

from core.models.fitting import fit_model
from core.models.inference.hypotheses import term_tests
from core.models.inference.wald import coefficients
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peak_megabytes, peer_seconds
from tests.frames import dataset_of
from tests.modelling import spec_of

ROWS = 100_000
FORMULA = "y ~ s(x0) + s(x1) + s(x2) + x3 + x4 + g"
IN_R = FORMULA.replace(")", ', bs = "cr")')


def simulated(rows, family):
    frame, eta, random = correlated(rows, 5, 5)
    eta = eta + 0.6 * np.sin(2 * frame.x0) + 0.5 * np.tanh(frame.x1 - 10)
    if family == "gaussian":
        return frame.assign(y=eta + random.normal(size=rows))
    if family == "binomial":
        return frame.assign(y=1.0 * (random.logistic(size=rows) < eta))
    return frame.assign(y=1.0 * random.poisson(np.exp(eta)))


def ours(frame, family):
    data, spec = dataset_of(frame), spec_of(frame, FORMULA, family=family)

    def work():
        fit = fit_model(data, spec)
        return coefficients(fit), term_tests(fit)

    return work


def statsmodels(frame, family):
    """At a given smoothness: its own search would repeat this fit dozens of times."""
    import statsmodels.api as sm
    from statsmodels.gam.api import BSplines, GLMGam

    splines = BSplines(frame[["x0", "x1", "x2"]], df=[10] * 3, degree=[3] * 3)
    options = {"alpha": [1.0] * 3, "family": getattr(sm.families, family.capitalize())()}
    return GLMGam.from_formula("y ~ x3 + x4 + g", frame, smoother=splines, **options).fit().bse


def race(name, family, slow_peers=True):
    frame = simulated(ROWS, family)
    with task_of(frame) as task:

        def mgcv(function, options, repeats=1):
            call = f"{function}({IN_R}, {family}(), d, {options})"
            return task.r(call, "mgcv", repeats=repeats)

        peers = {
            "bam, discrete": mgcv("bam", "discrete = TRUE", 3),
            "bam": mgcv("bam", 'method = "fREML"'),
        }
        if slow_peers:
            peers["gam"] = mgcv("gam", 'method = "REML"')
            peers["statsmodels"] = peer_seconds(lambda: statsmodels(frame, family), 1)
    return Race(name, best_of(ours(frame, family)), peers, 2)


def run():
    yield race("Additive linear model, 100k rows, 3 curves", "gaussian")
    yield race("Additive logistic model, the same", "binomial")
    yield race("Additive Poisson model, the same", "poisson", slow_peers=False)
    work = ours(simulated(1_000_000, "binomial"), "binomial")
    yield Limit("Additive logistic model, 1M rows", best_of(work, 1), 3)
    yield Limit("Memory of that fit", peak_megabytes(work), 100, "MB")
