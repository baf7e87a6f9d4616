"""Tests of a linear model's assumptions, on its weighted residuals."""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy

from core.arrays import Floats
from core.cache import remembered
from core.models.fit import Fit
from core.models.kinds import kind_of
from core.models.residuals import linear_predictor, pearson_residuals, root_working_weights
from core.stats import residual_tests
from core.stats.least_squares import fixed_target, least_squares
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed
from core.stats.tails import chi_square_p, joint_test
from core.stats.triangular import inverse_root

_MOST_BASIS_CELLS = 4_000_000


@dataclass(frozen=True)
class Check:
    statistic: float = math.nan
    p_value: float = math.nan
    df: int | None = None
    absent: str = ""  # why the statistic or the p-value is NaN


def _too_little_error(fit: Fit) -> Check | None:
    if fit.is_perfect:
        return Check(absent="A perfect fit leaves no residuals to test.")
    return Check(absent="There are too few rows for this test.") if fit.df_residual < 2 else None


@remembered
def breusch_pagan(fit: Fit) -> Check:
    """Koenker's form: n R² of the squared residuals on the predictors."""
    if absent := _too_little_error(fit):
        return absent
    squares = pearson_residuals(fit) ** 2 * (fit.n / fit.deviance) - 1
    explained, df = _regressed_on_predictors(fit, squares)
    if df == 0:
        return Check(absent="This test needs a predictor.")
    if (total := float(np.dot(squares, squares))) < 1e-20 * fit.n:
        return Check(absent="All residuals are the same size.")
    statistic = fit.n * explained / total
    return Check(statistic, chi_square_p(statistic, df), df)


def _regressed_on_predictors(fit: Fit, centred: Floats) -> tuple[float, int]:
    """The sum of squares that they explain, unweighted and with an intercept, and its df."""
    matrix, aliased = fit.design.matrix, fit.solution.aliased
    if matrix.intercept and fit.design.weights is None and not kind_of(fit.spec):
        effects = np.dot(matrix.cross(centred), fit.solution.root)
        return float(np.dot(effects, effects)), fit.rank - 1
    if not matrix.intercept:
        matrix = Matrix.near_its_mean(matrix.terms, True, matrix.rows)
        aliased = np.append(False, aliased)
    found = least_squares(matrix, fixed_target(centred), aliased=aliased)
    return max(found.total_ss - found.residual_ss, 0.0), found.rank - 1


@remembered
def reset(fit: Fit) -> Check:
    """Ramsey's test: do the squares and cubes of the fitted values add anything?"""
    if absent := _too_little_error(fit):
        return absent
    design, eta, residuals = fit.design, linear_predictor(fit), pearson_residuals(fit)
    roots = np.broadcast_to(root_working_weights(fit), fit.n)
    values = design.less_offset(eta)
    # About their mean, the powers span the same space as before, but far more stably.
    centre = values.mean() if design.matrix.intercept else 0.0
    unit = max(values.max() - centre, centre - values.min()) or 1.0

    def visit(block: Block) -> tuple[Floats, Floats, Floats]:
        own, scaled = roots[block.span], (values[block.span] - centre) / unit
        powers = scaled * scaled * own * [np.ones(len(own)), scaled]
        crossed = block.cross(powers * own)
        return crossed, np.dot(powers, powers.T), np.dot(powers, residuals[block.span])

    crossed, whole, scores = summed(design.matrix.sweep(visit))
    shared = np.dot(fit.solution.root.T, crossed)
    new = inverse_root(whole - np.dot(shared.T, shared), 1e-11 * whole.diagonal())
    if (df := int(np.count_nonzero(new.diagonal()))) == 0:
        return Check(absent="The model already fits every pattern of its fitted values.")
    gain = float(np.sum(np.dot(scores, new) ** 2))
    if (left := fit.df_residual - df) < 1:
        return Check(absent="There are too few rows for this test.")
    if fit.deviance - gain < 1e-10 * fit.deviance:
        return Check(p_value=0.0, df=df, absent="A curve would fit these rows exactly.")
    return Check(*joint_test(gain * left / (fit.deviance - gain), df, left), df)


@remembered
def shapiro_wilk(fit: Fit) -> Check:
    if fit.n > residual_tests.MOST_SHAPIRO_ROWS:
        return Check(absent="Shapiro-Wilk is not defined above 5,000 rows: read the Q-Q plot.")
    if absent := _too_little_error(fit):
        return absent
    if fit.n < 3 or not np.ptp(pearson_residuals(fit)):
        return Check(absent="The residuals vary too little for this test.")
    return Check(*residual_tests.shapiro_wilk(pearson_residuals(fit)))


@remembered
def durbin_watson(fit: Fit) -> Check:
    if absent := _too_little_error(fit):
        return absent
    matrix, order = fit.design.matrix, fit.design.time_order()
    in_time = slice(None) if order is None else order
    check = Check(residual_tests.durbin_watson(pearson_residuals(fit)[in_time]))
    if fit.n * matrix.width <= _MOST_BASIS_CELLS:
        root = fit.solution.root[:, fit.solution.root.any(axis=0)]
        basis = (matrix.times(root) * root_working_weights(fit))[:, in_time]
        return replace(check, p_value=residual_tests.durbin_watson_p(check.statistic, basis))
    if matrix.width > 0.1 * math.sqrt(fit.n):  # the design could move the mean by 0.1 SD or more
        return replace(check, absent="With this many coefficients, judge by the statistic alone.")
    p_value = float(scipy.special.ndtr((check.statistic - 2) * math.sqrt(fit.n) / 2))
    return replace(check, p_value=p_value)
