"""Cases that the user types, each starting from typical values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.analyses.predict.files import choosing, opener
from core.analyses.predict.group_input import GroupInput
from core.analyses.predict.table import Forecast
from core.data.dataset import Column, Dataset
from core.data.values import joined, typed_texts, value_names
from core.errors import UserError
from core.explain.estimates import amounts
from core.explain.predictions import likeliest
from core.formula.syntax import Call, Name, String, call
from core.models.predicting.columns import group_columns, helpful_columns
from core.models.predicting.predictors import Predictor, predictors
from core.models.predicting.scales import Scale, zero_scale
from core.models.predicting.transformed import natural_scale
from core.options import Model
from core.options.predict import Case
from core.report.blocks import Block, Text
from core.report.controls import Button, Choice, Control, Controls, TextInput
from core.report.figures import Axis, Figure, Intervals, Mark
from core.report.formatting import listed, percent
from core.study import Study

_MOST_CASES = 20
_MOST_LEADING = 3
_FIELDS_IN_SIGHT = 12  # more would push the answer off the screen


def blocks(model: Model, study: Study) -> Iterator[Block]:
    fit, cases = study.fit(model.spec), model.predict.cases or ((),)
    editing = min(max(model.predict.editing, 0), len(cases) - 1)
    inputs: list[Predictor | GroupInput] = [
        GroupInput(predictors(fit)[name]) if name in group_columns(fit) else predictors(fit)[name]
        for name in helpful_columns(fit)
    ]
    columns = [joined([_value(each, case) for case in cases]) for each in inputs]
    # A model with no predictors still needs a table with a row for each case.
    data = Dataset(tuple(columns) or (Column.of_numbers("", np.zeros(len(cases))),))
    forecast = Forecast(fit, data, model.level, "case")

    yield Controls([*_case_controls(model, cases, editing), opener(model, study)], "cases")
    fields = Controls([_field(model, cases, editing, each) for each in inputs], "values")
    both: list[Block] = [*_reading(forecast, editing)]
    both.insert(0 if len(inputs) <= _FIELDS_IN_SIGHT else len(both), fields)
    yield from both
    yield from forecast.notices()
    differing = [column.name for column in columns if len(np.unique(column.values)) > 1]
    table = forecast.table(differing[:_MOST_LEADING])
    typical = "A value that was not typed is the median, or the commonest level."
    yield replace(
        table,
        name="cases",
        notes=[*table.notes, typical],
        clicked=(lambda row, _: choosing(model, editing=row)) if len(cases) > 1 else None,
    )
    if study.figures and fit.design.outcome.levels:
        yield _figure_of_levels(forecast)
    elif study.figures and len(cases) > 1:
        yield _figure(forecast)


def _value(predictor: Predictor | GroupInput, case: Case) -> Column:
    for condition in case:
        match condition:
            case Call("==", (Name(predictor.name), String(text))):
                with suppress(UserError):  # the column has changed since
                    return predictor.read(text)
    return predictor.typical


def _case_controls(model: Model, cases: tuple[Case, ...], editing: int) -> Iterator[Control]:
    if len(cases) > 1:
        options = {str(place): f"Case {place + 1}" for place in range(len(cases))}
        yield Choice(
            "Edit",
            options,
            str(editing),
            lambda at: choosing(model, editing=int(at)),
            help="The case whose values are shown here.",
        )
    if len(cases) < _MOST_CASES:
        more = choosing(model, cases=(*cases, cases[editing]), editing=len(cases))
        yield Button("Add a case", more)
    if len(cases) > 1:
        others = cases[:editing] + cases[editing + 1 :]
        yield Button("Remove this case", choosing(model, cases=others, editing=max(editing - 1, 0)))
    elif cases[0]:
        yield Button("Use typical values", choosing(model, cases=((),)))


def _field(
    model: Model, cases: tuple[Case, ...], editing: int, predictor: Predictor | GroupInput
) -> Control:
    name, case = predictor.name, cases[editing]

    def entered(text: str) -> Model:
        kept = tuple(each for each in case if each.arguments[0] != Name(name))
        if text.strip():
            kept += (call("==", Name(name), String(typed_texts(predictor.read(text))[0])),)
        return choosing(model, cases=(*cases[:editing], kept, *cases[editing + 1 :]))

    if isinstance(predictor, GroupInput):
        return predictor.control(_value(predictor, case), entered)
    value = typed_texts(_value(predictor, case))[0]
    if (levels := predictor.levels) and levels.closed:
        options = dict(zip(typed_texts(levels.values), levels.names, strict=True))
        return Choice(name, options, value, entered, help="Its value in the case to predict.")
    low, high = value_names(predictor.at(predictor.range))
    return TextInput(name, value, entered, f"The model was fitted from {low} to {high}.")


def _reading(forecast: Forecast, case: int) -> Iterator[Text]:
    scale, found, level = natural_scale(forecast.fit), forecast.found, forecast.level
    if not found.predicted[case]:
        return
    subject = "these values" if forecast.data.row_count == 1 else f"case {case + 1}"
    if new := [label for label, rows in found.new_groups.items() if rows[case]]:
        wholly = len(new) == len(found.new_groups)
        subject += " in a new group" if wholly else f" with a new {listed(new)}"
    if scale.levels:
        chance = _amount(forecast, scale.only(int(found.means[:, case].argmax())), case)
        best = f"the likeliest level of {scale.subject} is {likeliest(found)[case]}"
        yield Text(f"For {subject}, {best}{f', with a probability of {chance}' * bool(chance)}.")
        return
    if not (amount := _amount(forecast, scale, case)):
        return
    text = f"For {subject}, {scale.phrase} is predicted to be {amount}"
    if (zero := zero_scale(forecast.fit)) and (chance := _amount(forecast, zero, case)):
        text += f". The probability of a zero is {chance}"
    if found.new_row:
        values = np.array(scale.with_limits(found.new_row, level))[1:, case]
        if np.isfinite(values).all():
            text += f". A single case is likely to lie between {listed(amounts(values, scale))}"
    yield Text(f"{text}.")


def _amount(forecast: Forecast, scale: Scale, case: int) -> str:
    values = np.array(scale.with_limits(forecast.found.on(scale)[0], forecast.level))[:, case]
    if not np.isfinite(values[0]):
        return ""
    middle, low, high = amounts(values, scale)
    limits = f" ({percent(forecast.level)} CI {low} to {high})"
    return middle + limits * bool(np.isfinite(values).all())


def _figure_of_levels(forecast: Forecast) -> Figure:
    scale, count = natural_scale(forecast.fit), forecast.data.row_count
    heights = np.array([scale.with_limits(x, forecast.level) for x in forecast.found.on(scale)])
    marks = []
    for case, (middle, low, high) in enumerate(heights.T):
        places = np.arange(scale.outputs, dtype=np.float64)
        places += 0.5 * (case - (count - 1) / 2) / count
        name = f"Case {case + 1}" * (count > 1)
        marks.append(Intervals(places, middle, low, high, "y", case, name))
    title = f"The probability of each level, with {percent(forecast.level)} CIs"
    help = "A case’s probabilities add up to 1. A longer line means a less certain one."
    x, y = Axis("Probability", limits=(0, 1)), Axis(categories=scale.levels)
    return Figure("cases", title, x, y, marks, help)


def _figure(forecast: Forecast) -> Figure:
    scale, found, level = natural_scale(forecast.fit), forecast.found, forecast.level
    places = np.arange(forecast.data.row_count, dtype=np.float64)
    shift = 0.1 if found.new_row else 0.0
    name = ("Median" if scale.median else "Mean") if found.new_row else ""
    middle, low, high = scale.with_limits(found.on(scale)[0], level)
    marks: list[Mark] = [Intervals(places - shift, middle, low, high, "y", "fit", name)]
    if found.new_row:
        middle, low, high = scale.with_limits(found.new_row, level)
        marks.append(Intervals(places + shift, middle, low, high, "y", name="One case"))
    return Figure(
        "cases",
        f"The cases side by side, with {percent(level)} CIs",
        Axis(scale.subject if scale.median else scale.label),
        Axis(categories=[f"Case {place + 1}" for place in range(len(places))]),
        marks,
    )
