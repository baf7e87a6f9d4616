"""Mixed models against lme4 and lmerTest, and against the likelihood written out in full."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.tools.numdiff import approx_hess

from core.errors import UserError
from core.formula.terms import formula_text, parse_formula
from core.models.fitting import fit_model
from core.models.inference.delta import Derived, delta
from core.models.inference.hypotheses import term_tests
from core.models.inference.measures import criteria
from core.models.inference.wald import coefficients
from core.models.mixed.components import (
    correlation_limits,
    correlations,
    deviation_limits,
    deviations,
    shares,
)
from core.models.mixed.needed import effect_tests
from core.models.residuals import cooks_distance, dispersion, fitted, leverage
from core.stats.mixed import search
from tests.frames import dataset_of
from tests.modelling import fit_of

STORED = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(STORED / "mixed.csv")
RESULTS = json.loads((STORED / "mixed.json").read_text())


def near(expected, rel=2e-5):
    return pytest.approx(np.array(expected, dtype=float), rel=rel, abs=2e-6)


@pytest.mark.parametrize("case", RESULTS["cases"], ids=lambda case: case["formula"])
def test_a_fit_agrees_with_lme4_and_lmertest(case):
    weights = "w" if case["weighted"] else None
    fit = fit_of(FRAME, case["formula"], reml=case["reml"], weights=weights)
    assert criteria(fit) == near([case[key] for key in ("log_likelihood", "aic", "bic")], 1e-9)
    assert dispersion(fit) ** 0.5 == near(case["sigma"])
    assert any(each.on_boundary for each in fit.random) == case["singular"]
    assert sorted(x for each in fit.random for x in deviations(each)) == near(case["deviations"])
    found = sorted(x for each in fit.random for x in correlations(each).values())
    assert found == near(case["correlations"])

    table = coefficients(fit)
    assert table.values == near(case["estimate"])
    assert table.errors == near(case["error"])
    assert table.df == near(case["df"], 2e-4)
    assert table.p_values() == near(case["p"], 2e-4)
    tests = term_tests(fit)
    assert [test.df for test in tests] == case["f_df"]
    assert [test.statistic for test in tests] == near(case["f"])
    assert [test.own_df for test in tests] == near(case["f_error_df"], 2e-4)

    weights = np.arange(1.0, fit.rank + 1)
    weights[1:] -= fit.design.matrix.origin[1:]
    one = delta(fit, Derived(np.array([weights @ fit.solution.coefficients]), weights[None]))
    assert [*one.values, *one.errors, *one.df] == near(case["contrast"], 2e-4)

    assert fitted(fit)[:12] == near(case["fitted"])
    assert leverage(fit)[:12] == near(case["leverage"])
    modes = [(each.modes @ each.to_zero.T).ravel() for each in fit.random]
    assert np.sort(np.concatenate(modes)) == near(case["modes"], 2e-4)
    spreads = [np.einsum("ab,jbc,ac->ja", x.to_zero, x.uncertainty, x.to_zero) for x in fit.random]
    assert np.sort(np.concatenate(spreads, axis=None)) ** 0.5 == near(case["mode_errors"], 2e-4)


@pytest.mark.parametrize("case", RESULTS["needed"], ids=lambda case: case["formula"])
def test_the_tests_of_random_effects_agree_with_lmertest(case):
    tests = [each.test for each in effect_tests(fit_of(FRAME, case["formula"]))]
    assert [test.statistic for test in tests] == near(case["statistic"])
    assert [test.df for test in tests] == case["df"]
    halves = stats.chi2.sf(case["statistic"][-1], 1) / 2
    assert tests[-1].p_value == pytest.approx(halves, rel=1e-3, abs=0)


def in_full(fit, covariances, variance):
    """The log-likelihood from the n by n covariance of the rows, and V⁻¹."""
    design = fit.design
    x = design.matrix.uncentred().block(slice(None)).expanded().T[:, ~fit.aliased]
    v = np.diag(variance / (np.ones(fit.n) if design.weights is None else design.weights))
    for each, covariance in zip(fit.random, covariances, strict=True):
        z, codes = each.groups.values, each.groups.codes
        v = v + (codes[:, None] == codes) * (z.T @ covariance @ z)
    inverse = np.linalg.inv(v)
    information = x.T @ inverse @ x
    left = design.y - x @ np.linalg.solve(information, x.T @ inverse @ design.y)
    total = np.linalg.slogdet(v)[1] + left @ inverse @ left + fit.n * np.log(2 * np.pi)
    if fit.spec.reml:
        total += np.linalg.slogdet(information / (2 * np.pi))[1]
    return -total / 2, x, inverse


def grouped(seed, rows=None):
    """Uneven groups, with SDs from none to ten times the residual's."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(50, 120))
    g, h = random.integers(random.integers(4, 14), size=rows), random.integers(5, size=rows)
    x, z = random.normal(size=(2, rows))
    sizes = random.choice([0, 0.3, 1, 10], 5)
    y = x + random.normal(size=rows) + sizes[4] * random.normal(size=70)[g * 5 + h]
    for size, codes, column in zip(sizes, (g, g, g, h), (1, x, z, 1), strict=False):
        y += size * random.normal(size=14)[codes] * column
    return pd.DataFrame({"y": y, "x": x, "z": z, "g": g, "h": h, "w": random.uniform(0.5, 2, rows)})


STRUCTURES = [
    "(1 | g)",
    "(x | g)",
    "(x + z | g)",
    "(x + z || g)",
    "(0 + x | g)",
    "(1 | g/h)",
    "(x | g) + (1 | h)",
    "(1 | g) + (z | h)",
]


@pytest.mark.parametrize("seed", range(24))
def test_no_nearby_variances_are_likelier(seed):
    formula = f"y ~ x + z + {STRUCTURES[seed % 8]}"
    fit = fit_of(grouped(seed), formula, reml=seed % 3 > 0, weights="w" if seed % 5 == 0 else None)
    best = in_full(fit, [each.covariance for each in fit.random], dispersion(fit))[0]
    assert criteria(fit).log_likelihood == pytest.approx(best, abs=1e-7)
    random = np.random.default_rng(seed)
    for size in np.repeat([1e-3, 0.03], 6):
        moved = []
        for each in fit.random:
            change = size * random.normal(size=each.factor.shape)
            correlated = each.groups.grouping.correlated
            factor = each.factor + (change if correlated else np.diag(change.diagonal()))
            moved.append(factor @ factor.T)
        assert (
            in_full(fit, moved, dispersion(fit) * np.exp(size * random.normal()))[0] < best + 1e-8
        )


def test_cooks_distance_is_how_far_the_coefficients_move_at_the_same_variances():
    fit = fit_of(grouped(3), "y ~ x + z + (x | g) + (1 | h)", weights="w")
    _, x, inverse = in_full(fit, [each.covariance for each in fit.random], dispersion(fit))
    v, y = np.linalg.inv(inverse), fit.design.y
    for row in range(5):
        kept = np.arange(fit.n) != row
        weighted = np.linalg.solve(v[np.ix_(kept, kept)], x[kept]).T
        shift = np.linalg.solve(weighted @ x[kept], weighted @ y[kept]) - fit.estimates
        assert cooks_distance(fit)[row] == pytest.approx(shift @ x.T @ inverse @ x @ shift / 3)


def test_many_nested_groups_are_solved_apart_and_give_the_same_likelihood():
    random = np.random.default_rng(1)
    room = random.integers(260, size=700)
    frame = pd.DataFrame({"room": room, "school": room // 2, "town": (room // 2) ** 2 // 400})
    frame["x"] = random.normal(size=700)
    frame["y"] = frame.x + sum(random.normal(size=700)[frame[name]] for name in frame.columns[:3])
    frame["y"] += random.normal(size=700)
    fit = fit_of(frame, "y ~ x + (1 | room) + (1 | school) + (x | town)")
    assert not fit.point.sums.islands.dense
    value, x, inverse = in_full(fit, [each.covariance for each in fit.random], dispersion(fit))
    assert criteria(fit).log_likelihood == pytest.approx(value, abs=1e-7)
    taken = inverse @ x @ np.linalg.solve(x.T @ inverse @ x, x.T @ inverse)
    assert leverage(fit) == near(1 - dispersion(fit) * (inverse - taken).diagonal())


@pytest.mark.parametrize("between", [0.7, 1e4])
def test_equal_groups_give_the_analysis_of_variance_and_its_limits(between):
    random = np.random.default_rng(2)
    y = between * random.normal(size=(12, 1)) + random.normal(size=(12, 6))
    fit = fit_of(pd.DataFrame({"y": y.ravel(), "g": np.arange(72) // 6}), "y ~ (1 | g)")
    outer, inner = 6 * y.mean(axis=1).var(ddof=1), y.var(axis=1, ddof=1).mean()
    variance = (outer - inner) / 6
    assert [dispersion(fit), fit.random[0].covariance[0, 0]] == near([inner, variance], 1e-6)
    assert shares(fit).intraclass == near(variance / (variance + inner))
    assert coefficients(fit).df == near([11], 1e-3)
    df = (outer - inner) ** 2 / (outer**2 / 11 + inner**2 / 60)
    expected = np.sqrt(df * variance / stats.chi2.ppf([0.975, 0.025], df))
    assert np.ravel(deviation_limits(fit, fit.random[0], 0.95)) == near(expected, 1e-3)


def test_the_limits_of_a_correlation_follow_the_likelihoods_curvature():
    fit = fit_of(FRAME, "y ~ x + arm * room + z + (x | school)")
    (effects,) = fit.random
    back = np.linalg.inv(effects.to_zero)

    def value(at):
        sizes, r = np.exp(at[:2]), np.tanh(at[2])
        covariance = np.outer(sizes, sizes) * [[1, r], [r, 1]]
        return in_full(fit, [back @ covariance @ back.T], np.exp(at[3]))[0]

    z = np.arctanh(correlations(effects)[0, 1])
    best = np.array([*np.log(deviations(effects)), z, np.log(dispersion(fit))])
    error = np.linalg.inv(-approx_hess(best, value, 1e-3))[2, 2] ** 0.5
    expected = np.tanh(z + 1.959964 * error * np.array([-1, 1]))
    assert correlation_limits(fit, effects, (0, 1), 0.95) == near(expected, 2e-3)


def test_units_and_origins_change_nothing_that_they_should_not():
    formula = "y ~ x + z + (x | school) + (1 | rater)"
    moved = FRAME.assign(y=FRAME.y * 1e-9 + 1e-3, x=FRAME.x * 1e6 + 1e12, z=FRAME.z * 1e-12)
    one, other = (coefficients(fit_of(frame, formula)) for frame in (FRAME, moved))
    assert other.statistics()[1:] == near(one.statistics()[1:])
    assert other.df[1:] == near(one.df[1:], 1e-4)


def test_a_redundant_column_has_no_estimate_and_disturbs_no_other():
    frame = FRAME.assign(twice=2 * FRAME.x, is_b=1.0 * (FRAME.arm == "b"))
    fit = fit_of(frame, "y ~ x + twice + arm + is_b + (1 | school)")
    plain = fit_of(frame, "y ~ x + arm + (1 | school)")
    assert fit.estimates[~fit.aliased] == near(plain.estimates)
    assert criteria(fit) == near(criteria(plain))
    x, twice, arm, is_b = term_tests(fit)
    assert (x.df, twice.df, arm.df, is_b.df) == (0, 0, 1, 0)
    assert arm.statistic == near(coefficients(plain).statistics()[-1] ** 2)
    assert arm.own_df == near(coefficients(plain).df[-1], 1e-4)


AWKWARD = FRAME.assign(
    one="all",
    each=np.arange(len(FRAME)),
    pair=np.arange(len(FRAME)) // 2,
    turn=np.arange(len(FRAME)) % 2,
    alias=FRAME.school + "!",
    twice=2 * FRAME.x,
    huge=FRAME.x * 1e200,
)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ x + (1 | one)", "“one” has only one group"),
        ("y ~ x + (1 | each)", "“each” has one row in each group"),
        ("y ~ x + (x | pair)", "No group of “pair” has more than 2 rows"),
        ("y ~ x + (size | school)", "“size” never varies within a group of “school”"),
        ("y ~ x + (1 + size || school)", "“size” never varies within"),
        ("y ~ x + (x + twice | school)", "“twice” adds nothing"),
        ("y ~ x + (many | school)", "45 random effects, and the limit is 12"),
        ("y ~ x + school + (1 | school)", "already tell every group of “school” apart"),
        ("y ~ x + (1 | school) + (1 | alias)", "into the same groups"),
        ("y ~ x + (1 | school) + (x | school)", "random effects of “school” overlap"),
        ("y ~ x + (1 | pair) + (0 + factor(turn) || pair)", "cannot tell the variances of “pair”"),
        ("size ~ x + (1 | school)", "“size” does not vary within the groups of “school”"),
    ],
)
def test_groups_that_allow_no_estimate_are_refused_with_a_remedy_that_fits(formula, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        fit_of(AWKWARD, formula)
    assert fit_model(dataset_of(AWKWARD), refusal.value.remedies[0].action).n == len(FRAME)


def test_values_that_cannot_be_computed_with_are_refused_by_name():
    with pytest.raises(UserError, match="“huge” are too large"):
        fit_of(AWKWARD, "y ~ (huge | school)")
    with pytest.raises(UserError, match="reproduce “twice” exactly"):
        fit_of(AWKWARD, "twice ~ x + (1 | school)")


def test_a_residual_variance_that_runs_to_zero_gives_no_numbers():
    with pytest.raises(UserError, match="no residual variance"):
        fit_of(FRAME.head(9), "y ~ x + (1 | school) + (1 | rater)")


def test_no_convergence_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(search, "_MOST_STEPS", 1)
    with pytest.raises(UserError, match="variances of “school” did not converge"):
        fit_of(FRAME, "y ~ x + (x | school)")


def test_too_many_crossed_groups_are_refused_and_as_many_nested_are_not():
    random = np.random.default_rng(0)
    a, b = random.integers(9_000, size=40_000), random.integers(4_200, size=40_000)
    frame = pd.DataFrame({"y": random.normal(size=40_000), "a": a, "b": b, "outer": a // 2})
    with pytest.raises(UserError, match=r"“b”, which are crossed with “a”.*limit is 4,000"):
        fit_of(frame, "y ~ (1 | a) + (1 | b)")
    with pytest.raises(UserError, match="their product may be at most 30,000,000"):
        fit_of(frame, "y ~ factor(b) + (1 | a)")
    assert fit_of(frame, "y ~ (1 | a) + (1 | outer)").random[1].groups.count > 4_000


@pytest.mark.parametrize("text", ["y ~ x + (1 + x || school)", "y ~ x + (0 + x | school:room)"])
def test_a_grouping_is_written_as_it_was_read(text):
    assert formula_text(*parse_formula(text, list(FRAME))) == text


@pytest.mark.parametrize(
    "groups", ["(0 | room)", "(s(x) | room)", "(1 | poly(x, 2))", "(1 | 1)", "(. | room)"]
)
def test_a_grouping_without_a_meaning_is_refused_at_its_place(groups):
    with pytest.raises(UserError) as refusal:
        parse_formula(f"y ~ x + {groups}", list(FRAME))
    assert refusal.value.span[0] > len("y ~ x + ")
