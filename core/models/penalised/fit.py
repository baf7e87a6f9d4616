"""A fit whose coefficients a penalty has shrunk."""

from dataclasses import dataclass
from typing import NamedTuple

from core.arrays import Floats, Mask
from core.models.fit import Fit
from core.models.spec import Penalty

_SHRUNK = (
    "A penalised fit has no standard errors, p-values or intervals: the penalty biases its "
    "coefficients on purpose, so the usual ones would be wrong."
)


class Shrinkage(NamedTuple):
    penalty: Penalty
    strength: float  # lambda, whether it was given or tuned
    penalised: Mask
    standardised: Floats  # the coefficients that the penalty acts on


@dataclass(frozen=True, eq=False, kw_only=True)
class PenalisedFit(Fit):
    shrinkage: Shrinkage

    @property
    def no_inference(self) -> str:
        return _SHRUNK


def shrinkage_of(fit: Fit) -> Shrinkage:
    assert isinstance(fit, PenalisedFit)
    return fit.shrinkage
