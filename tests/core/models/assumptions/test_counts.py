import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from core.explain.counts import count_notices
from core.models.assumptions.counts import frequencies, spread, zeros
from core.models.residuals import fitted
from tests.modelling import fit_of
from tests.outcomes import with_outcomes

FRAME = with_outcomes(600)


def notices(frame, formula, **options):
    return {notice.code: notice for notice in count_notices(fit_of(frame, formula, **options))}


@pytest.mark.parametrize("rows", [300, 20_000])
def test_expected_frequencies_are_sums_of_each_rows_chances(rows):
    frame = with_outcomes(rows)
    fit = fit_of(frame, "wide ~ a + b", family="negbin", weights="k")
    found, theta = frequencies(fit), fit.distribution.theta
    chances = stats.nbinom.pmf(found.counts[:, None], theta, theta / (theta + fitted(fit)))
    assert_allclose(found.expected, chances @ frame.k, rtol=1e-4)
    assert_allclose(found.observed, [frame.k[frame.wide == count].sum() for count in found.counts])


def test_the_dispersion_and_the_expected_zeros_are_those_of_statsmodels():
    fit, oracle = (
        fit_of(FRAME, "wide ~ a", family="poisson"),
        smf.poisson("wide ~ a", FRAME).fit(disp=0),
    )
    assert spread(fit).ratio == pytest.approx((oracle.resid_pearson**2).sum() / 598)
    assert_allclose(zeros(fit)[:2], [(FRAME.wide == 0).sum(), np.exp(-oracle.predict()).sum()])


def test_under_a_true_model_the_statistics_are_standard_normal():
    random, found = np.random.default_rng(3), []
    for _ in range(200):
        frame = pd.DataFrame({"a": FRAME.a, "y": random.poisson(np.exp(FRAME.a / 5 - 2))})
        fit = fit_of(frame, "y ~ a", family="poisson")
        found.append(stats.norm.isf([spread(fit).p_value, zeros(fit).p_value]))
    assert_allclose([np.mean(found, axis=0), np.std(found, axis=0) - 1], 0, atol=0.2)


def test_overdispersion_offers_families_that_take_it_away():
    remedies = notices(FRAME, "wide ~ a + b + h", family="poisson")["overdispersion"].remedies
    assert [button.action.family for button in remedies] == ["negbin", "quasipoisson"]
    for button in remedies:
        assert not notices(FRAME, "wide ~ a + b + h", family=button.action.family)


def test_events_of_trials_can_be_overdispersed():
    random = np.random.default_rng(0)
    frame = FRAME.assign(lumpy=random.binomial(FRAME.trials, random.beta(2, 2, 600)))
    assert "overdispersion" in notices(frame, "lumpy ~ a", family="binomial", trials="trials")
    assert not notices(frame, "events ~ a + b + h", family="binomial", trials="trials")


def test_excess_zeros_offer_both_models_and_keep_the_exposure():
    frame = FRAME.assign(count=FRAME["count"] * (FRAME.k > 1))
    notice = notices(frame, "count ~ a + b", family="poisson", exposure="w")["excess_zeros"]
    offers = [(button.action.zeros.kind, button.action.exposure) for button in notice.remedies]
    assert offers == [("inflated", "w"), ("hurdle", "w")]


def test_true_models_and_trifling_departures_raise_nothing():
    random = np.random.default_rng(0)
    x = random.normal(size=80_000)
    frame = pd.DataFrame(
        {"x": x, "y": random.poisson(np.exp(x / 3) * random.gamma(20, 1 / 20, len(x)))}
    )
    assert spread(fit_of(frame, "y ~ x", family="poisson")).p_value < 1e-6
    assert not notices(frame, "y ~ x", family="poisson")
    assert not notices(FRAME, "count ~ a + b + h", family="poisson", exposure="w", weights="k")
