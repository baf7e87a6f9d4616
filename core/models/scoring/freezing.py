"""From a live fit to a frozen model."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.arrays import Mask
from core.data.dataset import Column
from core.data.source import DATE_ORDERS, DECIMAL_MARKS, THOUSANDS_COMMAS, Source
from core.data.steps import Learnt, Prepared, behind
from core.formula.syntax import column_names
from core.models.fit import Fit
from core.models.predicting.columns import group_columns, needed_columns
from core.models.predicting.equation import Equation, equation
from core.models.predicting.parts import linear_parts, separated_rows
from core.models.predicting.prediction import Prediction, predict
from core.models.predicting.transformed import original_scale
from core.models.scoring.drift import distribution
from core.models.scoring.frozen import Card, Frozen, Reading

_NOBODY = 2.0  # a threshold that no probability reaches
_WAYS_OF_WRITING = (*DECIMAL_MARKS.values(), *DATE_ORDERS.values(), THOUSANDS_COMMAS)


def freeze(
    name: str, fit: Fit, source: Source, prepared: Prepared, threshold: float | None, card: Card
) -> Frozen:
    plain, data = equation(fit), prepared.data
    names = columns_read(plain)
    steps = behind(prepared.learnt, names)
    available = np.flatnonzero(data.in_use())  # with the rows that were dropped for their gaps
    found, rows = predict(plain, fit.design.source), fit.design.sample.positions
    finite = ~separated_rows(fit)
    score, *further = (distribution(x, rows[found.predicted[rows]]) for x in score_columns(found))
    return Frozen(
        name,
        _reading(source, [x for x in inputs(steps, names) if x in source.data]),
        steps,
        plain,
        original_scale(fit) is not None,
        None if threshold is None else float(np.fmin(threshold, _NOBODY)),
        tuple(average for part in linear_parts(fit) for average in _average_parts(part, finite)),
        tuple(distribution(data[x], available, plain.blueprint) for x in needed_columns(plain)),
        score,
        card,
        further_scores=tuple(further),
    )


def score_columns(found: Prediction) -> list[Column]:
    """What is watched for drift. Groups' own effects stay out, as new groups have none."""
    names = [f"Probability of {level}" for level in found.equation.outcomes] or ["Score"]
    return list(map(Column.of_numbers, names, found.means_at(found.population)))


def columns_read(plain: Equation) -> list[str]:
    return [*needed_columns(plain), *group_columns(plain), *outcome_columns(plain)]


def outcome_columns(plain: Equation) -> tuple[str, ...]:
    """Those by which predictions are judged, once they are known."""
    roles = (plain.spec.trials, plain.spec.weights)
    return (*column_names(plain.outcome), *filter(None, roles))


def inputs(steps: Sequence[Learnt], names: Iterable[str]) -> list[str]:
    """The columns that a file must have, for the steps to make these."""
    needed = list(names)
    for item in reversed(behind(steps, needed)):
        needed = [*(name for name in needed if name != item.step.new_name), *item.step.reads]
    return list(dict.fromkeys(needed))


def _reading(source: Source, names: Sequence[str]) -> Reading:
    options = source.options.but(
        columns=tuple(c for c in source.lasting_options.columns if c.name in names)
    )
    ways = tuple(way for way in _WAYS_OF_WRITING if way in " ".join(source.decisions))
    return Reading(options, ways, tuple((name, source.data[name].kind) for name in names))


def _average_parts(fit: Fit, rows: Mask) -> tuple[float, ...]:
    matrix = fit.design.matrix
    parts = matrix.cross(rows / max(rows.sum(), 1)) * fit.solution.coefficients
    return tuple(float(parts[span.start : span.stop].sum()) for span in matrix.spans)
