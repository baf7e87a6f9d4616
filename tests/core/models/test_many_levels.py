"""Tests of terms with many levels, against least squares on the expanded design."""

import numpy as np
import pandas as pd
import pytest

from core.models.inference import squares
from core.models.inference.hypotheses import term_tests, type_two_columns
from tests.modelling import fit_of, simulated


@pytest.mark.parametrize("rows", [600, 110])  # in 110, some levels have too few rows for a slope
def test_the_rest_of_the_columns_give_the_type_two_tests(rows, monkeypatch):
    monkeypatch.setattr(squares, "_MANY_COLUMNS", 40)
    frame = simulated(rows, levels=50)
    frame.loc[frame.index[:12], "g"] = "g0000"
    fit = fit_of(frame, "y ~ b + a * g", weights="w")
    assert fit.aliased.any() == (rows == 110)
    assert squares.loss_by_squares(fit, type_two_columns(fit)[1][0])

    levels, roots = pd.get_dummies(frame.g, dtype=float), np.sqrt(frame.w.to_numpy())
    one, slopes = np.ones(rows), levels.mul(frame.a, axis=0)

    def left(*columns):
        design = np.column_stack(columns) * roots[:, None]
        coefficients, _, rank, _ = np.linalg.lstsq(design, frame.y * roots, rcond=1e-10)
        return np.array([np.sum((frame.y * roots - design @ coefficients) ** 2), -rank])

    full, main = left(frame.b, levels, slopes), left(frame.a, frame.b, levels)
    rises = [
        left(levels, slopes) - full,
        left(frame.b, levels) - main,
        left(one, frame.a, frame.b) - main,
        main - full,
    ]
    for test, (rise, df) in zip(term_tests(fit), rises, strict=True):
        assert test.df == df
        assert test.statistic == pytest.approx(rise / df / (full[0] / (rows + full[1])), rel=1e-7)
