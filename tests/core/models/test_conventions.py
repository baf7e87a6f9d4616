"""Where options cross, and at the edges of what can be computed."""

import json
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import scipy
import statsmodels.api as sm
import statsmodels.formula.api as smf

from core.cli import main
from core.errors import UserError
from core.models.inference.nesting import nested_test
from core.models.inference.wald import coefficients
from core.models.spec import Errors
from core.stats import least_squares
from tests.modelling import fit_of, simulated

FRAME = simulated(levels=60)


@pytest.mark.filterwarnings("ignore:The InversePower link")
def test_gamma_on_the_command_line_has_rs_default_link(tmp_path, capsys):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    main(["fit", str(tmp_path / "data.csv"), "w ~ a", "--family", "gamma", "--format", "json"])
    rows = json.loads(capsys.readouterr().out)["tables"]["coefficients"]
    inverse = sm.families.Gamma(sm.families.links.InversePower())
    expected = smf.glm("w ~ a", FRAME, family=inverse).fit().params
    assert [row["estimate"] for row in rows] == pytest.approx(list(expected), rel=1e-6)


def test_a_quasi_family_keeps_its_t_tests_under_robust_errors():
    frame = FRAME.head(20).assign(k=lambda frame: frame.c.round())
    found = coefficients(fit_of(frame, "k ~ a", family="quasipoisson", errors=Errors("HC0")))
    z = smf.poisson("k ~ a", frame).fit(disp=0, cov_type="HC0").tvalues
    assert found.p_values() == pytest.approx(2 * scipy.stats.t.sf(abs(z), 18), rel=1e-6)


@pytest.mark.parametrize(("formula", "name"), [("y ~ a + b", "a"), ("y ~ b", "y")])
def test_values_whose_squares_vanish_are_refused_by_name(formula, name):
    with pytest.raises(UserError, match=f"“{name}” are too small"):
        fit_of(FRAME.assign(**{name: FRAME[name] * 1e-200}), formula)


def test_an_exposure_is_refused_where_it_would_not_make_a_rate():
    frame = FRAME.assign(k=FRAME.c.round())
    with pytest.raises(UserError, match="“w” needs the log link") as refusal:
        fit_of(frame, "k ~ a", family="poisson", link="identity", exposure="w")
    assert refusal.value.remedies[0].action.link is None


@pytest.mark.parametrize(("link", "wild"), [("probit", 12), ("probit", -12), ("cloglog", 5)])
def test_a_row_that_a_link_cannot_reach_is_named_and_not_ignored(link, wild):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=5000)})
    frame["y"] = 1.0 * (frame.x * 1.5 + random.normal(size=5000) > 0)
    frame.loc[8] = wild, float(wild < 0)
    with pytest.raises(UserError, match="“y” in row 9 is too unlikely") as refusal:
        fit_of(frame, "y ~ x", family="binomial", link=link)
    assert refusal.value.remedies[0].action.link is None


def test_nesting_is_found_among_many_levels_and_lost_by_one_row():
    frame = FRAME.assign(region=FRAME.g.str[:-1])
    expected = smf.ols("y ~ g", frame).fit().compare_f_test(smf.ols("y ~ region", frame).fit())
    test = nested_test(fit_of(frame, "y ~ region"), fit_of(frame, "y ~ g"))
    assert (test.statistic, test.p_value, test.df) == pytest.approx(expected)
    frame.loc[0, "region"] = "elsewhere"
    assert nested_test(fit_of(frame, "y ~ region"), fit_of(frame, "y ~ g")) is None


def test_a_separated_reference_level_in_many_rows_needs_exact_sums_only_once(monkeypatch):
    frame = simulated(200_000)
    frame["event"] = 1.0 * (frame.y > frame.y.median()) * (frame.g != "g0000")
    exact = Mock(wraps=least_squares.exact_cross_products)
    monkeypatch.setattr(least_squares, "exact_cross_products", exact)
    fit = fit_of(frame, "event ~ g + a", family="binomial")
    assert exact.call_count <= 1
    assert np.array_equal(fit.separation.rows, frame.g == "g0000")
    expected = smf.logit("event ~ g + a", frame[frame.g != "g0000"]).fit(disp=0).params["a"]
    assert fit.estimates[-1] == pytest.approx(expected, rel=1e-7)
