import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.tools.numdiff import approx_fprime

from core.errors import UserError
from core.models.spec import Errors
from core.options import Model
from core.options.effects import EffectOptions
from core.report.blocks import Notice, Table
from core.report.controls import Controls
from core.report.figures import Band, Figure, Intervals, Line
from core.report.formatting import table_notes
from tests.modelling import report_of, simulated, spec_of
from tests.wording import words


@pytest.fixture(scope="module")
def frame():
    frame, random = simulated(400), np.random.default_rng(1)
    signal = (frame.y - frame.y.mean()) / frame.y.std()
    return frame.assign(
        event=(random.random(400) < stats.logistic.cdf(signal)) * 1.0,
        visits=random.poisson(frame.w * np.exp(0.4 * signal)) * 1.0,
        cost=np.exp(2 + 0.4 * signal),
        flag=(random.random(400) < 0.3) * 1.0,
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1500, size=400), "D"),
    )


def effects(frame, formula, spec=None, **options):
    model = Model(spec_of(frame, formula, **spec or {}), effects=EffectOptions(**options))
    return report_of(frame, model, "effects")


def marks(report, title, kind):
    (figure,) = (figure for figure in report.find(Figure) if figure.title == title)
    return [mark for mark in figure.marks if isinstance(mark, kind)]


def design(oracle, frame, **values):
    """The oracle's own design for the rows, with some columns set."""

    return np.asarray(oracle._transform_predict_exog(frame.assign(**values))[0])


def by_numerical_delta(oracle, function):
    coefficients = oracle.params.to_numpy()
    gradient = approx_fprime(coefficients, function, centered=True).ravel()
    return function(coefficients), np.sqrt(gradient @ oracle.cov_params().to_numpy() @ gradient)


@pytest.mark.parametrize(
    ("ours", "theirs", "name"),
    [
        ("poly(a, 3) + b + g", "a + I(a**2) + I(a**3) + b + g", "a"),
        ("log(c) * g + a", "np.log(c) * g + a", "c"),
        ("a * b * h + I(a/c)", "a * b * h + I(a/c)", "a"),
        ("bs(a, 5) + h:b", "bs(a, df=5) + h:b", "a"),
    ],
)
def test_a_curve_is_the_average_prediction_with_the_chosen_errors(frame, ours, theirs, name):
    report = effects(frame, f"y ~ {ours}", {"errors": Errors("HC3"), "weights": "w"})
    oracle = smf.wls(f"y ~ {theirs}", frame, weights=frame.w).fit(cov_type="HC3", use_t=True)
    (line,), (band,) = marks(report, name, Line), marks(report, name, Band)
    assert (line.x[0], line.x[-1]) == pytest.approx((frame[name].min(), frame[name].max()))
    rows = [np.average(design(oracle, frame, **{name: x}), 0, frame.w) for x in line.x[1::30]]
    expected = oracle.t_test(np.array(rows))
    assert line.y[1::30] == pytest.approx(expected.effect)
    assert np.c_[band.low, band.high][1::30] == pytest.approx(expected.conf_int())
    assert "HC3" in words(report)
    assert "averaged over the 400 rows in use, weighted by w" in words(report)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_marginal_effects_on_a_probability_match_statsmodels(frame, link):
    report = effects(frame, "event ~ a + b + flag", {"family": "binomial", "link": link})
    links = sm.families.links
    inverse = {"logit": links.Logit, "probit": links.Probit, "cloglog": links.CLogLog}[link]()
    oracle = smf.glm("event ~ a + b + flag", frame, family=sm.families.Binomial(inverse))
    expected = oracle.fit(tol=1e-13).get_margeff(dummy=True)
    table = report.table("marginal_effects")
    assert table["estimate"] == pytest.approx(expected.margeff, rel=1e-5)
    assert table["std_error"] == pytest.approx(expected.margeff_se, rel=1e-4)
    assert list(table["change"]) == ["per unit", "per unit", "1 against 0"]


def test_counts_keep_each_rows_exposure_and_curves_hold_it_at_its_median(frame):
    report = effects(frame, "visits ~ log(c) * h + a", {"family": "poisson", "exposure": "w"})
    oracle = smf.glm(
        "visits ~ np.log(c) * h + a", frame, family=sm.families.Poisson(), exposure=frame.w
    ).fit(tol=1e-13)

    def change(low, high, divisor=1.0):
        low, high = design(oracle, frame, **low), design(oracle, frame, **high)
        return lambda b: np.mean(frame.w * (np.exp(high @ b) - np.exp(low @ b)) / divisor)

    slope = change({"c": frame.c * 0.9999}, {"c": frame.c * 1.0001}, frame.c * 2e-4)
    table = report.table("marginal_effects")
    for row, function in ((0, slope), (2, change({"h": "h0"}, {"h": "h2"}))):
        found = table["estimate"][row], table["std_error"][row]
        assert found == pytest.approx(by_numerical_delta(oracle, function), rel=1e-4)

    median = round(np.sort(frame.w)[199], 2)
    expected = median * np.exp(design(oracle, frame, h="h1").mean(axis=0) @ oracle.params)
    assert report.table("adjusted_means:h")["estimate"][1] == pytest.approx(expected)
    assert f"w = {median}" in words(report)


def test_a_logged_outcome_is_shown_as_its_median_or_on_its_own_scale(frame):
    oracle = smf.ols("np.log(cost) ~ a + b", frame).fit()
    report = effects(frame, "log(cost) ~ a + b")
    table, rows = report.table("marginal_effects"), oracle.model.exog
    expected = by_numerical_delta(oracle, lambda b: b[1] * np.exp(rows @ b).mean())
    assert (table["estimate"][0], table["std_error"][0]) == pytest.approx(expected, rel=1e-6)
    assert "median of cost" in table.title
    own = effects(frame, "log(cost) ~ a + b", model_scale=True).table("marginal_effects")
    assert own["estimate"] == pytest.approx(oracle.params[1:].to_numpy())
    assert own["p_value"] == pytest.approx(oracle.pvalues[1:].to_numpy(), rel=1e-5)


def test_simple_slopes_follow_the_closed_form_at_typed_values(frame):
    report = effects(frame, "y ~ a * b + g", predictor="a", by="b", at=("7", "oops", "3.5"))
    expected = smf.ols("y ~ a * b + g", frame).fit().t_test("a + 3.5 * a:b, a + 7 * a:b")
    table = report.table("simple_slopes:a by b")
    assert list(table["at"]) == ["3.5", "7"]
    assert table["estimate"] == pytest.approx(expected.effect)
    assert table["std_error"] == pytest.approx(expected.sd)
    lines = marks(report, "a by b", Line)
    assert [np.polyfit(line.x, line.y, 1)[0] for line in lines] == pytest.approx(expected.effect)
    at = next(c for row in report.find(Controls) for c in row.controls if c.label == "At")
    with pytest.raises(UserError, match="“b” needs a number"):
        at.entered("3; many")


def test_an_interaction_is_drawn_first_without_being_asked_for(frame):
    report = effects(frame, "y ~ h * a + b")
    assert [figure.title for figure in report.find(Figure)] == ["a by h", "h", "a", "b"]
    expected = smf.ols("y ~ h + h:a + b", frame).fit().params.filter(like=":a")
    assert report.table("simple_slopes:a by h")["estimate"] == pytest.approx(expected.to_numpy())


def test_pairwise_contrasts_are_tukeys(frame):
    table, expected = (
        effects(frame, "y ~ g").table("contrasts:g"),
        pairwise_tukeyhsd(frame.y, frame.g),
    )
    assert table["estimate"] == pytest.approx(expected.meandiffs)
    (drawn,) = marks(effects(frame, "y ~ g"), "g", Intervals)
    assert drawn.estimate == pytest.approx(frame.groupby("g").y.mean().to_numpy())
    assert np.c_[table["conf_low"], table["conf_high"]] == pytest.approx(expected.confint, abs=1e-6)
    assert table["p_value"] == pytest.approx(expected.pvalues, abs=1e-7)
    assert "6 comparisons by Tukey" in table.notes[0]


def test_contrasts_with_the_reference_are_the_coefficients_when_unadjusted(frame):
    spec = {"references": (("g", "g0002"),)}
    report = effects(frame, "y ~ g + a", spec, pairs="reference", adjusted=False)
    oracle = smf.ols("y ~ C(g, Treatment('g0002')) + a", frame).fit()
    table = report.table("contrasts:g")
    assert table["p_value"] == pytest.approx(oracle.pvalues[1:4].to_numpy())
    assert table["contrast"][0] == "g0000 − g0002"
    assert "not adjusted" in table.notes[0]


def test_five_hundred_levels_are_each_compared_with_the_average():
    frame = simulated(3000, levels=500)
    report = effects(frame, "y ~ g")
    means, table = frame.groupby("g").y.mean(), report.table("contrasts:g")
    assert table["estimate"] == pytest.approx((means - means.mean()).to_numpy())
    assert "500 comparisons by Šidák" in table.notes[0]
    (drawn,) = marks(report, "g", Line)
    assert drawn.y == pytest.approx(np.sort(means))


def test_dates_and_steps_get_changes_that_make_sense(frame):
    report = effects(frame, "y ~ day + I(a > 10) + sqrt(visits)")
    known = frame.assign(years=(frame.day - frame.day.min()).dt.days / 365.25)
    slopes = smf.ols("y ~ years + I(1.0 * (a > 10)) + np.sqrt(visits)", known).fit().params
    table, top = report.table("marginal_effects"), np.sort(frame.visits)[359]
    assert table["estimate"] == pytest.approx(slopes[1:].to_numpy() * [1, 1, np.sqrt(top)])
    assert table["change"][0] == "per year"
    assert table["change"][2] == f"{top:g} against 0"
    assert report.find(Figure)[0].x.scale == "date"


def test_the_reading_follows_a_curve_and_doubts_noise():
    random = np.random.default_rng(3)
    x = np.linspace(0, 10, 501)
    noise = random.normal(size=(2, 501))
    frame = pd.DataFrame({"y": 30 - (x - 5) ** 2 + 1e-4 * noise[0], "x": x, "z": noise[1]})
    assert (
        "the mean of y rises from 14 to 30 and then falls to 14 as x goes from 1 to 9. "
        "On average it shows no clear difference with z."
    ) in words(effects(frame, "y ~ poly(x, 2) + z"))


def test_what_needs_an_empty_cell_or_a_collinear_column_is_absent(frame):
    gapped = frame[(frame.g != "g0000") | (frame.h != "h0")].assign(twice=2e7 * frame.a)
    report = effects(gapped, "y ~ g * h")
    means = report.table("adjusted_means:g")
    assert np.isnan(means["estimate"]).tolist() == [True, False, False, False]
    assert "cannot be estimated" in table_notes(means)[-1]
    cells = report.table("adjusted_means:g by h")["estimate"]
    assert cells[1:] == pytest.approx(gapped.groupby(["h", "g"]).y.mean().to_numpy())

    report = effects(gapped, "y ~ a + twice + b")
    assert np.isnan(report.table("marginal_effects")["estimate"]).tolist() == [True, True, False]
    assert [bool(figure.absent) for figure in report.find(Figure)] == [True, True, False]


def test_a_difference_that_the_formula_rules_out_is_not_tested(frame):
    table = effects(frame, 'y ~ I(h == "h1") + a').table("marginal_effects")
    assert table["estimate"][1] == 0
    assert "nothing to test" in table["p_value"][1].reason


def test_separation_costs_only_the_level_that_it_concerns(frame):
    frame = frame.assign(event=np.where(frame.h == "h2", 0.0, frame.event))
    report = effects(frame, "event ~ a + h", {"family": "binomial"})
    rest = smf.logit("event ~ a + h", frame[frame.h != "h2"]).fit(disp=0).get_margeff(dummy=True)
    table = report.table("marginal_effects")
    assert table["estimate"][:2] == pytest.approx(rest.margeff[::-1], rel=1e-5)
    assert np.isnan(table["estimate"][2])
    assert "separation" in table_notes(table)[-1]
    assert "predicted perfectly" in table.notes[0]

    complete = effects(
        frame.assign(event=1.0 * (frame.a > 10)), "event ~ a", {"family": "binomial"}
    )
    assert [notice.code for notice in complete.find(Notice)] == ["separation"]
    assert not complete.find(Table)


def test_a_sample_of_rows_is_declared(frame, monkeypatch):
    monkeypatch.setattr("core.models.predicting.average_changes._MOST_WORK", 1)
    monkeypatch.setattr("core.models.predicting.average_changes._LEAST_SAMPLED_ROWS", 300)
    table = effects(frame, "event ~ a + b", {"family": "binomial"}).table("marginal_effects")
    expected = smf.logit("event ~ a + b", frame).fit(disp=0).get_margeff().margeff
    assert table["estimate"] == pytest.approx(expected, rel=0.05)
    assert "300 rows drawn at random" in table.notes[0]


def test_limits_cover_the_truth_95_times_in_100():
    random, covered = np.random.default_rng(5), []
    x, g = random.normal(size=300), np.repeat(["a", "b", "c"], 100)
    risk = stats.logistic.cdf(0.8 * x - 0.5)
    for _ in range(200):
        frame = pd.DataFrame({"x": x, "g": g, "event": 1.0 * (random.random(300) < risk)})
        report = effects(frame, "event ~ x + g", {"family": "binomial"})
        slope, pairs = report.table("marginal_effects"), report.table("contrasts:g")
        (band,) = marks(report, "x", Band)
        covered.append(
            [
                slope["conf_low"][0] < np.mean(0.8 * risk * (1 - risk)) < slope["conf_high"][0],
                band.low[60] < stats.logistic.cdf(0.8 * band.x[60] - 0.5) < band.high[60],
                (pairs["conf_low"] * pairs["conf_high"] < 0).all(),
            ]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 3, abs=0.04)


NAMES = st.sampled_from([None, "a", "b", "c", "g", "h", "flag", "day", "gone"])
TERMS = [
    "ns(a, 3)",
    "log(c):g",
    "factor(flag)",
    "day * h",
    "b:flag",
    "offset(b/9)",
    "factor(a > 9)",
]


@settings(max_examples=40)
@given(
    st.sampled_from(
        [("y", "gaussian"), ("sqrt(cost)", "gaussian"), ("event", "binomial"), ("cost", "gamma")]
    ),
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=3, unique=True),
    st.builds(EffectOptions, NAMES, NAMES, st.sampled_from([(), ("1",), ("h1", "2021-03-04")])),
)
def test_any_choice_however_stale_gives_a_report_without_nonsense(frame, outcome, terms, options):
    spec = spec_of(frame, f"{outcome[0]} ~ {' + '.join(terms)}", family=outcome[1])
    report = report_of(frame, Model(spec, effects=options), "effects")
    assert report.find(Figure) or not spec.main.terms
    assert "nan" not in words(report)
    for table in report.find(Table):
        assert np.isfinite(table["estimate"]).all()
        assert (table["conf_low"] <= table["estimate"]).all()
        assert (table["estimate"] <= table["conf_high"]).all()
