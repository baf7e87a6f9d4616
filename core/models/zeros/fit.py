"""A fitted model with a part for zeros, and what sets its two kinds apart."""

from collections.abc import Callable
from dataclasses import dataclass

from core.arrays import Floats, Mask
from core.models.fit import Fit
from core.models.joint import JointFit, PartFit
from core.models.spec import ModelSpec
from core.stats.joint.newton import Maximum, maximise
from core.stats.joint.problem import Likelihood, Problem
from core.stats.zeros import likelihoods
from core.stats.zeros.mixtures import Hurdle, Inflated, Mixture
from core.stats.zeros.peaks import highest_peak


@dataclass(frozen=True)
class ZeroKind:
    mixture: Mixture
    likelihood: Likelihood
    maximise: Callable[[Problem, Floats, Mask], Maximum]
    truncated: bool  # zeros tell nothing of the count part, and the odds are those of any count
    title: str  # to go before the family's
    event: str  # what the zero part gives the odds of
    state: str  # the same, to complete "the outcome is ..."
    counted: str  # the rows that the count part is about
    scope: str  # what its ratios are of
    more_zeros: str  # which side of 1 an odds ratio is on if it means more zeros


_KINDS = {
    "inflated": ZeroKind(
        Inflated(),
        likelihoods.inflated,
        highest_peak,
        False,
        "Zero-inflated",
        "an excess zero",
        "an excess zero",
        "rows that could have a count",
        "These rates are those of the rows that could have a count.",
        "above",
    ),
    "hurdle": ZeroKind(
        Hurdle(),
        likelihoods.hurdle,
        maximise,
        True,
        "Hurdle",
        "any count",
        "above zero",
        "rows above zero",
        "These rates are those before the zeros are cut off: the mean above zero changes by less.",
        "below",
    ),
}


def zero_kind(spec: ModelSpec) -> ZeroKind:
    assert spec.zeros is not None
    return _KINDS[spec.zeros.kind]


def response(spec: ModelSpec) -> Mixture:
    return zero_kind(spec).mixture


@dataclass(frozen=True, eq=False, kw_only=True)
class ZerosFit(JointFit):
    """Its parts are the count, the zeros and, for a negative binomial, the log of theta."""

    response: Mixture

    @property
    def kind(self) -> ZeroKind:
        return zero_kind(self.spec)

    @property
    def count_part(self) -> PartFit:
        return self.parts[0]

    @property
    def zero_part(self) -> PartFit:
        return self.parts[1]


def zeros_fit(fit: Fit) -> ZerosFit:
    assert isinstance(fit, ZerosFit)
    return fit
