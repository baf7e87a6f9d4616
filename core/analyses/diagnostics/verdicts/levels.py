"""The verdicts on an ordinal or a multinomial model."""

from core.analyses.diagnostics.verdicts import LEAST_DF, ranked, unchecked
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity
from core.data.dataset import Dataset
from core.models.assumptions.curvature import bends
from core.models.design.cases import counts_cases
from core.models.fit import Fit
from core.models.levels.fit import level_fit
from core.models.levels.notices import level_notices, separation_notice
from core.models.levels.rows import working_fits
from core.report.blocks import Notice


def level_verdicts(fit: Fit, data: Dataset, *own: Notice | None) -> list[Notice]:
    fit = level_fit(fit)
    if separated := separation_notice(fit):
        return ranked(fit, [separated, *own])  # the others need coefficients that all exist
    if fit.df_residual < LEAST_DF:
        return ranked(fit, [unchecked(), *own, collinearity(fit)])
    most_bent = max(working_fits(fit), key=lambda x: [(b.alarming, b.share) for b in bends(x)])
    # The rows of a table of counts are in the order of its layout, and add up within each line.
    alike = None if counts_cases(fit.design) else independence(fit, data)
    found = [influence(fit), linearity(most_bent), *own, alike]
    return ranked(fit, [*found, *level_notices(fit), collinearity(fit)])
