"""The rows on which curves and powers are tried, each whitened as the model's own columns are."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.assumptions.probe import MOST_ROWS, Probe, numeric_predictors, probe_of
from core.models.autoregressive.fit import SerialFit
from core.stats.autoregressive.whitening import Whitening
from core.stats.least_squares import fixed_target, least_squares

_RUN = 500


@dataclass(frozen=True, eq=False)
class _SerialProbe(Probe):
    whitening: Whitening

    def weighted(self, values: Floats) -> Floats:
        return self.whitening.of(values)


@probe_of.register
@remembered
def _probe_of(fit: SerialFit) -> Probe:
    """Of a great many rows, it takes unbroken runs from all along the series."""
    places = fit.timeline.order[np.arange(fit.n) // _RUN % -(-fit.n // MOST_ROWS) == 0]
    whitening = Whitening(fit.serial.chain.restricted(places), fit.rho)
    matrix = whitening.of_matrix(fit.design.matrix.subset(places).held())
    noise = fixed_target(np.random.default_rng(0).normal(size=len(places)))
    root = least_squares(matrix, noise, aliased=fit.aliased).root
    rows, roots = fit.design.sample.positions[places], np.ones(len(places))
    return _SerialProbe(places, rows, matrix, roots, root, numeric_predictors(fit, rows), whitening)
