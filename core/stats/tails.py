"""Tail areas and quantiles. Infinite degrees of freedom turn t into z, and F into chi-square."""

import math

import numpy as np
import scipy

from core.arrays import Floats

Z_95 = 1.959963984540054


def two_sided_p(statistics: Floats, df: float | Floats) -> Floats:
    return 2 * np.asarray(scipy.special.stdtr(df, -np.abs(statistics)), dtype=np.float64)


def critical_value(level: float, df: float) -> float:
    return float(critical_values(level, df))


def critical_values(level: float, df: float | Floats) -> Floats:
    return -np.asarray(scipy.special.stdtrit(df, (1 - level) / 2), dtype=np.float64)


def chi_square_p(statistic: float, df: float) -> float:
    return float(scipy.special.chdtrc(df, statistic))


def joint_test(chi_square: float, df: float, residual_df: float) -> tuple[float, float]:
    """The statistic as it is reported, chi-square or F, and its p-value."""
    if df < 1:
        return math.nan, math.nan
    if math.isinf(residual_df):
        return chi_square, chi_square_p(chi_square, df)
    return chi_square / df, float(scipy.special.fdtrc(df, residual_df, chi_square / df))
