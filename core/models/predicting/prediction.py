"""Predictions for new rows. A row that cannot be predicted costs only itself.

A live fit and a frozen model go the same way, through their equation.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.data.dataset import Dataset
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import spoken
from core.models.design.blueprint import Factor, categories
from core.models.design.replay import term_columns
from core.models.fit import Fit
from core.models.inference.blind_spots import too_small
from core.models.inference.delta import open_directions
from core.models.inference.wald import Estimates
from core.models.predicting.columns import conformed, needed_columns
from core.models.predicting.equation import Equation, Linear, equation, equation_of
from core.models.predicting.groups import Members
from core.models.predicting.parts import WIDEST, offset, offset_terms
from core.models.predicting.scales import Scale, response_scale
from core.report.formatting import quoted
from core.stats.matrix import Matrix
from core.stats.sweep import sweep

NOT_PREDICTED = "No prediction: the note gives the reason."


@dataclass(frozen=True, eq=False)
class Prediction:
    """Errors are found only when they are asked for."""

    equation: Equation
    data: Dataset  # conformed
    matrices: tuple[Matrix, ...]
    members: tuple[Members, ...]
    population: Floats  # a line for each linear predictor, without the effects of any group
    faults: dict[str, Mask]  # why rows have no prediction

    @cached_property
    def parts(self) -> Floats:
        """The same with the effects of the groups that are known."""
        total, count = self.population, self.data.row_count
        for each in self.members:
            total = total + np.concatenate(list(sweep(count, each.matrix.width, each.effects)))
        return total

    @cached_property
    def means(self) -> Floats:
        """On the scale of the formula's left side. An outcome's levels have a line each."""
        means = self.means_at(self.parts)
        return means if self.equation.outcomes else means[0]

    def means_at(self, linear: Floats) -> Floats:
        """A line for each output."""
        scale = response_scale(self.equation)
        with np.errstate(all="ignore"):
            means = scale.value(scale.arguments(linear))
        return np.where(np.isfinite(means) & np.isfinite(linear[0]), means, np.nan)

    @cached_property
    def predicted(self) -> Mask:
        rows: Mask = ~np.isnan(np.atleast_2d(self.means)[0])
        return rows

    @cached_property
    def all_faults(self) -> dict[str, Mask]:
        """Also the rows whose prediction does not exist on the outcome's own scale."""
        impossible = np.isfinite(self.parts[0]) & ~self.predicted
        beyond = {"the model gives a value there that the outcome cannot have": impossible}
        return self.faults | (beyond if impossible.any() else {})

    @cached_property
    def outside(self) -> dict[str, Mask]:
        """By column, the rows beyond the range that was fitted."""
        outside = {}
        for name, low, high in self.equation.ranges:
            x = as_numbers(self.data[name])
            if (beyond := ((x < low) | (x > high)) & np.isfinite(self.parts[0])).any():
                outside[name] = beyond
        return outside

    @property
    def new_groups(self) -> dict[str, Mask]:
        return {each.groups.label: each.new for each in self.members}

    @cached_property
    def linear(self) -> Estimates:
        """The first linear predictor."""
        variances = np.where(self.unseen, np.nan, self._variances)
        return self._estimates(self.parts[0], variances)

    @cached_property
    def unseen(self) -> Mask:
        """The rows for which robust errors would be too small."""
        if (blind := self.equation.blind) is None:
            return np.zeros(self.data.row_count, dtype=np.bool_)
        return too_small(self._variances, self.matrices[0].variances(blind.matrix))

    @cached_property
    def _variances(self) -> Floats:
        matrix, root = self.matrices[0], self.equation.root.matrix
        if not self.members:
            return matrix.variances(root)
        width = root.shape[1] * max(each.matrix.width for each in self.members)
        return np.concatenate(list(sweep(matrix.row_count, width, self._variances_with_groups)))

    @cached_property
    def new_row(self) -> Estimates | None:
        """For one more observation, where the family has such limits."""
        if (variance := self.equation.variance) is None:
            return None
        total = self._variances + variance / _new_weights(self.equation, self.data)
        return self._estimates(self.parts[0], total)

    def on(self, scale: Scale) -> list[Estimates]:
        """For each of its outputs, what the scale takes."""
        if (combination := scale.combination) is None:
            return [self.linear]
        roots = [part.root.matrix for part in self.equation.parts]

        def visit(span: slice) -> Floats:
            pairs = zip(self.matrices, roots, strict=True)
            whitened = np.array([matrix.block(span).times(root) for matrix, root in pairs])
            slopes = combination.slopes(self.parts[:, span])
            each = (np.einsum("pn,prn->rn", own, whitened) for own in slopes)
            return np.array([np.einsum("rn,rn->n", errors, errors) for errors in each])

        found = sweep(self.data.row_count, len(roots) * roots[0].shape[1], visit)
        variances = np.concatenate(list(found), axis=1)
        known = self.predicted & ~(self.equation.runs_away & (variances > WIDEST**2))
        values = np.where(known, scale.arguments(self.parts), np.nan)
        return list(map(self._estimates, values, variances))

    def _variances_with_groups(self, span: slice) -> Floats:
        shared, own = zip(*(each.errors(span, self.members) for each in self.members), strict=True)
        whitened = self.matrices[0].block(span).times(self.equation.root.matrix) + sum(shared)
        variances: Floats = np.einsum("rn,rn->n", whitened, whitened) + sum(own)
        return variances

    def _estimates(self, values: Floats, variances: Floats) -> Estimates:
        errors = np.where(np.isnan(values), np.nan, np.sqrt(np.maximum(variances, 0)))
        return Estimates(values, errors, self.equation.df or math.inf)


def new_matrix(fit: Fit | Linear, data: Dataset) -> Matrix:
    """The design of conformed rows, to which the fit's coefficients and covariance apply."""
    part = equation(fit) if isinstance(fit, Fit) else fit
    terms, origin = term_columns(part.blueprint, data), np.array(part.origin)
    return Matrix(terms, part.blueprint.intercept, range(data.row_count), origin)


def predict(fit: Fit | Equation, data: Dataset) -> Prediction:
    fit = equation_of(fit)
    data = conformed(fit, data)
    matrices = tuple(new_matrix(part, data) for part in fit.parts)
    members = tuple(Members.of(groups, data) for groups in fit.groups)
    linear = np.empty((len(matrices), data.row_count))
    with np.errstate(all="ignore"):
        for place, (part, matrix) in enumerate(zip(fit.parts, matrices, strict=True)):
            linear[place] = matrix.times(np.array(part.coefficients))
            linear[place] += offset(offset_terms(fit.spec, part.blueprint, place), data)
        failed = ~np.isfinite(linear.sum(axis=0))
        for each in members:
            failed |= ~np.isfinite(each.matrix.times(np.ones(each.matrix.width)))
        faults = _faults(fit, data, matrices, failed)
    for rows in faults.values():
        linear[:, rows] = np.nan
    return Prediction(fit, data, matrices, members, linear, faults)


def inestimable(fit: Fit, matrix: Matrix) -> Mask:
    """Rows that depend on what the data leave open, and of which they so say nothing."""
    return _moved_by(*open_directions(fit), matrix)


def _moved_by(directions: Floats, tolerances: Floats, matrix: Matrix) -> Mask:
    if not len(tolerances):
        return np.zeros(matrix.row_count, dtype=np.bool_)
    parts = matrix.sweep(
        lambda block: (abs(block.times(directions)) > tolerances[:, None]).any(axis=0),
        len(tolerances),
    )
    return np.concatenate(list(parts))


def _new_weights(fit: Equation, data: Dataset) -> Floats | float:
    if (name := fit.spec.weights) is None:
        return 1.0
    if name not in data:
        return math.nan
    weights = as_numbers(data[name])
    return np.where(weights > 0, weights, np.nan)


def _faults(
    fit: Equation, data: Dataset, matrices: tuple[Matrix, ...], failed: Mask
) -> dict[str, Mask]:
    found = {f"“{name}” has no usable value": data[name].missing() for name in needed_columns(fit)}
    blueprints = [*(part.blueprint for part in fit.parts), *(x.blueprint for x in fit.groups)]
    variables = {v.expr: v for blueprint in blueprints for v in blueprint.variables}
    for variable in variables.values() if failed.any() else ():
        if isinstance(variable, Factor):
            column = categories(variable.learnt, data)
            unseen = np.append(~column.levels.isin(variable.levels), False)
            levels = quoted(column.levels[unseen[:-1]])
            reason = f"“{spoken(variable.expr)}” has an unseen level ({levels})"
            found[reason] = unseen[column.values]
        else:
            values = as_numbers(evaluate(variable.learnt, data, slice(None)))
            found[f"{spoken(variable.expr)} cannot be computed"] = ~np.isfinite(values)
    found["its offset or exposure cannot be computed"] = failed
    for part, matrix in zip(fit.parts, matrices, strict=True):
        unknown = "no fitted row had this combination of values"
        if part.separated:
            unknown = "it depends on a coefficient that has no bound, because of separation"
        moved = _moved_by(part.directions.matrix, np.array(part.tolerances), matrix)
        found[unknown] = moved | found.get(unknown, False)
    faults, explained = {}, np.zeros(data.row_count, dtype=np.bool_)
    for reason, rows in found.items():
        if (rows & ~explained).any():
            faults[reason] = rows & ~explained
            explained |= rows
    return faults
