"""How far the residuals are from a normal curve."""

from dataclasses import dataclass

import numpy as np

from core.cache import remembered
from core.models.assumptions.probe import ALARM_P
from core.models.assumptions.scores import probe_scores
from core.models.fit import Fit
from core.stats.residual_tests import MOST_SHAPIRO_ROWS, shapiro_wilk

LARGE_SKEWNESS = 0.5
LARGE_KURTOSIS = 1.0


@dataclass(frozen=True)
class Shape:
    skewness: float
    kurtosis: float  # in excess of the normal curve's
    p_value: float

    @property
    def is_skewed(self) -> bool:
        return abs(self.skewness) >= LARGE_SKEWNESS

    @property
    def alarming(self) -> bool:
        return (self.is_skewed or abs(self.kurtosis) >= LARGE_KURTOSIS) and self.p_value < ALARM_P


@remembered
def shape(fit: Fit) -> Shape | None:
    scores = probe_scores(fit)
    scores = scores[np.isfinite(scores)]
    if len(scores) < 3 or scores.std() < 1e-9:
        return None
    z = (scores - scores.mean()) / scores.std()
    _, p_value = shapiro_wilk(z[:: 1 + (len(z) - 1) // MOST_SHAPIRO_ROWS])
    return Shape(float(np.mean(z * z * z)), float(np.mean((z * z) ** 2)) - 3, p_value)
