import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from core.analyses.diagnostics.verdicts import verdicts
from core.models.assumptions import probe
from core.models.assumptions.box_cox import power_profile
from core.models.assumptions.curvature import bends
from core.models.fitting import fit_model
from core.models.residuals import fitted
from core.models.spec import Errors
from tests.faults import FAMILIES, FORMULA, PLANTED, alarm_rates, judged, simulated
from tests.frames import dataset_of
from tests.modelling import fit_of


def after(frame, button):
    data = dataset_of(frame)
    return {notice.code: notice for notice in verdicts(fit_model(data, button.action), data)}


def remedy(notice, words):
    return next(button for button in notice.remedies if words in button.label)


@pytest.mark.parametrize("family", FAMILIES)
def test_sound_data_seldom_raise_an_alarm(family):
    assert max(alarm_rates(family, 50, 60).values()) <= 0.05


@pytest.mark.parametrize(("family", "fault"), PLANTED)
def test_planted_faults_are_found(family, fault):
    assert alarm_rates(family, 1000, 10, fault)[PLANTED[family, fault]] >= 0.9


def test_slight_departures_in_very_many_rows_are_clear_but_no_alarm():
    frame = simulated("gaussian", 200_000, 0)
    noise = np.random.default_rng(1).standard_t(20, len(frame))
    frame["y"] = frame.a + 0.04 * frame.a**2 + noise * np.exp(0.04 * frame.b)
    found = judged(frame)
    assert {notice.severity for notice in found.values()} == {"good"}
    assert "p < 0.001" in found["linearity"].message
    assert "p < 0.001" in found["variance"].message


@pytest.mark.parametrize(
    ("fault", "code", "words", "then"),
    [
        ("curve", "linearity", "spline: a", "good"),
        ("funnel", "variance", "HC3", "info"),
        ("serial", "independence", "Newey-West", "info"),
        ("clusters", "independence", "Cluster by site", "info"),
        ("overlap", "collinearity", "Remove", "good"),
    ],
)
def test_a_remedy_mends_its_fault_and_is_then_not_offered(fault, code, words, then):
    frame = simulated("gaussian", 1000, 0, fault)
    mended = after(frame, remedy(judged(frame)[code], words))[code]
    assert mended.severity == then
    assert not any(words in button.label for button in mended.remedies)


def test_a_strong_curve_fails_no_other_check():
    frame = simulated("gaussian", 500, 0)
    frame["y"] += 2 * frame.a**2
    found = judged(frame, "y ~ a")
    assert found["linearity"].severity == "warning"
    assert found["variance"].severity == found["normality"].severity == "good"


def test_a_leverage_of_one_is_named_and_gets_hc1():
    frame = simulated("gaussian", 1000, 0, "funnel").astype({"g": str})
    frame.loc[41, "g"] = "alone"
    found = judged(frame)
    assert "row 42" in found["influence"].message
    assert remedy(found["variance"], "robust").action.errors == Errors("HC1")


def test_the_influential_row_can_be_selected():
    notice = judged(simulated("gaussian", 1000, 0, "wild row"))["influence"]
    assert np.flatnonzero(notice.remedies[0].action.rows).tolist() == [0]


@pytest.mark.parametrize("formula", ["y ~ a * b", "y ~ a + I(a^2)", "y ~ a * g"])
def test_centring_cures_the_overlap_of_a_product_and_keeps_the_fit(formula):
    frame = simulated("gaussian", 300, 0)
    frame[["a", "b"]] += 20
    button = remedy(judged(frame, formula)["collinearity"], "Centre")
    assert after(frame, button)["collinearity"].severity == "good"
    centred = fit_model(dataset_of(frame), button.action)
    np.testing.assert_allclose(fitted(centred), fitted(fit_of(frame, formula)))


def test_centring_is_not_offered_where_it_would_change_the_fit():
    frame = simulated("gaussian", 300, 0)
    frame["a"] += 20
    notice = judged(frame, "y ~ a + I(a^3)")["collinearity"]
    assert [button.label.split()[0] for button in notice.remedies] == ["Remove", "Remove"]


def test_a_date_column_is_tried_as_the_order():
    frame = simulated("gaussian", 1000, 0, "serial")
    frame["day"] = pd.date_range("2020-01-01", periods=1000)
    frame = frame.sample(frac=1, random_state=0)
    assert remedy(judged(frame)["independence"], "by day").action.time == "day"


def test_neither_sorting_by_the_outcome_nor_an_omitted_amount_is_dependence():
    frame = simulated("gaussian", 1000, 0)
    frame["age"] = np.random.default_rng(0).integers(20, 70, 1000)
    frame["y"] += 0.1 * frame.age
    assert judged(frame.sort_values("y"))["independence"].severity == "good"


def test_a_yes_or_no_outcome_has_no_verdict_on_spread_or_shape():
    found = judged(simulated("binomial", 300, 0), family="binomial")
    assert set(found) == {"linearity", "independence", "influence", "collinearity"}


def test_the_curve_is_that_of_the_spline_on_offer():
    frame = simulated("gaussian", 200, 0, "curve")
    knots = frame.a.quantile([1 / 3, 2 / 3]).tolist()
    straight = ols("y ~ a", frame).fit()
    curved = ols(f"y ~ cr(a, knots={knots}) - 1", frame).fit()
    (bend,) = bends(fit_of(frame, "y ~ a"))
    assert bend.share == pytest.approx(1 - curved.ssr / straight.ssr)
    assert bend.p_value >= anova_lm(straight, curved)["Pr(>F)"][1] * (1 - 1e-6)


def test_differences_are_a_one_way_analysis_of_variance():
    frame = simulated("gaussian", 90, 0)
    found = probe.differences(frame.y.to_numpy(), frame.g.cat.codes.to_numpy())
    groups = [group.y for _, group in frame.groupby("g", observed=True)]
    assert found.p_value == pytest.approx(stats.f_oneway(*groups).pvalue)


@pytest.mark.parametrize("seed", range(3))
def test_box_cox_agrees_with_scipy(seed):
    frame = pd.DataFrame({"y": np.random.default_rng(seed).gamma(3, size=200)})
    profile = power_profile(fit_of(frame, "y ~ 1"))
    best = stats.boxcox(frame.y)[1]
    assert profile.best == pytest.approx(best, abs=1e-3)
    expected = [
        stats.boxcox_llf(p, frame.y) - stats.boxcox_llf(best, frame.y) for p in profile.powers
    ]
    np.testing.assert_allclose(profile.log_likelihoods, expected, atol=1e-3)


def test_box_cox_finds_the_generating_power_and_knows_when_it_is_in_use():
    frame = simulated("gaussian", 1000, 0)
    frame["y"] = np.exp(frame.y / 2)
    assert power_profile(fit_of(frame, FORMULA)).suggested == 0
    assert power_profile(fit_of(frame, "log(y) ~ a + b + c + g")).suggested is None
    frame.loc[0, "y"] = 0
    assert power_profile(fit_of(frame, FORMULA)) is None


def test_overdispersion_is_one_verdict_that_its_button_mends():
    frame = simulated("negbin", 1000, 0)
    frame["y"] = np.random.default_rng(0).negative_binomial(1, 1 / (1 + 10 * np.exp(frame.a / 2)))
    found = judged(frame, family="poisson")
    assert [code for code, each in found.items() if each.severity == "warning"] == [
        "overdispersion"
    ]
    mended = after(frame, remedy(found["overdispersion"], "negative binomial"))
    assert {notice.severity for notice in mended.values()} == {"good"}


def test_anscombes_four_sets_get_four_answers():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    sets = [
        (x, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
        (x, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
        (x, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
        (
            [8] * 7 + [19, 8, 8, 8],
            [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89],
        ),
    ]
    worst = [next(iter(judged(pd.DataFrame({"x": x, "y": y}), "y ~ x").values())) for x, y in sets]
    assert worst[0].severity == "good"
    assert worst[1].code == "linearity"
    assert "pulled by row 3" in worst[2].message
    assert "row 8 (leverage 1)" in worst[3].message
