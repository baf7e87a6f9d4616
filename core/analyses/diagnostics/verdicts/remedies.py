"""Buttons that more than one verdict offers."""

from typing import Any

from msgspec.structs import replace

from core.formula.syntax import spoken
from core.formula.terms import term_label
from core.models import editing
from core.models.assumptions.box_cox import power_profile
from core.models.fit import Fit
from core.models.kinds import takes
from core.models.spec import Errors, Term
from core.report.controls import Button
from core.report.formatting import cut_short, number

_LONGEST_NAME = 14  # keeps a button beside its one-line headline
_POWERS = {
    -1.0: "Use 1 / outcome",
    -0.5: "Use 1 / √outcome",
    0.0: "Log the outcome",
    0.5: "Use the outcome’s square root",
    1.0: "Use the outcome as it is",
    2.0: "Square the outcome",
}


def with_errors(fit: Fit, label: str, errors: Errors, **changes: Any) -> list[Button]:
    """No button for a kind of model that has only its own standard errors."""
    spec = replace(fit.asked, errors=errors, **changes)
    return [Button(label, spec)] if takes(spec, "errors") else []


def short(name: str) -> str:
    return cut_short(name, _LONGEST_NAME)


def transformation(fit: Fit) -> tuple[str, list[Button]]:
    """A sentence and a button for Box and Cox's suggestion, if it has one."""
    profile = power_profile(fit)
    if not profile or (power := profile.suggested) is None:
        return "", []
    spec = editing.transform_outcome(fit.asked, power)
    assert spec.outcome is not None
    label = _POWERS[power]
    best = number(round(profile.best, 2))
    advice = f" The model would fit {spoken(spec.outcome)} better (best Box-Cox power: {best})."
    advice += " A negative power reverses the direction of every coefficient." * (power < 0)
    return advice, [Button(label, spec)]


def short_removal(fit: Fit, term: Term) -> Button:
    return Button(f"Remove {short(term_label(term))}", fit.design.removing(term))
