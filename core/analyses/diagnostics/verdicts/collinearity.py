"""The verdict on whether the terms can be told apart."""

import numpy as np

from core.analyses.diagnostics.verdicts.remedies import short_removal
from core.formula.forms import Form, power, power_base
from core.formula.syntax import Expr, spoken
from core.formula.terms import term_label
from core.models import editing
from core.models.assumptions.collinearity import inflation, of_columns
from core.models.design.blueprint import Quantity
from core.models.fit import Fit
from core.models.residuals import dispersion
from core.models.spec import Term
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import number, quoted
from core.stats.triangular import inverse_root

HIGH_INFLATION = 5.0
_PRECISE = 10.0  # standard errors from zero


def collinearity(fit: Fit) -> Notice | None:
    terms = fit.spec.main.terms
    if len(terms) < 2:
        return None
    factors = np.array([each.per_column for each in inflation(fit)])
    if len(lost := np.flatnonzero(np.isnan(factors))):
        names, last = quoted(term_label(terms[at]) for at in lost), terms[lost[-1]]
        message = f"{names} cannot be told apart from the other terms."
        return Notice(
            "collinearity", message, "warning", [short_removal(fit, last)], "A term is redundant"
        )
    top = int(factors.argmax())
    size = f"is {number(factors[top], 3)}" if factors[top] < 1000 else "is over 1,000"
    evidence = f"The highest VIF {size}, for “{term_label(terms[top])}”."
    if not len(high := np.flatnonzero(factors >= HIGH_INFLATION)):
        return Notice("collinearity", evidence, "good", title="Collinearity")
    overlapping = [terms[at] for at in high]
    evidence += (
        f" It is {number(HIGH_INFLATION)} or more for {quoted(map(term_label, overlapping))}."
    )
    if uncentred := _uncentred_in_products(fit, overlapping):
        message = (
            f"{evidence} A product or a power overlaps with its own parts. Centring "
            f"{quoted(map(spoken, uncentred))} leaves the fit as it is, and makes each main effect "
            "the one at the average."
        )
        remedy = Button("Centre before multiplying", editing.centre(fit.asked, *uncentred))
        return Notice("collinearity", message, "warning", [remedy], "Terms overlap")
    if _are_precise(fit, high.tolist()):
        message = f"{evidence} There are enough rows to tell them apart all the same."
        return Notice("collinearity", message, "info", title="Terms overlap, harmlessly")
    if _only_interactions_overlap(fit):
        message = (
            f"{evidence} An interaction overlaps with its own parts, the more so when a reference "
            "level is rare. The tests of terms and the Effects tab are unharmed."
        )
        return Notice("collinearity", message, "info", title="Terms overlap, harmlessly")
    message = (
        f"{evidence} Their separate effects are uncertain, though predictions are unharmed. The "
        "data cannot show which belongs in the model, and removing a confounder biases the rest."
    )
    # Without its main effect, an interaction would mean something else or fit just the same.
    worst = (terms[at] for at in high[np.argsort(-factors[high])])
    remedies = [short_removal(fit, t) for t in worst if not any(set(t) < set(u) for u in terms)][:2]
    return Notice("collinearity", message, "warning", remedies, "Terms overlap")


def _only_interactions_overlap(fit: Fit) -> bool:
    """Whether the main effects could be told apart if the interactions were not there."""
    terms, gram = fit.spec.main.terms, fit.solution.gram
    mains = [fit.estimated_columns(at) for at, term in enumerate(terms) if len(term) == 1]
    if not fit.spec.main.intercept or not 0 < len(mains) < len(terms):
        return False
    kept = np.concatenate([[0], *mains])
    root = np.zeros((len(gram), len(kept)))
    root[kept] = inverse_root(gram[np.ix_(kept, kept)], np.zeros(len(kept)))
    found = (of_columns(gram, root, columns, True) for columns in mains)
    return all(each.per_column < HIGH_INFLATION for each in found)


def _uncentred_in_products(fit: Fit, overlapping: list[Term]) -> list[Expr]:
    """Only those whose centring changes no fitted value, which takes all the lower terms."""
    part = fit.spec.main
    numeric = {v.expr for v in fit.design.blueprint.variables if isinstance(v, Quantity)}
    present: set[frozenset[Expr]] = {frozenset(term) for term in part.terms} | (
        {frozenset()} if part.intercept else set()
    )
    products = (t for t in overlapping if len(t) > 1 or power_base(t[0]) != t[0])

    def keeps_the_fit(base: Expr) -> bool:
        lower = {base: (), power(base, 2): (base,)}
        lower |= {power(base, k): (power(base, k - 1),) for k in range(3, 10)}
        return all(
            variable in lower and frozenset(term) - {variable} | {*lower[variable]} in present
            for term in part.terms
            for variable in term
            if power_base(variable) == base
        )

    bases = dict.fromkeys(power_base(variable) for term in products for variable in term)
    return [b for b in bases if b in numeric and not Form.of(b).shape and keeps_the_fit(b)]


def _are_precise(fit: Fit, terms: list[int]) -> bool:
    columns = np.concatenate([fit.estimated_columns(term) for term in terms])
    errors = np.linalg.norm(fit.solution.root[columns], axis=1) * np.sqrt(dispersion(fit))
    return bool((abs(fit.solution.coefficients[columns]) >= _PRECISE * errors).all())
