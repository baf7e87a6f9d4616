"""All folds at once, from each part's cross-products, where only coefficients are learnt.

The fit to all rows is only where Newton's method starts. Each fold ends at the optimum of its own
training rows, or else is handed back to be refitted.
"""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.models.fit import Fit
from core.models.folds import Division
from core.models.validation.baseline import baseline
from core.progress import stage
from core.stats.glm.folded import fold_coefficients
from core.stats.matrix import Block


def summed_folds(fit: Fit, division: Division, parts: Ints) -> tuple[Floats, Floats, list[int]]:
    """Each row's prediction and baseline, and the folds for which they are still to be found."""
    problem = fit.problem
    with stage(0, 0.9), np.errstate(all="ignore"):
        places = fold_coefficients(problem, fit.solution, parts, division.trains)
    fold_of_part = division.tests.argmax(axis=0)
    by_part = places[fold_of_part].T

    def visit(block: Block) -> Floats:
        own = parts[block.span]
        eta = problem.predictor(block, by_part)[own, np.arange(len(own))]
        return problem.link.mean(eta)

    predicted = np.concatenate(list(problem.matrix.sweep(visit, len(fold_of_part))))
    left = np.flatnonzero(np.isnan(places).any(axis=1)).tolist()
    return predicted, _baselines(fit, division, parts, fold_of_part), left


def _baselines(fit: Fit, division: Division, parts: Ints, fold_of_part: Ints) -> Floats:
    design, count = fit.design, len(fold_of_part)
    if design.offset is None:
        totals = np.bincount(parts, fit.problem.weighted(design.y, slice(None)), count)
        sizes = np.bincount(parts, design.weights, count)
        means: Floats = np.dot(division.trains, totals) / np.dot(division.trains, sizes)
        return means[fold_of_part].take(parts)
    found = np.zeros(fit.n)
    for train, test in zip(division.trains, division.tests, strict=True):
        rows: Mask = test[parts]
        found[rows] = baseline(fit, design.offset[rows], train[parts])
    return found
