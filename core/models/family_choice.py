"""Which family suits an outcome, and what a change of family does to the other options."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.cache import remembered, remembered_for_each
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.formula.evaluate import evaluate, learn
from core.formula.syntax import Expr, Name
from core.models import editing
from core.models.families import FAMILIES, Family
from core.models.kinds import kind_of
from core.models.outcome import binary_levels
from core.models.outcome_levels import default_levels, has_natural_order
from core.models.spec import Folds, ModelSpec, Penalty, PenaltyKind
from core.models.suiting import offered, suited
from core.options.model import Model
from core.report.controls import Button

_PLAIN = FAMILIES[ModelSpec().family]
_FOR_EVENTS = next(family for family in FAMILIES.values() if family.takes_event)
_FOR_COUNTS = next(family for family in FAMILIES.values() if family.for_counts)
_FOR_LEVELS = {family.ordered: family for family in FAMILIES.values() if family.has_levels}
_LARGE = 100
_MOST_RATINGS = 7  # a longer scale behaves much as an amount does
_ROWS_PER_RATING = 5


class Levels(NamedTuple):
    """What is known of an outcome's values in the rows that are in use."""

    two: tuple[str, str] | None = None
    several: tuple[str, ...] = ()  # in their default order, if there are three or more, and few
    ordered: bool = False  # by more than the alphabet


def family_of(spec: ModelSpec) -> Family:
    return FAMILIES.get(spec.family, _PLAIN)


def takes_profile(spec: ModelSpec) -> bool:
    plain = spec.errors.method == "classical" and kind_of(spec) is None
    return family_of(spec).takes_profile and plain


def set_penalty(spec: ModelSpec, kind: PenaltyKind | None) -> ModelSpec:
    """Lambda is tuned afresh, since its scale differs from kind to kind."""
    if kind is None:
        return replace(spec, penalty=None)
    return replace(spec, penalty=replace(spec.penalty or Penalty(), kind=kind, strength=None))


def without_untaken(model: Model) -> Model:
    """Clears the options that the model's family, kind and standard errors have no use for."""
    spec, family = suited(model.spec), family_of(model.spec)
    trials = spec.trials if family.takes_trials else None
    penalty = spec.penalty if family.penalised else None
    spec = replace(
        spec,
        penalty=penalty,
        folds=spec.folds if penalty or model.validation.wanted else Folds(),
        link=spec.link if spec.link in family.links[1:] else None,
        event=spec.event if family.takes_event and not trials else None,
        trials=trials,
        exposure=spec.exposure if family.takes_exposure else None,
        firth=spec.firth and family.takes_firth,
        order=spec.order if family.has_levels else (),
    )
    return replace(model, spec=spec, intervals=model.intervals if takes_profile(spec) else "wald")


def set_family(model: Model, name: str) -> Model:
    """Outside least squares, the link takes the place of a transformed outcome."""
    spec, family = model.spec, FAMILIES[name]
    if not family.least_squares:
        spec = editing.transform_outcome(spec, 1)
    link = spec.link if family.links == family_of(spec).links else None
    order = spec.order if len(spec.order) > 1 else ()  # a baseline says nothing of the order
    return without_untaken(replace(model, spec=replace(spec, family=name, link=link, order=order)))


def switch_to(spec: ModelSpec, name: str) -> list[Button]:
    """A remedy, which says what the other family does not take."""
    switched = set_family(Model(spec), name).spec
    return offered(f"Use {FAMILIES[name].in_words}", spec, switched)


def suited_to_outcome(model: Model, data: Dataset) -> Model:
    """For a newly chosen outcome. A family for events, counts or ratings stays while it suits."""
    spec, family = replace(model.spec, event=None, trials=None, order=()), family_of(model.spec)
    if two_values(spec, data):
        family = family if family.takes_event else _FOR_EVENTS
    elif for_words := _for_words(spec, data):
        family = for_words
    elif not (
        (family.for_counts and _holds_counts(spec, data))
        or (family.ordered and rating_levels(spec, data))
    ):
        family = _PLAIN
    return set_family(replace(model, spec=spec), family.name)


def suited_to_zeros(model: Model, data: Dataset) -> Model:
    """Typing a zero part into a linear model of counts asks for a model of counts."""
    wanted = family_of(model.spec).least_squares and _holds_counts(model.spec, data)
    return set_family(model, _FOR_COUNTS.name) if wanted else model


def suggested_family(spec: ModelSpec, data: Dataset) -> Family | None:
    """One that may suit the outcome better than least squares does."""
    if not family_of(spec).has_levels and (for_words := _for_words(spec, data)):
        return for_words
    if not family_of(spec).least_squares:
        return None
    if two_values(spec, data):
        return _FOR_EVENTS
    if (ratings := rating_levels(spec, data)) and ratings[0] != "0":
        return _FOR_LEVELS[True]
    return _FOR_COUNTS if _holds_counts(spec, data) and _comes_near_zero(spec, data) else None


def two_values(spec: ModelSpec, data: Dataset) -> tuple[str, str] | None:
    """The outcome's values, if it has two in the table or in the rows that are in use."""
    column = _outcome_column(spec, data)
    return (column and binary_levels(column)) or outcome_levels(spec, data).two


def outcome_levels(spec: ModelSpec, data: Dataset) -> Levels:
    outcome = spec.outcome
    if outcome is None or outcome != editing.outcome_base(outcome):
        return Levels()
    if (column := _outcome_column(spec, data)) and not data.omissions:
        return _levels_of(column)
    return _levels_in_use(data, outcome)


def rating_levels(spec: ModelSpec, data: Dataset) -> tuple[str, ...]:
    """The outcome's values, if they are a few whole numbers that recur."""
    levels = outcome_levels(spec, data).several
    few = len(levels) <= min(_MOST_RATINGS, data.row_count / _ROWS_PER_RATING)
    return levels if few and all(level.removeprefix("-").isdecimal() for level in levels) else ()


def _for_words(spec: ModelSpec, data: Dataset) -> Family | None:
    """The family for an outcome of three or more named levels."""
    column, levels = _outcome_column(spec, data), outcome_levels(spec, data)
    return _FOR_LEVELS[levels.ordered] if column and column.has_levels and levels.several else None


def _outcome_column(spec: ModelSpec, data: Dataset) -> Column | None:
    outcome = spec.outcome
    return data[outcome.name] if isinstance(outcome, Name) and outcome.name in data else None


@remembered_for_each
def _levels_in_use(data: Dataset, outcome: Expr) -> Levels:
    rows = np.flatnonzero(data.in_use()) if data.omissions else slice(None)
    try:
        return _levels_of(evaluate(learn(outcome, data, rows), data, rows))
    except UserError:
        return Levels()  # the fit will say what is wrong


def _levels_of(column: Column) -> Levels:
    if len(levels := default_levels(column)) > 2:
        return Levels(None, levels, has_natural_order(column))
    return Levels(binary_levels(column))


def _holds_counts(spec: ModelSpec, data: Dataset) -> bool:
    column = _outcome_column(spec, data)
    return column is not None and _is_counts(column)


def _comes_near_zero(spec: ModelSpec, data: Dataset) -> bool:
    """Whole numbers that are all large are more often salaries or prices than counts."""
    assert isinstance(spec.outcome, Name)
    return bool((data[spec.outcome.name].values < _LARGE).any())


@remembered
def _is_counts(column: Column) -> bool:
    if column.kind is not Kind.NUMERIC:
        return False
    values = column.values  # comparisons with a missing value are false
    varies = (values > np.fmin.reduce(values, initial=np.inf)).any()
    return bool(varies) and not ((values < 0) | (values > np.floor(values))).any()
