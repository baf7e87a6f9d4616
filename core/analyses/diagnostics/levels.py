"""What the Diagnostics tabs of ordinal and multinomial models share."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.analyses.diagnostics import plots
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import collinearity_table
from core.analyses.diagnostics.verdicts import LEAST_DF, ranked
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity
from core.data.dataset import Dataset
from core.models.assumptions.curvature import bends
from core.models.levels import LevelFit, level_fit
from core.models.levels.notices import level_notices, separation_notice
from core.models.levels.rows import working_fits
from core.models.working import WorkingFit
from core.options import Model
from core.report.blocks import Block, Notice, Section
from core.report.figures import Axis, Figure, Line, Mark, Points
from core.study import Study

_MOST_GROUPS, _LEAST_IN_A_GROUP = 10, 100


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
    count = min(max(fit.n // _LEAST_IN_A_GROUP, 3), _MOST_GROUPS)
    weights, diagonal = fit.design.weights, np.array([0.0, 1.0])
    weights = np.ones(fit.n) if weights is None else weights
    marks: list[Mark] = [Line(diagonal, diagonal, "guide", dashed=True, sets_range=False)]
    for place, (level, chances) in enumerate(zip(fit.levels, fit.probabilities, strict=True)):
        edges = np.quantile(chances[:: 1 + fit.n // 50_000], np.arange(1, count) / count)
        groups = np.searchsorted(edges, chances)
        sizes = np.bincount(groups, weights)
        x, y = (
            np.bincount(groups, weights * values)[sizes > 0] / sizes[sizes > 0]
            for values in (chances, fit.design.y == place)
        )
        marks += [Line(x, y, place, name=level), Points(x, y, colour=place)]
    return Figure(
        "calibration",
        "Calibration of each level",
        Axis("Predicted probability"),
        Axis("Observed share"),
        marks,
        help=f"Each dot is about {fit.n // count:,} rows with similar predictions. On the "
        "diagonal, the level occurs as often as predicted; above it, more often.",
    )


def inflation_section(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    if fit.spec.main.terms:
        yield Section("Every term's VIF", [collinearity_table(_best_informed(fit))])
