"""A test of one coefficient against a value of the user's choosing."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from core.errors import UserError
from core.explain.fields import LARGEST_LOG_RATIO, name_fields
from core.explain.method import errors_used, ratio_name
from core.models.fit import Fit
from core.models.inference.wald import coefficients
from core.options import Model
from core.options.results import Hypothesis
from core.report.blocks import Block, Field, Format, Table, Text
from core.report.controls import Choice, Controls, TextInput
from core.report.formatting import MINUS, number, p_value


def hypothesis_test(fit: Fit, model: Model) -> Iterator[Block]:
    terms, parameters, ratio = fit.spec.main.terms, fit.parameters, ratio_name(fit)
    keys = [(() if p.term is None else terms[p.term], p.labels) for p in parameters]
    asked = model.results.hypothesis
    column = None
    if asked and (asked.term, asked.labels) in keys:
        column = keys.index((asked.term, asked.labels))
    null = asked.value if asked and column is not None else 0.0
    offered = min(int(fit.spec.main.intercept), len(keys) - 1) if column is None else column

    def asking(column: int, value: float) -> Model:
        hypothesis = Hypothesis(*keys[column], value)
        return replace(model, results=replace(model.results, hypothesis=hypothesis))

    yield Controls(
        [
            Choice(
                "Coefficient",
                {f"{place}": parameter.label for place, parameter in enumerate(parameters)},
                f"{offered}",
                lambda place: asking(int(place), null),
                help="The one to test.",
            ),
            TextInput(
                f"{ratio or 'Value'} to test against",
                "" if column is None else f"{_shown(null, ratio):.12g}",
                lambda text: asking(offered, _entered(text, ratio)),
                help="Tests whether the true value differs from this one.",
            ),
        ],
        "hypothesis",
    )
    if column is not None:
        yield from _result(fit, column, null, model.level)


def _result(fit: Fit, column: int, null: float, level: float) -> Iterator[Block]:
    one, parameter, ratio = coefficients(fit)[[column]], fit.parameters[column], ratio_name(fit)
    p, none = float(one.p_values(null)[0]), "This coefficient has no estimate with an error."
    estimate = _shown(float(one.values[0]), ratio)
    fields = [
        *name_fields([parameter]),
        Field(
            "estimate",
            ratio or "Estimate",
            [estimate],
            absent=none,
            help="The value that the data suggest.",
        ),
        Field(
            "against",
            "Against",
            [_shown(null, ratio)],
            absent="Too large to show.",
            help="The value that is put to the test.",
        ),
        Field("statistic", one.symbol, one.statistics(null), Format.STATISTIC, absent=none),
        Field("p_value", "p", [p], Format.P_VALUE, absent=none),
    ]
    yield Table("hypothesis", "", fields, [f"A two-sided Wald test. {errors_used(fit)}"])
    if not math.isnan(p):
        subject = f"the {(ratio or 'coefficient').lower()} of {parameter.label}"
        subject = "the intercept" if parameter.term is None and not ratio else subject
        value = number(_shown(null, ratio))
        if p < 1 - level:
            side = "above" if one.values[0] > null else "below"
            yield Text(f"There is evidence that {subject} is {side} {value} ({p_value(p)}).")
        else:
            yield Text(
                f"The data are compatible with {value} for {subject} ({p_value(p)}), which does "
                "not show that it has that value."
            )


def _shown(coefficient: float, ratio: str | None) -> float:
    if not ratio:
        return coefficient
    return math.exp(coefficient) if coefficient < LARGEST_LOG_RATIO else math.nan


def _entered(text: str, ratio: str | None) -> float:
    try:
        value = float(text.replace(MINUS, "-"))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e100:
        raise UserError(f"Type a number such as 1 or 0.25, not “{text}”.")
    if ratio and value <= 0:
        raise UserError("A ratio is above zero, and 1 means no difference.")
    return math.log(value) if ratio else value
