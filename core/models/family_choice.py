"""Which family suits an outcome, and what a change of family does to the other options."""

import numpy as np
from msgspec.structs import replace

from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.formula.evaluate import evaluate, learn
from core.formula.syntax import Expr, Name
from core.models import editing
from core.models.families import FAMILIES, Family
from core.models.outcome import binary_levels
from core.models.spec import Folds, ModelSpec, Penalty, PenaltyKind
from core.options.model import Model

_PLAIN = FAMILIES[ModelSpec().family]
_FOR_EVENTS = next(family for family in FAMILIES.values() if family.takes_event)
_FOR_COUNTS = next(family for family in FAMILIES.values() if family.for_counts)
_LARGE = 100


def family_of(spec: ModelSpec) -> Family:
    return FAMILIES.get(spec.family, _PLAIN)


def takes_profile(spec: ModelSpec) -> bool:
    plain = spec.errors.method == "classical" and spec.penalty is None
    return family_of(spec).takes_profile and plain


def set_penalty(spec: ModelSpec, kind: PenaltyKind | None) -> ModelSpec:
    """Lambda is tuned afresh, since its scale differs from kind to kind."""
    if kind is None:
        return replace(spec, penalty=None)
    return replace(spec, penalty=replace(spec.penalty or Penalty(), kind=kind, strength=None))


def without_untaken(model: Model) -> Model:
    """Clears the options that the model's family and standard errors have no use for."""
    spec, family = model.spec, family_of(model.spec)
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
    )
    return replace(model, spec=spec, intervals=model.intervals if takes_profile(spec) else "wald")


def set_family(model: Model, name: str) -> Model:
    """Outside least squares, the link takes the place of a transformed outcome."""
    spec, family = model.spec, FAMILIES[name]
    if not family.least_squares:
        spec = editing.transform_outcome(spec, 1)
    link = spec.link if family.links == family_of(spec).links else None
    return without_untaken(replace(model, spec=replace(spec, family=name, link=link)))


def suited_to_outcome(model: Model, data: Dataset) -> Model:
    """For a newly chosen outcome. A family for events or counts stays while it suits."""
    spec, family = replace(model.spec, event=None, trials=None), family_of(model.spec)
    if two_values(spec, data):
        family = family if family.takes_event else _FOR_EVENTS
    elif not (family.for_counts and _holds_counts(spec, data)):
        family = _PLAIN
    return set_family(replace(model, spec=spec), family.name)


def suggested_family(spec: ModelSpec, data: Dataset) -> Family | None:
    """One that may suit the outcome better than least squares does."""
    if not family_of(spec).least_squares:
        return None
    if two_values(spec, data):
        return _FOR_EVENTS
    return _FOR_COUNTS if _holds_counts(spec, data) and _comes_near_zero(spec, data) else None


def two_values(spec: ModelSpec, data: Dataset) -> tuple[str, str] | None:
    """The outcome's values, if it has two in the table or in the rows that are in use."""
    outcome = spec.outcome
    if outcome is None or outcome != editing.outcome_base(outcome):
        return None
    if isinstance(outcome, Name) and outcome.name in data:
        levels = binary_levels(data[outcome.name])
        if levels or not data.omissions:
            return levels
    known = _known_values(data)
    if outcome not in known:
        known[outcome] = _two_values_in_use(outcome, data)
    return known[outcome]


@remembered
def _known_values(data: Dataset) -> dict[Expr, tuple[str, str] | None]:
    return {}


def _two_values_in_use(outcome: Expr, data: Dataset) -> tuple[str, str] | None:
    rows = np.flatnonzero(data.in_use()) if data.omissions else slice(None)
    try:
        return binary_levels(evaluate(learn(outcome, data, rows), data, rows))
    except UserError:
        return None  # the fit will say what is wrong


def _holds_counts(spec: ModelSpec, data: Dataset) -> bool:
    outcome = spec.outcome
    return isinstance(outcome, Name) and outcome.name in data and _is_counts(data[outcome.name])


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
