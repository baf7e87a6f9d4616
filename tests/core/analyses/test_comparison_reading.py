"""What a comparison says first, and what it offers to put right."""

import pytest
from statsmodels.formula.api import ols

from core.models.spec import Errors
from core.report.blocks import Table, Text
from tests.core.analyses.test_comparison import FRAME, compared, notices, spec, words


def test_the_verdict_stands_above_the_tables():
    first = next(b for b in compared("y ~ a", "y ~ a + b").blocks if isinstance(b, Table | Text))
    assert first.text.startswith("Model 2 fits better than Model 1")


def test_each_nested_step_gives_its_gain_in_r_squared():
    formulas = ["y ~ a", "y ~ a + b", "y ~ c + g"]
    small, large, _ = (ols(formula, FRAME).fit().rsquared for formula in formulas)
    gains = compared(*formulas).table("models")["delta_r_squared"]
    assert gains == [None, pytest.approx(large - small), None]


def test_unlike_errors_are_pointed_out_with_a_remedy():
    clustered = Errors("cluster", "g")
    report = compared("y ~ a", spec("y ~ a + b", errors=clustered))
    (remedy,) = notices(report)["errors_differ"].remedies
    assert remedy.label == "Clustered by g for all"
    assert [model.spec.errors for model in remedy.action.analyses.values()] == [clustered] * 2
    assert "errors_differ" not in notices(compared("y ~ a", "y ~ a + b"))


def test_coefficients_that_gain_an_interaction_are_not_said_to_stand_still():
    said = words(compared("y ~ a + h", "y ~ a * h"))
    assert "the coefficient of a holds only where" in said
    assert "The same goes for h." in said
    assert "holds only where" not in words(compared("y ~ a", "y ~ a + h"))


def test_reference_levels_are_given_once_unless_they_differ():
    notes = compared("y ~ a", "y ~ a + h", "y ~ a + h + g").table("side_by_side").notes
    assert notes[-1] == "Reference levels: h = h0 and g = g0000."
    other = spec("y ~ a + h", references=(("h", "h1"),))
    notes = compared("y ~ h", other).table("side_by_side").notes
    assert notes[-1] == "Model 2: Reference level: h = h1."
