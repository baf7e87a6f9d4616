"""Each example shows what its description promises, as judged by statsmodels."""

import pandas as pd
import pytest
from statsmodels.formula.api import logit, ols
from statsmodels.stats.diagnostic import het_breuschpagan

from core.formula.terms import parse_formula
from resources.examples import EXAMPLES


def opened(word):
    example = next(example for example in EXAMPLES if word in example.title)
    return example.formula, pd.read_csv(example.path)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_it_says_that_it_is_simulated_and_how_long_it_is(example):
    frame = pd.read_csv(example.path)
    assert "simulated" in example.path.name
    assert f"{len(frame):,} simulated" in example.description
    assert set(parse_formula(example.formula, list(frame))[1].predictors) < set(frame)


def test_ice_cream_collapses_when_temperature_comes_in():
    formula, frame = opened("Ice cream")
    assert ols(formula, frame).fit().pvalues["ice_creams_sold"] < 1e-10
    assert ols(f"{formula} + temperature", frame).fit().pvalues["ice_creams_sold"] > 0.2


def test_logging_energy_use_mends_its_spread():
    formula, frame = opened("Energy")
    logged = frame.eval("energy_kwh = log(energy_kwh)")
    fits = [ols(formula, data).fit() for data in (frame, logged)]
    before, after = (het_breuschpagan(fit.resid, fit.model.exog)[1] for fit in fits)
    assert before < 1e-6
    assert after > 0.2


def test_readmission_has_its_interaction_and_missing_values():
    formula, frame = opened("readmission")
    frame["readmitted"] = (frame["readmitted"] == "Yes").astype(int)
    assert (
        logit(f"{formula} + age:medications", frame).fit(disp=0).pvalues["age:medications"] < 0.01
    )
    assert frame["medications"].isna().any()
