"""The notice for rows that a model predicts perfectly, which names the terms that do it."""

import numpy as np
from msgspec import structs

from core.cache import remembered
from core.data.cells import cell_text
from core.formula.syntax import Name
from core.formula.terms import term_label
from core.models.design.blueprint import categories
from core.models.editing import set_reference
from core.models.families import FAMILIES
from core.models.fit import Fit
from core.models.inference.refits import separating_terms
from core.models.kinds import takes
from core.models.spec import Term
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import counted, listed, quoted

UNBOUNDED = "No finite estimate exists, because some rows are predicted perfectly (separation)."


@remembered
def separation_notice(fit: Fit) -> Notice | None:
    if (separation := fit.separation) is None:
        return None
    terms, rows = separating_terms(fit), separation.rows
    names = quoted(term_label(fit.spec.main.terms[term]) for term in terms)
    outcome, count = f"“{fit.design.outcome_name}”", counted(int(rows.sum()), "row")
    if separation.complete:
        finding = f"{outcome} is predicted perfectly by {names}, in all {count}"
        consequence = "No coefficient has a finite estimate."
    else:
        where = _levels(fit, terms) or f"that {names} can single out"
        finding = f"{outcome} {_always(fit)} in the {count} {where}"
        lost = [p.label for p, flag in zip(fit.parameters, fit.unbounded, strict=True) if flag]
        consequence = f"There is no finite estimate for {quoted(lost)}"
        consequence += "; the rest come from the other rows." * bool(
            np.isfinite(fit.estimates).any()
        )
    remedies = [fit.design.sample.showing(rows)]
    if len(terms) == 1:
        term = fit.spec.main.terms[terms[0]]
        remedies.insert(0, fit.design.removal(term))
        remedies[:0] = _other_reference(fit, term)
    message = f"{finding}. {consequence.rstrip('.')}."
    remedies[:0] = [_firth(fit)] * takes(fit.spec, "firth")
    return Notice("separation", message, remedies=remedies, title="Separation")


def _firth(fit: Fit) -> Button:
    if fit.family.takes_firth:
        return Button("Use Firth's method", structs.replace(fit.asked, firth=True))
    family = FAMILIES[fit.family.alternatives[0]]
    spec = structs.replace(fit.asked, family=family.name, firth=True)
    return Button(f"Use {family.in_words} with Firth's method", spec)


def _other_reference(fit: Fit, term: Term) -> list[Button]:
    """A separated reference level takes every comparison with it, and another gives most back."""
    assert fit.separation is not None
    for factor in fit.design.blueprint.factors:
        if (factor.expr,) == term and isinstance(factor.expr, Name) and factor.contrasted:
            column = categories(factor.learnt, fit.design.data)
            codes = column.values[fit.design.sample.index][~fit.separation.rows]
            sizes = np.bincount(codes, minlength=len(column.levels))
            if (
                np.count_nonzero(sizes) > 1
                and not sizes[column.level_names.index(factor.levels[0])]
            ):
                level = column.level_names[sizes.argmax()]
                changed = set_reference(fit.asked, factor.expr.name, level)
                return [Button(f"Compare with “{level}”", changed)]
    return []


def _always(fit: Fit) -> str:
    assert fit.separation is not None
    y, outcome = fit.design.y[fit.separation.rows], fit.design.outcome
    if y.min() != y.max():
        return "is predicted perfectly"
    if outcome.event is not None:
        return f"is always “{outcome.event if y[0] else outcome.other}”"
    return "equals its trials" if y[0] else "is always 0"


def _levels(fit: Fit, terms: list[int]) -> str:
    """As in "where “ward” is “C”", if the rows are just those with some values of one column."""
    assert fit.separation is not None
    names = structs.replace(fit.spec.main, terms=tuple(fit.spec.main.terms[t] for t in terms))
    if len(names.predictors) != 1:
        return ""
    column, rows = fit.design.data[names.predictors[0]], fit.separation.rows
    values = fit.design.in_rows(column.name)
    found = np.unique(values[rows])
    if not (column.has_levels or len(found) == 1) or np.isin(values[~rows], found).any():
        return ""
    if not column.has_levels:
        return f"where “{column.name}” is {cell_text(column, fit.design.sample.positions[rows][0])}"
    levels = listed(f"“{column.level_names[code]}”" for code in found.tolist())
    return f"where “{column.name}” is {' or '.join(levels.rsplit(' and ', len(found) > 1))}"
