"""Which kinds of model, families and options go together.

A spec in which they clash is refused, with both ways out. The builder avoids making one.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from core.errors import UserError
from core.models.families import FAMILIES
from core.models.kinds import KINDS, ModelKind, Option, kind_of, takes
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.report.formatting import listed

_OPTION_WORDS: dict[Option, str] = {
    "weights": "weights",
    "errors": "robust errors",
    "firth": "Firth's method",
    "selection": "automatic selection",
    "missing": "filled gaps",
}


def require_suited(spec: ModelSpec) -> None:
    for error in (*_clashing_kinds(spec), *_clashing_options(spec)):
        raise error


def obstacle(spec: ModelSpec) -> str:
    """Why there is no such kind of model, whatever its options; nothing if there is."""
    return next((error.message for error in _clashing_kinds(spec)), "")


def suits_family(spec: ModelSpec) -> bool:
    return all(_goes_with(kind, spec) for kind in KINDS if kind.applies(spec))


def suited(spec: ModelSpec) -> ModelSpec:
    """Without whatever its family, and then its kind, does not take."""
    for kind in KINDS:
        if kind.applies(spec) and not (kind is kind_of(spec) and _goes_with(kind, spec)):
            spec = kind.without(spec)
    for option in _untaken(spec):
        spec = _cleared(spec, option)
    return spec


def taken_off(before: ModelSpec, after: ModelSpec) -> str:
    """Names what an edit had to drop, since the model that it made does not take it."""
    kind = kind_of(after)
    lost = [
        old.feature
        for old in KINDS
        if old.applies(before) and not old.applies(after)
        if after.family != before.family and not FAMILIES[before.family].has_levels
        if kind is not None or not _goes_with(old, after)
    ]
    lost += (
        words
        for option, words in _OPTION_WORDS.items()
        if _cleared(before, option) != before and not takes(after, option)
    )
    return listed(lost)


def offered(label: str, before: ModelSpec, after: ModelSpec) -> list[Button]:
    """A remedy that leads to another kind of model, if there is one. It says what it drops."""
    if obstacle(after):
        return []
    lost = taken_off(before, after := suited(after))
    return [Button(f"{label}, without {lost}" if lost else label, after)]


def _goes_with(kind: ModelKind, spec: ModelSpec) -> bool:
    return not kind.families or spec.family in kind.families


def _cleared(spec: ModelSpec, option: Option) -> ModelSpec:
    return replace(spec, **{option: getattr(ModelSpec(), option)})


def _untaken(spec: ModelSpec) -> list[Option]:
    return [
        each for each in _OPTION_WORDS if not takes(spec, each) and _cleared(spec, each) != spec
    ]


def _clashing_kinds(spec: ModelSpec) -> Iterator[UserError]:
    kinds = [kind for kind in KINDS if kind.applies(spec)]
    for kind in (kind for kind in kinds if not _goes_with(kind, spec)):
        own = listed(FAMILIES[name].in_words for name in kind.families)
        yield UserError(
            f"Only {own} models can have {kind.feature}, and this one is "
            f"{FAMILIES[spec.family].in_words}.",
            remedies=(Button(f"Go without {kind.feature}", kind.without(spec)),),
        )
    for other in kinds[1:]:
        yield _clash(spec, kinds[0], other.feature, other.without(spec))


def _clashing_options(spec: ModelSpec) -> Iterator[UserError]:
    if kind := kind_of(spec):
        for option in _untaken(spec):
            yield _clash(spec, kind, _OPTION_WORDS[option], _cleared(spec, option))


def _clash(spec: ModelSpec, kind: ModelKind, other: str, without_other: ModelSpec) -> UserError:
    return UserError(
        f"A model cannot have both {kind.feature} and {other}.",
        remedies=(
            Button(f"Go without {other}", without_other),
            Button(f"Go without {kind.feature}", kind.without(spec)),
        ),
    )
