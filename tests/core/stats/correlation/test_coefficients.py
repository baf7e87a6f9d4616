import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from core.stats.correlation.inference import holm, inferred
from core.stats.correlation.variables import Variables

ORACLES = {
    "pearson": stats.pearsonr,
    "spearman": stats.spearmanr,
    "kendall": lambda x, y: stats.kendalltau(x, y, method="asymptotic"),
}


def assert_matches_scipy(columns, method):
    matrix = Variables(list(columns)).correlations(method)
    found = inferred(matrix, method, 0.95)
    for i, j in matrix.pairs:
        shared = ~np.isnan(columns[i] + columns[j])
        x, y = columns[i][shared], columns[j][shared]
        assert matrix.n[i, j] == matrix.n[j, i] == len(x)
        if len(x) < 3 or np.ptp(x) * np.ptp(y) == 0:
            assert np.isnan(matrix.estimate[i, j])
            continue
        expected = ORACLES[method](x, y)
        assert matrix.estimate[j, i] == pytest.approx(expected.statistic, abs=1e-12)
        assert found.p_value[i, j] == pytest.approx(expected.pvalue, rel=1e-8, abs=1e-7)


@pytest.mark.parametrize("method", ORACLES)
@pytest.mark.parametrize(("n", "missing"), [(65, 0), (129, 0.1), (70_001, 0.02)])
def test_every_pair_matches_scipy(method, n, missing):
    rng = np.random.default_rng(n)
    columns = rng.normal(size=(4, n)) + rng.normal(size=n) * 3 / np.sqrt(n)
    columns[2:] = columns[2:].round()
    columns[rng.random(columns.shape) < missing] = np.nan
    assert_matches_scipy(columns, method)


cells = st.integers(0, 4) | st.just(np.nan)


@given(st.lists(st.tuples(cells, cells, cells), max_size=25), st.sampled_from(list(ORACLES)))
def test_small_tables_full_of_ties_and_gaps_match_scipy(rows, method):
    assert_matches_scipy(np.array(rows, dtype=float).reshape(-1, 3).T, method)


def test_covariances_and_limits_match_pandas_and_scipy():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 50)) + rng.normal(size=50)
    x[:5] = np.nan
    matrix = Variables([x, y]).correlations("pearson")
    found = inferred(matrix, "pearson", 0.9)
    assert matrix.covariance[0, 1] == pytest.approx(pd.Series(x).cov(pd.Series(y)))
    limits = stats.pearsonr(x[5:], y[5:]).confidence_interval(0.9)
    assert (found.low[0, 1], found.high[0, 1]) == pytest.approx(tuple(limits))


def exact_r(x, y):
    with mpmath.workdps(60):
        dx, dy = (mpmath.matrix(v.tolist()) - mpmath.fsum(v.tolist()) / len(v) for v in (x, y))
        return float((dx.T * dy)[0] / mpmath.norm(dx) / mpmath.norm(dy))


@pytest.mark.parametrize(("offset", "scale"), [(1e12, 1), (0, 1e200), (0, 1e-200)])
def test_pearson_keeps_its_digits_at_any_offset_and_scale(offset, scale):
    rng = np.random.default_rng(2)
    x, y = offset + scale * (rng.normal(size=(2, 60)) + rng.normal(size=60))
    found = Variables([x, y]).correlations("pearson").estimate[0, 1]
    assert found == pytest.approx(exact_r(x, y), rel=1e-13)


def test_pearson_keeps_its_digits_when_a_pairs_rows_are_far_from_the_rest():
    rng = np.random.default_rng(3)
    x, y = rng.normal(size=(2, 300)) + rng.normal(size=300)
    x[:40] += 1e9
    y[40:] = np.nan
    matrix = Variables([x, y]).correlations("pearson")
    assert matrix.estimate[0, 1] == pytest.approx(exact_r(x[:40], y[:40]), rel=1e-13)
    assert matrix.covariance[0, 1] == pytest.approx(np.cov(x[:40] - 1e9, y[:40])[0, 1])


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("gaps", [0, 20])
def test_a_partial_correlation_has_the_t_of_the_regression_slope(method, gaps):
    rng = np.random.default_rng(4)
    z, a, b = rng.normal(size=200), rng.integers(9, size=200), rng.integers(3, size=200)
    x, y, other = rng.normal(size=(3, 200)) + z + a / 3 - b + rng.normal(size=200)
    y[:gaps] = np.nan
    # The second number and the third factor add nothing, so they must cost no df.
    variables = Variables([x, other, y], [z + 1e6, 2 * z], [b, a, a // 3])
    matrix = variables.correlations(method)
    frame = pd.DataFrame({"x": x, "y": y, "z": z}).dropna()
    frame = frame.rank() if method == "spearman" else frame
    fit = sm.formula.ols("y ~ x + z + C(a) + C(b)", frame.assign(a=a[gaps:], b=b[gaps:])).fit()
    found = inferred(matrix, method, 0.95)
    assert matrix.n[0, 2] - 2 - matrix.controls[0, 2] == fit.df_resid
    assert matrix.n[0, 1] == 200
    assert found.statistic[0, 2] == pytest.approx(fit.tvalues["x"])
    assert found.p_value[0, 2] == pytest.approx(fit.pvalues["x"])


def test_kendalls_partial_tau_follows_its_formula_and_is_not_tested():
    rng = np.random.default_rng(5)
    x, y, z = (rng.normal(size=(3, 80)) + rng.normal(size=80)).round(1)
    xy, xz, yz = (stats.kendalltau(*pair).statistic for pair in [(x, y), (x, z), (y, z)])
    matrix = Variables([x, y], [z]).correlations("kendall")
    assert matrix.estimate[0, 1] == pytest.approx(
        (xy - xz * yz) / np.sqrt((1 - xz**2) * (1 - yz**2))
    )
    assert np.isnan(inferred(matrix, "kendall", 0.95).p_value[0, 1])


@pytest.mark.parametrize("method", ORACLES)
def test_a_column_that_the_controls_explain_has_no_correlation(method):
    y, z = np.random.default_rng(6).normal(size=(2, 40))
    matrix = Variables([3 * z + 0.1, y], [z]).correlations(method)
    assert np.isnan(matrix.estimate[0, 1])
    assert matrix.flat[0, 1]
    assert not matrix.flat[1, 0]


def test_holm_matches_statsmodels_and_skips_absent_tests():
    p_values = np.random.default_rng(7).random(12) ** 4
    adjusted = holm(np.append(np.nan, p_values))
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(
    ("method", "shape", "truth"),
    [
        ("pearson", None, 0.5),
        ("pearson", "partial", 0.5),
        ("spearman", None, 6 / np.pi * np.arcsin(0.25)),
        ("kendall", None, 1 / 3),
        ("kendall", "two-valued", 1 / 3),  # phi of the signs, which is also 2 asin(r) / pi
    ],
)
def test_95_percent_limits_cover_about_95_percent(method, shape, truth):
    rng, covered = np.random.default_rng(8), 0
    for _ in range(2000):
        columns, controls = rng.normal(size=(2, 50)) + rng.normal(size=50), []
        if shape == "partial":
            controls = rng.normal(size=(8, 50))
            columns += controls.sum(axis=0)
        columns = np.sign(columns) if shape == "two-valued" else columns
        matrix = Variables(list(columns), list(controls)).correlations(method)
        found = inferred(matrix, method, 0.95)
        covered += found.low[0, 1] < truth < found.high[0, 1]
    assert 0.925 < covered / 2000 < 0.975
