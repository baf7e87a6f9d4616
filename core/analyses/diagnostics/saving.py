"""Buttons that add a model's numbers to the table, each beside its own record."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from core.arrays import Floats, Ints
from core.data.steps import AddNumbers, Records, origin_of
from core.formula.two_parts import whole_formula
from core.models import residuals
from core.models.fit import Fit
from core.models.predicting.prediction import predict
from core.models.row_columns import own_columns
from core.project.preparing import unused_name
from core.report.blocks import Section, Text
from core.report.controls import Button, Controls, Deferred
from core.study import Study

_OF_ROWS_IN_USE: dict[str, tuple[str, Callable[[Fit], Floats]]] = {
    "fitted": ("fitted values", residuals.fitted),
    "residual": ("residuals", residuals.residuals),
    "student_residual": ("studentised residuals", residuals.studentised_residuals),
    "leverage": ("leverage", residuals.leverage),
    "cooks_distance": ("Cook's distance", residuals.cooks_distance),
}


def saving_section(
    fit: Fit, study: Study, names: Iterable[str] = tuple(_OF_ROWS_IN_USE)
) -> Section:
    """`names` are the usual numbers that hold for the kind of model. Its own follow."""

    def button(name: str, title: str, numbers: Callable[[], tuple[Ints, Floats]]) -> Button:
        def make() -> AddNumbers:
            rows, values = numbers()
            origin = origin_of(study.recipe.source.data, study.recipe.steps)
            label = f"{title} of {whole_formula(fit.spec)}"
            packed = values.astype("<f8").tobytes()
            return AddNumbers(
                unused_name(name, study.data.names), Records.of(origin, rows), packed, label
            )

        return Button(f"Add {title}", Deferred(make))

    def in_use(values: Callable[[Fit], Floats]) -> tuple[Ints, Floats]:
        return fit.design.sample.positions, values(fit)

    offered = {name: _OF_ROWS_IN_USE[name] for name in names} | own_columns(fit)
    buttons = [button(name, title, partial(in_use, x)) for name, (title, x) in offered.items()]
    words = "Each button adds a column, which keeps its numbers if the model changes."
    if "fitted" in offered:
        buttons.insert(1, button("predicted", "predictions", partial(_predictions, fit, study)))
        words += (
            " Predictions are the fitted values, and also fill rows that lack only the outcome."
        )
    return Section("Add to the data", [Text(words, "caption"), Controls(buttons, "saving")])


def _predictions(fit: Fit, study: Study) -> tuple[Ints, Floats]:
    values = predict(fit, study.data).means
    rows = np.flatnonzero(study.data.in_use() & np.isfinite(values))
    return rows, values[rows]
