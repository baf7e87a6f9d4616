"""What a model without predictors would say: the training mean, moved by any offset."""

import numpy as np

from core.arrays import Floats, Mask
from core.models.fit import Fit

_MOST_STEPS = 100


def baseline(fit: Fit, offset: Floats | None, train: Mask | slice = slice(None)) -> Floats | float:
    """For rows with this offset, from the rows in `train`. Of levels, a column of their shares."""
    design, link = fit.design, fit.link
    weights = None if design.weights is None else design.weights[train]

    if levels := design.outcome.levels:
        totals = np.bincount(design.y[train].astype(np.intp), weights, len(levels))
        shares: Floats = totals[:, None] / totals.sum()
        return shares

    def on_link_scale(means: Floats) -> float:
        return float(link.of_mean(np.average(means, weights=weights, keepdims=True))[0])

    if offset is None or design.offset is None:
        return float(np.average(design.y[train], weights=weights))
    wanted, known = on_link_scale(design.y[train]), design.offset[train]
    level = wanted - float(known.mean())
    for _ in range(_MOST_STEPS):  # one is enough for the log and identity links
        level += (step := wanted - on_link_scale(link.mean(level + known)))
        if abs(step) <= 1e-12 * (1 + abs(level)):
            break
    return link.mean(level + offset)
