"""Zero-inflated and hurdle models, against pscl (tests/data/r/zeros.R) and against brute force."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from core.analyses.diagnostics.without import with_and_without
from core.errors import UserError
from core.formula.two_parts import parse_parts, whole_formula
from core.models.assumptions.counts import frequencies
from core.models.fitting import fit_model
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.measures import criteria
from core.models.inference.wald import coefficients
from core.models.predicting.prediction import predict
from core.models.residuals import (
    cooks_distance,
    deviance_residuals,
    fitted,
    pearson_residuals,
    quantile_residuals,
)
from core.models.spec import ModelSpec, Zeros
from core.options import Model
from core.report.blocks import Absent, Notice, Table, Text
from core.stats.joint import newton
from core.stats.zeros.mixtures import truncated_poisson_shape
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of

FOLDER = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(FOLDER / "zeros.csv")
CASES = json.loads((FOLDER / "zeros.json").read_text())
KINDS = ("inflated", "hurdle")
every_case = pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case['kind']}-{case['family']}-{case['full']}"
)


def spec(frame, formula, kind="inflated", family="poisson", **options):
    outcome, main, zero = parse_parts(formula, list(frame))
    return ModelSpec(outcome, main, family=family, zeros=Zeros(kind, zero), **options)


def fit(frame, *arguments, **options):
    return fit_model(dataset_of(frame), spec(frame, *arguments, **options))


def report(frame, *arguments, view="results", **options):
    return report_of(frame, Model(spec(frame, *arguments, **options)), f"{view}.zeros")


def asked(case):
    formula, roles = "y ~ x + g | z + x", {}
    if case["full"]:
        formula, roles = "y ~ x * g | z + g + offset(x / 10)", {"exposure": "time", "weights": "w"}
    return {"formula": formula, "kind": case["kind"], "family": case["family"], **roles}


def notice(shown, code):
    return next(each for each in shown.find(Notice) if each.code == code)


def simulated(rows=600, seed=1, theta=None, level=0.8, excess=-0.8):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows))
    mean = np.exp(level + 0.4 * x) * (random.gamma(theta, 1 / theta, rows) if theta else 1)
    y = random.poisson(mean) * (random.random(rows) > special.expit(excess + 0.8 * z))
    return pd.DataFrame({"y": y, "x": x, "z": z, "g": np.resize(["a", "b", "c"], rows)})


def log_likelihoods(values, frame, kind):
    """Of y ~ x | z, from scipy's own distributions. A fifth value is the log of theta."""
    mean, chance = np.exp(values[0] + values[1] * frame.x), values[2] + values[3] * frame.z
    chance, counts = special.expit(chance), stats.poisson(mean)
    if len(values) == 5:
        counts = stats.nbinom(np.exp(values[4]), 1 / (1 + mean / np.exp(values[4])))
    if kind == "inflated":
        return np.log(chance * (frame.y == 0) + (1 - chance) * counts.pmf(frame.y))
    return np.log(np.where(frame.y == 0, 1 - chance, chance * counts.pmf(frame.y) / counts.sf(0)))


def all_estimates(found):
    return np.concatenate([part.estimates for part in found.parts])


@every_case
def test_results_are_those_of_pscl(case):
    shown = report(FRAME, **asked(case))
    for name, key in (("coefficients", "count"), ("zero_coefficients", "zero")):
        estimates, errors = np.transpose(case[key])
        assert_allclose(shown.table(name)["estimate"], estimates, atol=2e-6)
        assert_allclose(shown.table(name)["std_error"], errors, rtol=2e-5)
    assert_allclose(shown.table("terms")["statistic"], case["count_tests"], atol=1e-4)
    assert_allclose(shown.table("zero_terms")["statistic"], case["zero_tests"], atol=1e-4)
    summary = shown.table("summary")
    assert summary["aic"][0] == pytest.approx(case["aic"], abs=1e-6)
    gain = case["log_likelihood"] - case["null_log_likelihood"]
    assert summary["statistic"][0] == pytest.approx(2 * gain, abs=1e-5)
    if case["log_theta"]:
        theta, error = summary["theta"][0], summary["theta_std_error"][0]
        assert_allclose([np.log(theta), error / theta], case["log_theta"], rtol=2e-5)


@every_case
def test_rows_and_expected_frequencies_are_those_of_pscl(case):
    found = fit(FRAME, **asked(case))
    assert_allclose(fitted(found)[:20], case["fitted"], rtol=1e-5)
    assert_allclose(predict(found, dataset_of(FRAME[:20])).means, case["fitted"], rtol=1e-5)
    roots = np.sqrt(FRAME.w[:20] if case["full"] else 1)
    assert_allclose(pearson_residuals(found)[:20] / roots, case["pearson"], atol=1e-5)
    assert_allclose(frequencies(found).expected[:12], case["expected"], rtol=1e-5)
    within = (special.ndtr(quantile_residuals(found)[:20]) - case["below"]) / case["own"]
    assert ((within > 0) & (within < 1)).all()


@settings(max_examples=12)
@given(
    st.integers(0, 10**6),
    st.sampled_from(KINDS),
    st.sampled_from([None, 0.7, 3.0, 400.0]),
    st.sampled_from([0.8, 3.0, 8.0]),
    st.integers(-8, 8),
)
def test_the_fit_is_the_maximum_of_the_likelihood_in_any_units(seed, kind, theta, level, power):
    frame, family = simulated(300, seed, theta, level), "negbin" if theta else "poisson"
    found = fit(frame.assign(x=frame.x * 10.0**power), "y ~ x | z", kind, family)
    assume(not found.maximum.unbounded.any())
    values = all_estimates(found)
    values[1] *= 10.0**power

    def loss(values):
        return -log_likelihoods(values, frame, kind).sum()

    assert criteria(found).log_likelihood == pytest.approx(-loss(values), abs=1e-6)
    units = np.concatenate([coefficients(part).errors for part in found.parts])
    units[1] *= 10.0**power
    slopes = optimize.approx_fprime(0 * values, lambda move: loss(values + move * units), 1e-4)
    assert abs(slopes).max() < 0.01


@pytest.mark.parametrize("theta", [2.0, 300.0])
@pytest.mark.parametrize("kind", KINDS)
def test_slopes_and_information_are_the_derivatives_of_the_likelihood(kind, theta):
    found = fit(FRAME, "y ~ x | z", kind, "negbin")
    place, sums = np.array([1.0, 0.3, -0.5, 0.2, np.log(theta)]), found.joint.sums

    def linear(at):
        return np.hstack(list(found.joint.sweep(lambda blocks: found.joint.predictors(blocks, at))))

    for column, step in enumerate(1e-5 * np.eye(5)):
        (high, rising, _), (low, falling, _) = sums(place + step), sums(place - step)
        assert sums(place)[1][column] == pytest.approx((high - low) / 2e-5, rel=1e-6)
        assert_allclose(sums(place)[2][column], (falling - rising) / 2e-5, rtol=1e-5, atol=1e-6)
        means = (found.response.means(linear(place + s)) for s in (step, -step))
        if column in (0, 2, 4):
            slopes = found.response.slopes(linear(place))[:, column // 2]
            assert_allclose(slopes, np.subtract(*means) / 2e-5, atol=1e-7)


@pytest.mark.parametrize("kind", KINDS)
def test_cooks_distances_and_deviance_residuals_are_near_those_of_brute_force(kind):
    frame = simulated(200)
    found = fit(frame, "y ~ x | z", kind)
    row = cooks_distance(found).argmax()
    without = fit(frame.drop(row), "y ~ x | z", kind)
    shift = newton.as_reported(found.joint, found.maximum.root)
    moved = np.linalg.solve(shift, all_estimates(found) - all_estimates(without))
    assert cooks_distance(found)[row] == pytest.approx(np.dot(moved, moved) / 4, rel=0.35)
    own, sure = log_likelihoods(all_estimates(found), frame, kind), 40 - 80 * (kind == "inflated")
    for row in frame.drop_duplicates("y").query("y > 0").index:
        best = optimize.minimize_scalar(
            lambda log, row=row: -log_likelihoods([log, 0, sure, 0], frame.loc[row], kind),
            bounds=(-20, 5),
        )
        assert deviance_residuals(found)[row] ** 2 == pytest.approx(
            -2 * (best.fun + own[row]), 1e-4
        )


@pytest.mark.parametrize(
    ("kind", "title", "direction", "sentence"),
    [
        ("inflated", "an excess zero", "above 1 means more zeros", "y is an excess zero are 2."),
        ("hurdle", "above zero", "below 1 means more zeros", "y is above zero are 0."),
    ],
)
def test_the_zero_part_says_what_its_odds_are_of(kind, title, direction, sentence):
    shown = report(simulated(3000), "y ~ x | z", kind)
    table = shown.table("zero_coefficients")
    assert table.title == f"Zero part: the odds that y is {title}"
    assert direction in table.notes[0]
    assert any(sentence in text.text for text in shown.find(Text))


def test_both_parts_use_the_same_rows_and_fill_their_own_gaps():
    frame = simulated()
    frame.loc[:39, "z"] = np.nan
    dropped, complete = fit(frame, "y ~ x | z"), fit(frame[40:], "y ~ x | z")
    assert_allclose(all_estimates(dropped), all_estimates(complete))
    by_hand = frame.assign(z=frame.z.fillna(frame.z.median()), gap=1.0 * frame.z.isna())
    marked = fit(frame, "y ~ x | z", missing="indicators")
    assert_allclose(all_estimates(marked), all_estimates(fit(by_hand, "y ~ x | z + gap")))


def test_a_factor_of_many_levels_is_fitted_as_its_own_columns_would_be():
    frame = simulated(3000, excess=-0.3, level=1.5).assign(g=np.resize(np.arange(45), 3000))
    columns = pd.get_dummies(frame.g, prefix="d", drop_first=True, dtype=float)
    terms = " + ".join(columns)
    dense = fit(frame.join(columns), f"y ~ {terms} | {terms}")
    sparse = fit(frame, "y ~ factor(g) | factor(g)")
    for own, other in zip(sparse.parts, dense.parts, strict=True):
        assert_allclose(own.estimates, other.estimates, atol=1e-7)
        assert_allclose(coefficients(own).errors, coefficients(other).errors, rtol=1e-5)


def test_a_redundant_term_is_named_with_its_part_and_can_be_removed():
    frame = simulated().assign(twice=lambda frame: 2 * frame.z)
    shown = report(frame, "y ~ x + twice | z + twice")
    found = notice(shown, "aliased")
    assert found.message.startswith("In the zero part, “twice”: perfectly collinear with “z”")
    assert whole_formula(found.remedies[0].action) == "y ~ x + twice | z"
    assert overall_test(fit(frame, "y ~ x + twice | z + twice")).df == 3


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("change", "formula", "options", "words"),
    [
        (lambda y: y + 1, "y ~ x | z", {}, "has no zeros"),
        (lambda y: np.minimum(y, 1), "y ~ x | z", {}, "only zeros and ones"),
        (lambda y: 3 * (y.index < 2), "y ~ x | z", {}, "above zero in 2"),
        (lambda y: y / 2, "y ~ x | z", {}, "not a whole number"),
        (lambda y: y, "y ~ x | z", {"link": "identity"}, "needs the log link"),
        (lambda y: y, "y ~ x | s(z)", {}, "neither random effects nor smooth"),
        (lambda y: y, "y ~ x | log(z)", {}, "has no logarithm"),
        (lambda y: y, "y ~ x | I(z * 1e200)", {}, "“z” are too large"),
    ],
)
def test_bad_input_is_refused_with_its_cause(kind, change, formula, options, words):
    frame = simulated()
    with pytest.raises(UserError, match=words):
        fit(frame.assign(y=change(frame.y)), formula, kind, **options)


def test_no_convergence_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(newton, "_MOST_STEPS", 2)
    with pytest.raises(UserError, match="zero-inflated fit of “y” did not converge") as raised:
        fit(simulated(), "y ~ x | z")
    assert raised.value.remedies[0].action.zeros.kind == "hurdle"


@pytest.mark.parametrize("zero", ["1", "g"])
def test_an_inflation_that_goes_to_nothing_leaves_the_plain_model(zero):
    frame = simulated(excess=-99)
    frame = frame[(frame.y > 0) | (frame.index % 2 == 0)]
    shown, plain = report(frame, f"y ~ x | {zero}"), fit_of(frame, "y ~ x", family="poisson")
    assert notice(shown, "no_inflation").remedies[0].action == plain.spec
    assert all(isinstance(cell, Absent) for cell in shown.table("zero_coefficients")["estimate"])
    assert_allclose(shown.table("coefficients")["estimate"], plain.estimates, atol=1e-7)
    assert_allclose(shown.table("coefficients")["std_error"], coefficients(plain).errors, 1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_an_infinite_theta_leaves_the_poisson_version(kind):
    frame = simulated()
    frame["y"] = np.random.default_rng(0).binomial(6, special.expit(frame.x / 2)) * (frame.y > 0)
    shown, poisson = report(frame, "y ~ x | z", kind, "negbin"), fit(frame, "y ~ x | z", kind)
    assert notice(shown, "theta_infinite").remedies[0].action == poisson.spec
    assert np.isnan(shown.table("summary")["theta"][0])
    assert_allclose(shown.table("coefficients")["std_error"], coefficients(poisson).errors, 1e-5)


def test_a_theta_that_goes_to_zero_takes_the_intercept_with_it():
    frame = simulated()
    frame["y"] = np.random.default_rng(0).zipf(2.0, len(frame)) * (frame.y > 0)
    shown = report(frame, "y ~ x | z", "hurdle", "negbin")
    assert [each.code for each in shown.find(Notice)] == ["theta_zero"]
    intercept, slope = shown.table("coefficients")["estimate"]
    assert isinstance(intercept, Absent) and np.isfinite(slope)
    assert np.isnan(shown.table("summary")["theta"][0])


@pytest.mark.parametrize(
    ("kind", "formula", "change", "part", "words"),
    [
        ("inflated", "y ~ x | z + g", lambda y: 0, "zero", "is always 0 in 200 rows"),
        ("inflated", "y ~ x | z + g", lambda y: y + 1, "zero", "no more zeros than"),
        ("inflated", "y ~ x + g | z", lambda y: 0, "count", "is always 0 in 200 rows"),
        ("hurdle", "y ~ x | z + g", lambda y: 0, "zero", "is always 0 in 200 rows"),
        ("hurdle", "y ~ x | z + g", lambda y: y + 1, "zero", "is never 0 in 200 rows"),
        ("hurdle", "y ~ x + g | z", lambda y: y.clip(upper=1), "count", "never above 1 in 200"),
    ],
)
def test_separation_in_either_part_is_named(kind, formula, change, part, words):
    frame = simulated()
    frame["y"] = frame.y.mask(frame.g == "c", change(frame.y))
    shown = report(frame, formula, kind)
    found = notice(shown, "separation")
    assert found.title == f"Separation in the {part} part" and words in found.message
    assert whole_formula(found.remedies[0].action) == "y ~ x | z"
    assert np.array_equal(found.remedies[-1].action.rows, frame.g == "c")
    table = shown.table("zero_coefficients" if part == "zero" else "coefficients")
    for key in ("estimate", "std_error", "p_value", "ratio"):
        assert [isinstance(cell, Absent) for cell in table[key]] == [False] * 3 + [True]
    if "always" in words:  # those rows then tell nothing more
        rest = fit(frame[frame.g != "c"], formula, kind).parts[part == "zero"]
        assert_allclose(table["estimate"][:3], rest.estimates, atol=1e-6)
        assert_allclose(table["std_error"][:3], coefficients(rest).errors, rtol=1e-5)
    verdicts = report(frame, formula, kind, view="diagnostics")
    assert notice(verdicts, "separation") and notice(verdicts, "frequencies")


def test_a_number_that_parts_the_zeros_from_the_rest_leaves_the_count_part_alone():
    frame = simulated()
    frame["y"] = (frame.y + 1) * (frame.z > 0)
    parted, alone = (fit(frame, f"y ~ x | {zero}", "hurdle") for zero in ("z + x", "1"))
    assert np.isnan(parted.zero_part.estimates).all()
    assert_allclose(parted.estimates, alone.estimates)


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_pass_the_true_model_and_find_each_fault(kind):
    def warnings(frame, family="poisson"):
        found = report(frame, "y ~ x | z", kind, family, view="diagnostics").find(Notice)
        return [each for each in found if each.severity == "warning" and each.code != "headline"]

    frame = simulated(2000, level=2.0)
    assert warnings(frame) == []
    wide = simulated(2000, theta=2.0, level=2.0)
    assert warnings(wide)[0].remedies[0].action == spec(wide, "y ~ x | z", kind, "negbin")
    assert warnings(wide, "negbin") == []
    (bent,) = warnings(frame.assign(y=frame.y * (frame.z > -1.2)))
    assert bent.title == "A curve is missed (zero part)"
    assert whole_formula(bent.remedies[0].action) == "y ~ x | ns(z, 3)"
    heaped = frame.assign(y=frame.y.replace({9: 10, 11: 10}))
    heap = warnings(heaped)[0]
    assert "10 is commoner" in heap.message and "rounded" in heap.message
    assert all(button.action.zeros.kind == kind for button in heap.remedies)


def test_a_level_that_is_always_zero_is_named_in_both_parts():
    frame = simulated(300).assign(y=lambda frame: frame.y * (frame.g != "c"))
    found = [each.message for each in report(frame, "y ~ x + g | z + g").find(Notice)]
    assert len(found) == 2 and all("is always 0 in 100 rows" in message for message in found)


@pytest.mark.parametrize("mean", [0.01, 0.7, 4.0, 300.0])
def test_the_shape_of_a_truncated_poisson_is_that_of_its_chances(mean):
    counts = np.arange(1, 600)
    chances = stats.poisson.pmf(counts, mean) / stats.poisson.sf(0, mean)
    skewness, excess = stats.rv_discrete(values=(counts, chances)).stats(moments="sk")
    assert_allclose(truncated_poisson_shape(np.array(mean)), [skewness, excess + 3], rtol=1e-4)


def test_further_starts_find_a_higher_peak_in_any_units():
    frame = simulated(40, 45, theta=1.5)
    for unit in (1.0, 1e4):
        found = fit(frame.assign(z=frame.z * unit), "y ~ x * z | x * z")
        first = newton.maximise(found.joint, found.start)
        assert found.maximum.log_likelihood > first.log_likelihood + 1
        assert np.isfinite(all_estimates(found)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_terms_are_tested_with_theta_afresh_when_it_is_infinite(kind):
    """Without x the counts are overdispersed. Without g they are not."""
    frame = simulated()
    frame["y"] = np.random.default_rng(0).binomial(12, special.expit(frame.x)) * (frame.y > 0)
    whole, *smaller = (fit(frame, f"y ~ {x} | z", kind, "negbin") for x in ("x + g", "g", "x"))
    assert [np.isinf(each.distribution.theta) for each in (whole, *smaller)] == [True, False, True]
    rises = [each.deviance - whole.deviance for each in smaller]
    assert_allclose([test.statistic for test in term_tests(whole)], rises, atol=1e-5)


def test_with_and_without_compares_both_parts():
    frame, rows = simulated(), np.arange(600) < 50
    shown = with_and_without(dataset_of(frame), spec(frame, "y ~ x | z"), rows, fit_model)
    tables = shown.find(Table)
    assert "excess zero" in tables[1].title
    after = np.concatenate([table["without"] for table in tables])
    assert_allclose(after, all_estimates(fit(frame[~rows], "y ~ x | z")))
