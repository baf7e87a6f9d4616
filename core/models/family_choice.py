"""Which family suits an outcome, and what a change of family does to the other options."""

from msgspec.structs import replace

from core.data.dataset import Dataset
from core.models import editing
from core.models.families import FAMILIES, Family
from core.models.kinds import kind_of
from core.models.outcome_traits import (
    comes_near_zero,
    holds_counts,
    levels_in_use,
    outcome_column,
    rating_levels,
    two_values,
)
from core.models.spec import Folds, ModelSpec, Penalty, PenaltyKind
from core.models.suiting import offered, suited
from core.options.model import Model
from core.report.controls import Button

_PLAIN = FAMILIES[ModelSpec().family]
_FOR_EVENTS = next(family for family in FAMILIES.values() if family.takes_event)
_FOR_COUNTS = next(family for family in FAMILIES.values() if family.for_counts)
_FOR_LEVELS = {family.ordered: family for family in FAMILIES.values() if family.has_levels}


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
        (family.for_counts and holds_counts(spec, data))
        or (family.ordered and rating_levels(spec, data))
    ):
        family = _PLAIN
    return set_family(replace(model, spec=spec), family.name)


def suited_to_zeros(model: Model, data: Dataset) -> Model:
    """Typing a zero part into a linear model of counts asks for a model of counts."""
    wanted = family_of(model.spec).least_squares and holds_counts(model.spec, data)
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
    return _FOR_COUNTS if holds_counts(spec, data) and comes_near_zero(spec, data) else None


def _for_words(spec: ModelSpec, data: Dataset) -> Family | None:
    """The family for an outcome of three or more named levels."""
    column, levels = outcome_column(spec, data), levels_in_use(spec, data)
    return _FOR_LEVELS[levels.ordered] if column and column.has_levels and levels.several else None
