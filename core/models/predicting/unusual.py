"""Hidden extrapolation: values that are each ordinary, in a combination that the data never had."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.cache import remembered
from core.data.dataset import Dataset
from core.formula.syntax import column_names
from core.models.design.blueprint import Blueprint, Quantity
from core.models.design.replay import term_columns
from core.models.fit import Fit
from core.models.predicting.parts import linear_parts
from core.stats.matrix import Matrix
from core.stats.triangular import inverse_root

_MARGIN = 1.1**2  # a new row from the same population often lies a little beyond the furthest


class _Cloud(NamedTuple):
    blueprint: Blueprint
    matrix: Matrix
    root: Floats
    furthest: float


def unusual_combinations(fit: Fit, data: Dataset) -> Mask:
    """Conformed rows that are further from the centre, by Mahalanobis, than any that was fitted."""
    if (cloud := _cloud(fit)) is None:
        return np.zeros(data.row_count, dtype=np.bool_)
    terms = term_columns(cloud.blueprint, data)
    matrix = replace(cloud.matrix, terms=terms, rows=range(data.row_count))
    return matrix.variances(cloud.root) > _MARGIN * cloud.furthest


@remembered
def _cloud(fit: Fit) -> _Cloud | None:
    """Of the quantities as they enter the model: logged where they are, but before any spline."""
    design = fit.design
    variables = {v.expr: v for part in linear_parts(fit) for v in part.design.blueprint.variables}
    quantities = [v for v in variables.values() if isinstance(v, Quantity)]
    if (
        len(column_names(*(quantity.expr for quantity in quantities))) < 2
        or len(quantities) >= fit.n
    ):
        return None
    blueprint = Blueprint(True, tuple((Quantity(q.expr, q.learnt),) for q in quantities), ())
    matrix = Matrix.near_its_mean(term_columns(blueprint, design.data), True, design.sample.rows)
    gram = np.sum(list(matrix.sweep(lambda block: np.dot(block.dense, block.dense.T))), axis=0)
    root = inverse_root(gram, 1e-12 * gram.diagonal())
    root[:, 0] = 0.0  # the intercept's own part is the same for every row
    return _Cloud(blueprint, matrix, root, float(matrix.variances(root).max()))
