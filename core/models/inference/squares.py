"""What a linear model loses with hundreds of its columns, from the cross-products of the rest.

Those of a factor are mostly zeros, whereas the covariance that Wald's test would invert is full.
"""

import numpy as np

from core.arrays import Ints
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.refits import Loss
from core.models.kinds import kind_of
from core.models.residuals import dispersion
from core.stats.gram import solving_order
from core.stats.triangular import inverse_root

_MANY_COLUMNS = 400
_LEAST_SHARE = 1e-6  # of a sum that must be left, for enough of its digits to be right
_ROUNDING = 1e-13


def loss_by_squares(fit: Fit, columns: Ints) -> Loss | None:
    """None where Wald's way is as quick, keeps more digits, or is the only one that holds."""
    if (
        len(columns) < _MANY_COLUMNS
        or kind_of(fit.spec)
        or fit.is_perfect
        or covariance(fit).robust
    ):
        return None
    matrix, gram, order = fit.design.matrix, fit.solution.gram, solving_order(fit.design.matrix)
    rest = order[~np.isin(order, columns)]
    squares = gram.diagonal()[rest]
    sparse = int(np.isin(rest, matrix.sparse_columns).sum())
    split = sparse if sparse < len(rest) else 0
    root = inverse_root(gram[np.ix_(rest, rest)], _ROUNDING * squares, split)
    kept = root.diagonal() != 0
    inflation = np.einsum("ij,ij->i", root, root) * squares
    if not (kept | fit.aliased[rest]).all() or inflation.max(initial=0) * _LEAST_SHARE > 1:
        return None
    change = np.zeros(matrix.width)  # from the smaller model's coefficients to the larger's
    change[columns] = fit.solution.coefficients[columns]
    change[rest] = -np.dot(root, np.dot(np.dot(gram, change)[rest], root))
    rise = float(np.dot(change, np.dot(gram, change)))
    if rise <= _LEAST_SHARE * np.dot(change**2, gram.diagonal()):
        return None
    return rise / dispersion(fit), fit.rank - int(kept.sum())
