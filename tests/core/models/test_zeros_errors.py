"""Robust errors of zero-inflated and hurdle models, against sandwich and against brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from core.errors import UserError
from core.models.inference.wald import coefficients
from core.models.predicting.prediction import predict
from core.models.spec import Errors
from core.options import Model
from core.report.blocks import Table
from tests.core.models.test_zeros import (
    CASES,
    FRAME,
    KINDS,
    all_estimates,
    asked,
    fit,
    log_likelihoods,
    notice,
    report,
    simulated,
    spec,
)
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of

CLUSTERED = Errors("cluster", cluster="site")


def all_errors(found):
    return np.concatenate([coefficients(part).errors for part in found.parts])


@pytest.mark.parametrize("case", [case for case in CASES if case["robust"]])
@pytest.mark.parametrize("errors", [Errors("HC0"), Errors("HC1"), CLUSTERED, Errors("hac", lags=3)])
def test_errors_are_those_of_sandwich(case, errors):
    frame = FRAME.assign(site=np.round(10 * FRAME.time) + 100 * FRAME.w)
    found = fit(frame, **asked(case), errors=errors, time="time")
    assert_allclose(all_errors(found), case["robust"][errors.method], rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_clustered_tests_and_predictions_allow_for_theta_and_weights(kind):
    frame = simulated(theta=2.0).assign(site=np.arange(600) % 25, w=np.arange(600) % 2 + 1.0)
    arguments, options = (frame, "y ~ x | z", kind, "negbin"), {"errors": CLUSTERED, "weights": "w"}
    found, shown = fit(*arguments, **options), report(*arguments, **options)
    values = all_estimates(found)

    def by_site(values):
        return np.bincount(frame.site, frame.w * log_likelihoods(values, frame, kind))

    bread = np.linalg.inv(approx_hess(values, lambda values: by_site(values).sum()))
    pulls = approx_fprime(values, by_site, centered=True) @ bread
    covariance = pulls.T @ pulls * 25 / 24
    errors, summary = np.sqrt(covariance.diagonal()), shown.table("summary")
    assert_allclose(all_errors(found), errors, rtol=1e-4)
    assert summary["theta_std_error"][0] == pytest.approx(np.exp(values[4]) * errors[4], 1e-4)
    tests = [shown.table(name)["statistic"][0] for name in ("terms", "zero_terms")]
    assert_allclose(tests, (values / errors)[[1, 3]] ** 2, rtol=1e-4)
    slopes, block = values[[1, 3]], covariance[np.ix_([1, 3], [1, 3])]
    assert summary["statistic"][0] == pytest.approx(slopes @ np.linalg.solve(block, slopes), 1e-4)
    at_zero = predict(found, dataset_of(frame[:1].assign(x=0.0))).linear
    assert at_zero.errors[0] == pytest.approx(errors[0], 1e-4)
    assert "clustered by “site”" in shown.table("coefficients").notes[0]
    assert notice(shown, "few_clusters")


@pytest.mark.parametrize(
    "errors", [Errors("HC2"), Errors("HC3"), Errors("bootstrap", resamples=50)]
)
def test_a_hurdles_zero_part_has_the_errors_of_a_logistic_model(errors):
    frame = simulated(200)
    logistic = fit_of(frame.assign(y=frame.y.clip(0, 1)), "y ~ z", family="binomial", errors=errors)
    found = fit(frame, "y ~ x | z", "hurdle", errors=errors)
    assert_allclose(all_errors(found)[2:], coefficients(logistic).errors, rtol=1e-5)


def test_what_has_no_estimate_stays_absent_and_leaves_the_other_errors_alone():
    frame = simulated().assign(site=np.arange(600) % 50)
    frame["y"] = np.random.default_rng(0).binomial(6, special.expit(frame.x / 2)) * (frame.y > 0)
    limit, poisson = (
        fit(frame, "y ~ x | z", family=family, errors=CLUSTERED) for family in ("negbin", "poisson")
    )
    assert_allclose(all_errors(limit), [*all_errors(poisson), np.nan], rtol=1e-4)
    frame["y"] *= frame.g != "c"
    whole, rest = (
        fit(rows, "y ~ x | z + g", "hurdle", errors=CLUSTERED)
        for rows in (frame, frame[frame.g != "c"])
    )
    assert_allclose(all_errors(whole), [*all_errors(rest), np.nan], rtol=1e-4)


@pytest.mark.parametrize(
    ("formula", "errors", "words"),
    [
        ("y ~ x + I(site == 3) | z", CLUSTERED, "belongs to a single cluster"),
        ("y ~ x | z + I(site == 3)", CLUSTERED, "belongs to a single cluster"),
        ("y ~ x | z", Errors("cluster", cluster="g"), "more clusters than the model's 4"),
        ("y ~ x + I(y == top) | z", Errors("HC1"), "rests on a single row"),
    ],
)
def test_errors_that_would_be_far_too_small_are_refused(formula, errors, words):
    frame = simulated().assign(site=np.arange(600) % 20, top=40)
    frame.loc[0, "y"] = 40
    with pytest.raises(UserError, match=words) as raised:
        report(frame, formula, "hurdle", errors=errors)
    assert raised.value.remedies[0].action.errors == Errors()


def test_errors_that_do_not_exist_cost_no_model_its_place_among_the_count_models():
    frame = simulated(150).assign(site=np.arange(150) % 4)
    model = Model(spec(frame, "y ~ x | z", "hurdle", errors=CLUSTERED))
    shown = report_of(frame, model, "comparison.counts")
    assert [table.row_count for table in shown.find(Table)] == [6, 6]
