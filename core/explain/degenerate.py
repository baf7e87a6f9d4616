"""Notices for models that the data cannot fully support, or that misjudge their spread."""

from collections.abc import Iterator
from functools import singledispatch

import numpy as np

from core.explain.counts import count_notices
from core.explain.errors import error_notices
from core.explain.separation import separation_notice
from core.formula.terms import term_label
from core.models.fit import Fit
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import quoted

NOT_ESTIMABLE = "Cannot be estimated: it adds nothing to the terms before it."
PERFECT_FIT = "Does not exist for a perfect fit."
_MOST_NOTICES = 4


@singledispatch
def degeneracies(fit: Fit) -> Iterator[Notice]:
    if separation := separation_notice(fit):
        yield separation
    elif fit.is_perfect:
        yield Notice(
            "perfect_fit",
            f"The model reproduces “{fit.design.outcome_name}” exactly, so there is no error from "
            "which to make tests. Check whether the outcome was calculated from "
            f"{quoted(fit.spec.main.predictors) or 'the offset'}.",
        )
    yield from redundancies(fit)
    yield from count_notices(fit)
    yield from error_notices(fit)


def redundancies(fit: Fit) -> Iterator[Notice]:
    by_term: dict[int, list[int]] = {}
    aliased = np.flatnonzero(fit.aliased).tolist()
    for place, column in enumerate(aliased):
        by_term.setdefault(fit.parameters[column].term or 0, []).append(place)
    terms = fit.spec.main.terms
    for term, places in list(by_term.items())[:_MOST_NOTICES]:
        names = quoted(_label(fit, aliased[place]) for place in places)
        outcome = "It has no estimate." if len(places) == 1 else "They have no estimates."
        removal = fit.design.removal(terms[term])
        yield Notice("aliased", f"{names}: {_cause(fit, places)}. {outcome}", remedies=[removal])
    if others := [terms[term] for term in list(by_term)[_MOST_NOTICES:]]:
        removal = Button("Remove them", fit.design.removing(*others))
        message = f"{quoted(map(term_label, others))} cannot be fully estimated either."
        yield Notice("aliased", message, remedies=[removal])


def _label(fit: Fit, column: int) -> str:
    """Of a smooth curve, only the straight line goes unpenalised and so can be redundant."""
    parameter = fit.parameters[column]
    if fit.readable[column] or parameter.term is None:
        return parameter.label
    term = zip(fit.spec.main.terms[parameter.term], parameter.labels, strict=True)
    factors = {factor.expr for factor in fit.design.blueprint.factors}
    level = "".join(f": {label}" for variable, label in term if variable in factors)
    return f"The slope within {term_label(fit.spec.main.terms[parameter.term])}{level}"


def _cause(fit: Fit, places: list[int]) -> str:
    involved = np.flatnonzero(fit.whole.dependencies[:, places].any(axis=1))
    terms = dict.fromkeys(fit.parameters[column].term for column in involved)
    names = [term_label(fit.spec.main.terms[term]) for term in terms if term is not None]
    if names:
        return f"perfectly collinear with {quoted(names)}"
    parameter = fit.parameters[np.flatnonzero(fit.aliased)[places[0]]]
    if not terms and len(parameter.labels) > 1:
        return "no row in use has this combination"
    return "the same in every row in use"
