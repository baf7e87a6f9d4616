"""A fitted regression with AR(1) errors."""

from dataclasses import dataclass, replace
from functools import cached_property

from core.data.timeline import Timeline
from core.models.fit import Fit
from core.stats.autoregressive.likelihood import SerialProblem, Trial


@dataclass(frozen=True, eq=False, kw_only=True)
class SerialFit(Fit):
    """Its solution is that of generalised least squares, and its variance that of the errors."""

    timeline: Timeline
    ordinary: Fit  # the same terms, as if the errors were independent
    serial: SerialProblem
    best: Trial

    @property
    def rho(self) -> float:
        return self.best.whitening.rho

    @cached_property
    def whitened(self) -> Fit:
        """The plain regression, row for row, that has these coefficients and independent errors."""
        design, whitening = self.ordinary.design, self.best.whitening
        design = replace(
            design,
            matrix=whitening.of_matrix(design.matrix),
            outcome=replace(design.outcome, values=whitening.of(design.y)),
            offset=None if design.offset is None else whitening.of(design.offset),
        )
        return replace(self.ordinary, design=design, solution=self.solution, deviance=self.deviance)


def serial_fit(fit: Fit) -> SerialFit:
    assert isinstance(fit, SerialFit)
    return fit
