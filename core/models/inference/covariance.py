"""The covariance of the coefficients. Every test, limit and band takes it from here."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.cache import remembered
from core.errors import UserError
from core.models.fit import Fit
from core.models.inference.blind_spots import cluster_codes
from core.models.residuals import dispersion, leverage, score_factors
from core.models.spec import Errors
from core.progress import stage
from core.report.controls import Button
from core.report.formatting import counted
from core.stats import sandwich
from core.stats.convergence import NotConverged

MOST_RESAMPLES = 100_000
_LEAST_USABLE_RESAMPLES = 0.8
_FEWEST_SHARED_TIMES = 20


@dataclass(frozen=True, eq=False)
class Covariance:
    root: Floats  # root @ root.T, for the coefficients of the centred columns
    df: float  # of t and F tests; infinite for z and chi-square
    description: str  # completes "Standard errors are ..."
    robust: bool = True  # then all joint tests are Wald tests
    clusters: int | None = None


@singledispatch
@remembered
def covariance(fit: Fit) -> Covariance:
    if fit.no_inference:  # NaN, so that all that rests on it is absent
        return Covariance(fit.solution.root, math.inf, "absent")
    if fit.spec.errors.method == "classical" or fit.is_perfect:
        return model_covariance(fit)
    return robust_covariance(fit)


def robust_covariance(fit: Fit) -> Covariance:
    return _ROBUST[fit.spec.errors.method](fit)


@singledispatch
def scores(fit: Fit, power: float = 0.0) -> sandwich.Scores:
    """Each is divided by this power of one less its row's leverage."""
    factors = score_factors(fit) / (1 - leverage(fit)) ** power if power else score_factors(fit)
    return sandwich.Scores((fit.design.matrix,), factors[None], fit.solution.root)


@singledispatch
def reweighted(fit: Fit, weights: Floats) -> Floats | None:
    """The centred coefficients under other weights, if the same ones can then be estimated."""
    again = fit.family.estimate(replace(fit.design, weights=weights), fit.family, fit.link, fit)
    alike = np.array_equal(again.solution.aliased, fit.solution.aliased)
    return again.solution.coefficients if alike else None


def model_covariance(fit: Fit) -> Covariance:
    root = fit.solution.root * math.sqrt(dispersion(fit))
    return Covariance(root, _model_df(fit), "classical", robust=False)


def _model_df(fit: Fit) -> float:
    return fit.df_residual if fit.family.free_dispersion else math.inf


def _require_spare_rows(fit: Fit) -> None:
    if fit.df_residual < 1:
        raise UserError("The model has a coefficient for every row, so robust errors do not exist.")


def _robust_df(fit: Fit) -> float:
    _require_spare_rows(fit)
    return _model_df(fit)


def _heteroscedastic(fit: Fit) -> Covariance:
    method, df = fit.spec.errors.method, _robust_df(fit)
    if power := {"HC2": 0.5, "HC3": 1.0}.get(method, 0.0):
        fit.design.sample.refuse(
            leverage(fit) == 1,
            f"{method} errors do not exist for this model, which must pass exactly through "
            "<rows> (leverage 1), as for a level with a single row. HC1 errors do, for the "
            "coefficients that rest on other rows.",
            Button("Use HC1 errors", structs.replace(fit.asked, errors=Errors("HC1"))),
        )
    factor = fit.n / fit.df_residual if method == "HC1" else 1.0
    root = sandwich.independent(scores(fit, power)) * math.sqrt(factor)
    return Covariance(root, df, f"robust to unequal spread ({method})")


def _clustered(fit: Fit) -> Covariance:
    if (name := fit.spec.errors.cluster) is None:
        raise UserError("Choose the column that names each row's cluster.", severity="info")
    codes = cluster_codes(fit)
    if (count := int(np.count_nonzero(np.bincount(codes)))) < 2:
        raise UserError(f"“{name}” has a single cluster in the rows in use. Choose another column.")
    _require_spare_rows(fit)
    df, factor = math.inf, count / (count - 1)
    if fit.family.least_squares:
        df, factor = count - 1, factor * (fit.n - 1) / fit.df_residual
    root = sandwich.clustered(scores(fit), codes)
    description = f"clustered by “{name}” ({counted(count, 'cluster')})"
    return Covariance(root * math.sqrt(factor), df, description, clusters=count)


def lags_of(fit: Fit) -> int:
    """Lags count rows. Where rows share times, the default reaches as many times back."""
    if (lags := fit.spec.errors.lags) is not None:
        return lags
    times = len(np.unique_values(fit.design.in_rows(fit.spec.time))) if fit.spec.time else fit.n
    if times < min(fit.n, _FEWEST_SHARED_TIMES):
        raise UserError(
            f"“{fit.spec.time}” has only {counted(times, 'different time')}, too few for "
            "Newey-West errors. If the rows hold several series, cluster the errors by them."
        )
    window = int(4 * (times / 100) ** (2 / 9)) + 1
    return window * fit.n // times - 1


def _newey_west(fit: Fit) -> Covariance:
    lags, df = lags_of(fit), _robust_df(fit)
    if not 0 <= lags < fit.n:
        raise UserError(
            f"{counted(fit.n, 'row')} allow from 0 to {fit.n - 1:,} lags, not {lags:,}."
        )
    order = fit.design.time_order()
    root = sandwich.newey_west(scores(fit) if order is None else scores(fit).ordered(order), lags)
    ordering = f"“{fit.spec.time}”" if fit.spec.time else "the rows"
    description = f"Newey-West, with {counted(lags, 'lag')} in the order of {ordering}"
    return Covariance(root * math.sqrt(fit.n / fit.df_residual), df, description)


def _bootstrap(fit: Fit) -> Covariance:
    """Drawing rows with replacement is weighting each by the number of times it is drawn."""
    errors, design = fit.spec.errors, fit.design
    if not 50 <= errors.resamples <= MOST_RESAMPLES:
        raise UserError(f"The bootstrap takes from 50 to {MOST_RESAMPLES:,} resamples.")
    random, found = np.random.default_rng(errors.seed), []
    for done in range(errors.resamples):
        drawn = np.bincount(random.integers(fit.n, size=fit.n), minlength=fit.n)
        weights = drawn.astype(np.float64) * (1.0 if design.weights is None else design.weights)
        with stage(done / errors.resamples, (done + 1) / errors.resamples), suppress(NotConverged):
            if (again := reweighted(fit, weights)) is not None:
                found.append(again)
    if len(found) < _LEAST_USABLE_RESAMPLES * errors.resamples:
        raise UserError(
            f"Only {len(found):,} of {errors.resamples:,} resamples gave every coefficient, as "
            "happens when a level or an outcome is rare. Merge rare levels, or use robust errors.",
            remedies=(Button("Use HC1 errors", structs.replace(fit.asked, errors=Errors("HC1"))),),
        )
    root = (found - np.mean(found, axis=0)).T / math.sqrt(len(found) - 1)
    usable = "" if len(found) == errors.resamples else f"{len(found):,} usable of "
    description = (
        f"from a bootstrap of rows ({usable}{errors.resamples:,} resamples, seed {errors.seed})"
    )
    return Covariance(root, _robust_df(fit), description)


_ROBUST: dict[str, Callable[[Fit], Covariance]] = {
    **dict.fromkeys(("HC0", "HC1", "HC2", "HC3"), _heteroscedastic),
    "cluster": _clustered,
    "hac": _newey_west,
    "bootstrap": _bootstrap,
}
