"""Counts whose variance is their mean."""

from core.models import generalised, outcome
from core.models.families.record import Family, InScripts
from core.stats import distributions

_IN_PYTHON = "log_likelihood = weights @ stats.poisson.logpmf(y, mu)"

FAMILY = Family(
    "poisson",
    "Poisson",
    "For counts, or rates when an exposure is given.",
    ("log", "identity"),
    outcome.count_outcome,
    generalised.fit_generalised,
    generalised.count_log_likelihood,
    lambda _: distributions.POISSON,
    takes_exposure=True,
    takes_firth=True,
    takes_profile=True,
    for_counts=True,
    penalised=distributions.POISSON,
    alternatives=("negbin", "quasipoisson"),
    in_scripts=InScripts("poisson", "Poisson", _IN_PYTHON),
)
