"""What frames the Results tab of any model.

Every kind has one order: notices, the answer in a sentence, the fit, the estimates, the rest in
words, figures, tests, and folded sections.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from core.analyses.results.coefficient_plot import coefficient_plot, plot_controls
from core.analyses.results.hypothesis import hypothesis_test
from core.analyses.results.standardised import standardised_table
from core.causal.matching import adjustment_notices
from core.explain.degenerate import degeneracies
from core.explain.filling import fill_section
from core.explain.giveaways import giveaway_notices
from core.explain.sample import dropped_and_filled, replaced_references, sample_table
from core.explain.tabulated import unweighted_table
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block, Section
from core.study import Study


def notices(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from unweighted_table(fit, study.data)
    yield from degeneracies(fit)
    yield from design_notices(model, study)


def design_notices(model: Model, study: Study) -> Iterator[Block]:
    """Those that hold however the model was fitted."""
    design = study.fit(model.spec).design
    yield from giveaway_notices(design)
    yield from adjustment_notices(model.spec, study.related, study.data)
    yield from replaced_references(design)
    yield from dropped_and_filled(design)


def headline(reading: Iterable[Block]) -> Iterator[Block]:
    return islice(reading, 1)


def after_headline(reading: Iterable[Block]) -> Iterator[Block]:
    return islice(reading, 1, None)


def coefficient_sections(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    if fit.spec.main.terms:
        if study.figures and not fit.link.gives_ratios:  # ratios are plotted with the answer
            plot = coefficient_plot(fit, model)
            yield Section("Coefficient plot", [plot, *plot_controls(fit, model)])
        yield Section("Standardised coefficients", [standardised_table(fit, model)])
    if study.figures or model.results.hypothesis:
        yield Section("Test a coefficient against a value", list(hypothesis_test(fit, model)))


def row_sections(fit: Fit) -> Iterator[Block]:
    yield from fill_section(fit.design)
    if fit.n < fit.design.sample.total:
        yield Section("Rows used and left out", [sample_table(fit.design.sample)])
