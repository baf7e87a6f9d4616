"""What a model with a part for zeros says about each of its rows."""

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.inference.covariance import scores
from core.models.working import WorkingFit, working_fit
from core.models.zeros.fit import ZerosFit
from core.stats.sandwich import Scores
from core.stats.sweep import sweep
from core.stats.zeros.mixtures import FARTHEST, thetas


@remembered
def working_fits(fit: ZerosFit) -> list[WorkingFit]:
    """The count part's, then the zero part's."""
    joint, y = fit.joint, fit.design.y

    def visit(span: slice) -> Floats:
        information = fit.response.expected_information(fit.linear[:, span], y[span])
        return joint.weighted(np.array(information), span)

    weights = np.hstack(list(sweep(fit.n, 32, visit)))
    slopes = joint.slopes(fit.maximum.coefficients)
    return list(map(working_fit, fit.parts, fit.linear, weights, slopes))


@residuals.leverage.register
@remembered
def _leverage(fit: ZerosFit) -> Floats:
    """In the part where it is highest."""
    highest: Floats = np.max([residuals.leverage(part) for part in working_fits(fit)], axis=0)
    return highest


@residuals.cooks_distance.register
@remembered
def _cooks_distance(fit: ZerosFit) -> Floats:
    """Over the coefficients of both parts."""
    parts = working_fits(fit)
    distances = [residuals.cooks_distance(part) for part in parts]
    pooled: Floats = np.average(distances, axis=0, weights=[part.rank for part in parts])
    return pooled


@scores.register
def _scores(fit: ZerosFit, power: float = 0.0) -> Scores:
    """Each part has its own leverage, and theta has none."""
    factors = fit.joint.slopes(fit.maximum.coefficients)
    if power:
        factors[:2] /= (1 - np.array(list(map(residuals.leverage, working_fits(fit))))) ** power
    return Scores(fit.joint.matrices, factors, fit.maximum.root)


@residuals.fitted.register
@remembered
def _fitted(fit: ZerosFit) -> Floats:
    return np.concatenate(
        list(sweep(fit.n, 1, lambda rows: fit.response.means(fit.linear[:, rows])[0]))
    )


@residuals.pearson_residuals.register
@remembered
def _pearson(fit: ZerosFit) -> Floats:
    variances = np.maximum(fit.response.variances(fit.linear), 1e-12)
    return residuals.root_weighted(fit, residuals.residuals(fit)) / np.sqrt(variances)


@residuals.deviance_residuals.register
@remembered
def _deviance(fit: ZerosFit) -> Floats:
    """Against the best that any predictors could do for the row, at the same theta."""
    y, mixture = fit.design.y, fit.response
    distinct, codes = np.unique_inverse(y)
    counts, ideal = np.maximum(distinct, 1), np.repeat(fit.linear[:, :1], len(distinct), axis=1)
    ideal[0] = np.log(mixture.best_means(counts, thetas(ideal)))
    ideal[1] = FARTHEST if fit.kind.truncated else -FARTHEST
    best = (distinct > 0) * fit.joint.likelihood(ideal, counts).log_likelihoods
    own = sweep(fit.n, 32, lambda rows: fit.joint.likelihood(fit.linear[:, rows], y[rows])[0])
    sizes = np.sqrt(2 * np.maximum(best[codes] - np.concatenate(list(own)), 0))
    return residuals.root_weighted(fit, np.copysign(sizes, residuals.residuals(fit)))


@residuals.quantile_residuals.register
@remembered
def _quantile(fit: ZerosFit) -> Floats:
    linear, y = fit.linear, fit.design.y
    return residuals.from_tails(
        fit, lambda rows: fit.response.tails(linear[:, rows], y[rows], fit.distribution)
    )
