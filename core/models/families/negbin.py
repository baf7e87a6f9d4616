"""Counts whose variance is mean + mean² / theta."""

from dataclasses import replace

from core.models import generalised
from core.models.families import poisson
from core.models.families.record import InScripts
from core.stats import distributions

_IN_PYTHON = """\
theta = 1 / family.alpha
log_likelihood = weights @ stats.nbinom.logpmf(y, theta, theta / (theta + mu))"""

FAMILY = replace(
    poisson.FAMILY,
    name="negbin",
    title="Negative binomial",
    help="For counts that vary more than a Poisson allows, and the more so the larger they are.",
    estimate=generalised.fit_negative_binomial,
    distribution=lambda _: distributions.negative_binomial(1.0),
    extra_parameters=1,
    takes_firth=False,
    penalised=None,
    alternatives=("poisson",),
    in_scripts=InScripts("mgcv::nb", "NegativeBinomial", _IN_PYTHON),
)
