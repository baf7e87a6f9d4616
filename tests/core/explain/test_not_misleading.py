"""Data on which a careless sentence or remedy would say something false."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core.analyses.diagnostics.verdicts import verdicts
from core.explain.reading.overall import fit_reading, terms_reading
from core.models.fitting import fit_model
from core.options import Model
from core.report.blocks import Text
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, spec_of

ROWS = 600


@pytest.fixture
def random():
    return np.random.default_rng(3)


def words(frame, formula, view="results", **options):
    report = report_of(frame, Model(spec_of(frame, formula, **options)), view)
    return " ".join(block.text for block in report.find(Text))


def verdict(frame, spec, code):
    data = dataset_of(frame)
    return next(each for each in verdicts(fit_model(data, spec), data) if each.code == code)


@pytest.mark.parametrize("terms", ["x * g", "x + I(x^2) + g + x:g"])
def test_a_predictor_that_acts_through_another_term_is_not_called_unrelated(random, terms):
    x = np.tile(np.linspace(-1, 1, ROWS // 2), 2)
    noise = np.tile(random.normal(size=ROWS // 2), 2) * np.repeat([1, -1], ROWS // 2)
    frame = pd.DataFrame({"x": x, "g": np.repeat(["a", "b"], ROWS // 2)})
    frame["y"] = np.where(frame.g == "a", x, -x) * 3 + noise  # no slope on average
    (text,) = terms_reading(fit_of(frame, f"y ~ {terms}"), 0.95)
    assert "associated with x × g" in text.text
    assert "do not show" not in text.text


@pytest.mark.parametrize("codes", [("low", "raised"), (0.0, 1.0)])
def test_the_example_of_an_odds_ratio_starts_from_the_group_that_is_compared(codes):
    y = np.repeat([1, 0, 1, 0], [10, 90, 60, 40])
    frame = pd.DataFrame({"y": y, "dose": np.repeat(codes, 100)})
    assert "probability of 10% becomes 60%" in words(frame, "y ~ dose", family="binomial")


def test_an_uncertain_level_at_the_end_does_not_hide_a_clear_difference(random):
    g = np.repeat(["a", "b", "rare"], [300, 300, 2])
    y = np.repeat([0.0, 0.6, 0.9], [300, 300, 2]) + np.resize([1, -1], 602)
    frame = pd.DataFrame({"y": y, "g": g, "x": random.normal(size=602)})
    assert smf.ols("y ~ g + x", frame).fit().pvalues["g[T.b]"] < 1e-9
    assert "where g is a to" in words(frame, "y ~ g + x", "effects")


def test_a_range_that_leaves_out_a_level_of_zeros_says_so(random):
    frame = pd.DataFrame({"g": np.repeat(["a", "b", "c"], 50), "x": random.normal(size=150)})
    frame["y"] = random.poisson(np.repeat([0, 2, 9], 50))
    assert "levels that have an estimate" in words(frame, "y ~ g + x", "effects", family="poisson")
    assert words(frame, "y ~ g + x", family="poisson").count("no finite estimate") == 1


def test_weights_and_offsets_are_owned_up_to(random):
    frame = pd.DataFrame({"x": random.normal(size=ROWS), "w": random.uniform(1, 2, ROWS)})
    frame["y"] = 1.0 * (frame.x + random.logistic(size=ROWS) > 0)
    assert "weighted variation" in next(fit_reading(fit_of(frame, "y ~ x", weights="w"), 0.95)).text
    assert "before the offset" in words(frame, "y ~ x + offset(w)", family="binomial")


def test_an_interaction_with_a_rare_reference_is_no_reason_to_remove_a_term(random):
    frame = pd.DataFrame({"g": random.choice(["a", "b"], ROWS, p=[0.05, 0.95])})
    frame["h"], frame["y"] = random.choice(["u", "v"], ROWS), random.normal(size=ROWS)
    found = verdict(frame, spec_of(frame, "y ~ g * h"), "collinearity")
    assert (found.severity, list(found.remedies)) == ("info", [])


def test_a_main_effect_is_never_removed_from_under_its_interaction(random):
    frame = pd.DataFrame({name: random.normal(size=ROWS) for name in ("a", "c", "y")})
    frame["b"] = frame.a + random.normal(0, 0.1, ROWS)
    found = verdict(frame, spec_of(frame, "y ~ a * c + b"), "collinearity")
    assert (found.severity, [each.label for each in found.remedies]) == ("warning", ["Remove b"])


def test_robust_errors_settle_the_warning_on_a_distribution(random):
    frame = pd.DataFrame({"x": random.normal(size=ROWS)})
    frame["y"] = np.exp(frame.x / 3) * (1 + random.pareto(3, ROWS))
    found = verdict(frame, spec_of(frame, "y ~ x", family="gamma"), "normality")
    assert found.severity == "warning"
    assert verdict(frame, found.remedies[0].action, "normality").severity == "info"
