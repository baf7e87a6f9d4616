from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.formula.forms import Form, power_base
from core.formula.syntax import Name, column_names
from core.formula.terms import formula_text, parse_formula
from core.models import editing
from core.models.spec import ModelSpec

NAMES = ("y", "a", "b", "c", "net `pay`", "log", "R&D <b>")
A, B, C = Name("a"), Name("b"), Name("c")


def model(formula):
    return ModelSpec(*parse_formula(formula, NAMES))


def text(spec):
    return formula_text(spec.outcome, spec.main)


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("y ~ a * b", editing.add_predictors, ("c", "a", "y"), "y ~ a + b + c + a:b"),
        ("y ~ a * b + c", editing.remove_terms, ((A,),), "y ~ b + c"),
        ("y ~ a * b", editing.remove_terms, ((B, A),), "y ~ a + b"),
        ("y ~ a * b * c", editing.remove_terms, ((A, B),), "y ~ a + b + c + a:c + b:c"),
        ("y ~ (a + I(a^2)) * b", editing.remove_terms, ((A,),), "y ~ b"),
        ("y ~ log(a) * b + I(a / c)", editing.remove_predictors, ("a",), "y ~ b"),
        ("y ~ 1", editing.interact, ((A,), (B,)), "y ~ a + b + a:b"),
        ("y ~ b:a", editing.interact, ((A,), (B,)), "y ~ a + b + b:a"),
        ("y ~ a:b", editing.interact, ((A, B), (C,)), "y ~ a + b + c + a:b + a:c + b:c + a:b:c"),
        ("y ~ a * b", editing.rescale, (A, "log"), "y ~ log(a) + b + log(a):b"),
        ("y ~ a + log(a)", editing.rescale, (A, "log"), "y ~ log(a)"),
        ("y ~ a", editing.add_square, (A,), "y ~ a + I(a^2)"),
        ("y ~ a + I(a^2)", editing.centre, (A,), "y ~ center(a) + I(center(a)^2)"),
        ("y ~ (a + I(a^2)) * b", editing.spline, (A, 4), "y ~ ns(a, 4) + b + ns(a, 4):b"),
        ("y ~ b", editing.spline, (A,), "y ~ b + ns(a, 3)"),
        ("y ~ a", editing.reshape, (A, "factor"), "y ~ factor(a)"),
        ("y ~ a * b + c", editing.set_outcome, ("a",), "a ~ b + c"),
        ("y ~ a", editing.set_outcome, (None,), "~ a"),
        ("y ~ a", editing.set_intercept, (False,), "y ~ 0 + a"),
        ("sqrt(y) ~ a", editing.transform_outcome, (0,), "log(y) ~ a"),
        ("log(y) ~ a", editing.transform_outcome, (-1,), "I(y^(-1)) ~ a"),
        ("I(y^-1) ~ a", editing.transform_outcome, (0.25,), "I(y^0.25) ~ a"),
        ("I(y^0.25) ~ a", editing.transform_outcome, (1,), "y ~ a"),
    ],
)
def test_edit(before, edit, arguments, after):
    assert text(edit(model(before), *arguments)) == after


def test_a_log_goes_beneath_a_centring_or_a_spline():
    spec = model("y ~ center(a) + ns(b, 3)")
    for variable in spec.main.variables:
        spec = editing.rescale(spec, variable, "log")
    assert text(spec) == "y ~ center(log(a)) + ns(log(b), 3)"


def test_a_reference_level_leaves_with_its_column():
    spec = editing.set_reference(editing.set_reference(model("y ~ a + b"), "a", "x"), "b", "z")
    assert editing.set_reference(spec, "a", "w").references == (("a", "w"), ("b", "z"))
    assert editing.set_reference(spec, "a", None).references == (("b", "z"),)
    assert editing.remove_predictors(spec, "b").references == (("a", "x"),)


def test_an_interaction_of_very_many_is_refused():
    with pytest.raises(UserError, match="at most 8"):
        editing.interact(ModelSpec(), *((Name(f"x{i}"),) for i in range(300)))


@st.composite
def edited_specs(draw):
    def one(options):
        return draw(st.sampled_from(options))

    def variable(spec):
        return power_base(one(spec.main.variables))

    def square(spec):
        chosen = variable(spec)
        return editing.add_square(spec, chosen) if Form.of(chosen).is_one_column else spec

    def interact(spec):
        terms = one(spec.main.terms), one(spec.main.terms)
        return editing.interact(spec, *terms) if sum(map(len, terms)) < 5 else spec

    shapes = [("center",), ("scale",), ("factor",), ("poly", 2), ("ns", 3), ("bs", 5), (None,)]
    edits = [
        lambda s: editing.remove_terms(s, one(s.main.terms)),
        lambda s: editing.remove_predictors(s, one(NAMES)),
        lambda s: editing.rescale(s, variable(s), one(["log", "sqrt", None])),
        lambda s: editing.reshape(s, variable(s), *one(shapes)),
        lambda s: editing.set_outcome(s, one(NAMES)),
        lambda s: editing.transform_outcome(s, one([-1.5, -1, 0, 0.5, 1, 2])),
        lambda s: editing.set_intercept(s, one([True, False])),
        square,
        interact,
        interact,
    ]
    spec = model("y ~ a + b")
    for _ in range(draw(st.integers(1, 12))):
        free = [name for name in NAMES if name not in column_names(spec.outcome)]
        spec = one(edits)(editing.add_predictors(spec, one(free)))
    return spec


@given(edited_specs())
def test_the_formula_of_any_edited_model_reads_back_as_that_model(spec):
    assert parse_formula(text(spec), NAMES) == (spec.outcome, spec.main)


@given(edited_specs())
def test_no_edit_leaves_an_interaction_without_its_lower_terms(spec):
    present = set(map(frozenset, spec.main.terms))
    for term in spec.main.terms:
        assert all(frozenset(part) in present for part in combinations(term, len(term) - 1) if part)
        assert all(frozenset([power_base(variable)]) in present for variable in term)


@given(edited_specs())
def test_the_outcome_is_never_a_predictor(spec):
    assert set(column_names(spec.outcome)).isdisjoint(spec.main.predictors)
