"""Reading a column as the outcome that a family needs, or saying why it is not one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from core.arrays import Floats, Rows
from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.formula.evaluate import evaluate, learn
from core.formula.syntax import Expr, Name, Number, spoken, written
from core.models.design.blueprint import defined_numbers
from core.models.design.sample import Sample
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.report.formatting import number, quoted, row_list

MOST_LEVELS = 20
EVENT_WORDS = ("1", "true", "yes")


@remembered
def binary_levels(column: Column) -> tuple[str, str] | None:
    """Its two values as text, in order, if it has exactly two."""
    values = outcome_values(column, slice(None))
    return (values[0], values[1]) if len(values) == 2 else None


def outcome_values(column: Column, rows: Rows) -> list[str]:
    """The values that occur, as text. Of numbers, only the lowest, highest and one between."""
    if column.has_levels:
        return list(column.levels[column.level_counts(rows) > 0])
    values = column.values[rows]
    if column.kind is Kind.DATE or np.isnan(values).all():
        return []
    low, high = np.nanmin(values), np.nanmax(values)
    between = values[(values > low) & (values < high)][:1]
    return [written(Number(float(value))) for value in sorted({low, *between, high})]


def default_event(levels: tuple[str, str]) -> str:
    """The level that is 1, true or yes, else the second."""
    return next((level for level in levels if level.lower() in EVENT_WORDS), levels[1])


@dataclass(frozen=True, eq=False)
class Outcome:
    values: Floats  # in the rows in use; for events out of trials, their share
    learnt: Expr
    event: str | None = None  # the level that counts as 1
    other: str | None = None
    trials: Floats | None = None
    levels: tuple[str, ...] = ()  # if there are several, `values` are positions among them


OutcomeReader = Callable[[Expr, ModelSpec, Dataset, Sample], Outcome]


def numeric_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    learnt = learn(expr, data, sample.index)
    if evaluate(learnt, data, slice(0, 1)).has_levels:
        raise _not_numeric(expr, spec, evaluate(learnt, data, sample.index))
    values = defined_numbers(expr, learnt, data, sample)
    if len(values) > 1 and not (spec.trials or spec.exposure) and values.min() == values.max():
        raise UserError(
            f"“{spoken(expr)}” is {number(values[0])} in every row in use, so there is nothing to "
            "explain. Choose another outcome."
        )
    return Outcome(values, learnt)


def positive_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    outcome = numeric_outcome(expr, spec, data, sample)
    message = f"This model needs values above zero, and “{spoken(expr)}” is zero or less in <rows>."
    sample.refuse(outcome.values <= 0, message)
    return outcome


def non_negative_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    outcome = numeric_outcome(expr, spec, data, sample)
    sample.refuse(outcome.values < 0, f"“{spoken(expr)}” is negative in <rows>, so it is no count.")
    if not outcome.values.any():
        raise UserError(f"“{spoken(expr)}” is 0 in every row in use: there is nothing to explain.")
    return outcome


def count_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    outcome = non_negative_outcome(expr, spec, data, sample)
    message = f"“{spoken(expr)}” is not a whole number in <rows>, so it is no count."
    sample.refuse(outcome.values != np.rint(outcome.values), message)
    return outcome


def binomial_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    if spec.trials:
        return _events_of_trials(count_outcome(expr, spec, data, sample), spec.trials, data, sample)
    learnt, name = learn(expr, data, sample.index), spoken(expr)
    column = evaluate(learnt, data, sample.index)
    sample.refuse(column.missing(), f"{name} has no value in <rows>.")
    levels = outcome_values(column, slice(None))
    if len(levels) == 1:
        raise UserError(
            f"“{name}” is “{levels[0]}” in every row in use. This model needs both values."
        )
    if len(levels) != 2:
        raise _not_two_values(spec, name, column, levels, sample)
    event = default_event((levels[0], levels[1])) if spec.event is None else spec.event
    if event not in levels:
        raise UserError(
            f"The event “{event}” is not a value of “{name}”, which has {quoted(levels)}.",
            remedies=tuple(Button(f"Use “{x}”", structs.replace(spec, event=x)) for x in levels),
        )
    code = column.level_names.index(event) if column.has_levels else float(event)
    other = levels[1 - levels.index(event)]
    return Outcome((column.values == code).astype(np.float64), learnt, event, other)


def _not_two_values(
    spec: ModelSpec, name: str, column: Column, levels: list[str], sample: Sample
) -> UserError:
    """Points at the rows outside the two commonest values, which are often slips."""
    values, counts = np.unique_counts(column.values)
    others = ~np.isin(column.values, values[np.argsort(-counts, kind="stable")[:2]])
    found = f"{len(values):,}" + (f" ({quoted(levels)})" if column.has_levels else "")
    rows = row_list(sample.positions[others])
    advice = "Merge levels, or filter" if column.has_levels else "Set its trials, or cut it in two"
    return UserError(
        f"This model needs an outcome with two values, and “{name}” has {found}. Those beyond the "
        f"commonest two are in {rows}. {advice}.",
        remedies=(
            sample.showing(others),
            *_for_levels(spec, len(values)),
        ),
    )


def _events_of_trials(events: Outcome, name: str, data: Dataset, sample: Sample) -> Outcome:
    trials = defined_numbers(Name(name), Name(name), data, sample)
    sample.refuse(trials < 0, f"The trials “{name}” are negative in <rows>.")
    sample.refuse(trials != np.rint(trials), f"The trials “{name}” are no whole number in <rows>.")
    message = f"“{spoken(events.learnt)}” is above its trials “{name}” in <rows>."
    sample.refuse(events.values > trials, message)
    if np.array_equal(events.values, trials):
        raise UserError(
            f"“{spoken(events.learnt)}” equals its trials “{name}” in every row in use: there is "
            "nothing to explain."
        )
    return Outcome(events.values / trials, events.learnt, trials=trials)


def _for_levels(spec: ModelSpec, count: int) -> tuple[Button, ...]:
    bare = structs.replace(spec, link=None, event=None, exposure=None, firth=False)
    names = ("ordinal", "multinomial") if 2 < count <= MOST_LEVELS else ()
    return tuple(Button(f"Use {name}", structs.replace(bare, family=name)) for name in names)


def _not_numeric(expr: Expr, spec: ModelSpec, column: Column) -> UserError:
    problem = (
        f"The outcome “{spoken(expr)}” holds words or categories, and this model needs numbers."
    )
    count = len(outcome_values(column, slice(None)))
    if remedies := _for_levels(spec, count):
        advice = "It suits an ordinal model if its levels have an order, else a multinomial one."
        return UserError(f"{problem} {advice}", remedies=remedies)
    if count != 2:
        return UserError(f"{problem} Choose another outcome, or change the column's kind.")
    logistic = structs.replace(spec, family="binomial", link=None, exposure=None)
    return UserError(
        f"{problem} With two values it suits logistic regression (the binomial family).",
        remedies=(Button("Use logistic regression", logistic),),
    )
