"""The two parts as they are reported: each reads like a plain model, and is tested in the whole."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.cache import remembered
from core.explain.method import method
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import term_tests
from core.models.inference.joint import part_tests
from core.models.inference.particulars import Particular, equations, particulars
from core.models.inference.wald import Test
from core.models.joint import PartFit, fields_of
from core.models.zeros.fit import ZerosFit
from core.stats.distributions import POISSON
from core.stats.zeros.mixtures import chance


@dataclass(frozen=True, eq=False, kw_only=True)
class ReportedPart(PartFit):
    within: ZerosFit
    fitted: PartFit  # the same part, as the whole model holds it
    meaning: str


def reported_parts(fit: ZerosFit) -> tuple[ReportedPart, ReportedPart]:
    """The count's and the zeros'. They are not kept on the fit, to which they refer."""
    kind, name, design = fit.kind, fit.design.outcome_name, fit.zero_part.design
    count = ReportedPart(
        **fields_of(replace(fit.count_part, distribution=POISSON)),
        within=fit,
        fitted=fit.count_part,
        meaning=method(fit),
    )
    outcome = replace(design.outcome, values=chance(fit.linear[1]), event=kind.state, other="not")
    zero = ReportedPart(
        **fields_of(replace(fit.zero_part, design=replace(design, outcome=outcome))),
        within=fit,
        fitted=fit.zero_part,
        meaning=f"A logistic model of whether “{name}” is {kind.state}. An odds ratio "
        f"{kind.more_zeros} 1 means more zeros.",
    )
    return count, zero


def theta_of(fit: ZerosFit) -> Particular | None:
    """None for a Poisson model, and NaN if it has no finite estimate."""
    if (theta := fit.distribution.theta) is None:
        return None
    if fit.maximum.unbounded[-1]:
        return Particular("Theta", math.nan)
    return Particular("Theta", theta, theta * float(np.linalg.norm(covariance(fit.parts[2]).root)))


@particulars.register
def _particulars(fit: ZerosFit) -> list[Particular]:
    return [theta] if (theta := theta_of(fit)) else []


@equations.register
def _equations(fit: ZerosFit) -> dict[str, Fit]:
    return dict(zip(("", f"Odds of {fit.kind.event}"), reported_parts(fit), strict=True))


@term_tests.register
def _term_tests(part: ReportedPart) -> list[Test]:
    whole = part.within
    return term_tests(whole) if part.fitted is whole.count_part else _zero_tests(whole)


@remembered
def _zero_tests(fit: ZerosFit) -> list[Test]:
    return part_tests(fit, fit.zero_part)
