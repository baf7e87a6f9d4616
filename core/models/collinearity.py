"""Variance inflation factors, generalised to terms of several columns (Fox and Monette)."""

import math
from typing import NamedTuple

import numpy as np

from core.cache import remembered
from core.models.fit import Fit
from core.stats.triangular import inverse_root, whitener


class Inflation(NamedTuple):
    df: int
    vif: float  # NaN for a term with nothing estimated, or with an unbounded coefficient
    per_column: float  # vif^(1/df), which can be judged like an ordinary VIF


@remembered
def inflation(fit: Fit) -> list[Inflation]:
    """A term's VIF is the determinant of its covariance times that of its centred Gram matrix."""
    gram, found = fit.solution.gram, []
    for term in range(len(fit.spec.main.terms)):
        columns, span = fit.estimated_columns(term), fit.design.matrix.spans[term]
        if fit.unsettled[span.start : span.stop].any() or not len(columns):
            found.append(Inflation(len(columns), math.nan, math.nan))
            continue
        own = gram[np.ix_(columns, columns)]
        if fit.design.matrix.intercept:
            own -= np.outer(gram[0, columns], gram[0, columns]) / gram[0, 0]
        scales = whitener(fit.solution.root[columns]).diagonal()
        scales = scales * inverse_root(own, np.zeros(len(own))).diagonal()
        if not scales.all():
            found.append(Inflation(len(columns), math.nan, math.nan))
            continue
        logarithm = max(-2 * float(np.log(scales).sum()), 0.0)
        vif = math.exp(logarithm) if logarithm < 700 else math.nan
        found.append(Inflation(len(columns), vif, math.exp(logarithm / len(columns))))
    return found
