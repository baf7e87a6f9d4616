"""The further plots on offer, and the controls that choose among them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from core.analyses.diagnostics import residual_plots, term_plots
from core.analyses.diagnostics.subject import Subject
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block
from core.report.controls import Choice, Choices, Control, Controls
from core.report.figures import Figure


class Offer(NamedTuple):
    title: str
    draw: Callable[[Subject], Figure]
    applies: Callable[[Fit], bool] = lambda fit: True


def _has_coefficient(fit: Fit) -> bool:
    return bool(term_plots.estimated(fit))


FURTHER_PLOTS = {
    "binned": Offer(
        "Binned residuals", residual_plots.binned_plot, lambda fit: not fit.family.least_squares
    ),
    "scale_location": Offer("Scale-location", residual_plots.scale_location_plot),
    "leverage": Offer("Residuals against leverage", residual_plots.leverage_plot),
    "column": Offer("Residuals against a column", residual_plots.column_plot),
    "order": Offer("Residuals in order", residual_plots.order_plot),
    "autocorrelation": Offer("Residual autocorrelation", residual_plots.autocorrelation_plot),
    "added_variable": Offer("Added variable", term_plots.added_variable_plot, _has_coefficient),
    "partial": Offer("Partial residuals", term_plots.partial_residual_plot, _has_coefficient),
    "dfbetas": Offer("DFBETAS", term_plots.dfbetas_plot, _has_coefficient),
    "box_cox": Offer("Box-Cox", residual_plots.box_cox_plot, lambda fit: fit.family.least_squares),
}


def appearance(subject: Subject) -> Controls:
    controls: list[Control] = [
        Choice(
            "Colour by",
            {"": "Nothing", **{name: name for name in subject.data.names}},
            subject.colour.name if subject.colour else "",
            lambda name: subject.choosing(colour=name or None),
            "Numbers are cut into quarters. Of many levels, the commonest get a colour each.",
        )
    ]
    if len(subject.kinds) > 1:
        controls.append(
            Choice(
                "Residuals",
                {name: kind.title.split()[0] for name, kind in subject.kinds.items()},
                subject.kind.name,
                lambda name: subject.choosing(residuals=name),
                "Quantile residuals read like those of a linear model. Quasi families have none.",
            )
        )
    return Controls(controls, "appearance")


def further_plots(subject: Subject, names: Iterable[str] = tuple(FURTHER_PLOTS)) -> Iterator[Block]:
    """`names` are those that hold for the kind of model."""
    offers = {x: FURTHER_PLOTS[x] for x in names if FURTHER_PLOTS[x].applies(subject.fit)}
    chosen = [name for name in offers if name in subject.options.plots]
    controls: list[Control] = [
        Choices(
            "More plots",
            {name: offer.title for name, offer in offers.items()},
            chosen,
            lambda names: subject.choosing(plots=names),
            help="Further checks, each with a note on what to look for.",
        )
    ]
    if "column" in chosen:
        controls.append(
            Choice(
                "Against",
                {name: name for name in subject.data.names},
                residual_plots.against(subject).name,
                lambda name: subject.choosing(against=name),
                help="A pattern along this column is something that the model misses.",
            )
        )
    if any(offers[name].applies is _has_coefficient for name in chosen):
        controls.append(_coefficient_choice(subject))
    yield Controls(controls, "further")
    yield from (offers[name].draw(subject) for name in chosen)


def _coefficient_choice(subject: Subject) -> Choice:
    fit, columns = subject.fit, term_plots.estimated(subject.fit)

    def choose(column: str) -> Model:
        term, place = columns[int(column)]
        return subject.choosing(term=fit.spec.main.terms[term], coefficient=place)

    labels = {str(column): fit.parameters[column].label for column in columns}
    return Choice(
        "Coefficient",
        labels,
        str(term_plots.chosen_column(subject)),
        choose,
        help="The one that the plots below are about.",
    )
