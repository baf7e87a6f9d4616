"""One part of a joint model with the others held still, as weighted least squares."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.models import residuals
from core.models.fit import Fit
from core.models.joint import PartFit, fields_of
from core.stats.least_squares import fixed_target, least_squares


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkingFit(Fit):
    """The plain checks of leverage, curvature and collinearity hold for it."""

    linear: Floats
    roots: Floats  # of the weights
    pearson: Floats


def working_fit(part: PartFit, linear: Floats, information: Floats, slopes: Floats) -> WorkingFit:
    """From each row's expected information and slope of the log-likelihood in this part."""
    design, roots = part.design, np.sqrt(information)
    step = least_squares(design.matrix, fixed_target(design.y, information), aliased=part.aliased)
    own = fields_of(part)
    own["solution"] = replace(step, coefficients=part.solution.coefficients)
    pearson = slopes / np.where(roots > 0, roots, np.inf)
    return WorkingFit(**own, linear=linear, roots=roots, pearson=pearson)


residuals.linear_predictor.register(WorkingFit, lambda fit: fit.linear)
residuals.root_working_weights.register(WorkingFit, lambda fit: fit.roots)
residuals.pearson_residuals.register(WorkingFit, lambda fit: fit.pearson)
