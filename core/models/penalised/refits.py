"""What a penalised fit learns from parts of its rows: its error curve, and which terms stay."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cache import remembered_for_each
from core.errors import UserError
from core.models.fit import Fit
from core.models.folds import settled
from core.models.penalised.estimating import mixture_of
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.tuning import Tuning, tuning
from core.models.spec import ModelSpec
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.penalised.paths import ON_A_PATH, fit_at

MOST_RESAMPLES = 1000


def tuning_of(fit: Fit) -> Tuning:
    with _converging():
        return tuning(fit.design, fit.problem, mixture_of(fit.design))


@contextmanager
def _converging() -> Iterator[None]:
    """For the refits that are made after the model itself has been fitted."""
    try:
        with np.errstate(all="ignore"):
            yield
    except NotConverged:
        raise UserError(
            "A refit to part of the rows did not converge. Look for extreme values, or leave "
            "fewer terms unpenalised."
        ) from None


@remembered_for_each
def selection_shares(fit: Fit, resamples: int) -> Floats:
    """For each term, the share of bootstrap resamples in which it is kept at the fit's lambda."""
    if not 1 <= resamples <= MOST_RESAMPLES:
        raise UserError(f"Selection is counted over at most {MOST_RESAMPLES:,} resamples.")
    design, problem, mixture = fit.design, fit.problem, mixture_of(fit.design)
    units = np.arange(fit.n)
    if groups := resampled_groups(fit.spec):
        units = np.unique_inverse(design.in_rows(groups)).inverse_indices
    random, size = np.random.default_rng(fit.spec.folds.seed), int(units.max()) + 1
    starts = [span.start for span in design.matrix.spans]
    kept = np.zeros(len(starts))
    for done in range(resamples):
        drawn = np.bincount(random.integers(size, size=size), minlength=size)[units].astype(float)
        again = replace(problem, weights=problem.weighted(drawn, slice(None)))
        if np.ptp(problem.y[drawn > 0]) or problem.offset is not None:  # else it selects nothing
            with stage(done / resamples, (done + 1) / resamples), _converging():
                point = fit_at(again, mixture, shrinkage_of(fit).strength, ON_A_PATH)
            kept += np.logical_or.reduceat(point.standardised != 0, starts)
    return kept / resamples


def resampled_groups(spec: ModelSpec) -> str | None:
    """Rows that the folds keep together are resampled together."""
    folds = settled(spec)
    return folds.column if folds.method == "grouped" else None
