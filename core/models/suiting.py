"""Refuses a spec whose options do not go with its kind of model, and offers both ways out."""

from msgspec.structs import replace

from core.errors import UserError
from core.models.families import FAMILIES
from core.models.kinds import KINDS, ModelKind, Option, kind_of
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
    if (kind := kind_of(spec)) is None:
        return
    for other in KINDS:
        if other is not kind and other.applies(spec):
            raise _clash(spec, kind, other.feature, other.without(spec))
    for option, words in _OPTION_WORDS.items():
        cleared = replace(spec, **{option: getattr(ModelSpec(), option)})
        if option not in kind.takes and cleared != spec:
            raise _clash(spec, kind, words, cleared)
    if kind.families and spec.family not in kind.families:
        own = listed(FAMILIES[name].in_words for name in kind.families)
        raise UserError(
            f"Only {own} models can have {kind.feature}, and this one is "
            f"{FAMILIES[spec.family].in_words}.",
            remedies=(Button(f"Go without {kind.feature}", kind.without(spec)),),
        )


def _clash(spec: ModelSpec, kind: ModelKind, other: str, without_other: ModelSpec) -> UserError:
    return UserError(
        f"A model cannot have both {kind.feature} and {other}.",
        remedies=(
            Button(f"Go without {other}", without_other),
            Button(f"Go without {kind.feature}", kind.without(spec)),
        ),
    )
