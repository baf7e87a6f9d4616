"""The linear predictors with some columns set to chosen values, and the others averaged over.

Each is linear in its design, so its average over all rows is its value at their average design row.
Rows count by their weights. Columns that only give an offset are held at their typical values.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.data.dataset import Column, Dataset
from core.data.values import taken
from core.formula.syntax import column_names
from core.models.design.blueprint import Blueprint, Coded, parameters
from core.models.design.replay import term_columns
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.predicting.columns import offset_columns
from core.models.predicting.parts import (
    WIDEST,
    estimated,
    linear_parts,
    offset,
    offset_terms,
    runs_away,
    separated_rows,
)
from core.models.predicting.predictors import predictors
from core.models.predicting.scales import Scale
from core.stats.matrix import Matrix


def averaged(fit: Fit, scale: Scale, *settings: Column) -> Derived:
    """What the scale takes, for each row of the settings, which are columns of one length."""
    grid = held = Dataset(settings)
    for name in (name for name in offset_columns(fit) if name not in grid):
        held = held.with_column(repeated(predictors(fit)[name].typical, grid.row_count))
    found = []
    with np.errstate(all="ignore"):
        for place, part in enumerate(linear_parts(fit)):
            rows = _rows(part, *_averages(fit)[part.design.matrix], grid)
            terms = offset_terms(fit.spec, part.design.blueprint, place)
            found.append(
                Derived(np.dot(rows, part.solution.coefficients) + offset(terms, held), rows)
            )
    return scale.combined(found)


def bounded(fit: Fit, found: Derived) -> Derived:
    """Without the averages that separation takes to infinity."""
    if not runs_away(fit):
        return found
    return replace(
        found, values=np.where(estimated(fit, found).errors < WIDEST, found.values, np.nan)
    )


def _rows(part: Fit, shares: Floats, average: Floats, grid: Dataset) -> Floats:
    matrix, rows = part.design.matrix, np.tile(average, (grid.row_count, 1))
    for position in terms_with(part, grid.names):
        span = matrix.spans[position]
        columns = _averaged_term(part, part.design.blueprint.terms[position], grid, shares)
        rows[:, span.start : span.stop] = columns - matrix.origin[span.start : span.stop]
    return rows


def crossed(fast: Column, slow: Column) -> tuple[Column, Column]:
    """Every pair of their values."""
    outer, inner = np.divmod(np.arange(len(fast.values) * len(slow.values)), len(fast.values))
    return taken(fast, inner), taken(slow, outer)


def repeated(value: Column, count: int) -> Column:
    return replace(value, values=np.broadcast_to(value.values, count))


def terms_with(fit: Fit, names: Iterable[str]) -> list[int]:
    return sorted({position for name in names for position in _terms_by_name(fit).get(name, ())})


@remembered
def _terms_by_name(fit: Fit) -> dict[str, list[int]]:
    found = defaultdict(list)
    for position, term in enumerate(fit.design.blueprint.terms):
        for name in column_names(*(variable.expr for variable in term)):
            found[name].append(position)
    return found


def terms_matrix(terms: Sequence[Coded], data: Dataset, rows: Ints | range | None = None) -> Matrix:
    """The columns of these terms alone, measured from zero."""
    products = term_columns(Blueprint(False, tuple(terms), ()), data)
    origin = np.zeros(sum(product.width for product in products))
    return Matrix(products, False, range(data.row_count) if rows is None else rows, origin)


def shares_without(fit: Fit, rows: Mask | bool) -> Floats:
    """If that would leave no row, all stay: nothing is determined then, whatever the shares."""
    weights = np.ones(fit.n) if fit.design.weights is None else fit.design.weights
    if not np.all(rows):
        weights = np.where(rows, 0.0, weights)
    shares: Floats = weights / weights.sum()
    return shares


@remembered
def _averages(fit: Fit) -> dict[Matrix, tuple[Floats, Floats]]:
    """The rows' shares and the average row. Rows that separation puts at infinity would take the
    average with them, but not that of a design whose coefficients all exist."""
    parts, found = linear_parts(fit), {}
    lacking = {part.design.matrix for part in parts if np.isnan(part.estimates).any()}
    for matrix in {part.design.matrix for part in parts}:
        shares = shares_without(fit, matrix in lacking and separated_rows(fit))
        found[matrix] = (shares, matrix.cross(shares))
    return found


def _averaged_term(fit: Fit, term: Coded, grid: Dataset, shares: Floats) -> Floats:
    """The variables that are set multiply the average of the product of the others."""
    chosen = [set(column_names(variable.expr)) <= set(grid.names) for variable in term]
    result = np.ones((grid.row_count, 1))
    for is_set in set(chosen):
        places = [place for place, flag in enumerate(chosen) if flag == is_set]
        part = tuple(term[place] for place in places)
        if is_set:
            values = terms_matrix([part], grid).block(slice(0, grid.row_count)).expanded().T
        else:
            values = _averaged_over_rows(fit, part, grid, shares)
        column_of = {labels: column for column, labels in enumerate(_labels(part))}
        columns = [column_of[tuple(labels[place] for place in places)] for labels in _labels(term)]
        result = result * values[:, columns]
    return result


def _averaged_over_rows(fit: Fit, part: Coded, grid: Dataset, shares: Floats) -> Floats:
    """One pass, unless a variable such as I(a/b) mixes a column that is set with others."""
    design, used = fit.design, column_names(*(variable.expr for variable in part))
    mixed = [column for column in grid.columns if column.name in used]
    averages = []
    for row in range(grid.row_count if mixed else 1):
        data = design.data
        for column in mixed:
            data = data.with_column(repeated(taken(column, slice(row, row + 1)), data.row_count))
        averages.append(terms_matrix([part], data, design.sample.rows).cross(shares))
    return np.array(averages)


def _labels(term: Coded) -> list[tuple[str, ...]]:
    return [parameter.labels for parameter in parameters(Blueprint(False, (term,), ()))]
