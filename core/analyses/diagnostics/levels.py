"""What the Diagnostics tabs of ordinal and multinomial models share."""

from collections.abc import Iterator
from dataclasses import replace

from core.analyses.diagnostics import plots
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import collinearity_table
from core.analyses.diagnostics.verdicts import LEAST_DF, ranked
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity
from core.data.dataset import Dataset
from core.explain.validation.levels import calibration_figure
from core.models.assumptions.curvature import bends
from core.models.levels import LevelFit, level_fit
from core.models.levels.notices import level_notices, separation_notice
from core.models.levels.rows import working_fits
from core.models.validation import in_training
from core.models.working import WorkingFit
from core.options import Model
from core.report.blocks import Block, Notice, Section
from core.report.figures import Figure
from core.study import Study


def level_verdicts(fit: LevelFit, data: Dataset, *own: Notice | None) -> list[Notice]:
    if separated := separation_notice(fit):
        return ranked(fit, [separated, *own])  # the others need coefficients that all exist
    overlap = collinearity(_best_informed(fit))
    if fit.df_residual < LEAST_DF:
        few = Notice("unchecked", "There are too few rows to judge.", "info", title="Not checked")
        return ranked(fit, [few, overlap])
    most_bent = max(working_fits(fit), key=lambda x: [(b.alarming, b.share) for b in bends(x)])
    found = [influence(fit), linearity(most_bent), *own, independence(fit, data)]
    return ranked(fit, [*found, *level_notices(fit), overlap])


def _best_informed(fit: LevelFit) -> WorkingFit:
    return max(working_fits(fit), key=lambda part: float(part.solution.gram[0, 0]))


def row_and_term_plots(subject: Subject, fit: LevelFit) -> Iterator[Figure]:
    yield plots.cooks_plot(subject)
    yield plots.inflation_plot(replace(subject, fit=_best_informed(fit)))


def calibration_plot(fit: LevelFit) -> Figure:
    return calibration_figure(in_training(fit))


def inflation_section(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    if fit.spec.main.terms:
        yield Section("Every term's VIF", [collinearity_table(_best_informed(fit))])
