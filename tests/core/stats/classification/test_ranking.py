import math
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn import metrics

from core.stats.classification import curves, thresholds
from core.stats.classification.ranking import Forecast, ranking, rows_of_cell


@st.composite
def forecasts(draw):
    """Full of ties and certainties, with two cases or more of each outcome."""
    y = np.array([0, 0, 1, 1, *draw(st.lists(st.integers(0, 1), max_size=30))], dtype=float)

    def column(values):
        return np.array(draw(st.lists(values, min_size=len(y), max_size=len(y))))

    weights = column(st.integers(1, 4)).astype(float) if draw(st.booleans()) else None
    return Forecast(y, column(st.integers(0, 10)) / 10, weights)


def one_row_a_case(forecast):
    times = 1 if forecast.weights is None else forecast.weights.astype(int)
    return forecast.outcomes.repeat(times), forecast.probabilities.repeat(times)


@given(forecasts())
def test_auc_and_its_error_follow_from_comparing_every_pair(forecast):
    y, p = one_row_a_case(forecast)
    wins = (np.sign(p[y == 1, None] - p[y == 0]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    area = curves.auc(ranking(forecast))
    assert area.estimate == pytest.approx(metrics.roc_auc_score(y, p))
    assert area.error == pytest.approx(math.sqrt(variance))


@given(forecasts())
def test_the_curves_enclose_the_areas_of_scikit_learn(forecast):
    ranked, (y, p) = ranking(forecast), one_row_a_case(forecast)
    assert metrics.auc(*curves.roc_curve(ranked)) == pytest.approx(metrics.roc_auc_score(y, p))
    expected = pytest.approx(metrics.average_precision_score(y, p))
    assert metrics.auc(*curves.precision_recall_curve(ranked)) == expected
    assert curves.average_precision(ranked) == expected


@pytest.mark.parametrize("heap", [0, 0.4])
def test_a_thinned_curve_keeps_its_area_and_its_shape(heap):
    random = np.random.default_rng(1)
    p = np.where(random.random(200_000) < heap, 0.3, random.beta(2, 5, 200_000)).round(9)
    y = (random.random(len(p)) < p).astype(float)
    across, up = curves.roc_curve(ranking(Forecast(y, p)))
    assert len(across) < 300
    assert np.trapezoid(up, across) == pytest.approx(metrics.roc_auc_score(y, p), abs=1e-13)
    false, true, _ = metrics.roc_curve(y, p)
    assert abs(np.interp(false + true, across + up, up) - true).max() < 0.003


def test_auc_limits_cover_the_true_area():
    random, y = np.random.default_rng(2), np.r_[np.ones(80), np.zeros(220)]
    true, covered = stats.norm.cdf(1 / math.sqrt(2)), 0
    for _ in range(1000):
        forecast = Forecast(y, special.expit(y + random.normal(size=300)))
        low, high = curves.auc(ranking(forecast)).limits(0.9)
        covered += low < true < high
    assert 870 < covered < 925


def test_probabilities_that_differ_in_their_last_bits_tie():
    forecast = Forecast(np.array([1.0, 0.0]), np.array([0.1 + 0.2, 0.3 - 1e-16]))
    assert curves.auc(ranking(forecast)).estimate == 0.5
    assert thresholds.confusion(ranking(forecast), 0.3).flagged == 2
    assert rows_of_cell(forecast, 0.3, event=False, flagged=True).tolist() == [False, True]


def test_events_out_of_trials_are_whole_cases():
    trials = np.array([49.0, 22.0])
    ranked = ranking(Forecast(np.array([1, 15]) / trials, np.array([0.2, 0.6]), trials))
    assert astuple(thresholds.confusion(ranked, 0.5)) == (15, 1, 7, 48)


def test_one_outcome_alone_has_no_auc():
    ranked = ranking(Forecast(np.zeros(3), np.array([0.1, 0.2, 0.6])))
    assert np.isnan([curves.auc(ranked).estimate, *curves.auc(ranked).limits(0.95)]).all()
    assert math.isnan(thresholds.confusion(ranked, 0.5).sensitivity)


@given(forecasts(), st.integers(0, 20))
def test_cases_at_or_above_the_threshold_are_flagged(forecast, twentieths):
    threshold, (y, p) = twentieths / 20, one_row_a_case(forecast)
    counts = thresholds.confusion(ranking(forecast), threshold)
    assert list(astuple(counts)) == list(metrics.confusion_matrix(y, p >= threshold).flat)[::-1]


@given(forecasts(), st.integers(0, 60))
def test_a_capacity_is_filled_as_far_as_ties_allow_and_never_exceeded(forecast, capacity):
    _, p = one_row_a_case(forecast)
    fitting = [value for value in p if (p >= value).sum() <= capacity]
    assert thresholds.for_capacity(ranking(forecast), capacity) == min(fitting, default=math.inf)


@given(forecasts(), st.integers(1, 100))
def test_a_wanted_sensitivity_is_reached_with_the_fewest_flags(forecast, percent):
    y, p = one_row_a_case(forecast)
    enough = [value for value in p if 100 * y[p >= value].sum() >= percent * y.sum()]
    assert thresholds.for_sensitivity(ranking(forecast), percent / 100) == max(enough)


def test_shares_are_not_upset_by_binary_fractions():
    ranked = ranking(Forecast(np.ones(100), np.arange(100, 0, -1) / 100))
    assert thresholds.for_capacity(ranked, 0.29 * 100) == 0.72
    assert thresholds.for_sensitivity(ranked, 0.07) == 0.94


def test_costs_and_net_benefit_by_hand():
    assert thresholds.for_costs(miss=400, false_alarm=100) == 0.2
    ranked = ranking(Forecast(np.array([1.0, 0, 1, 0, 0]), np.array([0.9, 0.6, 0.3, 0.2, 0.1])))
    by_model, everyone = thresholds.net_benefit(ranked, np.array([0.2, 0.5]))
    assert by_model == pytest.approx([(2 - 2 / 4) / 5, 0])
    assert everyone == pytest.approx([(2 - 3 / 4) / 5, -1 / 5])
