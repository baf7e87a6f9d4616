"""A model's results and methods, in sentences to paste into a paper."""

import math
import re
from collections.abc import Iterator
from itertools import compress

import numpy as np

from core.explain.after_selection import CAVEAT
from core.explain.degenerate import degeneracies
from core.explain.fields import LARGEST_LEGIBLE_LOG_RATIO
from core.explain.filling import filling_sentences
from core.explain.method import method, share_name
from core.explain.reported import Reported, references_of, reported
from core.explain.sample import status
from core.explain.selection import selection_sentence
from core.explain.write_up import passages
from core.formula.terms import term_label
from core.models.design.cases import case_count
from core.models.fit import Fit
from core.models.folds import divide
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import overall_test, term_tests, test_name
from core.models.inference.limits import limits_kind
from core.models.inference.measures import pseudo_r_squared, r_squared
from core.models.inference.particulars import particulars
from core.models.inference.wald import Test
from core.models.kinds import words_for
from core.models.validation.by_cases import divides_cases
from core.options import Model
from core.report.blocks import Block, Field, Format
from core.report.formatting import FieldFormat, fixed, listed, number, p_value, percent, quoted
from core.report.style import current_style
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_COEFFICIENTS = 12
_MOST_TERMS = 40


def _write_up(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from degeneracies(fit)
    tested = fit.spec.predictors and not fit.is_perfect and not fit.no_inference
    caveat = CAVEAT if fit.asked.follows_selection else ""
    results = [_overall(fit), _estimates(fit, model), *_curves(fit), caveat] if tested else []
    methods = [*_rows(fit), *_model(fit, model), *_seeds(fit, model, study)]
    yield from passages(study, [*results, _particulars(fit)], methods)


def _test_facts(fit: Fit, test: Test) -> list[str]:
    if not math.isfinite(test.statistic):
        return []
    dfs = (test.df, test.own_df or covariance(fit).df)
    degrees = ", ".join(f"{round(df, 1):.12g}" for df in dfs if math.isfinite(df))
    symbol = test_name(fit).replace("Likelihood", "likelihood").replace("Pen", "pen")
    return [
        f"{symbol}({degrees}) = {fixed(test.statistic, Format.STATISTIC)}",
        p_value(test.p_value),
    ]


def _overall(fit: Fit) -> str:
    facts, name = _test_facts(fit, overall_test(fit)), fit.design.outcome_name
    if math.isfinite(
        share := r_squared(fit) if fit.family.least_squares else pseudo_r_squared(fit)
    ):
        measure = share_name(fit).replace("Dev", "dev").replace("Marg", "marg")
        facts.append(f"{measure} = {fixed(share, Format.PROPORTION)}")
    cases = case_count(fit.design)
    return f"The model of {name} (N = {cases:,}) gave {', '.join(facts)}." if facts else ""


def _estimates(fit: Fit, model: Model) -> str:
    slopes = [row for row in reported(fit, model.level, model.intervals) if not row.is_intercept]
    if len(slopes) > _MOST_COEFFICIENTS:
        return f"The table gives its {len(slopes):,} coefficients."
    by_equation: dict[str, list[str]] = {}
    for row in slopes:
        by_equation.setdefault(row.equation, []).append(f"for {row.label}, {_facts(row, model)}")
    usual = "With the other terms in the model: f" if len(fit.spec.main.terms) > 1 else "F"
    if part := words_for(fit.spec).main_part:
        usual = f"{part}: f"
    return " ".join(
        f"{f'{equation}: f' if equation else usual}{'; '.join(clauses)[1:]}."
        for equation, clauses in by_equation.items()
    )


def _curves(fit: Fit) -> Iterator[str]:
    """A term whose coefficients mean nothing one by one is told by its test."""
    hidden = {each.term for each in compress(fit.parameters, ~fit.readable)}
    for place, term in enumerate(fit.spec.main.terms):
        if place in hidden and (facts := _test_facts(fit, term_tests(fit)[place])):
            yield f"For {term_label(term)}, {', '.join(facts)}."


def _facts(row: Reported, model: Model) -> str:
    values, ratio = np.array([row.estimate, row.low, row.high]), row.ratio
    if ratio:
        values = np.exp(np.where(abs(values) < LARGEST_LEGIBLE_LOG_RATIO, values, np.nan))
    if np.isnan(values[0]):
        return "there was no estimate"
    text = FieldFormat.of(Field("", "", values, Format.RATIO if ratio else Format.NUMBER)).text
    estimate, low, high = map(text, values)
    facts = [f"{ratio.lower() if ratio else 'b'} = {estimate}"]
    if current_style().uncertainty == "errors" and not ratio:
        facts.append(f"SE = {text(row.error)}")
    elif np.isfinite(values).all():
        facts.append(f"{percent(model.level)} CI [{low}, {high}]")
    if math.isfinite(row.p_value):
        facts.append(p_value(row.p_value))
    return ", ".join(facts)


def _particulars(fit: Fit) -> str:
    facts = [
        f"{label} = {number(value, 3)}" + (f" (SE = {number(error, 2)})" if error > 0 else "")
        for label, value, error in particulars(fit)
        if math.isfinite(value)
    ]
    return f"Further estimates: {'; '.join(facts)}." if 0 < len(facts) <= _MOST_TERMS else ""


def _rows(fit: Fit) -> Iterator[str]:
    sample = fit.design.sample
    causes = {
        **sample.omitted,
        f"missing a value in {quoted(sample.missing)}": sample.incomplete,
        "of zero weight": sample.weightless,
    }
    left_out = listed((f"{count:,} {cause}" for cause, count in causes.items() if count), 20)
    yield f"Leaving out {left_out}, {fit.n:,} were analysed." if left_out else "All were analysed."
    yield filling_sentences(fit.design)


def _model(fit: Fit, model: Model) -> Iterator[str]:
    spec = fit.spec
    terms = listed(map(term_label, spec.main.terms), _MOST_TERMS) or "no predictor"
    origin = "" if spec.main.intercept else ", without an intercept"
    yield f"We regressed {fit.design.outcome_name} on {terms}{origin}."
    if spec.zeros:
        others = listed(map(term_label, spec.zeros.part.terms), _MOST_TERMS)
        yield f"The part for zeros had {others or 'no predictor'}."
    if spec.main.offsets:
        yield f"The offset was {listed(term_label((each,)) for each in spec.main.offsets)}."
    if selection := selection_sentence(fit):
        yield f"{selection} The tests and intervals take no account of that selection."
    yield re.sub("^Least squares", "The model was fitted by least squares", method(fit))
    yield references_of(fit)
    if fit.no_inference:
        return
    profiled = not fit.family.least_squares and limits_kind(fit, model.intervals) == "profile"
    kind = "" if fit.family.least_squares else "profile-likelihood " if profiled else "Wald "
    yield f"Tests are two-sided, with {percent(model.level)} {kind}confidence intervals (CI)."


def _seeds(fit: Fit, model: Model, study: Study) -> Iterator[str]:
    spec = fit.asked
    if spec.errors.method == "bootstrap":
        yield f"The bootstrap’s random seed was {spec.errors.seed}."
    by_cases = model.validation.wanted and divides_cases(fit, study.data)
    if by_cases:
        folds = spec.folds
        yield f"Cross-validation dealt the cases into {folds.count} folds (seed {folds.seed})."
    tuned = spec.penalty is not None and spec.penalty.strength is None
    if tuned and by_cases:
        yield f"Lambda was chosen in {divide(fit.design).description}."
    elif tuned or (model.validation.wanted and not by_cases):
        yield f"Cross-validation used {divide(fit.design).description}."


PARTS = (_write_up,)
