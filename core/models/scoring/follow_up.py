"""What became of scored rows: their outcomes, and the decisions that people took."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Mask
from core.cache import remembered
from core.data.dataset import Column, Kind
from core.data.reading.convert import as_categories
from core.errors import UserError
from core.formula.syntax import spoken
from core.models.judging.scored import Scored, named_events
from core.models.outcome import default_event
from core.models.predicting.observed import numbered, observed, positions
from core.models.scoring.freezing import inputs, outcome_columns
from core.models.scoring.scores import Scores, prepared_like
from core.report.formatting import counted, quoted

BASIS = "new rows"
_MOST_DECISIONS = 12
_ACTED = {"0": "1", "false": "true", "no": "yes"}  # for a file in which nobody acted


@dataclass(frozen=True, eq=False)
class Outcomes:
    known: Scored | None  # the rows with both a score and an outcome, if there are any
    problems: Sequence[str] = ()
    absent: str = ""  # why there are none


@remembered
def outcomes(scores: Scores) -> Outcomes:
    frozen, plain = scores.frozen, scores.frozen.equation
    assert plain.spec.outcome is not None
    names, name = outcome_columns(plain), spoken(plain.spec.outcome)
    levels = numbered(plain.levels, plain.outcomes)
    if lacking := [x for x in inputs(frozen.steps, names) if x not in scores.given]:
        return Outcomes(None, absent=f"“{scores.title}” has no column {quoted(lacking)}.")
    try:
        data, problems = prepared_like(frozen, scores.given, scores.title, names)
        with np.errstate(all="ignore"):
            found = observed(plain.spec, plain.outcome, levels, data, slice(None))
    except UserError as error:
        return Outcomes(None, [error.message], f"“{name}” cannot be read in “{scores.title}”.")
    y, weights = found.values, found.weights
    usable = np.isfinite(y) & (plain.family.least_squares | (y >= 0))
    usable &= (found.trials is None or y <= 1) & (weights is None or weights > 0)
    if (faulty := found.given & ~usable).any():
        allowed = f", which takes {quoted(plain.levels or levels)}" if levels else ""
        problems.append(
            f"In {counted(int(faulty.sum()), 'row')}, the outcome “{name}” or its weight has a "
            f"value that does not suit the model{allowed}. Performance leaves them out."
        )
    rows = np.flatnonzero(scores.scored & found.given & usable)
    if not len(rows):
        lacking_what = f"a usable “{name}”" if faulty.any() else f"a “{name}” yet"
        return Outcomes(None, problems, f"No scored row of “{scores.title}” has {lacking_what}.")
    events = named_events(name, *plain.levels or ()) if plain.family.takes_event else None
    weights = None if weights is None else weights[rows]
    known = Scored.plain(y[rows], scores.found.means[..., rows], rows, BASIS, name, events, weights)
    if plain.outcomes:
        known = replace(known, levels=plain.outcomes, ordered=plain.family.ordered)
    return Outcomes(known, problems)


@dataclass(frozen=True, eq=False)
class Decisions:
    column: str
    acted_value: str
    flagged: Mask
    acted: Mask
    known: Mask  # scored, and with a decision

    @property
    def overridden(self) -> Mask:
        return self.known & (self.flagged ^ self.acted)

    @property
    def share_overridden(self) -> float:
        return float(self.overridden.sum() / self.known.sum())


def decisions(scores: Scores, name: str, acted: str | None) -> Decisions:
    if scores.flagged is None:
        raise UserError(f"“{scores.frozen.name}” flags no cases, so there is nothing to override.")
    column = as_categories(scores.given[name])
    values, known = column.level_names, scores.scored & ~column.missing()
    if not known.any():
        raise UserError(f"“{name}” holds no decision for any scored row.")
    if acted is None and len(values) == 2:
        acted = default_event((values[0], values[1]))
    elif acted is None and len(values) == 1:
        acted = _ACTED.get(values[0].lower(), default_event((values[0], ""))) or None
    if acted is None or (acted not in values and len(values) > 1):
        raise UserError(f"Say which value of “{name}” means acted on. It has {quoted(values)}.")
    return Decisions(name, acted, scores.flagged, positions(column, [acted]) == 0, known)


def decision_values(column: Column) -> tuple[str, ...]:
    """Its values, if they are few enough to be decisions."""
    if column.kind is Kind.DATE or len(np.unique(column.values[:1000])) > _MOST_DECISIONS:
        return ()
    values = as_categories(column).level_names
    return values if len(values) <= _MOST_DECISIONS else ()
