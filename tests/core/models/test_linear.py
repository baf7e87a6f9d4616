"""The linear model against statsmodels and scipy."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats import diagnostic
from statsmodels.stats.stattools import durbin_watson

from core.models import residuals
from core.models.assumptions import checks
from core.models.assumptions.collinearity import inflation
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.measures import adjusted_r_squared, criteria
from core.models.inference.wald import coefficients
from core.models.predicting.prediction import predict
from core.models.spec import Errors
from core.stats.residual_tests import shapiro_wilk
from tests.frames import dataset_of
from tests.modelling import fit_of, simulated

FORMULAS = ["y ~ a", "y ~ a + b + g", "y ~ a * g + b:c", "y ~ g * h", "y ~ 0 + g + a", "y ~ g/a"]


def in_our_order(fit, values):
    named = {frozenset(name.replace("[T.", "[").split(":")): v for name, v in values.items()}
    names = (p.name.replace("(Intercept)", "Intercept") for p in fit.parameters)
    return [named[frozenset(name.split(":"))] for name in names]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("levels", [4, 45], ids=["dense", "sparse"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_coefficients_and_rows(formula, levels, weights):
    frame = simulated(1500, levels=levels)
    frame.loc[::17, "y"] = np.nan
    fit = fit_of(frame, formula, weights=weights)
    frame = frame.dropna()
    oracle = smf.wls(formula, frame, weights=frame.w if weights else 1.0).fit()
    found = coefficients(fit)
    assert_allclose(found.values, in_our_order(fit, oracle.params), 1e-8, 1e-10)
    assert_allclose(found.errors, in_our_order(fit, oracle.bse), 1e-9)
    assert_allclose(found.p_values(), in_our_order(fit, oracle.pvalues), 1e-6)
    assert_allclose(found.limits(0.9)[0], in_our_order(fit, oracle.conf_int(0.1)[0]), 1e-7)
    assert_allclose(residuals.fitted(fit), oracle.fittedvalues, 1e-8, 1e-9)
    assert criteria(fit).aic == pytest.approx(oracle.aic + 2)
    basis = np.linalg.qr(oracle.model.wexog).Q
    assert_allclose(residuals.leverage(fit), (basis**2).sum(axis=1), 1e-8)


def test_influence_and_overall_fit():
    frame = simulated(60)
    fit, oracle = fit_of(frame, "y ~ a + b + g"), smf.ols("y ~ a + b + g", frame).fit()
    influence = oracle.get_influence()
    assert_allclose(residuals.standardised_residuals(fit), influence.resid_studentized_internal)
    assert_allclose(residuals.studentised_residuals(fit), influence.resid_studentized_external)
    assert_allclose(residuals.cooks_distance(fit), influence.cooks_distance[0])
    assert_allclose(overall_test(fit)[:3], (5, oracle.fvalue, oracle.f_pvalue))
    assert adjusted_r_squared(fit) == pytest.approx(oracle.rsquared_adj)


@pytest.mark.parametrize("levels", [4, 45])
def test_type_two_tests_are_differences_between_refits(levels):
    frame = simulated(900, levels=levels)
    frame["within"] = np.cos(frame.g.str[1:].astype(int))  # the levels of g hold all of it

    def rss(right):
        oracle = smf.ols(f"y ~ {right}", frame).fit()
        return np.array([oracle.ssr, oracle.df_resid])

    full = rss("g + a * h")
    pairs = {
        0: ("g + a * h", "within + a * h"),
        2: ("g + a + h", "g + h"),
        3: ("g + a + h", "g + a"),
        4: ("g + a * h", "g + a + h"),
    }
    tests = term_tests(fit_of(frame, "y ~ g + within + a * h"))
    assert tests[1].df == 0
    for term, (larger, smaller) in pairs.items():
        gain, df = rss(smaller) - rss(larger)
        assert tests[term][:2] == pytest.approx((df, gain / df / (full[0] / full[1])))


@pytest.mark.parametrize("levels", [4, 45])
@pytest.mark.parametrize(
    ("errors", "options"),
    [
        *((Errors(kind), {"cov_type": kind}) for kind in ("HC0", "HC1", "HC2", "HC3")),
        (Errors("hac", lags=3), {"cov_type": "HAC", "maxlags": 3, "use_correction": True}),
        (Errors("cluster", "cluster"), {"cov_type": "cluster"}),
    ],
)
def test_robust_errors(errors, options, levels, monkeypatch):
    monkeypatch.setattr("core.stats.sweep._MOST_ROWS", 97)  # clusters and lags cross the blocks
    frame = simulated(800, levels=levels)
    frame["cluster"] = np.random.default_rng(3).integers(60, size=800) // 2.5 % 17
    if errors.cluster:
        options = {**options, "groups": frame.cluster.astype(int).to_numpy()}
    fit = fit_of(frame, "y ~ a + b + g", errors=errors)
    plain = smf.ols("y ~ a + b + g", frame).fit()
    oracle = plain.get_robustcov_results(use_t=True, **options)
    for ours, theirs in (
        (coefficients(fit).errors, "bse"),
        (coefficients(fit).p_values(), "pvalues"),
    ):
        named = pd.Series(getattr(oracle, theirs), plain.params.index)
        assert_allclose(ours, in_our_order(fit, named), 1e-7)
    assert term_tests(fit)[0].statistic == pytest.approx(oracle.f_test("a = 0").fvalue)
    assert np.isnan(term_tests(fit)[2].statistic) == bool(errors.cluster and levels > 17)


def test_the_bootstrap_is_seeded_and_near_the_sandwich():
    frame = simulated(400)
    first, second = (
        coefficients(fit_of(frame, "y ~ a + b", errors=Errors("bootstrap", resamples=600))).errors
        for _ in range(2)
    )
    assert first.tolist() == second.tolist()
    assert_allclose(first, smf.ols("y ~ a + b", frame).fit(cov_type="HC0").bse, 0.12)


def test_generalised_vif_is_a_ratio_of_determinants():
    frame = simulated(200)
    frame["a"] += frame.g.str[1:].astype(int)
    correlations = np.corrcoef(smf.ols("y ~ g + a + b", frame).exog[:, 1:].T)
    det = np.linalg.det
    expected = det(correlations[:3, :3]) * det(correlations[3:, 3:]) / det(correlations)
    assert inflation(fit_of(frame, "y ~ g + a + b"))[0].vif == pytest.approx(expected)


def test_checks():
    frame = simulated(150)
    fit, oracle = fit_of(frame, "y ~ a + c + g"), smf.ols("y ~ a + c + g", frame).fit()
    spread = diagnostic.het_breuschpagan(oracle.resid, oracle.model.exog)
    curve = diagnostic.linear_reset(oracle, power=3, use_f=True)
    assert_allclose(
        (checks.breusch_pagan(fit).statistic, checks.breusch_pagan(fit).p_value), spread[:2]
    )
    assert_allclose(
        (checks.reset(fit).statistic, checks.reset(fit).p_value), (curve.fvalue, curve.pvalue)
    )
    assert checks.durbin_watson(fit).statistic == pytest.approx(durbin_watson(oracle.resid))
    assert checks.reset(fit_of(frame, "y ~ g")).absent


@pytest.mark.parametrize("rows", [15, 140])
def test_durbin_watson_p_agrees_with_simulation(rows):
    frame = simulated(rows).assign(time=np.arange(rows))
    check = checks.durbin_watson(fit_of(frame, "y ~ a + time"))
    basis = np.linalg.qr(np.c_[np.ones(rows), frame.a, frame.time]).Q
    noise = np.random.default_rng(0).normal(size=(rows, 40_000))
    null = durbin_watson(noise - basis @ (basis.T @ noise))
    assert check.p_value == pytest.approx(np.mean(null < check.statistic), abs=0.01)


@pytest.mark.parametrize("rows", [3, 4, 5, 6, 11, 12, 300, 5000])
def test_shapiro_wilk(rows):
    values = np.random.default_rng(rows).standard_t(30, rows)
    assert_allclose(shapiro_wilk(values), scipy.stats.shapiro(values), 1e-4)


def test_predictions_replay_what_was_learnt():
    frame, new = simulated(), simulated(12, seed=5)
    new[["a", "c"]] = frame[["a", "c"]].quantile(np.linspace(0.1, 0.9, 12)).to_numpy()
    fit = fit_of(frame, "y ~ bs(a, 5) + center(b) * g + poly(c, 2)")
    oracle = smf.ols("y ~ bs(a, df=5) + b * g + c + I(c**2)", frame).fit()
    expected = oracle.get_prediction(new).summary_frame()
    found = predict(fit, dataset_of(new))
    assert_allclose(found.linear.values, expected["mean"])
    assert_allclose(found.linear.limits(0.95)[0], expected.mean_ci_lower)
    assert_allclose(found.new_row.limits(0.95)[1], expected.obs_ci_upper)


def test_a_natural_spline_spans_the_truncated_power_basis():
    frame = simulated()
    knots = np.quantile(frame.a, [0, 1 / 3, 2 / 3, 1])

    def basis(x):
        cubes = np.maximum(x[:, None] - knots, 0) ** 3
        d = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        return np.c_[np.ones(len(x)), x, d[:, :-1] - d[:, -1:]]

    x = np.linspace(-5, 25, 13)
    expected = basis(x) @ np.linalg.lstsq(basis(frame.a.to_numpy()), frame.y)[0]
    found = predict(fit_of(frame, "y ~ ns(a, 3)"), dataset_of(pd.DataFrame({"a": x})))
    assert_allclose(found.linear.values, expected)
    assert found.outside["a"].tolist() == ((x < knots[0]) | (x > knots[-1])).tolist()


def test_one_bad_row_costs_only_itself():
    frame = simulated().assign(twice=lambda f: 2 * f.a)
    new = frame.head(5).copy()
    new.loc[0, "g"], new.loc[1, "c"], new.loc[2, "a"], new.loc[3, "twice"] = "new", 0, np.nan, 1
    found = predict(fit_of(frame, "y ~ a + twice + log(c) + g"), dataset_of(new))
    assert np.isnan(found.linear.values).tolist() == [True] * 4 + [False]
    reasons = {int(np.flatnonzero(rows)[0]): reason for reason, rows in found.faults.items()}
    for row, word in enumerate(["“new”", "log(c)", "“a”", "combination"]):
        assert word in reasons[row]
