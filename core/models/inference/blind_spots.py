"""Where robust errors see nothing.

They measure noise by the residuals, and a row or a cluster with a coefficient to itself leaves
none. An error that rests much on such a coefficient would be far too small, so it is absent.
"""

import math
from functools import singledispatch

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.models.fit import Fit
from core.models.residuals import dispersion, leverage, root_working_weights
from core.stats.large_products import multiplied
from core.stats.triangular import inverse_root

UNSEEN = "It rests on a single row or cluster, from which these standard errors cannot be found."
_MOST_UNSEEN = 0.1  # of the variance that is seen, which leaves an error 5% too small


def too_small(variances: Floats, unseen: Floats) -> Mask:
    return unseen > _MOST_UNSEEN * variances


@singledispatch
@remembered
def blind_root(fit: Fit) -> Floats:
    """A root of the part of the classical covariance that the chosen errors miss."""
    find = _FINDERS.get(fit.spec.errors.method)
    if find is None or fit.no_inference or fit.is_perfect:
        return np.zeros((len(fit.aliased), 0))
    root = fit.solution.root
    whitened = multiplied(root.T, find(fit))
    products = multiplied(whitened.T, whitened)
    basis = inverse_root(products, 1e-8 * products.diagonal())
    basis = multiplied(whitened, basis[:, basis.diagonal() > 0])
    return multiplied(root, basis) * math.sqrt(dispersion(fit))


def _of_single_rows(fit: Fit) -> Floats:
    """X'Wu, in a column for each pattern u that the model fits exactly."""
    if not len(rows := np.flatnonzero(leverage(fit) == 1)):
        return np.zeros((len(fit.aliased), 0))
    weights = np.broadcast_to(root_working_weights(fit), fit.n)[rows] ** 2
    products: Floats = fit.design.matrix.subset(rows).block(slice(None)).expanded() * weights
    return products


def _of_single_clusters(fit: Fit) -> Floats:
    """The same for the columns, and the reference levels, that are zero outside one cluster.

    Only there is an average of the clusters' numbers the same however the rows are weighted.
    """
    matrix, random = fit.design.matrix, np.random.default_rng(0)
    codes = cluster_codes(fit)
    # With so few bits, the sums over a factor's levels are exact.
    numbers = random.integers(2**16, size=codes.max() + 1)[codes] / 2**16
    first, second = random.integers(1, 2**12, (2, fit.n)) * (root_working_weights(fit) != 0) / 2**12
    sums = matrix.uncentred().cross(np.array([first, first * numbers, second, second * numbers]))
    a, top_a, b, top_b = _with_references(fit, sums).T
    alone = abs(top_a * b - top_b * a) < 1e-11 * abs(a * b)
    gram = fit.solution.gram
    products: Floats = _with_references(fit, gram + np.outer(matrix.origin, gram[0]))[alone].T
    return products


def _with_references(fit: Fit, by_column: Floats) -> Floats:
    """With a line for each factor's reference level: the intercept less its other levels."""
    matrix = fit.design.matrix
    spans = matrix.spans if matrix.intercept else []
    rests = (by_column[0] - by_column[span.start : span.stop].sum(axis=0) for span in spans)
    return np.vstack([by_column, *rests])


@remembered
def cluster_codes(fit: Fit) -> Ints:
    name = fit.spec.errors.cluster or ""
    values = fit.design.in_rows(name)
    return values if fit.design.data[name].has_levels else np.unique_inverse(values)[1]


_FINDERS = {**dict.fromkeys(("HC0", "HC1", "hac"), _of_single_rows), "cluster": _of_single_clusters}
