"""Least squares, from a table in memory to finished numbers."""

from core.models.assumptions.checks import breusch_pagan, durbin_watson, reset, shapiro_wilk
from core.models.assumptions.collinearity import inflation
from core.models.inference.hypotheses import term_tests
from core.models.residuals import cooks_distance, studentised_residuals
from core.models.spec import Errors
from tests.benchmarks.fitting import correlated, task_of
from tests.benchmarks.harness import Limit, Race, best_of, peak_megabytes, peer_seconds

INFLUENCE = (studentised_residuals, cooks_distance, inflation)


def table(rows, numbers, levels):
    frame, eta, random = correlated(rows, numbers, levels)
    return frame.assign(y=eta + random.normal(size=rows))


def statsmodels(task, diagnostics=False):
    import numpy as np
    import statsmodels.formula.api as smf

    fit = smf.ols(task.formula, task.frame).fit()
    if not diagnostics:
        return fit.bse
    influence = fit.get_influence()
    inner = influence.resid_studentized_internal
    outer = inner * np.sqrt((fit.df_resid - 1) / (fit.df_resid - inner**2))
    vif = np.linalg.inv(np.corrcoef(fit.model.exog[:, 1:].T)).diagonal()
    return outer, influence.cooks_distance, vif, fit.HC3_se


def pyfixest(task):
    import pyfixest

    return pyfixest.feols(task.formula.replace("+ g", "| g"), task.frame, vcov="iid").se()


def run():
    with task_of(table(1_000_000, 20, 10)) as task:
        peers = {
            "gretl": task.gretl("ols y X D --quiet"),
            "glum": peer_seconds(lambda: task.glum("normal"), 2),
            "R": task.r(f"coef(summary(lm({task.formula}, d)))"),
            "statsmodels": peer_seconds(lambda: statsmodels(task), 1),
        }
        yield Race("OLS, 1M rows, 20 numbers + 10 levels", best_of(task.ours(), 5), peers, 3)
        yield Limit("Memory of that fit", peak_megabytes(task.ours()), 100, "MB")
        ours = best_of(task.ours(*INFLUENCE, errors=Errors("HC3")))
        in_r = "rstudent(m); cooks.distance(m); car::vif(m); sandwich::vcovHC(m)"
        peers = {
            "statsmodels": peer_seconds(lambda: statsmodels(task, diagnostics=True), 1),
            "R": task.r(f"m <- lm({task.formula}, d); {in_r}", "car", "sandwich"),
        }
        yield Race("The same with leverage, studentised residuals, Cook, VIF, HC3", ours, peers, 15)

    with task_of(table(200_000, 10, 500)) as task:
        absorbed = f'se(feols({task.formula.replace("+ g", "| g")}, d, "iid", nthreads = 0))'
        peers = {
            "fixest": task.r(absorbed, "fixest", repeats=5),
            "pyfixest": peer_seconds(lambda: pyfixest(task)),
            "glum": peer_seconds(lambda: task.glum("normal")),
        }
        yield Race("OLS, 200k rows, 500 levels + 10 numbers", best_of(task.ours(), 9), peers, 3)

    with task_of(table(200, 5, 4)) as task:
        checks = (term_tests, breusch_pagan, reset, shapiro_wilk, durbin_watson)
        seconds = best_of(task.ours(*INFLUENCE, *checks), 20)
        yield Limit("OLS, 200 rows, with diagnostics", 1000 * seconds, 5, "ms")
