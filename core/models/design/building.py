"""From a spec and a table to the numbers that are fitted. Every model gets its rows here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import structs

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.errors import UserError
from core.formula.syntax import Expr, Name, column_names, spoken
from core.formula.terms import term_label
from core.models.design.blueprint import Blueprint, Quantity, defined_numbers, learn_blueprint
from core.models.design.filling import filled, learn_fills, with_indicator_terms
from core.models.design.replay import term_columns
from core.models.design.sample import Sample, select_rows
from core.models.editing import remove_terms
from core.models.outcome import Outcome, OutcomeReader
from core.models.selection.record import Search
from core.models.spec import ModelSpec, Part, Term
from core.report.controls import Button
from core.report.formatting import quoted
from core.stats.distributions import Distribution
from core.stats.glm.problem import Problem
from core.stats.least_squares import NotFinite, Solution
from core.stats.links import Link
from core.stats.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Design:
    spec: ModelSpec  # as it is fitted: with the terms that were chosen, and with any indicators
    data: Dataset  # only the columns of that, with their gaps filled
    sample: Sample
    blueprint: Blueprint
    matrix: Matrix
    outcome: Outcome
    weights: Floats | None  # the user's weights times the trials
    offset: Floats | None
    asked: ModelSpec  # with `source`, what edits and refits start from
    source: Dataset
    search: Search | None = None

    @property
    def y(self) -> Floats:
        return self.outcome.values

    @property
    def outcome_name(self) -> str:
        assert self.spec.outcome is not None
        return spoken(self.spec.outcome)

    def less_offset(self, values: Floats) -> Floats:
        return values if self.offset is None else values - self.offset

    def problem(self, link: Link, distribution: Distribution) -> Problem:
        return Problem(self.matrix, self.y, self.weights, self.offset, link, distribution)

    def removing(self, *terms: Term) -> ModelSpec:
        """What to ask for instead. Indicators are in no formula, and can only all go."""
        spec = remove_terms(self.asked, *terms)
        own = set(terms) <= set(self.asked.main.terms)
        return spec if own else structs.replace(spec, missing="median")

    def removal(self, term: Term) -> Button:
        return Button(f"Remove {term_label(term)}", self.removing(term))

    def in_rows(self, name: str) -> np.ndarray[Any, Any]:
        """A column's values in the rows in use."""
        return self.data[name].values[self.sample.index]

    def time_order(self) -> Ints | None:
        """Positions among the rows in use, earliest first; None for the order of the file."""
        time = self.spec.time
        return None if time is None else np.argsort(self.in_rows(time), kind="stable")


def build_design(data: Dataset, spec: ModelSpec, read_outcome: OutcomeReader) -> Design:
    if spec.outcome is None:
        raise UserError(
            "Choose an outcome: double-click a variable, or drag it to the model.", severity="info"
        )
    if not (spec.main.terms or spec.main.intercept):
        raise UserError("Add a predictor, or put the intercept back.", severity="info")
    source = Dataset(tuple(data[name] for name in spec.columns), data.omissions)
    sample = select_rows(source, spec)
    outcome = read_outcome(spec.outcome, spec, source, sample)
    fills = learn_fills(spec, source, sample)
    data = filled(fills, source)
    whole = spec.with_parts(lambda part: with_indicator_terms(part, fills))
    blueprint = structs.replace(learn_blueprint(spec, data, sample, whole.main), fills=fills)
    matrix = matrix_of(blueprint, data, sample)

    def role(name: str, rule: str) -> Floats:
        values = defined_numbers(Name(name), Name(name), data, sample)
        sample.refuse(values <= 0, f"{rule}, unlike in <rows>.")
        return values

    weights = outcome.trials
    if spec.weights:
        given = role(spec.weights, f"The weights “{spec.weights}” must be zero or more")
        weights = given if weights is None else given * weights
    offsets = offsets_of(spec.main, blueprint, data, sample)
    if spec.exposure:
        offsets.append(
            np.log(role(spec.exposure, f"The exposure “{spec.exposure}” must be above zero"))
        )
    offset = sum(offsets[1:], offsets[0]) if offsets else None
    return Design(whole, data, sample, blueprint, matrix, outcome, weights, offset, spec, source)


def matrix_of(blueprint: Blueprint, data: Dataset, sample: Sample) -> Matrix:
    with np.errstate(all="ignore"):
        return Matrix.near_its_mean(term_columns(blueprint, data), blueprint.intercept, sample.rows)


def offsets_of(part: Part, blueprint: Blueprint, data: Dataset, sample: Sample) -> list[Floats]:
    pairs = zip(part.offsets, blueprint.offsets, strict=True)
    return [defined_numbers(expr, learnt, data, sample) for expr, learnt in pairs]


def refuse_tiny_values(design: Design, solution: Solution, deviance: float = 1.0) -> None:
    """Their squares vanish, which would pass for a constant predictor or a perfect fit."""
    if not min(deviance, solution.gram.diagonal().min(initial=1)) < 1e-150:
        return
    quantities = (v for v in design.blueprint.variables if isinstance(v, Quantity))
    for learnt, values in (
        (design.outcome.learnt, design.y),
        *(
            (v.expr, defined_numbers(v.expr, v.learnt, design.data, design.sample))
            for v in quantities
        ),
    ):
        if 0 < abs(values).max() < 1e-100:
            names = quoted(column_names(learnt))
            raise UserError(f"The values from {names} are too small to compute with. Rescale them.")


@contextmanager
def naming_bad_values(design: Design) -> Iterator[None]:
    """Looks for the column at fault only once a fit has failed, which spares good data a pass."""
    try:
        with np.errstate(all="ignore"):
            yield
    except NotFinite:
        sizes: dict[Expr, float] = {design.outcome.learnt: abs(design.y).max()}
        for variable in design.blueprint.variables:
            if isinstance(variable, Quantity):
                values = defined_numbers(variable.expr, variable.learnt, design.data, design.sample)
                sizes[variable.expr] = abs(values).max()
        largest = column_names(max(sizes, key=sizes.__getitem__))
        raise UserError(
            f"The values from {quoted(largest)} are too large to compute with. Rescale them."
        ) from None
