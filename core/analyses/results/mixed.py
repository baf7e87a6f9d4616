"""The Results tab of a mixed model."""

import math
from collections.abc import Iterator

from core.analyses.results import framing
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.equation import equation
from core.analyses.results.summary import criteria_fields, fit_table
from core.analyses.results.terms import term_table
from core.explain.mixed import variances
from core.explain.mixed.caterpillar import caterpillars, effects_table
from core.explain.reading import coefficient_reading
from core.explain.reading.overall import terms_reading
from core.explain.sample import status
from core.models.inference.hypotheses import overall_test
from core.models.mixed.components import shares
from core.models.mixed.fit import MixedFit, mixed_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.study import Study

__all__ = ["PARTS", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = mixed_fit(study.fit(model.spec))
    yield from framing.notices(model, study)
    yield from framing.headline(coefficient_reading(fit, model))
    yield _summary(fit)
    yield coefficient_table(fit, model)


def _meaning(model: Model, study: Study) -> Iterator[Block]:
    fit = mixed_fit(study.fit(model.spec))
    yield from framing.after_headline(coefficient_reading(fit, model))
    yield variances.variance_table(fit, model.level)
    yield from variances.variance_reading(fit)
    yield from variances.correlation_table(fit, model.level)
    if study.figures:
        yield from caterpillars(fit, model.level)
    if fit.spec.main.terms:
        yield term_table(fit)
        yield from terms_reading(fit, model.level)


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = mixed_fit(study.fit(model.spec))
    yield Section("Each group’s own effect", [effects_table(fit, model.level)])
    yield from framing.coefficient_sections(model, study)
    average = Text("This is for an average group. Each group adds its own effects.", "caption")
    yield Section("The equation", [equation(fit), average])
    yield from framing.row_sections(fit)


def _refitted(model: Model, study: Study) -> Iterator[Block]:
    fit = mixed_fit(study.fit(model.spec))
    yield Section("Are the random effects needed?", [variances.needed_table(fit)])


def _summary(fit: MixedFit) -> Table:
    found, test = shares(fit), overall_test(fit)
    counts = {each.groups.title: each.groups.count for each in fit.random}
    fields = [
        Field(
            "groups",
            "Groups",
            [max(counts.values())],
            Format.COUNT,
            shown=len(counts) == 1,
            help="How many groups the rows fall into.",
        ),
        Field(
            "icc",
            "ICC",
            [found.intraclass],
            Format.PROPORTION,
            "The intraclass correlation: the share that lies between groups, of the variance that "
            "the predictors leave.",
        ),
        Field(
            "marginal_r_squared",
            "Marginal R²",
            [found.marginal],
            Format.PROPORTION,
            "The share of the outcome’s variance that the predictors account for.",
        ),
        Field(
            "conditional_r_squared",
            "Conditional R²",
            [found.conditional],
            Format.PROPORTION,
            "The share that the predictors and the groups account for together.",
        ),
        Field(
            "sigma",
            "Residual SD",
            [math.sqrt(fit.point.variance)],
            help="The typical distance of a row from what is expected in its own group.",
        ),
        *criteria_fields(fit),
        Field("f_statistic", "F", [test.statistic], shown=False),
        Field("p_value", "p", [test.p_value], shown=False),
    ]
    note = (
        "These AIC and BIC are REML’s, and hold only against models with the same predictors. "
        "Compare refits by maximum likelihood where they differ."
    )
    return fit_table(fit, fields, [note] * fit.spec.reml)


PARTS = (_answer, _meaning, _detail, _refitted)
