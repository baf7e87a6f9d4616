"""Where robust errors see nothing.

They measure noise by the residuals, and a row or a cluster with a coefficient to itself leaves
none. An error that rests much on such a coefficient would be far too small, so it is absent.
"""

import math
from functools import cache, singledispatch
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Call, Number
from core.models.design.blueprint import Factor, Variable
from core.models.design.building import Design
from core.models.design.replay import term_columns
from core.models.fit import Fit
from core.models.residuals import dispersion, leverage, root_working_weights
from core.stats.large_products import multiplied
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed
from core.stats.triangular import inverse_root

UNSEEN = "It rests on a single row or cluster, from which these standard errors cannot be found."
_MOST_UNSEEN = 0.1  # of the variance that is seen, which leaves an error 5% too small
_WHOLLY_FITTED = 0.99  # of a pattern's sum of squares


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
    """The same for the cells of the terms, reference cells included, that lie in one cluster."""
    cells = _cells(fit.design)
    weights = np.broadcast_to(root_working_weights(fit), fit.n) ** 2
    if not len(alone := np.flatnonzero(_in_one_cluster(cells, cluster_codes(fit), weights != 0))):
        return np.zeros((len(fit.aliased), 0))

    def visit(block: Block) -> tuple[Any, Floats]:
        patterns = cells.block(block.span).compressed()[:, alone]
        weighted = patterns * weights[block.span, None]
        return block.compressed().T @ weighted, (patterns * weighted).sum(axis=0)

    sums, squares = summed(fit.design.matrix.sweep(visit))
    fitted = np.square(sums.T @ fit.solution.root).sum(axis=1)
    products: Floats = sums[:, np.flatnonzero(fitted > _WHOLLY_FITTED * squares)].toarray()
    return products


def _in_one_cluster(cells: Matrix, codes: Ints, counted: Mask) -> Mask:
    """Only there is an average of the clusters' numbers the same however the rows are weighted."""
    random = np.random.default_rng(0)
    # With so few bits, the sums over a factor's levels are exact.
    numbers = random.integers(2**16, size=codes.max() + 1)[codes] / 2**16
    first, second = random.integers(1, 2**12, (2, len(codes))) * counted / 2**12
    a, top_a, b, top_b = cells.cross(np.array([first, first * numbers, second, second * numbers])).T
    alone: Mask = abs(top_a * b - top_b * a) < 1e-11 * abs(a * b)
    return alone


def _cells(design: Design) -> Matrix:
    """The model's terms with a column for every level, and for both values of a 0/1 number."""

    @cache
    def codings(variable: Variable) -> list[Variable]:
        if isinstance(variable, Factor):
            return [replace(variable, contrasted=False)]
        for rows in (design.sample.positions[:100], design.sample.index):
            values = as_numbers(evaluate(variable.learnt, design.data, rows))
            ends = float(values.min()), float(values.max())
            if variable.basis or not np.isin(values, ends).all():
                return [variable]
        return [
            replace(variable, learnt=Call("+", (variable.learnt, Number(-end)))) for end in ends
        ]

    terms = (coded for term in design.blueprint.terms for coded in product(*map(codings, term)))
    columns = term_columns(replace(design.blueprint, terms=tuple(terms)), design.data)
    return Matrix.near_its_mean(columns, False, design.matrix.rows)


@remembered
def cluster_codes(fit: Fit) -> Ints:
    name = fit.spec.errors.cluster or ""
    values = fit.design.in_rows(name)
    return values if fit.design.data[name].has_levels else np.unique_inverse(values)[1]


_FINDERS = {**dict.fromkeys(("HC0", "HC1", "hac"), _of_single_rows), "cluster": _of_single_clusters}
