"""What a script must be told of the variables, whatever its language."""

import numpy as np

from core.data.dataset import Column, Dataset, Kind
from core.formula.evaluate import evaluate
from core.formula.syntax import Expr, Number, String, call
from core.models.autoregressive.ordering import timeline_of
from core.models.design.blueprint import Factor, categories
from core.models.fit import Fit
from core.options import Description


def event_of(fit: Fit) -> Expr:
    """The outcome as a number: for two values, whether it is the event."""
    outcome = fit.design.outcome
    if outcome.event is None:
        return outcome.learnt
    worded = evaluate(outcome.learnt, fit.design.data, slice(0, 1)).has_levels
    event = String(outcome.event) if worded else Number(float(outcome.event))
    return call("==", outcome.learnt, event)


def outcome_factor(fit: Fit) -> Factor | None:
    """An outcome with several levels, in the model's order."""
    outcome = fit.design.outcome
    return Factor(outcome.learnt, outcome.learnt, outcome.levels) if outcome.levels else None


def time_steps(fit: Fit) -> Column:
    """Each row's time in steps. It goes with the data, which lack the rows that leave gaps."""
    timeline, steps = timeline_of(fit.design), np.empty(fit.n)
    steps[timeline.order] = 1 + np.cumsum(timeline.steps(timeline.pace))
    within = f" within {fit.spec.series}" if fit.spec.series else ""
    return Column(f"steps in {fit.spec.time or 'the rows'}{within}", Kind.NUMERIC, steps)


def levels_by_value(factor: Factor, fit: Fit) -> tuple[str, ...]:
    """For numbers or dates used as categories, the level of each from the lowest up."""
    data, rows = fit.design.data, fit.design.sample.index
    if (source := evaluate(factor.learnt, data, rows)).has_levels:
        return ()
    column = categories(factor.learnt, data)
    _, firsts = np.unique(source.values, return_index=True)
    return tuple(column.levels[column.values[rows][firsts]])


def described(analysis: Description, data: Dataset, kind: Kind) -> list[str]:
    """The column that makes the groups is counted, but not summarised within them."""
    names = [name for name in analysis.columns or data.names if data[name].kind is kind]
    return names if kind is Kind.CATEGORICAL else [name for name in names if name != analysis.by]
