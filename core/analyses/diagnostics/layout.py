"""The order of things on the Diagnostics tab, whatever the kind of model."""

from collections.abc import Callable, Iterable, Iterator

from core.analyses.diagnostics import plots
from core.analyses.diagnostics.choosing import appearance, further_plots
from core.analyses.diagnostics.residual_plots import scale_location_plot
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import collinearity_table
from core.analyses.diagnostics.verdicts import headline
from core.data.dataset import Dataset
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block, Notice, Section, Text
from core.report.figures import Figure
from core.study import Study
from core.views import Part

OVERLAP = "Overlap between the terms (VIF)"


def first_screen(
    judge: Callable[[Fit, Dataset], list[Notice]], draw: Callable[[Subject], Iterable[Block]]
) -> Part:
    """The worst verdict, the first plots, and then every verdict."""

    def part(model: Model, study: Study) -> Iterator[Block]:
        subject = Subject.of(model, study)
        found = judge(subject.fit, study.data)
        if study.figures:
            yield headline(subject.fit, found)
            yield from draw(subject)
            yield appearance(subject)
        yield Text("Verdicts", "heading")
        yield from found

    return part


def more_plots(*names: str) -> Part:
    """`names` are those that hold for the kind of model."""

    def part(model: Model, study: Study) -> Iterable[Block]:
        return further_plots(Subject.of(model, study), names) if study.figures else ()

    return part


def overlap_plot(subject: Subject) -> Figure:
    """A lone term overlaps with no other, so its place goes to a plot that says something."""
    lone = len(subject.fit.spec.main.terms) < 2 and "scale_location" not in subject.options.plots
    return scale_location_plot(subject) if lone else plots.inflation_plot(subject)


def overlap(model: Model, study: Study) -> Iterator[Block]:
    if (fit := study.fit(model.spec)).spec.main.terms:
        yield Section(OVERLAP, [collinearity_table(fit)])


def saving(model: Model, study: Study) -> Iterator[Block]:
    if study.figures:
        yield saving_section(study.fit(model.spec), study)


CLOSING = (overlap, saving)
