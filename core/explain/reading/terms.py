"""What each term's coefficients say: slopes, levels, curves and interactions."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from core.data.dataset import Dataset
from core.data.values import taken, value_names
from core.explain.reading.outcome import Difference, Wording
from core.explain.reading.steps import at_zero, step_in, zero_is_outside
from core.formula.evaluate import as_numbers
from core.formula.syntax import Call, Expr, column_names, spoken
from core.formula.terms import term_label
from core.models.design.blueprint import Coded, Factor, Quantity, Variable
from core.models.fit import Fit
from core.models.inference.delta import Derived, delta
from core.models.predicting.prediction import new_matrix
from core.models.predicting.predictors import predictors
from core.report.formatting import listed

_MOST_TERMS = 25
_MOST_OF_A_TERM = 8
_SEE_EFFECTS = "The Effects tab shows the pattern."


def term_sentences(wording: Wording) -> Iterator[str]:
    """Interactions first, since they qualify the rest."""
    terms, said = wording.fit.design.blueprint.terms, set[str]()
    order = sorted(range(len(terms)), key=lambda position: len(terms[position]) == 1)
    for position in order[:_MOST_TERMS]:
        if wording.fit.aliased[wording.fit.design.matrix.spans[position]].all():
            continue
        if _is_plain(terms[position], wording.fit):
            yield from _by_coefficient(wording, position)
        elif (sentence := _as_a_whole(wording, terms[position])) not in said:
            said.add(sentence)
            yield sentence
    if len(terms) > _MOST_TERMS:
        yield "The other terms are read in the same way."


def _sharing(variable: Variable, fit: Fit) -> list[Variable]:
    """All the variables that are made from any of its columns, as x and x² are."""
    names = set(column_names(variable.expr))
    variables = fit.design.blueprint.variables
    return [other for other in variables if not names.isdisjoint(column_names(other.expr))]


def _is_curved(variable: Variable) -> bool:
    match variable.expr:
        case Call("sqrt" | "exp" | "log1p") | Call("I", (Call("^"),)):
            return len(column_names(variable.expr)) == 1
    return isinstance(variable, Quantity) and variable.basis is not None


def _is_plain(term: Coded, fit: Fit) -> bool:
    """Whether a coefficient can be read alone, because its variable can change alone."""
    together = (*term, *_moderators(term, fit))
    changing = sum(map(changes, term))
    if changing > 1 and not _has_margins(term, fit):
        return False
    return changing <= 2 and not any(_is_curved(v) or len(_sharing(v, fit)) > 1 for v in together)


def changes(variable: Variable) -> bool:
    """Otherwise it is a factor with a column for every level, which only says where."""
    return not isinstance(variable, Factor) or variable.contrasted


def _exprs(term: Coded) -> set[Expr]:
    return {variable.expr for variable in term}


def _has_margins(term: Coded, fit: Fit) -> bool:
    present = [set(other) for other in fit.spec.main.terms]
    return all(_exprs(term) - {v.expr} in present for v in term if changes(v))


def _moderators(term: Coded, fit: Fit) -> list[Variable]:
    """The other variables of the interactions that contain it."""
    own = _exprs(term)
    above = (other for other in fit.design.blueprint.terms if own < _exprs(other))
    return list({v.expr: v for other in above for v in other if v.expr not in own}.values())


def _by_coefficient(wording: Wording, position: int) -> Iterator[str]:
    fit = wording.fit
    term, columns = fit.design.blueprint.terms[position], fit.design.matrix.spans[position]
    name = term_label(fit.spec.main.terms[position])
    spans = zip(fit.spec.main.terms, fit.design.matrix.spans, strict=True)
    if any(fit.aliased[span].any() for other, span in spans if _exprs(term) <= set(other)):
        yield f"Coefficients that cannot be estimated change what those of {name} compare."
        return
    moderators = _moderators(term, fit)
    places = listed(filter(None, (at_zero(variable, fit.design) for variable in moderators)))
    if outside := [spoken(v.expr) for v in moderators if zero_is_outside(v, fit.design)]:
        yield (
            f"Because of the interaction, the main effect of {name} holds only where {places}, "
            f"which is outside the data. Centre {listed(outside)} to give it a meaning."
        )
        return
    proviso = places and f" Because of the interaction, this holds only where {places}."
    finite = [column for column in columns if math.isfinite(fit.estimates[column])]
    for column in finite[:_MOST_OF_A_TERM]:
        labels = fit.parameters[column].labels
        yield _sentence(wording, term, labels, wording.coefficient(column)) + proviso
    if absent := listed(fit.parameters[c].label for c in columns if fit.unbounded[c]):
        yield f"The data give no finite estimate for {absent}."
    if len(finite) > _MOST_OF_A_TERM:
        yield f"The other coefficients of {name} are read in the same way."


def _sentence(wording: Wording, term: Coded, labels: Sequence[str], difference: Difference) -> str:
    fit, pairs = wording.fit, list(zip(term, labels, strict=True))
    within = listed(f"{spoken(v.expr)} is {label}" for v, label in pairs if not changes(v))
    changing = sorted((p for p in pairs if changes(p[0])), key=lambda p: isinstance(p[0], Factor))
    steps = [step_in(variable, label, fit.design) for variable, label in changing]
    if not steps:
        rest = " and every other term is 0" * (len(fit.spec.main.terms) > 1)
        if fit.spec.main.intercept:
            return f"The coefficient for rows where {within} is added to the intercept."
        return f"Where {within}{rest}, {wording.fitted_is(difference.value)}."
    where = f"Among rows in which {within}: where" if within else "Where"
    difference = difference.times(math.prod(step.size for step in steps))
    if len(steps) == 1:
        return f"{where} {steps[0].clause}, {wording.outcome_is(difference, steps[0].start)}."
    first, second = (spoken(variable.expr) for variable, _ in changing)
    return (
        f"The model lets the association with {first} depend on {second}. {where} "
        f"{steps[1].clause}, {wording.association_is(steps[0].noun, difference)}."
    )


def _as_a_whole(wording: Wording, term: Coded) -> str:
    fit = wording.fit
    related = {v.expr: v for variable in term for v in _sharing(variable, fit)}
    interactions = (t for t in fit.design.blueprint.terms if related.keys() & _exprs(t))
    involved = set(column_names(*(v.expr for t in interactions for v in t)))
    names = [name for name in fit.spec.main.predictors if name in involved]
    if len(names) > 1:
        return (
            f"{listed(names)} enter the model together, so that the association with each depends "
            f"on the rest, and none of their coefficients can be read alone. {_SEE_EFFECTS}"
        )
    opening = f"{names[0]} enters as a curve, so its slope can change along the way."
    return " ".join([opening, *_along_the_curve(wording, names[0]), _SEE_EFFECTS])


def _along_the_curve(wording: Wording, name: str) -> Iterator[str]:
    """From the column's low values to its middle ones, and from those to its high ones."""
    fit = wording.fit
    predictor = predictors(fit)[name]
    if predictor.column.has_levels:
        return
    places = np.unique(as_numbers(predictor.usual))
    values = predictor.at(places if len(places) > 1 else predictor.range)
    count = len(values.values)
    any_row = np.full(count, fit.design.sample.rows[0])  # without interactions, which is immaterial
    rows = Dataset(tuple(taken(c, any_row) for c in fit.design.data.columns)).with_column(values)
    with np.errstate(all="ignore"):
        gradients = np.diff(new_matrix(fit, rows).block(slice(0, count)).expanded().T, axis=0)
    found = delta(fit, Derived(np.dot(gradients, fit.solution.coefficients), gradients))
    differences = zip(found.values, *found.limits(wording.model.level), strict=True)
    for (start, end), numbers in zip(pairwise(value_names(values)), differences, strict=True):
        if math.isfinite(numbers[0]):
            change = wording.outcome_is(Difference(*map(float, numbers)))
            yield f"Where it is {end} rather than {start}, {change}."
