"""What the Results tabs of ordinal and multinomial models share."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.analyses.results import framing
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.summary import summary_table
from core.analyses.results.terms import term_table
from core.explain.effects.curves import Subject
from core.explain.effects.figures import figures
from core.explain.method import method
from core.explain.reading.levels import level_reading
from core.explain.reading.overall import fit_reading, terms_reading
from core.explain.sample import (
    reference_levels,
    rows_used,
)
from core.models.design.cases import level_totals
from core.models.fit import Fit
from core.models.levels.fit import LevelFit, level_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.report.formatting import paragraph
from core.study import Study

_MOST_PLOTS = 4


def equation_table(fit: LevelFit, equation: Fit, model: Model) -> Table:
    """The coefficients of one equation, under the whole model's note."""
    design = fit.design
    notes = (
        method(fit),
        "Confidence intervals are Wald's.",
        rows_used(design.sample),
        reference_levels(design),
    )
    return replace(coefficient_table(equation, model), notes=[paragraph(*notes)])


def opening(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    yield from framing.notices(model, study)
    yield from framing.headline(level_reading(fit, model))
    yield summary_table(fit)
    yield from fit_reading(fit, model.level)


def meaning(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    yield from framing.after_headline(level_reading(fit, model))
    if study.figures and fit.spec.main.terms:
        subject = Subject(structs.replace(model, effects=Model().effects), fit)
        shown = [curve for curve in subject.curves if not curve.by][:_MOST_PLOTS]
        yield from figures(subject, shown)
        others = len(subject.predictors) > 1
        caption = "Predicted probabilities" + ", averaged over the other predictors" * others
        rest = " The Effects tab has the rest." * (len(shown) < len(subject.curves))
        yield Text(f"{caption}.{rest}", "caption")


def detail(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    if fit.spec.main.terms:
        yield term_table(fit)
        yield from terms_reading(fit, model.level)
    yield Section("The outcome’s levels", [_level_table(fit)])
    yield from framing.row_sections(fit)


def _level_table(fit: LevelFit) -> Table:
    totals = level_totals(fit.design)
    share = "Weighted share" if fit.spec.weights else "Share"
    fields = [
        Field("level", "Level", fit.levels, Format.TEXT),
        Field("count", "Rows", np.bincount(fit.design.y.astype(np.intp)), Format.COUNT),
        Field(
            "share",
            share,
            totals / totals.sum(),
            Format.PERCENT,
            help="The level’s part of the whole.",
        ),
    ]
    return Table("outcome_levels", f"Levels of {fit.design.outcome_name}", fields)
