"""The fit that ordinal and multinomial models share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.models.fit import Fit
from core.models.joint import JointFit
from core.stats.joint.levels import Cumulative, Softmax
from core.stats.sweep import sweep


@dataclass(frozen=True, eq=False, kw_only=True)
class LevelFit(JointFit):
    response: Cumulative | Softmax

    @property
    def levels(self) -> tuple[str, ...]:
        return self.design.outcome.levels

    @cached_property
    def probabilities(self) -> Floats:
        """(levels, rows)"""
        linear, means = self.linear, self.response.means
        return np.hstack(list(sweep(self.n, 8 * len(linear), lambda rows: means(linear[:, rows]))))


def level_fit(fit: Fit) -> LevelFit:
    assert isinstance(fit, LevelFit)
    return fit
