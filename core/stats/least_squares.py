"""Weighted least squares: one pass where that keeps the digits, and an exact route where not."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.progress import checkpoint
from core.stats.extended import Extended, power_of_two_above, product, two_sum
from core.stats.gram import Response, Target, cross_products, exact_cross_products, solving_order
from core.stats.large_products import multiplied
from core.stats.matrix import Matrix
from core.stats.triangular import damped_inverse_root, inverse_root

# A column is redundant if this little of it is new. NIST's Filip problem needs less than 5e-8.
_RANK_TOLERANCE = 1e-8
# So is anything that rounding the inputs to 15 digits could account for.
_INPUT_ROUNDING = 1e-14
_LARGEST_SQUARE = 1e250


class NotFinite(ArithmeticError):
    """Some value in the matrix or the response is undefined, infinite or too large to square."""


@dataclass(frozen=True, eq=False)
class Solution:
    """All but `uncentred` refer to the columns as the matrix fills them, less their origin."""

    coefficients: Floats  # 0 where aliased
    uncentred: Floats  # the same, but with the intercept at zero on every column
    root: Floats  # root @ root.T is the inverse of X'WX; the rows of aliased columns are zero
    aliased: Mask
    residual_ss: float  # exactly 0 for a perfect fit
    total_ss: float  # about the mean if there is an intercept, else about zero
    loss: float
    _products: Floats = field(repr=False)
    _places: Ints = field(repr=False)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(~self.aliased))

    @cached_property
    def gram(self) -> Floats:
        return self._products.take(self._places, axis=0).take(self._places, axis=1)

    @property
    def score(self) -> Floats:
        """X'W times the response."""
        return self._products[:, -1].take(self._places)

    @cached_property
    def dependencies(self) -> Floats:
        """Each aliased column as a combination of the estimated ones, in a column of its own."""
        weights: Floats = multiplied(self.root, multiplied(self.root.T, self.gram[:, self.aliased]))
        norms = np.sqrt(self.gram.diagonal())
        weights[abs(weights) * norms[:, None] < 1e-6 * norms[self.aliased]] = 0.0
        return weights

    def with_ridge(self, penalties: Floats) -> "Solution":
        """With these added to the diagonal of `gram`, and nothing else changed."""
        products = self._products.copy()
        products[self._places, self._places] += penalties
        return replace(self, _products=products)


def fixed_target(values: Floats, weights: Floats | None = None) -> Target:
    return lambda block: Response(
        values[block.span], None if weights is None else weights[block.span]
    )


def least_squares(
    matrix: Matrix,
    target: Target,
    *,
    origin: float = 0.0,
    spare_digits: float = 8,
    aliased: Mask | None = None,
) -> Solution:
    """Of collinear columns, the later are left out; `aliased` names any that are known already.

    `origin` is near the response's mean, and needs an intercept. The exact route is taken when
    collinearity or a near-perfect fit would cost more than `spare_digits` of a double's 16.
    """
    products, loss = cross_products(matrix, target, origin)
    squares = products.diagonal()
    if not (squares < _LARGEST_SQUARE).all():
        raise NotFinite
    places = np.argsort(solving_order(matrix))
    aliased = (squares[places] == 0) | (False if aliased is None else aliased)
    total_ss = float(squares[-1])
    if matrix.intercept and squares[places[0]]:
        total_ss -= products[places[0], -1] ** 2 / squares[places[0]]
    raw_norms = np.sqrt(np.append(squares[places], squares[-1]))
    raw_norms += raw_norms[0] * np.abs(np.append(matrix.origin, origin))

    answer = None
    if spare_digits > 0:
        answer = _solve_quickly(matrix, products, places, aliased, 10.0**-spare_digits)
    if answer is None or _within_rounding(answer[1], raw_norms[:-1]).any():
        exact = exact_cross_products(matrix, target, origin, np.sqrt(squares))
        order = np.ix_(*[np.append(places, matrix.width)] * 2)
        answer = _solve_exactly(Extended(exact.high[order], exact.low[order]), raw_norms, aliased)
    coefficients, root, aliased, residual_ss = answer

    uncentred = coefficients.high.copy()
    if residual_ss <= (_INPUT_ROUNDING * np.dot(np.append(abs(uncentred), 1), raw_norms)) ** 2:
        residual_ss = 0.0
    if matrix.intercept:
        uncentred[0] = _intercept_at_zero(coefficients, matrix.origin, origin, raw_norms[:-1])
        coefficients.high[0] += origin
    return Solution(
        coefficients.high, uncentred, root, aliased, residual_ss, total_ss, loss, products, places
    )


_Answer = tuple[Extended, Floats, Mask, float]


def _solve_quickly(
    matrix: Matrix, products: Floats, places: Ints, aliased: Mask, least_share: float
) -> _Answer | None:
    squares, response_ss = products.diagonal()[:-1], products[-1, -1]
    floors = least_share * squares
    floors[places[aliased]] = np.inf
    root = inverse_root(products[:-1, :-1], floors, split=len(matrix.sparse_columns))
    effects = np.dot(products[:-1, -1], root)
    residual_ss = float(response_ss - np.dot(effects, effects))
    inflation = np.einsum("ij,ij->i", root, root) * squares
    if (
        (root.diagonal()[places[~aliased]] == 0).any()
        or inflation.max() * least_share > 1
        or residual_ss < least_share * response_ss
    ):
        return None
    root = root[places]
    return Extended.of(np.dot(root, effects)), root, aliased, residual_ss


def _solve_exactly(products: Extended, raw_norms: Floats, aliased: Mask) -> _Answer:
    units = power_of_two_above(np.sqrt(products.high.diagonal()))
    scaled = Extended(*(part / units / units[:, None] for part in products))
    root, aliased = _exact_inverse_root(scaled, (raw_norms / units)[:-1], aliased)
    # [b, -1] turns the cross-products into the gradient, and that into the residual sum of squares.
    weights = Extended.of(np.append(np.zeros(len(root)), -1.0))
    gradient = -scaled.high[-1]
    for _ in range(4):
        step = np.dot(gradient[:-1], root)
        weights = weights.plus(np.append(-np.dot(root, step), 0.0))
        exact_gradient = product(scaled, weights)
        gradient = exact_gradient.high
        if np.dot(step, step) < 1e-26 * abs(gradient[-1]):
            break
    residual_ss = float(np.dot(weights.high, gradient) * units[-1] ** 2)
    coefficients = Extended(*(part[:-1] * units[-1] / units[:-1] for part in weights))
    return coefficients, root / units[:-1, None], aliased, max(residual_ss, 0.0)


def _exact_inverse_root(gram: Extended, raw_norms: Floats, aliased: Mask) -> tuple[Floats, Mask]:
    """A rough root, applied exactly, leaves a Gram matrix that doubles can factor."""
    aliased = aliased.copy()
    root = np.zeros((len(aliased),) * 2)
    while len(kept := np.flatnonzero(~aliased)):
        checkpoint()
        part = Extended(*(half[np.ix_(kept, kept)] for half in gram))
        rough = Extended.of(damped_inverse_root(part.high))
        improved = product(rough.transposed(), product(part, rough)).high
        floors = _RANK_TOLERANCE**2 * part.high.diagonal() * rough.high.diagonal() ** 2
        fine = inverse_root(improved, np.maximum(floors, 1e-14 * abs(improved.diagonal())))
        found = multiplied(rough.high, fine)
        redundant = kept[fine.diagonal() == 0]
        noise = kept[_within_rounding(found, raw_norms[kept])][:1]  # it taints those after it
        if not len(redundant) and not len(noise):
            root[np.ix_(kept, kept)] = found
            break
        aliased[[*redundant[redundant < noise.min(initial=len(root))], *noise]] = True
    return root, aliased


def _within_rounding(root: Floats, raw_norms: Floats) -> Mask:
    noisy: Mask = np.dot(raw_norms, abs(root)) * _INPUT_ROUNDING > 1
    return noisy


def _intercept_at_zero(
    coefficients: Extended, origins: Floats, response_origin: float, raw_norms: Floats
) -> float:
    units = power_of_two_above(raw_norms)
    zero_row = np.append(1.0, -origins[1:]) / units
    value = product(Extended.of(zero_row), Extended(*(part * units for part in coefficients)))
    total = two_sum(value.high, response_origin)
    return float(total.high + (total.low + value.low))
