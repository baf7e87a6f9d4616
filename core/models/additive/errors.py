"""An additive model's covariance, of every kind. Each takes the smoothness as known."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.additive.fit import AdditiveFit
from core.models.fit import Fit
from core.models.inference.covariance import Covariance, covariance, reweighted
from core.models.residuals import dispersion
from core.stats.additive.irls import at_penalties
from core.stats.large_products import multiplied


@covariance.register(AdditiveFit)
@remembered
def _covariance(fit: AdditiveFit) -> Covariance:
    """The Bayesian one is the sampling covariance plus the likely bias of smoothing. Robust errors
    replace only the first, as in mgcv."""
    found = covariance.dispatch(Fit)(fit)
    allowance = "allow for the smoothing but take its amount as known"
    if not found.robust:
        return replace(found, description=f"Bayesian: they {allowance}")
    root, bent = fit.solution.root, fit.penalties > 0
    bias = multiplied(root, root[bent].T) * np.sqrt(dispersion(fit) * fit.penalties[bent])
    description = f"{found.description}, and {allowance}"
    return replace(found, root=np.hstack([found.root, bias]), description=description)


@reweighted.register
def _reweighted(fit: AdditiveFit, weights: Floats) -> Floats | None:
    problem = replace(fit.problem, weights=weights)
    if fit.separation:
        problem = problem.without(fit.separation.rows)
    return at_penalties(problem, fit.solution, fit.penalties)
