"""The measures of a model of levels that differ from any other joint model's."""

import numpy as np

from core.models.design.cases import case_count, level_totals
from core.models.inference.joint import refitted_null_deviance
from core.models.inference.measures import Criteria, criteria, null_deviance
from core.models.levels.fit import LevelFit


@criteria.register
def _criteria(fit: LevelFit) -> Criteria:
    """BIC counts the cases that weights stand for, so a table of counts has that of its cases."""
    return Criteria.of(fit.maximum.log_likelihood, fit.parameter_count, case_count(fit.design))


@null_deviance.register
def _null_deviance(fit: LevelFit) -> float:
    """Intercepts alone give each level its share of the rows, which needs no fitting."""
    if fit.design.offset is not None or not fit.design.matrix.intercept:
        return refitted_null_deviance(fit)
    totals = level_totals(fit.design)
    return float(-2 * np.dot(totals, np.log(totals / totals.sum())))
