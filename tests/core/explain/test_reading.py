"""The sentences hold statsmodels' numbers, on the scale and in the unit that they name."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from statsmodels.formula.api import glm, ols

from core.explain.reading import coefficient_reading
from core.explain.reading.overall import fit_reading, terms_reading
from core.models.spec import Errors
from core.options import Model
from core.report.blocks import Text, flattened
from tests.modelling import fit_of


@pytest.fixture(scope="module")
def frame():
    random, n = np.random.default_rng(3), 600
    age, dose = random.uniform(20, 80, n), random.normal(0, 2, n)
    income, group = random.lognormal(10, 0.8, n), random.choice(["a", "b", "c"], n)
    eta = 0.03 * (age - 50) + 0.7 * (group == "b") + 0.01 * (age - 50) * dose
    return pd.DataFrame(
        {
            "y": 20 + 5 * eta + 2 * np.log(income) + dose**2 + random.normal(size=n),
            "sick": (random.logistic(size=n) < eta - 1.5) * 1.0,
            "visits": random.poisson(np.exp(eta)),
            "age": age,
            "dose": dose,
            "income": income,
            "group": group,
            "smoker": random.integers(2, size=n),
            "noise": random.normal(size=n),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta((age * 20).astype(int), "D"),
        }
    )


def reading(frame, formula, **options):
    fit = fit_of(frame, formula, **options)
    blocks = flattened(list(coefficient_reading(fit, Model(fit.spec))))
    return [block.text for block in blocks if isinstance(block, Text)]


def after(opening, sentences):
    """The numbers that follow these words, bar the confidence level."""
    (sentence,) = (sentence for sentence in sentences if opening in sentence)
    rest = sentence.partition(opening)[2].replace("95% CI", "").replace("−", "-")
    return [float(x.replace(",", "")) for x in re.findall(r"-?\d[\d,]*\.?\d*", rest)]


def with_limits(model, term):
    return np.array([model.params[term], *model.conf_int().loc[term]])


def near(values):
    return pytest.approx(list(values), rel=0.006)


def test_slopes_levels_and_logs_use_the_chosen_errors(frame):
    formula = "y ~ age + group + log(income)"
    said = reading(frame, formula, errors=Errors("HC3"))
    theirs = ols(formula.replace("log", "np.log"), frame).fit(cov_type="HC3", use_t=True)
    assert after("Where age is 10 higher, y is", said) == near(10 * with_limits(theirs, "age"))
    assert after("group is b rather than a, y is", said) == near(with_limits(theirs, "group[T.b]"))
    doubled = np.log(2) * with_limits(theirs, "np.log(income)")
    assert after("income is twice as high, y is", said) == near(doubled)


@pytest.mark.parametrize("outcome", ["log(y)", "log10(y)", "log(y, 3)"])
def test_a_logged_outcome_reads_as_a_ratio_whatever_the_base(frame, outcome):
    ratio, percent, *limits = after("y is typically", reading(frame, f"{outcome} ~ age"))
    expected = np.exp(10 * with_limits(ols("np.log(y) ~ age", frame).fit(), "age"))
    assert [ratio, *limits] == near(expected)
    assert percent == pytest.approx(100 * (expected[0] - 1), rel=0.05)


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_a_binary_outcome_shows_what_becomes_of_the_typical_risk(frame, link):
    links = {"logit": sm.families.links.Logit(), "probit": sm.families.links.Probit()}
    slope = glm("sick ~ age", frame, family=sm.families.Binomial(links[link])).fit().params["age"]
    risk = frame.sick.mean()
    moved = {
        "logit": special.expit(special.logit(risk) + 10 * slope),
        "probit": stats.norm.cdf(stats.norm.ppf(risk) + 10 * slope),
    }
    said = reading(frame, "sick ~ age", family="binomial", link=link)
    assert f"probability of {risk:.0%} becomes {moved[link]:.0%}" in said[0]
    assert ("odds" in said[0]) == (link == "logit")


def test_counts_read_as_rates(frame):
    theirs = glm("visits ~ group", frame, family=sm.families.Poisson()).fit()
    said = reading(frame, "visits ~ group", family="poisson")
    ratio, *_, low, high = after("b rather than a, the rate of visits is", said)
    assert [ratio, low, high] == near(np.exp(with_limits(theirs, "group[T.b]")))


def test_an_interval_across_zero_is_never_called_no_effect(frame):
    fit = fit_of(frame, "y ~ noise")
    said = reading(frame, "y ~ noise")
    low, high = ols("y ~ noise", frame).fit().conf_int().loc["noise"]
    assert after("leave the direction open", said) == near([-low, high])
    said += [text.text for text in (*terms_reading(fit, 0.95), *fit_reading(fit, 0.95))]
    assert "not to say that there is none" in said[-2]
    assert "no effect" not in " ".join(said)


def test_an_interaction_comes_first_and_says_where_the_main_effects_hold(frame):
    said, theirs = reading(frame, "y ~ age * dose"), ols("y ~ age * dose", frame).fit()
    assert after("y for 10 more in age is", said[:1]) == near(10 * with_limits(theirs, "age:dose"))
    assert said[1].endswith("holds only where dose is 0.")
    assert "age is 0, which is outside the data. Centre age" in said[2]
    assert "where age is at its mean." in reading(frame, "y ~ center(age) * dose")[2]


def test_a_slope_for_each_level_is_not_read_as_an_interaction(frame):
    theirs = ols("y ~ group + age:group", frame).fit()
    found = after("group is b: where age is 10 higher", reading(frame, "y ~ group + age:group"))
    assert found == near(10 * with_limits(theirs, "age:group[b]"))


@pytest.mark.parametrize("curve", ["poly(dose, 2)", "dose + I(dose^2)"])
def test_a_curve_is_read_once_between_usual_values(frame, curve):
    said = reading(frame, f"y ~ {curve} + group")
    end, start, *found = after("along the way.", said)[:5]
    theirs = ols("y ~ dose + I(dose**2) + group", frame).fit()
    contrast = theirs.t_test(np.array([0, 0, 0, end - start, end**2 - start**2]))
    assert [end, start] == pytest.approx(frame.dose.quantile([0.5, 0.1]).tolist(), abs=0.03)
    assert found == near([-contrast.effect[0], *-contrast.conf_int()[0][::-1]])
    assert " lower on average" in said[0]


def test_dates_and_two_valued_numbers_take_their_own_steps(frame):
    said = reading(frame, "y ~ day + smoker")
    theirs = ols("y ~ days + smoker", frame.assign(days=(frame.age * 20).astype(int))).fit()
    assert after("day is a year later, y is", said) == near(365.25 * with_limits(theirs, "days"))
    assert said[1].startswith("Where smoker is 1 rather than 0")


def test_the_intercept_is_read_only_inside_the_data(frame):
    assert "outside the data" in reading(frame, "y ~ age")[1]
    intercept = ols("y ~ dose", frame).fit().params["Intercept"]
    assert after("where dose is 0, the predicted y", reading(frame, "y ~ dose")) == near(
        [intercept]
    )


@given(st.integers(-8, 8))
def test_the_step_follows_the_unit_of_the_data(frame, power):
    said = reading(frame.assign(age=frame.age * 10.0**power), "y ~ age")
    assert after("higher, y is", said) == after("higher, y is", reading(frame, "y ~ age"))
