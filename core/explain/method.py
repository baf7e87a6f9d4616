"""The sentences that say how a model was fitted."""

from core.models.covariance import covariance
from core.models.fit import Fit
from core.report.formatting import number


def percent(level: float) -> str:
    return f"{number(100 * level)}%"


def method(fit: Fit) -> str:
    spec = fit.spec
    if fit.family.least_squares:
        how = f"Least squares, weighted by “{spec.weights}”" if spec.weights else "Least squares"
    else:
        weights = f", weighted by “{spec.weights}”" if spec.weights else ""
        how = f"{fit.family.title} model with the {fit.link.name} link{weights}"
    return f"{how}. {errors_used(fit)}"


def errors_used(fit: Fit) -> str:
    return f"Standard errors are {covariance(fit).description}."
