import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from core.stats.classification.calibration import grouped_rates, smoothed_rates
from core.stats.classification.ranking import Forecast, ranking
from core.stats.classification.scores import brier_score, calibration_line, log_loss


def overconfident(random, rows, slope=0.6, shift=-0.4):
    odds = random.normal(-1, 1.2, rows)
    return (random.random(rows) < expit(shift + slope * odds)).astype(float), expit(odds)


@pytest.mark.parametrize("weighted", [False, True])
def test_scores_agree_with_scikit_learn_and_statsmodels(weighted):
    random = np.random.default_rng(1)
    y, p = overconfident(random, 500)
    weights = random.uniform(0.2, 3, 500) if weighted else None
    forecast = Forecast(y, p, weights)
    brier = metrics.brier_score_loss(y, p, sample_weight=weights)
    assert brier_score(forecast) == pytest.approx(brier)
    assert log_loss(forecast) == pytest.approx(metrics.log_loss(y, p, sample_weight=weights))
    options = {"family": sm.families.Binomial(), "var_weights": weights}
    intercept = sm.GLM(y, np.ones(500), offset=logit(p), **options).fit().params[0]
    slope = sm.GLM(y, sm.add_constant(logit(p)), **options).fit().params[1]
    assert calibration_line(forecast) == pytest.approx((intercept, slope))


def test_certainties_cost_nothing_when_right_and_have_no_log_loss_when_wrong():
    y, p = np.array([1.0, 0, 1, 0]), np.array([1, 0, 0.5, 0.5])
    assert log_loss(Forecast(y, p)) == pytest.approx(math.log(2) / 2)
    assert calibration_line(Forecast(y, p)) == pytest.approx((0, math.nan), nan_ok=True)
    assert log_loss(Forecast(1 - y, p)) == math.inf
    assert np.isnan(calibration_line(Forecast(1 - y, p))).all()


def test_predictions_that_do_not_overlap_have_no_slope():
    forecast = Forecast(np.array([0.0, 0, 1, 1]), np.array([0.1, 0.2, 0.8, 0.9]))
    assert calibration_line(forecast) == pytest.approx((0, math.nan), nan_ok=True)


def test_a_few_distinct_probabilities_each_get_wilsons_limits():
    trials, events = np.array([500.0, 3, 40]), np.array([0.0, 1, 40])
    rates = grouped_rates(ranking(Forecast(events / trials, np.array([0.1, 0.4, 0.9]), trials)))
    assert rates.predicted == pytest.approx([0.1, 0.4, 0.9])
    expected = proportion_confint(events, trials, 0.1, "wilson")
    assert np.array(rates.limits(0.9)) == pytest.approx(np.array(expected))


def test_groups_are_tenths():
    y, p = overconfident(np.random.default_rng(2), 200)
    rates, order = grouped_rates(ranking(Forecast(y, p))), np.argsort(p)
    assert rates.observed == pytest.approx(y[order].reshape(10, -1).mean(axis=1))
    assert rates.predicted == pytest.approx(p[order].reshape(10, -1).mean(axis=1))


@pytest.mark.parametrize(("slope", "shift"), [(1, 0), (0.6, -0.4)])
def test_the_band_covers_the_true_curve(slope, shift):
    random, covered = np.random.default_rng(3), []
    for _ in range(300):
        rates = smoothed_rates(ranking(Forecast(*overconfident(random, 800, slope, shift))))
        low, high = rates.limits(0.95)
        true = expit(shift + slope * logit(rates.predicted))
        covered.append((low < true) & (true < high))
    assert 0.935 < np.mean(covered) < 0.97
    assert np.mean(covered, axis=0).min() > 0.9
