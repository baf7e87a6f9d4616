"""Least squares."""

from core.models import linear, outcome
from core.models.families.record import Family, InScripts
from core.stats import distributions

FAMILY = Family(
    "gaussian",
    "Linear",
    "For a measured amount.",
    ("identity",),
    outcome.numeric_outcome,
    linear.fit_linear,
    linear.normal_log_likelihood,
    free_dispersion=True,
    extra_parameters=1,
    least_squares=True,
    penalised=distributions.NORMAL,
    in_scripts=InScripts("gaussian", "Gaussian", "log_likelihood = model.llf"),
)
