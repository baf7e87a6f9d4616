import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import linalg, optimize, special, stats

from core.errors import UserError
from core.explain.separation import separation_notice
from core.models.inference.hypotheses import term_tests
from core.models.inference.limits import coefficient_limits, coefficient_p_values
from core.models.inference.wald import coefficients
from core.models.residuals import cooks_distance, fitted, quantile_residuals
from core.options import Model
from core.report.blocks import Table
from core.report.formatting import field_texts, why_absent
from tests.modelling import fit_of, report_of, spec_of
from tests.outcomes import with_outcomes

FRAME = with_outcomes()


def emptied(level):
    return FRAME.assign(**{y: FRAME[y] * (FRAME.g != level) for y in ("yes", "wide")})


def by_brute_force(x, y, binary):
    """One linear programme for each row: can it move towards its edge while none moves away?"""
    edge = (y == 0) | binary
    sides = x * np.where(y > 0, 1, -1)[:, None]
    rest = {
        "A_ub": -sides[edge],
        "b_ub": np.zeros(edge.sum()),
        "A_eq": x[~edge],
        "b_eq": np.zeros((~edge).sum()),
    }
    return np.array([optimize.linprog(-side, bounds=(-1, 1), **rest).fun < -1e-7 for side in sides])


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["logit", "probit", "cloglog", "log"]),
    st.integers(-6, 6),
)
def test_separated_rows_and_unbounded_coefficients_are_those_of_a_linear_programme(
    seed, link, power
):
    random = np.random.default_rng(seed)
    rows = random.integers(6, 20)
    x = np.column_stack(
        [np.ones(rows), random.integers(-2, 3, (rows, 2)), random.random(rows) < 0.3]
    )
    y = 1.0 * (x @ random.normal(size=4) > random.logistic(size=rows) * random.random())
    y *= random.integers(1, 4, rows) if link == "log" else 1
    assume(np.ptp(y) and np.linalg.matrix_rank(x) == 4)
    frame = pd.DataFrame({"y": y, "a": x[:, 1] * 10.0**power, "b": x[:, 2], "c": x[:, 3]})
    fit = fit_of(
        frame, "y ~ a + b + c", family="poisson" if link == "log" else "binomial", link=link
    )
    expected = by_brute_force(x, y, link != "log")
    assert np.array_equal(fit.separation.rows if fit.separation else np.zeros(rows), expected)
    free = linalg.null_space(x * ~expected[:, None])
    assert np.array_equal(np.isnan(fit.estimates), (abs(free) > 1e-9).any(axis=1))


def test_extreme_probabilities_and_huge_coefficients_are_not_separation():
    x = np.linspace(-100, 100, 400)
    y = 1.0 * (x > 0)
    y[[199, 200]] = y[[200, 199]]
    fit = fit_of(pd.DataFrame({"y": y, "x": x / 1e6}), "y ~ x", family="binomial")
    assert fit.separation is None
    assert np.dot(y - special.expit(fit.estimates[1] * x / 1e6), x) == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(("level", "unbounded"), [("g0002", [3]), ("g0000", [0, 2, 3, 4])])
@pytest.mark.parametrize(
    ("y", "family", "model"), [("yes", "binomial", smf.logit), ("wide", "poisson", smf.poisson)]
)
def test_the_other_coefficients_and_the_tests_take_their_limits(level, unbounded, y, family, model):
    frame = emptied(level)
    fit, others = fit_of(frame, f"{y} ~ a + g", family=family), frame[frame.g != level]
    oracle = model(f"{y} ~ a + g", others).fit(disp=0)
    assert np.flatnonzero(np.isnan(fit.estimates)).tolist() == unbounded
    assert_allclose(
        [fit.estimates[1], coefficients(fit).errors[1]], [oracle.params.a, oracle.bse.a]
    )
    smaller = [model(f"{y} ~ g", others).fit(disp=0), model(f"{y} ~ a", frame).fit(disp=0)]
    expected = [(df, 2 * (oracle.llf - each.llf)) for df, each in zip((1, 3), smaller, strict=True)]
    assert_allclose([test[:2] for test in term_tests(fit)], expected)
    assert not fitted(fit)[frame.g == level].any()
    assert np.isfinite([cooks_distance(fit), quantile_residuals(fit)]).all()
    assert np.isfinite(coefficient_limits(fit, 0.95, "profile")).sum() == 2 * (5 - len(unbounded))
    assert f"50 rows where “g” is “{level}”" in separation_notice(fit).message


@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negbin"])
def test_the_button_for_a_level_of_zeros_gives_finite_estimates(family):
    frame = emptied("g0002")
    button = separation_notice(fit_of(frame, "wide ~ a + g", family=family)).remedies[0]
    assert button.action.firth
    assert np.isfinite(
        report_of(frame, Model(button.action)).table("coefficients")["conf_low"]
    ).all()


def test_complete_separation_names_only_the_predictor_that_does_it_and_shows_no_number():
    frame = FRAME.assign(yes=1.0 * (abs(FRAME.b - 5) > 1))
    formula = "yes ~ a + poly(b, 2) + g"
    message = separation_notice(fit_of(frame, formula, family="binomial")).message
    assert "b" in message.split("by")[1].split(", in all")[0]
    assert "“a”" not in message
    assert "“g”" not in message
    tests, rest = (
        term_tests(fit_of(frame, formula, family="binomial")),
        smf.logit("yes ~ a + g", frame),
    )
    assert_allclose([test.statistic for test in tests], [0, -2 * rest.fit(disp=0).llf, 0])
    table = report_of(frame, Model(spec_of(frame, formula, family="binomial"))).table(
        "coefficients"
    )
    assert {text for field in table.shown_fields[1:] for text in field_texts(field)} == {"–"}


def test_firth_adds_a_half_to_each_cell_of_a_table():
    frame = pd.DataFrame({"y": [0] * 7 + [1] * 5 + [0] * 3, "x": [0.0] * 7 + [1.0] * 8})
    fit = fit_of(frame, "y ~ x", family="binomial", firth=True)
    assert_allclose(np.exp(fit.estimates), [0.5 / 7.5, (5.5 / 3.5) / (0.5 / 7.5)])
    fit = fit_of(frame, "y ~ x", family="poisson", firth=True)
    assert_allclose(np.exp(fit.estimates), [0.5 / 7, (5.5 / 8) / (0.5 / 7)])


MEANS = {
    "logit": stats.logistic,
    "probit": stats.norm,
    "cloglog": stats.gumbel_l,
}


@pytest.mark.parametrize("link", MEANS)
def test_firths_estimates_limits_and_tests_are_those_of_the_penalised_likelihood(link):
    frame = FRAME[:30].assign(a=FRAME.a - 9, d=1.0 * ((FRAME.c > 1.5) & (FRAME.yes == 1)))
    x, curve = np.column_stack([np.ones(30), frame.a, frame.d]), MEANS[link]

    def deviance(coefficients):
        eta = x @ coefficients
        weights = np.exp(2 * curve.logpdf(eta) - curve.logcdf(eta) - curve.logsf(eta))
        likelihood = np.where(frame.yes, curve.logcdf(eta), curve.logsf(eta)).sum()
        return -2 * likelihood - np.linalg.slogdet(x.T * weights @ x)[1]

    def rise(column, value):
        start = np.delete(best.x, column)
        return (
            optimize.minimize(lambda b: deviance(np.insert(b, column, value)), start).fun - best.fun
        )

    best = optimize.minimize(deviance, np.zeros(3))
    fit = fit_of(frame, "yes ~ a + d", family="binomial", link=link, firth=True)
    assert_allclose(fit.estimates, best.x, atol=1e-4)
    low, high = coefficient_limits(fit, 0.95, "wald")
    assert_allclose([rise(0, low[0]), rise(2, low[2]), rise(2, high[2])], 3.841459, rtol=1e-5)
    assert term_tests(fit)[1].statistic == pytest.approx(rise(2, 0), rel=1e-5)
    assert coefficient_p_values(fit, "wald")[2] == pytest.approx(term_tests(fit)[1].p_value)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["a", "a + g", "a * g", "0 + g + b", "a + b + I(a + b)", "1"]),
    st.sampled_from(["binomial", "quasibinomial", "poisson", "quasipoisson", "negbin", "gamma"]),
    st.sampled_from(["wald", "profile", "firth"]),
)
def test_any_small_table_gives_a_message_or_a_reason_for_every_gap(seed, right, family, how):
    random = np.random.default_rng(seed)
    rows = random.integers(2, 14)
    y = random.integers(2 if "binomial" in family else 4, size=rows) + (family == "gamma")
    a, b = 1.0 * random.integers(-2, 3, (2, rows))
    frame = pd.DataFrame({"y": y, "a": a, "b": b, "g": random.choice(list("pqr"), rows)})
    spec = spec_of(frame, f"y ~ {right}", family=family, firth=how == "firth")
    try:
        report = report_of(frame, Model(spec, intervals="profile" if how == "profile" else "wald"))
    except UserError as error:
        assert "did not converge" not in error.message
        return
    for field in (field for table in report.find(Table) for field in table.shown_fields):
        for cell, text in zip(field.cells, field_texts(field), strict=True):
            assert text != "–" or why_absent(field, cell)
    errors = [cell for cell in report.table("coefficients")["std_error"] if isinstance(cell, float)]
    assert max(errors, default=0) < 100


def test_a_separated_reference_level_can_be_swapped_for_another():
    frame = emptied("g0000")
    button = separation_notice(fit_of(frame, "yes ~ a + g", family="binomial")).remedies[1]
    fit = fit_of(frame, "yes ~ a + g", family="binomial", references=button.action.references)
    assert [fit.parameters[column].name for column in np.flatnonzero(fit.unbounded)] == ["g[g0000]"]


@pytest.mark.parametrize("link", MEANS)
def test_a_far_out_row_that_is_predicted_rightly_changes_nothing(link):
    far = pd.concat([FRAME, FRAME[:1].assign(a=999_999.0, yes=1.0)])
    plain, fit = (
        fit_of(each, "yes ~ a + b", family="binomial", link=link) for each in (FRAME, far)
    )
    assert_allclose(fit.estimates, plain.estimates, rtol=1e-5)
    assert_allclose(coefficients(fit).errors, coefficients(plain).errors, rtol=1e-5)
