"""A sentence or two under the table of fit, and under the tests of terms."""

import math
from collections.abc import Iterator

from core.explain.method import pseudo_r_squared_name
from core.formula.syntax import column_names
from core.formula.terms import term_label
from core.models.fit import Fit
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.measures import pseudo_r_squared, r_squared
from core.models.residuals import dispersion
from core.report.blocks import Format, Text
from core.report.formatting import fixed, listed, number, p_value, paragraph


def fit_reading(fit: Fit, level: float) -> Iterator[Text]:
    if not fit.spec.main.terms or fit.is_perfect:
        return
    sentences = [_share(fit)]
    if (p := overall_test(fit).p_value) >= 1 - level:
        sentences.append(f"Chance alone could give a fit this good ({p_value(p)}).")
    if text := paragraph(*sentences):
        yield Text(text)


def terms_reading(fit: Fit, level: float) -> Iterator[Text]:
    pairs = zip(fit.spec.main.terms, term_tests(fit), strict=True)
    p_values = {term: test.p_value for term, test in pairs if not math.isnan(test.p_value)}
    tested = sorted(p_values, key=p_values.__getitem__)
    shown = [term for term in tested if p_values[term] < 1 - level]
    # x can matter through x × g or x² although its own term shows nothing.
    involved = {frozenset(column_names(*term)) for term in shown}
    clear = list(map(term_label, shown))
    unclear = [
        term_label(term)
        for term in tested[len(shown) :]
        if not any(names.issuperset(column_names(*term)) for names in involved)
    ]
    given = ", given the other terms" * (len(fit.spec.main.terms) > 1)
    sentences = []
    if clear:
        sentences.append(
            f"There is evidence (p < {number(1 - level)}) that {fit.design.outcome_name} is "
            f"associated with {listed(clear)}{given}."
        )
    if unclear:
        sentences.append(
            f"For {listed(unclear)} the data do not show an association{given}, which is not to "
            "say that there is none."
        )
    if sentences:
        yield Text(" ".join(sentences))


def _share(fit: Fit) -> str:
    name = fit.design.outcome_name
    if not fit.family.least_squares:
        if math.isnan(share := pseudo_r_squared(fit)):
            return ""
        return (
            f"{pseudo_r_squared_name(fit)} is {fixed(share, Format.PROPORTION)}, where 0 is no "
            "better than no predictors. It is not a share of variance, so do not judge it as one."
        )
    whole = f"the {'weighted ' * bool(fit.spec.weights)}variation in {name}"
    whole += " around zero" * (not fit.spec.main.intercept)
    whole += " that the offset leaves" * bool(fit.spec.main.offsets)
    share = r_squared(fit)
    amount = "over 99.9%" if share > 0.999 else fixed(share, Format.PERCENT)
    text = f"The model accounts for {amount} of {whole}."
    if not fit.spec.weights:
        text += f" A fitted value is typically off by about {number(dispersion(fit) ** 0.5, 2)}."
    return text
