"""The controls that choose a threshold."""

import math
from collections.abc import Callable, Iterator
from typing import Any, cast

from msgspec.structs import replace

from core.data.dataset import Dataset, Kind
from core.data.steps.entries import entered
from core.errors import UserError
from core.explain.classification.arrivals import DAYS
from core.explain.classification.decision import Decision
from core.options import Model
from core.options.classification import ThresholdRule
from core.report.controls import Choice, Controls, TextInput

_RULES = {
    "threshold": "Probability",
    "capacity": "Capacity: a number of cases",
    "share": "Capacity: the top share",
    "sensitivity": "Wanted sensitivity",
    "costs": "Costs of the two errors",
}
_LARGEST = 1e12


def dragged_to(model: Model, probability: float) -> Model:
    """A pixel is worth no more digits than these."""
    return _with(model, rule="threshold", threshold=float(f"{probability:.3g}"))


def threshold_controls(model: Model, decision: Decision, data: Dataset) -> Controls:
    def choose(rule: str) -> Model:
        if rule == "threshold":  # it carries on from where the last rule put it
            return _with(model, rule=rule, threshold=min(decision.threshold, 1.0))
        return _with(model, rule=cast("ThresholdRule", rule))

    help = "How the threshold is found. You can also drag its line in the plots."
    rule = Choice("Flag by", _RULES, model.classification.rule, choose, help)
    return Controls([rule, *_inputs(model, decision), *_period(model, data)], "threshold")


def _period(model: Model, data: Dataset) -> Iterator[Choice]:
    options = model.classification
    names = [column.name for column in data.columns if column.kind is Kind.DATE]
    if options.rule != "capacity" or not (names or options.period):
        return

    def choose(period: str) -> Model:
        dates = options.dates if options.dates in names else next(iter(names), None)
        return _with(model, period=period or None, dates=dates if period else None)

    periods = {"": "All these cases", **{period: period.capitalize() for period in DAYS}}
    help = "The dates tell how many cases arrive in that time."
    yield Choice("Per", periods, options.period or "", choose, help)
    if options.period and len(names) > 1:
        offered = {name: name for name in names}
        yield Choice(
            "Dates",
            offered,
            options.dates or "",
            lambda name: _with(model, dates=name),
            help="The column that says when each case arrived.",
        )


def _inputs(model: Model, decision: Decision) -> list[TextInput]:
    options, event = model.classification, decision.risks.event

    def field(key: str, label: str, read: Callable[[str], float], help: str) -> TextInput:
        value = getattr(options, key)
        text = f"{100 * value:.12g}%" if read is _percentage else f"{value:.12g}"
        return TextInput(label, text, lambda typed: _with(model, **{key: read(typed)}), help)

    match options.rule:
        case "capacity":
            help = "The most cases that you can act on. Cases that tie stay out together."
            return [field("capacity", "At most", _whole_number, help)]
        case "share":
            help = "The largest share of cases that you can act on."
            return [field("share", "Top", _percentage, help)]
        case "sensitivity":
            help = f"The share of the cases with {event} that must be flagged."
            return [field("sensitivity", "Catch at least", _percentage, help)]
        case "costs":
            miss = f"The cost of not flagging a case with {event}. Only the ratio matters."
            alarm = f"The cost of flagging a case with {decision.risks.other}."
            return [
                field("miss_cost", "A miss", _cost, miss),
                field("false_alarm_cost", "A false alarm", _cost, alarm),
            ]
    help = f"A case is flagged when its probability of {event} is at or above this."
    return [field("threshold", "Threshold", _probability, help)]


def _with(model: Model, **changes: Any) -> Model:
    return replace(model, classification=replace(model.classification, **changes))


def _number(text: str) -> float:
    """As a cell of the table would read it; NaN if it is none."""
    return float(entered((text.strip(),), Kind.NUMERIC).values[0])


def _hundredths(text: str) -> float:
    return round(_number(text.strip().removesuffix("%")) / 100, 14)


def _probability(text: str) -> float:
    value = _hundredths(text) if "%" in text else _number(text)
    if not 0 <= value <= 1:
        raise UserError("Type a probability from 0 to 1, such as 0.25 or 25%.")
    return value


def _percentage(text: str) -> float:
    value = _hundredths(text)
    if not 0 < value <= 1 or ("%" not in text and value < 0.01):  # 0.8 may mean 80% or 0.8%
        raise UserError("Type a percentage above 0% and up to 100%, such as 80% or 0.5%.")
    return value


def _whole_number(text: str) -> int:
    value = _number(text)
    if not 1 <= value <= _LARGEST or value != math.floor(value):
        raise UserError("Type a whole number of cases, such as 200.")
    return int(value)


def _cost(text: str) -> float:
    value = _number(text)
    if not 1 / _LARGEST <= value <= _LARGEST:
        raise UserError("Type a cost above 0, such as 5. Both costs need the same unit.")
    return value
