"""Notices for counts that vary more, or are zero more often, than their model allows."""

import math
from collections.abc import Iterator

from core.models.assumptions.counts import spread, zeros
from core.models.editing import set_zeros
from core.models.family_choice import switch_to
from core.models.fit import Fit
from core.models.suiting import offered
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import number, p_value

# Each must be both clear and large enough to matter, or a million rows would raise them all.
_CLEAR = 0.01
_LEAST_DISPERSION = 1.2
_LEAST_ZERO_RATIO, _LEAST_ZERO_SHARE = 1.1, 0.01


def count_notices(fit: Fit) -> Iterator[Notice]:
    if fit.distribution.theta == math.inf:
        yield Notice(
            "theta_infinite",
            f"“{fit.design.outcome_name}” varies no more than a Poisson model allows, so theta is "
            "infinite and these are the Poisson model's estimates.",
            "info",
            _switches(fit),
            "No overdispersion",
        )
    yield from filter(None, (overdispersion(fit), excess_zeros(fit)))


def overdispersion(fit: Fit) -> Notice | None:
    if fit.family.free_dispersion or fit.distribution.theta is not None:
        return None
    found = spread(fit)
    if found is None or found.ratio < _LEAST_DISPERSION or found.p_value > _CLEAR:
        return None
    robust = fit.spec.errors.method != "classical"
    consequence = (
        "Your standard errors allow for that, but AIC does not."
        if robust
        else f"Standard errors should be about {number(math.sqrt(found.ratio), 2)} times as "
        "large, and the p-values are too small."
    )
    return Notice(
        "overdispersion",
        f"“{fit.design.outcome_name}” has {number(found.ratio, 3)} times the variance that this "
        f"model assumes ({p_value(found.p_value)}). {consequence}",
        "info" if robust else "warning",
        _switches(fit),
        "Overdispersion",
    )


def excess_zeros(fit: Fit) -> Notice | None:
    if (found := zeros(fit)) is None or found.p_value > _CLEAR:
        return None
    total = fit.n * fit.problem.mean_weight
    excess = found.observed - found.expected
    if found.observed < _LEAST_ZERO_RATIO * found.expected or excess < _LEAST_ZERO_SHARE * total:
        return None
    also = " Overdispersion alone can cause this." if overdispersion(fit) else ""
    spec, remedies = fit.asked, []
    if spec.zeros is None:
        remedies = [
            *offered("Use a zero-inflated model", spec, set_zeros(spec, "inflated")),
            *offered("Use a hurdle model", spec, set_zeros(spec, "hurdle")),
        ]
    choice = (
        " A zero-inflated model suits if some rows could never have had a count, and a hurdle "
        "model if having any is a matter apart from how many."
    )
    expected = f"{share:.0%}" if (share := found.expected / total) >= 0.01 else "under 1%"
    return Notice(
        "excess_zeros",
        f"“{fit.design.outcome_name}” is 0 in {found.observed / total:.0%} of rows, where the "
        f"model expects {expected}.{also}{choice * bool(remedies)}",
        "info" if also else "warning",
        remedies,
        "Many zeros",
    )


def _switches(fit: Fit) -> list[Button]:
    return [button for name in fit.family.alternatives for button in switch_to(fit.asked, name)]
