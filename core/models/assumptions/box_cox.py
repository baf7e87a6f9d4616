"""Box and Cox's likelihood for a power of the outcome."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.formula.evaluate import as_numbers, evaluate, learn
from core.formula.forms import box_cox, outcome_base
from core.models.assumptions.probe import Probe, probe_of
from core.models.fit import Fit

LADDER = (-1.0, -0.5, 0.0, 0.5, 1.0, 2.0)
DROP_AT_95 = 1.920729410347062  # half of chi-square's quantile
_CLEARLY_BETTER = 3.32  # the same at 99%
_COARSE = np.linspace(-2, 2, 17)  # has every rung of the ladder
_FINE = np.linspace(-0.24, 0.24, 12)
_WIDEST_LOG_RANGE = 100


@dataclass(frozen=True, eq=False)
class PowerProfile:
    powers: Floats
    log_likelihoods: Floats  # less their maximum
    best: float
    suggested: float | None  # the best rung, if it clearly beats the power in use


@remembered
def power_profile(fit: Fit) -> PowerProfile | None:
    """None unless the model is linear, with an intercept, no offset and an outcome above zero."""
    spec, design = fit.spec, fit.design
    if not fit.family.least_squares or not spec.main.intercept or design.offset is not None:
        return None
    assert spec.outcome is not None
    base, probe = outcome_base(spec.outcome), probe_of(fit)
    y = as_numbers(
        evaluate(learn(base, design.data, design.sample.index), design.data, design.sample.index)
    )
    if not y.min() > 0 or probe.df_residual < 2:
        return None
    logs = np.log(y[probe.places])
    if not 0 < np.ptp(logs) < _WIDEST_LOG_RANGE:
        return None
    logs -= logs.mean()  # a geometric mean of 1 takes the Jacobian out of the likelihood
    coarse = _log_likelihoods(probe, logs, _COARSE)
    near = _COARSE[coarse.argmax()] + _FINE
    near = near[abs(near) < _COARSE[-1]]
    powers = np.append(_COARSE, near)
    heights = np.append(coarse, _log_likelihoods(probe, logs, near))[np.argsort(powers)]
    powers.sort()
    top = int(heights.argmax())
    best, peak = float(powers[top]), float(heights[top])
    if 0 < top < len(powers) - 1:
        parabola = np.polyfit(powers[top - 1 : top + 2], heights[top - 1 : top + 2], 2)
        best = float(-parabola[1] / (2 * parabola[0]))
        peak = float(np.polyval(parabola, best))
    rungs = {power: float(np.interp(power, powers, heights)) for power in LADDER}
    in_use = next((rungs[power] for power in LADDER if box_cox(base, power) == spec.outcome), peak)
    rung = max(LADDER, key=rungs.__getitem__)
    suggested = rung if rungs[rung] > in_use + _CLEARLY_BETTER else None
    return PowerProfile(powers, heights - peak, best, suggested)


def _log_likelihoods(probe: Probe, logs: Floats, powers: Floats) -> Floats:
    transformed = [np.expm1(power * logs) / power if power else logs for power in powers]
    left = probe.unexplained(probe.weighted(np.array(transformed)))
    heights: Floats = -len(logs) / 2 * np.log(np.maximum(np.vecdot(left, left), 1e-300))
    return heights
