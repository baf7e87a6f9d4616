import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from core.errors import UserError
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.limits import coefficient_limits
from core.models.inference.measures import criteria, null_deviance, pseudo_r_squared
from core.models.inference.nesting import nested_test
from core.models.inference.wald import coefficients
from core.models.residuals import cooks_distance, dispersion, leverage, quantile_residuals
from core.models.spec import Errors
from core.options import Model
from tests.modelling import fit_of, report_of, spec_of
from tests.outcomes import with_outcomes

pytestmark = pytest.mark.filterwarnings("ignore:The .* link function does not respect")

FRAME = with_outcomes()
LINKS = {
    "logit": sm.families.links.Logit,
    "probit": sm.families.links.Probit,
    "cloglog": sm.families.links.CLogLog,
    "log": sm.families.links.Log,
    "identity": sm.families.links.Identity,
    "inverse": sm.families.links.InversePower,
}
KINDS = {
    "binomial": sm.families.Binomial,
    "poisson": sm.families.Poisson,
    "gamma": sm.families.Gamma,
}
CASES = [
    *(("yes", "binomial", link) for link in ("logit", "probit", "cloglog")),
    *(("count", "poisson", link) for link in ("log", "identity")),
    ("wide", "quasipoisson", "log"),
    *(("cost", "gamma", link) for link in ("log", "inverse", "identity")),
]


def oracle_of(formula, family, link, frame=FRAME, **options):
    kind = KINDS[family.removeprefix("quasi")](LINKS[link]())
    scale = "X2" if family.startswith("quasi") else None
    return smf.glm(formula, frame, family=kind, **options).fit(
        tol=1e-13, tol_criterion="params", scale=scale
    )


def in_our_order(fit, values):
    return values[
        [p.name.replace("[", "[T.").replace("(Intercept)", "Intercept") for p in fit.parameters]
    ]


@pytest.mark.parametrize(("y", "family", "link"), CASES)
def test_fits_and_type_two_tests_agree_with_statsmodels(y, family, link):
    fit = fit_of(FRAME, f"{y} ~ b + a * h", family=family, link=link)
    oracle = oracle_of(f"{y} ~ b + a * h", family, link)
    assert_allclose(fit.estimates, in_our_order(fit, oracle.params), rtol=1e-6)
    assert_allclose(coefficients(fit).errors, in_our_order(fit, oracle.bse), rtol=1e-6)
    assert_allclose(dispersion(fit), oracle.scale, rtol=1e-7)
    influence = oracle.get_influence(observed=False)
    assert_allclose(leverage(fit), influence.hat_matrix_diag, rtol=1e-5)
    assert_allclose(cooks_distance(fit), influence.cooks_distance[0], rtol=1e-5)

    def deviance(right):
        return oracle_of(f"{y} ~ {right}", family, link).deviance

    full, additive = oracle.deviance, deviance("b + a + h")
    rises = [deviance("a * h") - full, deviance("b + h") - additive, deviance("b + a") - additive]
    rises = np.array([*rises, additive - full, deviance("1") - full])
    divisor = oracle.scale * np.array([1, 1, 2, 2, 6]) if fit.family.free_dispersion else 1
    found = [test.statistic for test in (*term_tests(fit), overall_test(fit))]
    assert_allclose(found, rises / divisor, rtol=1e-6)


@pytest.mark.parametrize(("y", "family", "link"), CASES)
def test_the_deviance_at_a_profile_limit_has_risen_by_the_critical_value(y, family, link):
    fit = fit_of(FRAME, f"{y} ~ a + b", family=family, link=link)
    columns = {"Intercept": (0, "0 + a + b", 1.0 + 0 * FRAME.a), "b": (2, "a", FRAME.b)}
    for column, others, values in columns.values():
        for limits in coefficient_limits(fit, 0.9, "profile"):
            held = oracle_of(f"{y} ~ {others}", family, link, offset=limits[column] * values)
            rise = (held.deviance - fit.deviance) / dispersion(fit)
            assert rise == pytest.approx(stats.chi2.ppf(0.9, 1), rel=1e-6)


def test_mcfaddens_r_squared_and_the_criteria():
    fit, oracle = (
        fit_of(FRAME, "yes ~ a + g", family="binomial"),
        smf.logit("yes ~ a + g", FRAME).fit(disp=0),
    )
    assert_allclose(
        [pseudo_r_squared(fit), *criteria(fit)],
        [oracle.prsquared, oracle.llf, oracle.aic, oracle.bic],
    )


def test_events_of_trials_and_the_null_deviance_of_rates():
    fit = fit_of(FRAME, "events ~ a", family="binomial", trials="trials")
    oracle = oracle_of("events + I(trials - events) ~ a", "binomial", "logit")
    assert_allclose([*fit.estimates, criteria(fit).aic], [*oracle.params, oracle.aic])
    rates = fit_of(FRAME, "count ~ a", family="poisson", exposure="w")
    constant = oracle_of("count ~ 1", "poisson", "log", exposure=FRAME.w)
    assert null_deviance(rates) == pytest.approx(constant.deviance)


@pytest.mark.parametrize(
    ("y", "family"),
    [("yes", "binomial"), ("count", "poisson"), ("wide", "negbin"), ("cost", "gamma")],
)
def test_a_weight_of_two_is_the_row_twice(y, family):
    weighted = fit_of(FRAME, f"{y} ~ a + h", family=family, weights="k")
    repeated = fit_of(FRAME.loc[FRAME.index.repeat(FRAME.k)], f"{y} ~ a + h", family=family)
    for measure in (
        lambda f: f.estimates,
        lambda f: criteria(f).aic,
        pseudo_r_squared,
        null_deviance,
    ):
        assert_allclose(measure(weighted), measure(repeated), rtol=1e-6)


def test_the_negative_binomial_agrees_with_statsmodels():
    fit = fit_of(FRAME, "wide ~ a + b", family="negbin", exposure="w")
    model = smf.negativebinomial("wide ~ a + b", FRAME, exposure=FRAME.w)
    oracle = model.fit(model.fit(disp=0, maxiter=200).params, method="newton", disp=0)
    assert_allclose([*fit.estimates, 1 / fit.distribution.theta], oracle.params, rtol=1e-6)
    assert_allclose(criteria(fit), [oracle.llf, oracle.aic, oracle.bic])
    smaller = smf.negativebinomial("wide ~ a", FRAME, exposure=FRAME.w).fit(disp=0, maxiter=200)
    test = nested_test(fit_of(FRAME, "wide ~ a", family="negbin", exposure="w"), fit)
    assert test.statistic == pytest.approx(2 * (oracle.llf - smaller.llf), rel=1e-5)


def test_a_theta_that_runs_off_is_said_to_be_infinite():
    model = Model(spec_of(FRAME, "trials ~ a", family="negbin"))
    frame = FRAME.assign(trials=FRAME.k + 3)
    report = report_of(frame, model)
    assert report.table("summary")["theta"] == [math.inf]
    assert "theta_infinite" in [block.code for block in report.blocks if hasattr(block, "code")]
    expected = oracle_of("trials ~ a", "poisson", "log", frame).params
    assert_allclose(report.table("coefficients")["estimate"], expected)


@pytest.mark.parametrize(
    ("errors", "options", "factor"),
    [
        (Errors("HC0"), {"cov_type": "HC0"}, 1),
        (
            Errors("cluster", "trials"),
            {"cov_type": "cluster", "cov_kwds": {"groups": FRAME.trials}},
            197 / 199,
        ),
        (Errors("hac", lags=3), {"cov_type": "HAC", "cov_kwds": {"maxlags": 3}}, 200 / 197),
    ],
)
def test_robust_errors_bring_wald_tests_and_limits(errors, options, factor):
    fit = fit_of(FRAME, "wide ~ a + b", family="poisson", errors=errors)
    oracle = smf.glm("wide ~ a + b", FRAME, family=sm.families.Poisson()).fit(**options)
    expected = oracle.bse * math.sqrt(factor)
    assert_allclose(coefficients(fit).errors, expected, rtol=1e-6)
    chi_square = (oracle.params.b / expected.b) ** 2
    assert term_tests(fit)[1].statistic == pytest.approx(chi_square)
    smaller = fit_of(FRAME, "wide ~ a", family="poisson", errors=errors)
    assert nested_test(smaller, fit).statistic == pytest.approx(chi_square)
    assert_allclose(coefficient_limits(fit, 0.95, "profile"), coefficients(fit).limits(0.95))


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ("yes", {"family": "binomial"}),
        ("yes", {"family": "binomial", "firth": True}),
        ("wide", {"family": "negbin"}),
    ],
)
def test_bootstrap_errors_are_near_the_sandwich(y, options):
    drawn, robust = (
        coefficients(fit_of(FRAME, f"{y} ~ a + b", errors=errors, **options)).errors
        for errors in (Errors("bootstrap", resamples=150), Errors("HC0"))
    )
    assert_allclose(drawn, robust, rtol=0.2)


def test_resamples_that_separate_are_left_out_and_counted():
    rare = (np.arange(200) < 7).astype(float)
    frame = FRAME.assign(rare=rare, yes=np.where(rare, np.arange(200) % 2, FRAME.yes))
    fit = fit_of(frame, "yes ~ rare", family="binomial", errors=Errors("bootstrap", resamples=100))
    assert "usable of 100" in covariance(fit).description
    assert coefficients(fit).errors.max() < 2


def test_nesting_is_by_what_the_models_can_fit():
    line, curve, other = (
        fit_of(FRAME, f"cost ~ {x}", family="gamma") for x in ("a", "poly(a, 3)", "b + c")
    )
    small, large = (
        oracle_of(f"cost ~ {x}", "gamma", "log") for x in ("a", "a + I(a**2) + I(a**3)")
    )
    f = (small.deviance - large.deviance) / 2 / large.scale
    assert_allclose(nested_test(line, curve)[:3], (2, f, stats.f.sf(f, 2, 196)), rtol=1e-6)
    assert nested_test(line, other) is None


def test_a_redundant_column_stands_in_for_the_term_that_is_tested():
    frame = FRAME.assign(first=1.0 * (FRAME.g == "g0001"))
    tests = term_tests(fit_of(frame, "yes ~ g + first", family="binomial"))
    small, large = (oracle_of(f"yes ~ {x}", "binomial", "logit", frame) for x in ("first", "g"))
    assert [test.df for test in tests] == [2, 0]
    assert tests[0].statistic == pytest.approx(small.deviance - large.deviance)


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ("yes", {"family": "binomial"}),
        ("events", {"family": "binomial", "trials": "trials"}),
        ("count", {"family": "poisson", "exposure": "w"}),
        ("wide", {"family": "negbin"}),
        ("cost", {"family": "gamma"}),
    ],
)
def test_quantile_residuals_are_normal_under_the_true_model(y, options):
    frame = with_outcomes(5000)
    values, again = (quantile_residuals(fit_of(frame, f"{y} ~ a + b + h", **options)) for _ in "12")
    assert stats.kstest(values, "norm").pvalue > 0.01
    assert np.corrcoef(values, frame[y])[0, 1] > 0.4
    assert np.array_equal(values, again)


def test_a_large_fit_starts_from_a_sample_and_ends_in_the_same_place():
    random, rows = np.random.default_rng(1), 120_000
    g = random.choice(["a", "b", "rare"], rows, p=[0.6, 0.3998, 0.0002])
    frame = pd.DataFrame(
        {"x": random.normal(size=rows), "few": 1.0 * (np.arange(rows) < 9), "g": g}
    )
    frame["y"] = 1.0 * (random.logistic(size=rows) < frame.x - 1 + (g == "rare"))
    fit = fit_of(frame, "y ~ g + x + few", family="binomial")
    x = np.column_stack([np.ones(rows), g == "b", g == "rare", frame.x, frame.few])
    oracle, smaller = (sm.Logit(frame.y, part).fit(disp=0) for part in (x, x[:, [0, 1, 2, 4]]))
    assert_allclose(
        [*fit.estimates, *coefficients(fit).errors], [*oracle.params, *oracle.bse], rtol=1e-5
    )
    assert term_tests(fit)[1].statistic == pytest.approx(2 * (oracle.llf - smaller.llf))


@settings(max_examples=15)
@given(st.sampled_from([*CASES, ("wide", "negbin", "log")]), st.integers(-9, 9), st.integers(0, 3))
def test_units_and_the_reference_level_change_no_test(case, power, level):
    y, family, link = case
    plain = fit_of(FRAME, f"{y} ~ a + g", family=family, link=link)
    frame = FRAME.assign(a=(FRAME.a + 1000) * 10.0**power, cost=FRAME.cost * 10.0**-power)
    moved = fit_of(
        frame, f"{y} ~ a + g", family=family, link=link, references=(("g", f"g000{level}"),)
    )
    assert_allclose(*([test[:3] for test in term_tests(fit)] for fit in (moved, plain)), rtol=1e-5)
    assert_allclose(
        coefficients(moved).statistics()[1], coefficients(plain).statistics()[1], rtol=1e-5
    )


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        (list("aabbcab"), {"family": "binomial"}, "“y” has 3 .* row 5"),
        ([0, 1, 1, 0, 9, 1, 0], {"family": "binomial"}, "“y” has 3.* row 5"),
        (list("aaaaaaa"), {"family": "binomial"}, "“y” is “a” in every row"),
        ([1, 2, -1, 0, 3, 1, 2], {"family": "poisson"}, "“y” is negative in row 3"),
        ([1, 2, 0.5, 0, 3, 1, 2], {"family": "negbin"}, "“y” is not a whole number in row 3"),
        (
            [1, 2, 9, 0, 3, 1, 2],
            {"family": "binomial", "trials": "n"},
            "above its trials “n” in row 3",
        ),
        ([5] * 7, {"family": "binomial", "trials": "n"}, "equals its trials"),
        ([1, 2, 1, 0, 3, 1, 2], {"family": "poisson", "exposure": "x"}, "exposure “x” .* row 1"),
        ([1, 2, 1, 0, 3, 1, 2], {"family": "gamma"}, "“y” is zero or less in row 4"),
        ([0, 0, 0, 0, 3, 9, 20], {"family": "poisson", "link": "identity"}, "did not converge"),
        ([1, 2, 1, 0, 3, 1, 2], {"family": "poisson", "link": "identity", "firth": True}, "link"),
    ],
)
def test_bad_input_is_named(values, options, words):
    with pytest.raises(UserError, match=words):
        fit_of(pd.DataFrame({"y": values, "x": np.arange(7.0), "n": 5}), "y ~ x", **options)
