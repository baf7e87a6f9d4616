"""Events, one to a row or out of trials."""

import scipy

from core.models import generalised, outcome
from core.models.design.building import Design
from core.models.families.record import Family, InScripts
from core.models.fit import Fit
from core.models.generalised import weighted_sum
from core.stats import distributions
from core.stats.distributions import log_factorial

_IN_PYTHON = """\
trials = np.asarray({trials})
log_likelihood = weights / trials @ stats.binom.logpmf(np.round(y * trials), trials, mu)"""


def _distribution(design: Design) -> distributions.Distribution:
    return distributions.BERNOULLI if design.outcome.trials is None else distributions.BINOMIAL


def _log_likelihood(fit: Fit) -> float:
    """That of the model which fits every row, less half the deviance."""
    y, trials = fit.design.y, fit.design.outcome.trials
    if trials is None:
        return -fit.deviance / 2
    ways = log_factorial(trials) - log_factorial(y * trials) - log_factorial((1 - y) * trials)
    best = ways / trials + scipy.special.xlogy(y, y) + scipy.special.xlogy(1 - y, 1 - y)
    return weighted_sum(fit, best) - fit.deviance / 2


FAMILY = Family(
    "binomial",
    "Logistic (binomial)",
    "For an outcome with two values, or events out of trials.",
    ("logit", "probit", "cloglog"),
    outcome.binomial_outcome,
    generalised.fit_generalised,
    _log_likelihood,
    _distribution,
    takes_event=True,
    takes_trials=True,
    takes_firth=True,
    takes_profile=True,
    penalised=distributions.BINOMIAL,
    alternatives=("quasibinomial",),
    in_scripts=InScripts("binomial", "Binomial", _IN_PYTHON),
)
