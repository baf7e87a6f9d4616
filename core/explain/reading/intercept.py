"""What the intercept stands for, and whether any row is like that."""

import math
from collections.abc import Iterator

from core.explain.reading.outcome import Wording
from core.explain.reading.steps import at_zero, zero_is_outside
from core.formula.syntax import spoken
from core.models.design.blueprint import Factor
from core.models.kinds import words_for
from core.report.formatting import listed, number

_MOST_LISTED = 5


def intercept_sentence(wording: Wording) -> Iterator[str]:
    fit = wording.fit
    if not fit.spec.main.intercept or not math.isfinite(value := float(fit.estimates[0])):
        return
    variables = fit.design.blueprint.variables
    if not variables:
        where = words_for(fit.spec).everywhere
        yield f"With no predictors, {wording.fitted_is(value)} in {where}."
        return
    terms = fit.design.blueprint.terms
    uncontrasted = any(
        all(isinstance(v, Factor) and not v.contrasted for v in term) for term in terms
    )
    places = [at_zero(variable, fit.design) for variable in variables]
    distinct = list(dict.fromkeys(filter(None, places)))
    contradictory = len(distinct) > len(fit.spec.main.predictors)  # as for x with log(x)
    if None in places or uncontrasted or contradictory:
        yield f"The intercept, {number(value, 3)}, only sets the overall height of the fit."
        return
    where = listed(distinct)
    if len(distinct) > _MOST_LISTED:
        where = "each predictor is at its zero or its reference level"
    outside = next((v for v in variables if zero_is_outside(v, fit.design)), None)
    if outside is None:
        yield f"The intercept: where {where}, {wording.fitted_is(value)}."
    else:
        which = f" for {spoken(outside.expr)}" * (len(distinct) > 1)
        yield (
            f"The intercept applies where {where}. That is outside the data{which}, so it only "
            "anchors the fit."
        )
