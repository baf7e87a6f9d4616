import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import UserError
from core.formula.parser import parse_expression
from core.formula.syntax import Name, written
from core.formula.terms import formula_text, parse_formula

NAMES = ["y", "a", "b", "c", "Solar.R", "my col"]


@pytest.mark.parametrize(
    ("typed", "expanded"),
    [
        ("y~a*b", "y ~ a + b + a:b"),
        ("y ~ a:b + b:a + a", "y ~ a + a:b"),
        ("y ~ (a + b + c)^2 - a:c", "y ~ a + b + c + a:b + b:c"),
        ("y ~ a*b*c", "y ~ a + b + c + a:b + a:c + b:c + a:b:c"),
        ("y ~ a/b", "y ~ a + a:b"),
        ("y ~ a - 1", "y ~ 0 + a"),
        ("y ~ -1 + a", "y ~ 0 + a"),
        ("log(y) ~ . - c", "log(y) ~ a + b + Solar.R + `my col`"),
        ("y ~ y + a", "y ~ a"),
        ("y ~ ns(a, df = 3) + offset(log(b))", "y ~ ns(a, 3) + offset(log(b))"),
        ("y ~ I(a**2) + I(-a^2 - (b - c))", "y ~ I(a^2) + I(-a^2 - (b - c))"),
        ("y ~", "y ~ 1"),
        ("~ a", "~ a"),
    ],
)
def test_formulas_expand_as_in_r(typed, expanded):
    assert formula_text(*parse_formula(typed, NAMES)) == expanded


@pytest.mark.parametrize(
    ("typed", "fault", "words"),
    [
        ("y ~ a + solar.r", "solar.r", "Did you mean “Solar.R”"),
        ("y ~ my col", "my col", "backticks"),
        ("y ~ print(a)", "print", "no function"),
        ("y ~ log(a", "(", "never closed"),
        ("y ~ a +", "+", "missing"),
        ("y ~ a b", "b", "operator"),
        ("y ~ a + b^2", "b^2", "I\\(b\\^2\\)"),
        ("y ~ ns(a, 0.5)", "0.5", "whole number"),
        ("y ~ log(ns(a, 3))", "ns(a, 3)", "inside"),
        ("y ~ a + 7", "7", "no column"),
        ("a + b", "a + b", "~"),
    ],
)
def test_mistakes_are_placed(typed, fault, words):
    with pytest.raises(UserError, match=words) as caught:
        parse_formula(typed, NAMES)
    assert typed[slice(*caught.value.span)] == fault


@pytest.mark.parametrize("right", ["(" * 5000 + "a", "-" * 5000 + "a", "a*" * 5000 + "a"])
def test_deep_nesting_is_refused(right):
    with pytest.raises(UserError, match="nested"):
        parse_formula(f"y ~ {right}", NAMES)


def test_long_sums_parse_and_explosions_are_refused():
    names = [f"x{i}" for i in range(3000)]
    assert len(parse_formula("~" + "+".join(names), names)[1].terms) == 3000
    with pytest.raises(UserError, match="5,000 terms"):
        parse_formula("x0 ~ .^6", names)


@given(st.text(min_size=1))
def test_any_name_survives_being_written(name):
    assert parse_expression(written(Name(name)), [name]) == Name(name)


_pieces = [*"ab1()+-*/^:~|&!<=,.`'\" ", "log(", "I(", "ns(", "%in%", "1e999", "c(", "df="]


@given(st.lists(st.sampled_from(_pieces), max_size=12).map("".join))
@settings(max_examples=1500)
def test_any_text_is_refused_or_survives_being_written(text):
    try:
        parsed = parse_formula(f"y ~ I(a + {text})", NAMES)
    except UserError as error:
        assert error.message
    else:
        assert parse_formula(formula_text(*parsed), NAMES) == parsed
