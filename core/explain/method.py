"""The sentences that say how a model was fitted."""

from functools import singledispatch

from core.explain.filling import filling_caveat
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.kinds import words_for
from core.report.formatting import paragraph

_NOT_LOGISTIC = ("Logistic (binomial)", "Binomial")


@singledispatch
def method(fit: Fit) -> str:
    return plain_method(fit)


def plain_method(fit: Fit, clause: str = "") -> str:
    if fit.family.least_squares:
        return f"Least squares{weighted_by(fit)}{clause}. {errors_used(fit)}"
    title = fit.family.title if fit.link.gives_ratios else fit.family.title.replace(*_NOT_LOGISTIC)
    how = f"{title} model with the {fit.link.name} link{weighted_by(fit)}{clause}"
    if fit.spec.firth:
        how += ", fitted by Firth's method (Jeffreys' penalty)"
    return paragraph(f"{how}.", outcome_roles(fit), errors_used(fit))


def weighted_by(fit: Fit) -> str:
    return f", weighted by “{fit.spec.weights}”" if fit.spec.weights else ""


def outcome_roles(fit: Fit) -> str:
    spec, name, outcome = fit.spec, fit.design.outcome_name, fit.design.outcome
    if outcome.event is not None:
        return f"The event is “{name}” = “{outcome.event}”, against “{outcome.other}”."
    if spec.trials:
        return f"“{name}” counts events out of “{spec.trials}” trials."
    return f"Rates are per unit of “{spec.exposure}”." if spec.exposure else ""


def ratio_name(fit: Fit) -> str | None:
    """What exp(coefficient) is called, where it means something."""
    if not fit.link.gives_ratios:
        return None
    if fit.family.takes_event or fit.family.has_levels:
        return "Odds ratio"
    return "Rate ratio" if fit.family.for_counts else "Ratio of means"


def pseudo_r_squared_name(fit: Fit) -> str:
    of_levels = fit.design.outcome.event is not None or fit.family.has_levels
    return words_for(fit.spec).r_squared or ("McFadden's R²" if of_levels else "Deviance R²")


def share_name(fit: Fit) -> str:
    """What the model's R², or its stand-in, is called."""
    if not fit.family.least_squares:
        return pseudo_r_squared_name(fit)
    return words_for(fit.spec).r_squared or "R²"


def errors_used(fit: Fit) -> str:
    if fit.no_inference:
        return fit.no_inference
    return (
        f"Standard errors are {covariance(fit).description}. {filling_caveat(fit.design)}".strip()
    )
