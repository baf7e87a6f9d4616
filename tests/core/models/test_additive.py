import json
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.integrate import simpson
from scipy.interpolate import CubicSpline

from core.analyses.diagnostics.without import with_and_without
from core.errors import UserError
from core.formula.terms import formula_text
from core.models.additive.checks import overlaps
from core.models.additive.inference import curve_test
from core.models.additive.shapes import heights
from core.models.design.blueprint import Blueprint
from core.models.fitting import fit_model
from core.models.inference.covariance import covariance
from core.models.inference.measures import adjusted_r_squared, criteria
from core.models.inference.wald import coefficients
from core.models.predicting.prediction import predict
from core.models.residuals import dispersion, fitted, leverage
from core.models.spec import Errors
from core.options import Model
from core.report.blocks import Absent, Notice, Table
from core.report.figures import Band, Figure, Points
from core.stats.additive import fitting
from core.stats.additive.basis import Smooth
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, spec_of

FOLDER = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(FOLDER / "additive.csv")
STORED = json.loads((FOLDER / "additive.json").read_text())
USUAL = "~ s(x) + s(z) + u + g"
MODELS = {
    "linear": (f"y {USUAL}", {}),
    "weighted": ("y ~ s(x, 20) + s(log(z), k = 5) + offset(u)", {"weights": "w"}),
    "overlapping": ("y ~ s(x) + s(v) + s(u)", {}),
    "by_level": ("y ~ g + s(x):g", {}),
    "differences": ("y ~ s(x) * g", {}),
    "logistic": (f"yes {USUAL}", {"family": "binomial"}),
    "probit": (f"yes {USUAL}", {"family": "binomial", "link": "probit"}),
    "trials": (f"hits {USUAL}", {"family": "binomial", "trials": "trials"}),
    "poisson": (f"count {USUAL}", {"family": "poisson", "exposure": "w"}),
    "quasipoisson": (f"wide {USUAL}", {"family": "quasipoisson"}),
    "negbin": (f"wide {USUAL}", {"family": "negbin"}),
    "quasigamma": (f"cost {USUAL}", {"family": "gamma"}),
}


def fit_and_case(name):
    formula, options = MODELS[name]
    return fit_of(FRAME, formula, **options), STORED["cases"][name]


def report(frame, formula, view="results", **options):
    return report_of(frame, Model(spec_of(frame, formula, **options)), f"{view}.additive")


def notices(*arguments, **options):
    return {notice.code: notice for notice in report(*arguments, **options).find(Notice)}


def formulas(remedies):
    return [formula_text(each.action.outcome, each.action.main) for each in remedies]


def refusal(frame, formula, **options):
    with pytest.raises(UserError) as caught:
        fit_of(frame, formula, **options)
    return caught.value


@pytest.mark.parametrize("name", MODELS)
def test_the_fit_agrees_with_mgcv(name):
    fit, case = fit_and_case(name)
    assert list(map(fit.edf, fit.curves)) == approx(case["edf"], abs=5e-4)
    assert fitted(fit)[:12] == approx(case["fitted"], abs=2e-5)
    assert leverage(fit)[:12] == approx(case["leverage"], rel=1e-3)
    assert fit.estimates[fit.readable] == approx(case["estimate"], abs=1e-5)
    assert coefficients(fit).errors[fit.readable] == approx(case["std_error"], rel=1e-5)
    found = (fit.deviance, dispersion(fit), fit.df_residual)
    assert found == approx((case["deviance"], case["dispersion"], case["df_residual"]), rel=1e-5)
    assert (fit.distribution.theta or 0) == approx(case["theta"] or 0, rel=1e-5)
    if "quasi" not in name:
        assert criteria(fit).log_likelihood == approx(case["log_likelihood"], rel=1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_bands_agree_with_mgcv_within_the_data_and_beyond(name):
    (fit, case), new = fit_and_case(name), pd.DataFrame(STORED["new"]).assign(trials=1)
    linear = predict(fit, dataset_of(new)).linear
    assert linear.values == approx(case["link"], abs=5e-4)
    assert linear.errors == approx(case["link_error"], rel=2e-3)
    own = (new.g == "a").to_numpy() | (name != "by_level")
    curve = heights(fit, fit.curves[0], new.x.to_numpy())
    assert curve.values * own == approx(case["curve"], abs=1e-4)
    assert curve.errors * own == approx(case["curve_error"], rel=1e-4)


@pytest.mark.parametrize("name", ["linear", "by_level", "logistic", "poisson", "quasipoisson"])
def test_robust_errors_and_bands_are_those_of_mgcvs_sandwich(name):
    (formula, options), case = MODELS[name], STORED["cases"][name]
    fit = fit_of(FRAME, formula, errors=Errors("HC1"), **options)
    assert coefficients(fit).errors[fit.readable] == approx(case["robust_error"], rel=1e-4)
    linear = predict(fit, dataset_of(pd.DataFrame(STORED["new"]))).linear
    assert linear.errors == approx(case["robust_link_error"], rel=2e-3)


@pytest.mark.parametrize("name", ["weighted", "poisson"])
def test_the_bootstrap_keeps_the_penalty_and_so_comes_near_the_sandwich(name):
    (formula, options), rows = MODELS[name], dataset_of(FRAME[:20])
    drawn, robust = (
        predict(fit_of(FRAME, formula, errors=errors, **options), rows).linear.errors
        for errors in (Errors("bootstrap", resamples=300), Errors("HC1"))
    )
    assert drawn == approx(robust, rel=0.15)


def test_a_resample_that_sends_a_mean_below_zero_is_unusable_and_no_crash():
    random = np.random.default_rng(0)
    x = random.uniform(size=60)
    frame = pd.DataFrame({"x": x, "y": 1.0 * random.poisson(0.6 + 6 * x**2)})
    errors = Errors("bootstrap", resamples=50)
    fit = fit_of(frame, "y ~ s(x)", family="poisson", link="identity", errors=errors)
    try:
        said = covariance(fit).description
    except UserError as error:
        said = error.message
    assert "usable of 50" in said or "of 50 resamples gave" in said


@pytest.mark.parametrize("name", MODELS)
def test_tests_of_curves_are_close_to_those_of_mgcv(name):
    """It gives one of the two versions of the statistic, and the exact tail of a mixture."""
    fit, case = fit_and_case(name)
    tests = [curve_test(fit, curve) for curve in fit.curves]
    assert [test.df for test in tests] == approx(case["reference_df"], abs=1e-3)
    assert [test.statistic for test in tests] == approx(case["statistic"], rel=0.03, abs=0.3)
    assert [test.p_value for test in tests] == approx(case["p_value"], rel=0.15, abs=1e-6)


def test_gamma_is_close_to_mgcv_with_the_gamma_likelihood():
    fit, case = fit_and_case("quasigamma")[0], STORED["cases"]["gamma"]
    assert list(map(fit.edf, fit.curves)) == approx(case["edf"], rel=0.02)
    assert fitted(fit)[:12] == approx(case["fitted"], rel=5e-3)


@pytest.mark.parametrize("name", ["linear", "overlapping"])
def test_concurvity_and_adjusted_r_squared_agree_with_mgcv(name):
    fit, case = fit_and_case(name)
    observed, worst = np.transpose(overlaps(fit))
    assert observed == approx(case["concurvity"], abs=1e-4)
    assert worst == approx(case["worst_concurvity"], abs=1e-6)
    assert adjusted_r_squared(fit) == approx(case["adj_r_squared"], abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_basis_is_a_centred_natural_spline_penalised_by_its_curvature(seed):
    random = np.random.default_rng(seed)
    x = np.sort(random.lognormal(0, 0.2 * seed + 0.1, 3000).round(3))
    basis = Smooth.learn(x, Smooth.place_knots(x, int(random.integers(4, 30))))
    ratios = []
    for weights in random.normal(size=(3, basis.size)):
        theirs = CubicSpline(basis.knots, np.dot(weights, basis.heights), bc_type="natural")
        values = np.dot(weights, basis.evaluator()(x))
        assert values == approx(theirs(x), abs=1e-8)
        assert values.mean() == approx(0, abs=1e-9)
        thirds = np.linspace(basis.knots[:-1], basis.knots[1:], 3)
        curvature = simpson(theirs(thirds, 2) ** 2, x=thirds, axis=0).sum()
        ratios.append(curvature / np.dot(basis.roughness, weights**2))
    assert ratios == approx([ratios[0]] * 3, rel=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_units_and_the_order_of_rows_change_nothing(seed):
    random = np.random.default_rng(seed)
    formula, options = list(MODELS.values())[seed]
    some = FRAME.sample(200, random_state=seed)
    scale = 10.0 ** random.integers(-8, 9)
    moved = some.assign(x=(1e4 - some.x) * scale, z=some.z / scale).iloc[::-1]
    first, second = (fit_of(frame, formula, **options) for frame in (some, moved))
    assert fitted(first) == approx(fitted(second)[::-1], rel=1e-4, abs=1e-4)
    assert leverage(first).sum() == approx(second.df_model, abs=1e-3)


@pytest.mark.parametrize("family", ["binomial", "poisson", "negbin", "gamma"])
def test_small_lopsided_samples_converge(family):
    for seed in range(8):
        random = np.random.default_rng(seed)
        x, z = random.lognormal(0, 1.2, 60), random.normal(size=60)
        mean = np.exp(seed % 3 * np.sin(2 * np.log(x)) + 0.3 * z)
        spread = mean * random.gamma(2, 0.5, 60)
        y = {"binomial": random.random(60) < mean / (1 + mean), "gamma": spread}
        frame = pd.DataFrame({"x": x, "z": z, "y": 1.0 * y.get(family, random.poisson(spread))})
        fit, line = (fit_of(frame, f, family=family) for f in ("y ~ s(x) + s(z)", "y ~ x + z"))
        assert fit.df_model >= 3 - 1e-6
        assert criteria(fit).log_likelihood > criteria(line).log_likelihood - 0.5


def test_a_start_from_a_sample_ends_at_the_same_fit(monkeypatch):
    random = np.random.default_rng(1)
    x = random.normal(size=100_000)
    frame = pd.DataFrame({"x": x, "y": random.poisson(np.exp(np.sin(2 * x)))})
    quick = fit_of(frame, "y ~ s(x, 6)", family="poisson")
    monkeypatch.setattr(fitting, "miniature", lambda problem: None)
    plain = fit_of(frame, "y ~ s(x, 6)", family="poisson")
    assert quick.df_model == approx(plain.df_model, abs=1e-4)
    np.testing.assert_allclose(fitted(quick), fitted(plain), rtol=1e-4)


def test_a_factor_of_many_levels_gives_what_its_dense_columns_give():
    frame = FRAME.assign(site=[f"s{row % 45:02}" for row in range(len(FRAME))])
    dummies = pd.get_dummies(frame.site, drop_first=True, dtype=float)
    sparse = fit_of(frame, "wide ~ s(x) + site", family="poisson")
    dense = fit_of(frame.join(dummies), f"wide ~ s(x) + {' + '.join(dummies)}", family="poisson")
    assert fitted(sparse) == approx(fitted(dense), rel=1e-6)
    assert coefficients(sparse).errors == approx(coefficients(dense).errors, rel=1e-5)


def test_a_line_beside_its_curve_is_redundant_and_changes_nothing():
    alone, both = fit_of(FRAME, "y ~ s(x)"), fit_of(FRAME, "y ~ s(x) + x")
    assert fitted(both) == approx(fitted(alone), abs=1e-7)
    assert formulas(notices(FRAME, "y ~ s(x) + x")["aliased"].remedies) == ["y ~ s(x)"]


def test_a_level_of_one_row_has_no_curve_and_no_test():
    frame = FRAME.assign(g=["alone", *FRAME.g[1:]])
    results = report(frame, "y ~ g + s(x):g")
    smooths = results.table("smooths")
    at = smooths["term"].index("s(x):g[alone]")
    assert smooths["edf"][at] == approx(0, abs=1e-6) and np.isnan(smooths["p_value"][at])
    assert results.find(Notice)[0].message.startswith("“The slope within s(x) × g: alone”")


def test_the_basis_survives_being_stored():
    blueprint = fit_of(FRAME, "y ~ s(x) * g").design.blueprint
    assert msgspec.json.decode(msgspec.json.encode(blueprint), type=Blueprint) == blueprint


@pytest.mark.parametrize("name", MODELS)
def test_both_tabs_show_curves_and_never_their_coefficients(name):
    formula, options = MODELS[name]
    results = report(FRAME, formula, **options)
    assert not [term for term in results.table("coefficients")["term"] if "s(" in term]
    assert results.table("smooths")["edf"] == approx(STORED["cases"][name]["edf"], abs=5e-4)
    marks = [m for f in results.find(Figure) if f.name.startswith("curve") for m in f.marks]
    assert sum(isinstance(mark, Band) for mark in marks) == results.table("smooths").row_count
    assert all(mark.rows is not None for mark in marks if isinstance(mark, Points))
    tables = report(FRAME, formula, "diagnostics", **options).find(Table)
    assert "smooth_checks" in [table.name for table in tables]


def test_rows_lie_about_their_curve_by_their_residuals():
    fit, formula = fit_of(FRAME, "y ~ s(x) + u"), "y ~ s(x) + u"
    (points,) = (m for m in report(FRAME, formula).find(Figure)[0].marks if isinstance(m, Points))
    assert points.y == approx(FRAME.y - fit.estimates[0] - fit.estimates[-1] * FRAME.u)


def test_a_straight_curve_says_so_and_offers_the_line():
    (remedy,) = notices(FRAME, "y ~ s(x) + s(u) + s(z) + g")["straight"].remedies
    assert formulas([remedy]) == ["y ~ s(x) + u + s(z) + g"]
    line = fit_model(dataset_of(FRAME), remedy.action)
    assert fitted(line) == approx(fitted(fit_of(FRAME, "y ~ s(x) + s(u) + s(z) + g")), abs=1e-4)
    assert "straight" not in notices(FRAME, "y ~ s(x)")


@pytest.mark.parametrize(("pace", "knots"), [(2.5, 20), (8, 50)])
def test_too_few_knots_are_found_and_the_remedy_is_enough(pace, knots):
    frame = FRAME.assign(y=np.sin(pace * FRAME.x) + 0.3 * FRAME.u)
    verdict = notices(frame, "y ~ s(x)", "diagnostics")["basis"]
    assert verdict.severity == "warning"
    assert formulas(verdict.remedies) == [f"y ~ s(x, {knots})"]
    assert notices(frame, f"y ~ s(x, {knots})", "diagnostics")["basis"].severity == "good"


def test_a_curved_dependence_between_predictors_is_concurvity():
    frame = FRAME.assign(twin=(FRAME.x - 5) ** 2 + 0.5 * FRAME.u)
    verdict = notices(frame, "y ~ s(x) + s(twin)", "diagnostics")["concurvity"]
    assert (verdict.severity, formulas(verdict.remedies)[0]) == ("warning", "y ~ s(x)")
    assert notices(frame, "y ~ s(x) * g + s(z)", "diagnostics")["concurvity"].severity == "good"


@pytest.mark.parametrize(
    ("formula", "words", "offered"),
    [
        ("y ~ s(three)", "“three” has only 3", ["y ~ three", "y ~ factor(three)"]),
        ("y ~ s(trials, 10)", "“trials” has only 7", ["y ~ s(trials, 7)"]),
        ("y ~ s(g)", "“g” holds categories", ["y ~ g"]),
        ("y ~ s(x):g", "“g” must be in the model", ["y ~ g + s(x):g"]),
        ("y ~ s(x) * u", "only with one categorical", ["y ~ s(x) + u"]),
        ("y ~ s(x):s(z)", "only with one categorical", ["y ~ s(x) + s(z)"]),
        ("y ~ 0 + s(x)", "needs an intercept", ["y ~ s(x)"]),
        ("y ~ s(x, z)", "whole number from 4 to 50", []),
        ("y ~ s(slip)", "too unevenly spread", []),
        ("u ~ s(copy)", "reproduces “u” exactly", []),
    ],
)
def test_bad_input_is_named(formula, words, offered):
    slip = np.append(FRAME.x[:-1], 1e15)
    error = refusal(FRAME.assign(three=FRAME.trials % 3, slip=slip, copy=2 * FRAME.u), formula)
    assert words in error.message
    assert formulas(error.remedies) == offered


def test_few_values_get_a_knot_each():
    assert fit_of(FRAME, "y ~ s(trials)").curves[0].basis.knots == tuple(range(3, 10))


@pytest.mark.parametrize(
    ("y", "family", "culprit"),
    [
        (FRAME.x > 5, "binomial", "“s(x)”"),
        (abs(FRAME.x - 5) > 2, "binomial", "“s(x)”"),
        (FRAME.g == "c", "binomial", "“g”"),
    ],
)
def test_separation_is_refused_by_name(y, family, culprit):
    message = refusal(FRAME.assign(y=1.0 * y), "y ~ s(x) + g", family=family).message
    assert message.startswith("Separation") and culprit in message


@pytest.mark.parametrize("name", ["logistic", "negbin"])
def test_a_level_without_events_has_no_estimate_and_the_rest_is_the_fit_without_it(name):
    frame = pd.concat([FRAME, FRAME.head(20).assign(g="d", yes=0, wide=0)], ignore_index=True)
    (formula, options), case = MODELS[name], STORED["cases"][name]
    results = report(frame, formula, **options)
    *estimates, lost = results.table("coefficients")["estimate"]
    assert estimates[1:] == approx(case["estimate"][1:], abs=1e-5)
    assert isinstance(lost, Absent)
    assert results.table("smooths")["edf"] == approx(case["edf"], abs=5e-4)
    for view in ("results", "diagnostics"):
        notice = notices(frame, formula, view, **options)["separation"]
        assert "where “g” is “d”" in notice.message
        assert not any("Firth" in remedy.label for remedy in notice.remedies)


def test_a_fit_that_does_not_converge_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_STEPS", 2)
    assert "did not converge" in refusal(FRAME, "yes ~ s(x)", family="binomial").message


def test_a_quiet_stretch_is_uneven_spread_and_robust_errors_are_offered():
    random, x = np.random.default_rng(0), np.linspace(0, 9, 130)
    noise = random.standard_t(4, len(x)) * np.where(x < 2.3, 0.02, 0.5)
    verdict = notices(pd.DataFrame({"x": x, "y": np.sin(x) + noise}), "y ~ s(x)", "diagnostics")
    assert verdict["variance"].severity == "warning"
    assert verdict["variance"].remedies[-1].action.errors == Errors("HC3")


def test_more_knots_gain_little_beyond_chance_in_a_small_table():
    """By chance alone, the further columns would take a third of the residuals on average."""
    noises = np.random.default_rng(0).normal(size=(8, 90))
    frames = (FRAME[:90].assign(y=np.sin(FRAME.x[:90]) + noise) for noise in noises)
    tables = (report(frame, "y ~ s(x)", "diagnostics").table("smooth_checks") for frame in frames)
    assert np.mean([table["gain"] for table in tables]) < 0.15


def test_count_models_with_a_part_for_zeros_take_a_spline_for_the_curve():
    model = Model(spec_of(FRAME, "count ~ s(x)", family="poisson"))
    table = report_of(FRAME, model, "comparison.counts").table("count_models")
    assert list(table["parameters"][2:]) == [10, 11, 10, 11]


def test_with_and_without_says_where_a_curve_moves_and_how_far():
    frame = FRAME.assign(y=FRAME.y + 12 * (rows := (FRAME.x.max() == FRAME.x).to_numpy()))
    shown = with_and_without(dataset_of(frame), spec_of(frame, "y ~ s(x)"), rows, fit_model)
    table, data = shown.table("with_and_without"), dataset_of(frame)
    both, rest = (predict(fit_of(each, "y ~ s(x)"), data).means for each in (frame, frame[~rows]))
    change = (rest - both)[rows][0] - (rest - both).mean()
    assert table["without"][1] - table["with"][1] == approx(change, rel=0.02)
    assert shown.blocks[0].severity == "warning" and "s(x) where x is" in shown.blocks[0].message
