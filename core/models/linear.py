"""The linear model: least squares, and the normal likelihood."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from core.models.design.building import Design
from core.models.fit import Fit
from core.stats.distributions import NORMAL
from core.stats.least_squares import fixed_target, least_squares
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family

_SMALL_CELLS, _NARROW = 20_000, 40
_WIDE = 200


def fit_linear(design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
    matrix = design.matrix
    y = design.less_offset(design.y)
    origin = float(y[:: max(1, len(y) // 512)].mean()) if matrix.intercept else 0.0
    # Exactness costs a small problem a millisecond, and a wide one seconds.
    small = matrix.row_count * matrix.width <= _SMALL_CELLS and matrix.width <= _NARROW
    spare_digits = 7 if near or matrix.width > _WIDE else 0 if small else 4
    solution = least_squares(
        matrix, fixed_target(y, design.weights), origin=origin, spare_digits=spare_digits
    )
    return Fit(design, family, link, NORMAL, solution, solution.residual_ss)


def normal_log_likelihood(fit: Fit) -> float:
    return weights_term(fit.design) + likelihood_of_squares(fit.deviance, fit.n)


def weights_term(design: Design) -> float:
    """What the weights add to the log-likelihood, whatever the fit."""
    return 0.0 if design.weights is None else float(np.log(design.weights).sum()) / 2


def likelihood_of_squares(residual_ss: float, rows: int) -> float:
    return -rows * (math.log(2 * math.pi * residual_ss / rows) + 1) / 2
