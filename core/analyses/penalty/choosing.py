"""The ways to choose lambda, and the tables of what it would bring."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Ints
from core.errors import UserError
from core.explain.penalised import error_name
from core.models.fit import Fit
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.tuning import Tuning
from core.models.spec import ModelSpec
from core.report.blocks import Field, Format, Table
from core.report.controls import Choice, Controls, TextInput

RULES = {"best": "Lowest error", "one_se": "One standard error"}
_BY_HAND = "by_hand"


def _with(fit: Fit, **changes: Any) -> ModelSpec:
    return replace(fit.asked, penalty=replace(shrinkage_of(fit).penalty, **changes))


def dragged_to(fit: Fit, strength: float) -> ModelSpec:
    return _with(fit, strength=float(f"{strength:.3g}"), rule="best")


def controls(fit: Fit) -> Controls:
    found = shrinkage_of(fit)

    def chosen(rule: str) -> ModelSpec:
        if rule == _BY_HAND:
            return dragged_to(fit, found.strength)
        return _with(fit, strength=None, rule=rule)

    def entered(text: str) -> ModelSpec:
        try:
            strength = float(text)
        except ValueError:
            strength = 0.0
        if not 0 < strength < 1e100:
            raise UserError("Lambda is a number above zero, such as 0.05.")
        return _with(fit, strength=strength, rule="best")

    rule = Choice(
        "Choose lambda by",
        RULES | {_BY_HAND: "Hand"},
        found.penalty.rule if found.penalty.strength is None else _BY_HAND,
        chosen,
        "One standard error: the strongest penalty that predicts about as well as the best.",
    )
    about = "The strength of the penalty. Type it, or drag the line in either plot."
    return Controls([rule, TextInput("Lambda", f"{found.strength:.4g}", entered, about)], "lambda")


def marked_table(fit: Fit, tuning: Tuning) -> Table:
    fields = [
        Field("rule", "Rule", list(RULES.values()), Format.TEXT),
        *_fields(fit, tuning, np.array([tuning.best, tuning.one_se])),
    ]
    note = (
        f"From {tuning.folds}. Predictors are standardised afresh in each fold. The lowest error "
        "was picked from many, so it flatters the model a little."
    )
    return Table(
        "lambdas",
        "Lambda by cross-validation",
        fields,
        [note],
        clicked=lambda row, _: _with(fit, strength=None, rule=list(RULES)[row]),
    )


def curve_table(fit: Fit, tuning: Tuning) -> Table:
    return Table(
        "lambda_path",
        "The error at every lambda",
        _fields(fit, tuning, np.arange(len(tuning.strengths))),
        clicked=lambda row, _: dragged_to(fit, tuning.strengths[row]),
    )


def _fields(fit: Fit, tuning: Tuning, places: Ints) -> list[Field]:
    counts = np.count_nonzero(tuning.standardised[places, 1:], axis=1)
    return [
        Field(
            "lambda",
            "Lambda",
            tuning.strengths[places],
            help="The penalty’s strength. A larger one shrinks the coefficients more.",
        ),
        Field("nonzero", "Not zero", counts, Format.COUNT, "Coefficients besides the intercept."),
        Field("error", error_name(fit), tuning.errors[places], help="In the held-out rows."),
        Field("std_error", "Std. error", tuning.standard_errors[places], help="Across the folds."),
    ]
