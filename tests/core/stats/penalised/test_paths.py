"""Every fit is held to the conditions for a minimum, worked out here from the plain matrix."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, xlogy

from core.progress import Cancelled, Monitor, monitored
from core.stats.distributions import BERNOULLI, NORMAL, POISSON
from core.stats.glm.problem import Problem
from core.stats.links import IDENTITY, LOG, LOGIT
from core.stats.matrix import Matrix, Product
from core.stats.penalised.paths import Mixture, Path, fit_at
from core.stats.penalised.sets import Sets

FAMILIES = {
    "linear": (IDENTITY, NORMAL, lambda eta: eta),
    "logistic": (LOGIT, BERNOULLI, expit),
    "poisson": (LOG, POISSON, np.exp),
}


def made(family, rows, columns, seed, extras=False, levels=0):
    """A problem and its plain columns, of which the last numbers are a duplicate and a constant."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    eta = 0.6 * x[:, 0] - 0.4 * x[:, 1]
    x = x * 10.0 ** random.integers(-3, 4, columns) + random.normal(size=columns)
    x = np.column_stack([x, x[:, 1], np.full(rows, 0.1)])
    terms = [Product(numbers=column.__getitem__) for column in x.T]
    if levels:
        cell = random.integers(levels, size=rows)
        terms.append(Product(cells=levels, indicators=lambda r: (cell[r], np.ones(rows)[r])))
        x = np.column_stack([x, np.eye(levels)[cell]])
    y = {
        "linear": 1e4 + eta + random.normal(size=rows),
        "logistic": 1.0 * (random.random(rows) < expit(eta)),
        "poisson": 1.0 * random.poisson(np.exp(eta)),
    }[family]
    weights, offset = (random.uniform(0.2, 3, rows), random.normal(0, 0.3, rows))
    matrix = Matrix.near_its_mean(tuple(terms), True, range(rows))
    extra = (weights, offset) if extras else (None, None)
    return Problem(matrix, y, *extra, *FAMILIES[family][:2]), x


def mean_of(family, problem, x, coefficients):
    eta = coefficients[0] + (x - problem.matrix.origin[1:]) @ coefficients[1:]
    return FAMILIES[family][2](eta + (0 if problem.offset is None else problem.offset))


def shares_of(problem, rows):
    weights = rows * (1.0 if problem.weights is None else problem.weights)
    return weights / weights.sum()


def violation(family, problem, x, rows, mixture, strength, coefficients):
    w = shares_of(problem, rows)
    varies = np.ptp(x[rows], axis=0) > 0
    assert not coefficients[1:][~varies].any()
    centred = (x - w @ x)[:, varies]
    spread = np.sqrt(w @ centred**2)
    residuals = w * (problem.y - mean_of(family, problem, x, coefficients))
    b, each = coefficients[1:][varies] * spread, strength * mixture.penalised[1:][varies]
    pull = residuals @ centred / spread - each * (1 - mixture.lasso_share) * b
    l1 = each * mixture.lasso_share
    missed = np.where(b == 0, abs(pull) - l1, abs(pull - l1 * np.sign(b)))
    return max(missed.max(), abs(residuals.sum()))


def mixture_of(problem, share, free=()):
    return Mixture(share, ~np.isin(np.arange(problem.matrix.width), [0, *free]))


def in_folds(problem, count):
    tests = np.eye(count + 1, count, -1, dtype=bool)
    return Sets(problem, np.arange(len(problem.y)) % count, ~tests, tests)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("rows", "columns", "levels"), [(90, 6, 0), (45, 110, 0), (200, 3, 45)])
@settings(max_examples=5)
@given(
    seed=st.integers(0, 10_000),
    share=st.sampled_from([1.0, 0.0, 0.5, 0.02]),
    extras=st.booleans(),
    free=st.sampled_from([(), (3,)]),
)
def test_every_fold_of_a_path_is_at_its_minimum(
    family, rows, columns, levels, seed, share, extras, free
):
    problem, x = made(family, rows, columns, seed, extras, levels)
    mixture, sets = mixture_of(problem, share, free), in_folds(problem, 3)
    path = Path(sets, mixture)
    for strength in path.strengths()[::4]:
        point = path.at(strength)
        for train, coefficients, error in zip(
            sets.trains, point.coefficients, point.test_errors, strict=True
        ):
            used = train[sets.parts]
            missed = violation(family, problem, x, used, mixture, strength, coefficients)
            assert missed < 1.01e-4 * strength + 1e-9
            y, mean = problem.y, mean_of(family, problem, x, coefficients)
            if family != "logistic" and not used.all():
                each = (y - mean) ** 2
                if family == "poisson":
                    each = 2 * (xlogy(y, y / mean) - y + mean)
                assert error == pytest.approx(shares_of(problem, ~used) @ each, rel=1e-6)


@pytest.mark.parametrize("family", ["logistic", "poisson"])
@pytest.mark.parametrize(
    ("rows", "columns", "levels", "scale"),
    [(20_000, 8, 0, 1.0), (60, 25, 0, 1.0), (300, 3, 45, 1.0), (200, 4, 0, 1e-44)],
)
def test_a_followed_path_has_the_test_errors_of_exact_fits(family, rows, columns, levels, scale):
    problem, x = made(family, rows, columns, 3, True, levels)
    terms = (Product(numbers=(scale * x[:, 0]).__getitem__), *problem.matrix.terms[1:])
    problem = replace(problem, matrix=Matrix.near_its_mean(terms, True, range(rows)))
    mixture, sets = mixture_of(problem, 1.0), in_folds(problem, 3)
    exact = Path(sets, mixture)
    strengths = exact.strengths()
    followed = Path(sets, mixture).along(strengths).test_errors
    expected = [exact.at(strength, 1e-8).test_errors for strength in strengths[::9]]
    assert followed[::9] == pytest.approx(np.array(expected), rel=2e-4)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=15)
@given(
    seed=st.integers(0, 10_000),
    columns=st.sampled_from([4, 30, 120]),
    share=st.sampled_from([1.0, 0.0, 0.3]),
    strength=st.sampled_from([1e-4, 0.01, 0.1, 50.0]),
)
def test_a_single_fit_is_exact(family, seed, columns, share, strength):
    problem, x = made(family, 50, columns, seed, extras=True)
    mixture = mixture_of(problem, share)
    found = fit_at(problem, mixture, strength).coefficients
    assert violation(family, problem, x, np.ones(50, bool), mixture, strength, found) < 1e-9


@pytest.mark.parametrize("family", FAMILIES)
def test_the_path_starts_where_the_first_term_enters(family):
    problem, _ = made(family, 80, 5, 1)
    path = Path(Sets.whole(problem), mixture_of(problem, 1.0))
    largest = path.strengths()[0]
    assert not path.at(largest).standardised[0, 1:].any()
    assert path.at(0.99 * largest).standardised[0, 1:].any()


def test_a_path_can_be_cancelled():
    problem, _ = made("logistic", 80, 5, 1)
    path = Path(Sets.whole(problem), mixture_of(problem, 1.0))
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        path.along(path.strengths())
