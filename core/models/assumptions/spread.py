"""Do the residuals spread more in some rows than in others?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.formula.forms import Form
from core.formula.syntax import Expr
from core.models.assumptions.probe import ALARM_P, best_of_many, differences, probe_of
from core.models.assumptions.scores import has_quantile_residuals, probe_scores
from core.models.design.blueprint import categories
from core.models.fit import Fit
from core.models.residuals import fitted

LARGE_VARIATION = 0.25  # of the groups' variances: about 1.4 times the SD from end to end
_LARGEST_SQUARE = 9.0  # so that one wild row is no funnel
_LEAST_ROWS = 5
_THIRDS = ("low", "middling", "high")


@dataclass(frozen=True)
class Spread:
    variable: Expr | None  # None for the fitted values
    widest: str  # a level, or a third of the values
    narrowest: str
    ratio: float  # of their standard deviations
    variation: float
    p_value: float

    @property
    def alarming(self) -> bool:
        return self.variation >= LARGE_VARIATION and self.p_value < ALARM_P


@remembered
def spreads(fit: Fit) -> list[Spread]:
    """Along the fitted values first, and then along each predictor."""
    squares = probe_scores(fit) ** 2
    capped = tested = squares
    if fit.family.least_squares or has_quantile_residuals(fit):
        capped = np.minimum(squares, _LARGEST_SQUARE)
        tested = np.sqrt(capped)  # as Levene's test has them: squares hide even a stark difference
    exists, found = np.isfinite(squares), []
    for variable, codes, names in _groupings(fit):
        kept = exists & (np.bincount(codes)[codes] >= _LEAST_ROWS)
        groups, test = (differences(each[kept], codes[kept]) for each in (capped, tested))
        if not (groups and test):
            continue
        counts = np.bincount(codes[kept])
        present = np.flatnonzero(counts)
        variances = np.bincount(codes[kept], squares[kept])[present] / counts[present]
        high, low = int(variances.argmax()), int(variances.argmin())
        ratio = math.sqrt(variances[high] / max(variances[low], 1e-30))
        variation = math.sqrt(groups.between) / float(capped[kept].mean())
        ends = names[present[high]], names[present[low]]
        found.append(Spread(variable, *ends, ratio, variation, test.p_value))
    return [replace(each, p_value=best_of_many(each.p_value, len(found))) for each in found]


def _groupings(fit: Fit) -> Iterator[tuple[Expr | None, Ints, Sequence[str]]]:
    probe = probe_of(fit)
    if probe.predictors or len(fit.design.blueprint.factors) > 1 or fit.design.offset is not None:
        yield None, _thirds(fitted(fit)[probe.places]), _THIRDS
    for variable, x in probe.predictors.items():
        yield Form.of(variable.expr).base, _thirds(x), _THIRDS
    for factor in fit.design.blueprint.factors:
        column = categories(factor.learnt, fit.design.data)
        names = [f"“{level}”" for level in column.level_names]
        yield Form.of(factor.expr).base, column.values[probe.rows], names


def _thirds(x: Floats) -> Ints:
    """Where most values are tied, the rest still make a group."""
    places = [len(x) // 3, 2 * len(x) // 3]
    low, high = np.partition(x, places)[places]
    codes: Ints = (x > low if low == x.min() else x >= low).astype(np.intp) + (x > high)
    return np.where(codes > 0, 2, 0) if x.max() == high else codes
