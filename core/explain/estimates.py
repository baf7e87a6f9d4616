"""Words shared by effects and predictions."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.models.fit import Fit
from core.models.inference.blind_spots import UNSEEN, blind_root
from core.models.predicting.parts import runs_away
from core.models.predicting.scales import Scale
from core.report.blocks import Field
from core.report.formatting import number, percent

NO_BOUND = "It depends on a coefficient that has no bound, because of separation."
OUT_OF_RANGE = "The model gives a value there that the outcome cannot have."


def why_undetermined(fit: Fit) -> str:
    if fit.separation or runs_away(fit):
        return NO_BOUND
    if fit.solution.aliased.any():
        return "It depends on a coefficient that cannot be estimated."
    return OUT_OF_RANGE


def with_inference(fit: Fit, *fields: Field) -> list[Field]:
    """Errors, limits and p-values, which go out of sight where the fit has none at all."""
    if blind_root(fit).size:
        return [replace(field, absent=UNSEEN) for field in fields]
    if not fit.no_inference:
        return list(fields)
    return [replace(field, absent=fit.no_inference, shown=False) for field in fields]


def amounts(values: Floats, scale: Scale) -> list[str]:
    """Values of the outcome for one sentence, with enough digits to tell them apart."""
    if scale.probability:
        return list(map(_chance, values.tolist()))
    known = values[np.isfinite(values)]
    spread = np.ptp(known) if varies(known) else abs(known).max() / 10 or 1.0
    decimals = max(2 - math.floor(math.log10(spread)), 0)
    # A mean on a curved scale can be a thousandth of its neighbour, and must not become 0.
    return [
        number(round(value, decimals) or (0 if scale.straight else float(f"{value:.1e}")), 12)
        for value in values.tolist()
    ]


def varies(values: Floats) -> bool:
    """By more than rounding."""
    return bool(np.nanmax(values) - np.nanmin(values) > 1e-12 * np.nanmax(abs(values)))


def predictions_title(scale: Scale) -> str:
    return f"Predicted {scale.phrase.removeprefix('the ') if scale.probability else scale.subject}"


def limits_named(fit: Fit, level: float) -> str:
    """Those of a coefficient may come from the likelihood, which these never do."""
    return f"{percent(level)} {'' if fit.family.least_squares else 'Wald '}confidence intervals"


def _chance(value: float) -> str:
    return "over 99.9%" if value > 0.999 else f"{number(100 * value, 3 if value > 0.99 else 2)}%"
