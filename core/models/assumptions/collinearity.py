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
    own = gram[np.ix_(columns, columns)]
    if intercept:
        own -= np.outer(gram[0, columns], gram[0, columns]) / gram[0, 0]
    scales = whitener(root[columns]).diagonal() * inverse_root(own, np.zeros(len(own))).diagonal()
    if not scales.all():
        return Inflation(len(columns), *NO_VALUE)
    logarithm = max(-2 * float(np.log(scales).sum()), 0.0)
    vif = math.exp(logarithm) if logarithm < 700 else math.nan
    return Inflation(len(columns), vif, math.exp(logarithm / len(columns)))
