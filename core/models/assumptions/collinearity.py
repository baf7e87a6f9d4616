"""Variance inflation factors, generalised to terms of several columns (Fox and Monette)."""

import math
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.fit import Fit
from core.stats.triangular import inverse_root, whitener


class Inflation(NamedTuple):
    df: int
    vif: float  # NaN for a term with nothing estimated, or with an unbounded coefficient
    per_column: float  # vif^(1/df), which can be judged like an ordinary VIF


NO_VALUE = math.nan, math.nan


@singledispatch
@remembered
def inflation(fit: Fit) -> list[Inflation]:
    solution, matrix, found = fit.solution, fit.design.matrix, []
    for term, span in enumerate(matrix.spans):
        columns = fit.estimated_columns(term)
        if fit.unsettled[span.start : span.stop].any() or not len(columns):
            found.append(Inflation(len(columns), *NO_VALUE))
        else:
            found.append(of_columns(solution.gram, solution.root, columns, matrix.intercept))
    return found


def of_columns(gram: Floats, root: Floats, columns: Ints, intercept: bool) -> Inflation:
    """The determinant of their covariance, from its `root`, times that of their centred Gram."""
    # Centring last of all leaves a factor's block diagonal, and gives the same determinant.
    order = np.append(columns, 0) if intercept else columns
    own = inverse_root(gram[np.ix_(order, order)], np.zeros(len(order)), len(columns) * intercept)
    scales = whitener(root[columns]).diagonal() * own.diagonal()[: len(columns)]
    if intercept:
        scales[0] *= own[-1, -1] * math.sqrt(gram[0, 0])
    if not scales.all():
        return Inflation(len(columns), *NO_VALUE)
    logarithm = max(-2 * float(np.log(scales).sum()), 0.0)
    vif = math.exp(logarithm) if logarithm < 700 else math.nan
    return Inflation(len(columns), vif, math.exp(logarithm / len(columns)))
