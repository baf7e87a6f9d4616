"""How far each curve moves between two fits, whose bases and averages may differ."""

import numpy as np

from core.formula.syntax import spoken
from core.models.additive.curves import Curve
from core.models.additive.fit import AdditiveFit, additive_fit
from core.models.additive.inference import curve_test
from core.models.additive.shapes import heights, own_rows, places
from core.models.fit import Fit
from core.models.inference.particulars import Shift, curve_shifts
from core.report.formatting import number

_PLACES = 101


@curve_shifts.register
def _curve_shifts(fit: AdditiveFit, other: Fit) -> list[Shift]:
    theirs = {curve.name: curve for curve in additive_fit(other).curves}
    shared = (curve for curve in fit.curves if curve.name in theirs and not fit.is_empty(curve))
    return [_largest(fit, curve, additive_fit(other), theirs[curve.name]) for curve in shared]


def _largest(fit: AdditiveFit, curve: Curve, other: AdditiveFit, theirs: Curve) -> Shift:
    x = places(fit, curve)[own_rows(fit, curve)].astype(np.float64)
    x = np.quantile(x, np.linspace(0, 1, _PLACES), method="nearest")
    before, after = heights(fit, curve, x), heights(other, theirs, x).values
    after += (before.values - after).mean()
    # A straight curve has no error at its average, so the place is that of the largest change.
    at = int(abs(after - before.values).argmax())
    label = f"{curve.label} where {spoken(curve.inner)} is {number(x[at])}"
    tests = curve_test(fit, curve).p_value, curve_test(other, theirs).p_value
    return Shift(label, before.values[at], after[at], before.errors[at], *tests)
