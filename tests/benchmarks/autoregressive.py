"""Regression with AR(1) errors, from a table in memory to coefficients and rho with its error."""

import numpy as np
from scipy.signal import lfilter

from core.models.autoregressive.inference import rho_error
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peer_seconds


def table(rows, length):
    frame, eta, random = correlated(rows, 5, 4)
    errors = lfilter([1], [1, -0.7], random.normal(size=(rows // length, length))).ravel()
    return frame.assign(y=eta + errors, t=np.arange(rows) % length, s=np.arange(rows) // length)


def glsar(task):
    """Cochrane and Orcutt's iteration: not the exact likelihood, and far quicker than SARIMAX."""
    from statsmodels.api import GLSAR

    return GLSAR.from_formula(task.formula, task.frame, rho=1).iterative_fit(20).bse


def run():
    with task_of(table(100_000, 100_000)) as task:
        design = f"model.matrix({task.formula}, d)[, -1]"
        peers = {  # nlme would need a matrix of 100,000 x 100,000
            "statsmodels GLSAR": peer_seconds(lambda: glsar(task)),
            "R arima": task.r(f'arima(d$y, c(1, 0, 0), xreg = {design}, method = "ML")'),
        }
        ours = best_of(task.ours(rho_error, ar1=True, time="t"), 5)
        yield Race("AR(1), one series of 100k rows, 5 numbers + 4 levels", ours, peers, 2)

    with task_of(table(100_000, 20)) as task:
        gls = f'gls({task.formula}, d, corAR1(form = ~ t | s), method = "ML")'
        ours = best_of(task.ours(rho_error, ar1=True, time="t", series="s"), 5)
        yield Race("AR(1), 5,000 series of 20 rows", ours, {"nlme": task.r(gls, "nlme")}, 2)

    with task_of(table(1_000_000, 1_000_000)) as task:
        yield Limit("AR(1), 1M rows", best_of(task.ours(rho_error, ar1=True, time="t")), 1)
