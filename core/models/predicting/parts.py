"""Any fit as a list of linear predictors, which for most models has one member."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Mask, Rows
from core.cache import remembered
from core.data.dataset import Dataset
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Expr, Name, call
from core.models.design.blueprint import Blueprint
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.delta import Derived, delta
from core.models.inference.wald import Estimates
from core.models.joint import JointFit
from core.models.spec import ModelSpec

WIDEST = 50.0
"""A logarithm or log odds with a larger standard error is on its way to infinity, if any is."""


def linear_parts(fit: Fit) -> tuple[Fit, ...]:
    return fit.parts if isinstance(fit, JointFit) else (fit,)


def runs_away(fit: Fit) -> bool:
    """Whether the fit stopped with coefficients that are huge, in place of infinite."""
    return fit.separation is None and any(part.unbounded.any() for part in linear_parts(fit))


@remembered
def separated_rows(fit: Fit) -> Mask:
    """Those that separation puts at infinity in some part. A part that is so in every row is
    just a constant there, and does not count."""
    if not runs_away(fit):
        return fit.separation.rows if fit.separation else np.zeros(fit.n, dtype=np.bool_)
    rows = np.zeros(fit.n, dtype=np.bool_)
    for part in (part for part in linear_parts(fit) if part.unbounded.any()):
        variances = part.design.matrix.variances(part.solution.root)
        if not (more := rows | (variances > WIDEST**2)).all():
            rows = more
    return rows


def offset_terms(spec: ModelSpec, blueprint: Blueprint, place: int) -> tuple[Expr, ...]:
    """Of the part at this place. The exposure belongs to the first."""
    exposure = [call("log", Name(spec.exposure))] if spec.exposure and not place else []
    return (*blueprint.offsets, *exposure)


def offset(terms: Sequence[Expr], data: Dataset, rows: Rows = slice(None)) -> Floats | float:
    return sum((as_numbers(evaluate(term, data, rows)) for term in terms), 0.0)


def estimated(fit: Fit, derived: Derived) -> Estimates:
    """The delta method, for gradients that run through the coefficients of each part in turn."""
    if len(parts := linear_parts(fit)) == 1:
        return delta(parts[0], derived)
    ends = np.cumsum([part.design.matrix.width for part in parts])
    values, whitened = derived.values, np.zeros(1)
    with np.errstate(all="ignore"):  # what overflows is absent
        for part, gradients in zip(parts, np.hsplit(derived.gradients, ends[:-1]), strict=True):
            values = delta(part, Derived(values, gradients)).values
            whitened = whitened + np.dot(np.nan_to_num(gradients), covariance(part).root)
        errors = np.linalg.norm(whitened, axis=1)
    errors[~np.isfinite(values + errors)] = np.nan
    return Estimates(values, errors, covariance(parts[0]).df)
