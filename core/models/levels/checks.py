"""The checks of curvature and of collinearity, for a model of levels."""

import numpy as np

from core.cache import remembered
from core.models.assumptions.collinearity import NO_VALUE, Inflation, inflation, of_columns
from core.models.assumptions.probe import Probe, probe_of
from core.models.levels.fit import LevelFit
from core.models.levels.rows import working_fits


@inflation.register
@remembered
def _inflation(fit: LevelFit) -> list[Inflation]:
    """From all the slopes together, so that the baseline makes no difference."""
    found, spans, design = fit.maximum, fit.joint.spans, fit.design
    starts = [x.start for x, part in zip(spans, fit.parts, strict=True) if part.design is design]
    level = [span.start for span in spans if design.matrix.intercept]
    against = found.information[level]
    slopes = found.information - np.dot(against.T, np.linalg.solve(against[:, level], against))

    def of_term(term: int) -> Inflation:
        columns = np.add.outer(starts, fit.estimated_columns(term)).ravel()
        if not len(columns) or found.unbounded[columns].any():
            return Inflation(len(columns), *NO_VALUE)
        return of_columns(slopes, found.root, columns, intercept=False)

    return list(map(of_term, range(len(design.matrix.spans))))


@probe_of.register
def _probe(fit: LevelFit) -> Probe:
    return probe_of(working_fits(fit)[0])
