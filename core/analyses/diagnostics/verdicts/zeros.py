"""The verdicts on a zero-inflated or a hurdle model. Each part's terms are judged apart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.analyses.diagnostics.verdicts import LEAST_DF, ranked, unchecked
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity
from core.data.dataset import Dataset
from core.models.assumptions.counts import spread
from core.models.assumptions.probe import ALARM_P
from core.models.design.building import Design
from core.models.editing import parts_swapped
from core.models.fit import Fit
from core.models.spec import ModelSpec
from core.models.zeros.checks import misfit
from core.models.zeros.fit import ZerosFit
from core.models.zeros.notices import limit_notices, spread_notices
from core.models.zeros.remedies import other_kind
from core.models.zeros.rows import working_fits
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed, number, p_value

_LARGE_MISFIT = 0.03
_NEAR_ZERO = 2  # beyond which the two kinds of zero part expect much the same


def zeros_verdicts(fit: ZerosFit, data: Dataset) -> list[Notice]:
    limits = limit_notices(fit)
    if fit.df_residual < LEAST_DF:
        return limits or [unchecked()]
    if limits:  # the other checks need a fit whose coefficients all exist
        return [*limits, *_spread(fit), *filter(None, [_frequencies(fit)])]
    count, zero = working_fits(fit)
    found = [influence(fit), *_spread(fit), *_of_part(count, "count")]
    found += map(_swapped_back, _of_part(_as_main(zero), "zero"))
    return ranked(fit, [*found, _frequencies(fit), independence(fit, data)])


def _spread(fit: ZerosFit) -> Iterator[Notice]:
    yield from (notices := list(spread_notices(fit)))
    if not notices and fit.distribution.theta is None and (found := spread(fit)):
        message = (
            f"The counts above zero have {number(found.ratio, 3)} times the variance that the "
            "model assumes. No excess is both large and clear."
        )
        yield Notice("variance", message, "good", title="Variance as modelled")


def _frequencies(fit: ZerosFit) -> Notice | None:
    if (found := misfit(fit)) is None:
        return None
    evidence = (
        f"To match the model, {fixed(found.share, Format.PERCENT)} of rows would need another "
        f"count ({p_value(found.p_value)})."
    )
    if found.share < _LARGE_MISFIT or found.p_value > ALARM_P:
        message = f"No misfit is both large and clear. {evidence}"
        return Notice("frequencies", message, "good", title="How often each count occurs")
    side = "commoner" if found.excess > 0 else "rarer"
    message = f"{evidence} Above all, {found.worst:.0f} is {side} than expected: see the rootogram."
    if found.worst > _NEAR_ZERO and found.excess > 0:
        message += " Counts that were rounded or capped heap up like this."
    remedies = [other_kind(fit.design)] if found.worst <= _NEAR_ZERO else []
    if fit.distribution.theta is None and (wide := spread(fit)) and wide.ratio > 1:
        remedies.insert(
            0, Button("Use negative binomial", structs.replace(fit.asked, family="negbin"))
        )
    return Notice("frequencies", message, "warning", remedies, "The counts fit poorly")


def _of_part(part: Fit, name: str) -> Iterator[Notice]:
    with np.errstate(all="ignore"):
        found = (linearity(part), collinearity(part))
    for notice in filter(None, found):
        yield replace(notice, title=f"{notice.title} ({name} part)")


def _as_main(zero: Fit) -> Fit:
    """Remedies edit a model's main part, so they are shown the zero part in its place."""
    design = replace(Design(**vars(zero.design)), asked=parts_swapped(zero.asked))
    return replace(zero, design=design)


def _swapped_back(notice: Notice) -> Notice:
    remedies = [
        replace(button, action=parts_swapped(button.action))
        for button in notice.remedies
        if isinstance(button.action, ModelSpec) and button.action.zeros
    ]
    return replace(notice, remedies=remedies)
