"""Any fit as a list of linear predictors, which for most models has one member."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Rows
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


def linear_parts(fit: Fit) -> tuple[Fit, ...]:
    return fit.parts if isinstance(fit, JointFit) else (fit,)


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
    for part, gradients in zip(parts, np.hsplit(derived.gradients, ends[:-1]), strict=True):
        values = delta(part, Derived(values, gradients)).values
        whitened = whitened + np.dot(np.nan_to_num(gradients), covariance(part).root)
    errors = np.where(np.isnan(values), np.nan, np.linalg.norm(whitened, axis=1))
    return Estimates(values, errors, covariance(parts[0]).df)
