"""What the Results and Diagnostics of a mixed model say, on simulated groups."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import mixedlm

from core.formula.terms import formula_text
from core.models.inference.wald import coefficients
from core.models.mixed.slopes import missed_slopes
from core.options import Model
from core.report.blocks import Notice
from core.report.figures import Figure, Points
from tests.core.models.test_mixed import FRAME
from tests.modelling import fit_of, report_of, spec_of

FORMULA = "y ~ x + size + (1 | g)"


def sound(seed=0, groups=40, each=10):
    random = np.random.default_rng(seed)
    g = random.integers(groups, size=groups * each)
    level, size, spare = random.normal(size=(3, groups))[:, g]
    x, noise = random.normal(size=(2, len(g)))
    return pd.DataFrame({"y": x + size + level + noise, "x": x, "size": size, "g": g, "u": spare})


def warnings_of(frame, formula=FORMULA, view="diagnostics.mixed"):
    notices = report_of(frame, formula, view).find(Notice)
    return {x.code: x for x in notices if x.severity == "warning" and x.code != "headline"}


def formulas(notice):
    return [formula_text(each.action.outcome, each.action.main) for each in notice.remedies]


@pytest.mark.parametrize(("groups", "each"), [(12, 30), (150, 3)])
def test_sound_groups_seldom_raise_an_alarm(groups, each):
    assert sum(bool(warnings_of(sound(seed, groups, each))) for seed in range(15)) <= 2


def test_a_slope_that_differs_is_found_and_its_remedy_mends_it():
    frame = sound().eval("y = y + 0.6 * u * x")
    (remedy,) = formulas(warnings_of(frame)["slopes"])
    assert remedy == "y ~ x + size + (1 + x | g)"
    assert "slopes" not in warnings_of(frame, remedy)
    before, after = fit_of(frame, FORMULA), fit_of(frame, remedy)
    rise = coefficients(after).errors[1] / coefficients(before).errors[1]
    assert missed_slopes(before)[0].inflation == pytest.approx(rise, rel=0.2)


def test_the_shares_of_variance_average_a_slope_over_the_rows():
    frame = sound().eval("y = y + 0.6 * u * x").eval("x = x + 2")
    theirs = mixedlm("y ~ x + size", frame, groups="g", re_formula="x").fit()
    z = np.column_stack([np.ones(len(frame)), frame.x])
    fixed, between = theirs.predict(frame).var(), np.trace(theirs.cov_re @ (z.T @ z)) / len(z)
    whole = fixed + between + theirs.scale
    summary = report_of(frame, "y ~ x + size + (x | g)", "results.mixed").table("summary")
    found = [summary[key][0] for key in ("icc", "marginal_r_squared", "conditional_r_squared")]
    expected = [between / (whole - fixed), fixed / whole, (fixed + between) / whole]
    assert found == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("name", ["x", "size"])
def test_a_curve_is_found_within_groups_and_between_them(name):
    notice = warnings_of(sound().eval(f"y = y + {name} ** 2"))["linearity"]
    assert f"curve in “{name}”" in notice.message
    assert notice.remedies and all(each.action.main.groupings for each in notice.remedies)


def test_a_group_that_stands_apart_is_named_and_selected():
    frame = sound().eval("y = y + 9 * (g == 7)")
    notice = warnings_of(frame)["groups"]
    assert notice.message.startswith("“7” of “g”")
    assert np.array_equal(notice.remedies[0].action.rows, frame.g == 7)


def test_a_variance_of_zero_is_explained_and_has_no_limits():
    report = report_of(FRAME, "flat ~ x + (1 | school) + (1 | batch)", "results.mixed")
    (notice,) = (each for each in report.find(Notice) if each.code == "boundary")
    assert "“batch”" in notice.message
    assert formulas(notice) == ["flat ~ x + (1 | school)"]
    table = report.table("variances")
    assert (table["groups"][1], table["variance"][1]) == ("batch", 0)
    assert np.isnan(table["conf_high"][1])
    assert report.table("random_tests")["p_value"][1] == 1


def test_a_correlation_of_one_is_explained_with_both_ways_out():
    notice = warnings_of(FRAME, "fan ~ x + (x | school)", "results.mixed")["boundary"]
    assert notice.title == "A correlation is estimated at +1"
    assert formulas(notice) == ["fan ~ x + (1 + x || school)", "fan ~ x + (1 | school)"]


def test_a_few_groups_are_offered_as_a_predictor():
    notice = warnings_of(FRAME, "y ~ x + (1 | room)", "results.mixed")["few_groups"]
    assert formulas(notice) == ["y ~ x + factor(room)"]


@pytest.mark.parametrize("groups", [10, 100, 400])
def test_a_caterpillar_puts_each_row_on_its_groups_shrunken_mean(groups):
    frame = sound(1, groups, 5)
    frame.loc[3, "y"] = np.nan
    report = report_of(frame, Model(spec_of(frame, "y ~ (1 | g)")), "results.mixed")
    between, within = report.table("variances")["variance"]
    by_group = frame.dropna().groupby("g").y
    shrinking = between / (between + within / by_group.transform("count"))
    expected = shrinking * (
        by_group.transform("mean") - report.table("coefficients")["estimate"][0]
    )
    (points,) = (mark for mark in report.find(Figure)[0].marks if isinstance(mark, Points))
    assert list(points.rows) == list(expected.index)
    assert (points.x if groups == 10 else points.y) == pytest.approx(expected.to_numpy())
