import pytest

from core.formula.conditions import combined, in_words, separated
from core.formula.parser import parse_expression
from core.formula.syntax import written


@pytest.mark.parametrize(
    "text",
    ["x > -1", 'x <= 2 & g != "a" & !is.na(x)', '!g %in% c("a", "b") | contains(g, "c")'],
)
def test_a_list_of_conditions_gives_back_its_expression(text):
    expr = parse_expression(text, ["x", "g"])
    assert written(combined(*separated(expr))) == text


@pytest.mark.parametrize("text", ["x + 1 > 2", "x > 1 & (x < 3 | x > 5)", "!(x > 1)", "x > g"])
def test_anything_more_is_not_a_list(text):
    assert separated(parse_expression(text, ["x", "g"])) is None


def test_conditions_are_put_into_words():
    expr = parse_expression('x >= 18 & !g %in% c("a", "b") & !is.na(x)', ["x", "g"])
    assert in_words(expr) == "x ≥ 18 and g is not one of a, b and x is not missing"
