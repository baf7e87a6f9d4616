"""Expressions as data, and their written form."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from core.names import ColumnName


class Name(Struct, frozen=True, tag="column"):
    name: ColumnName


class Number(Struct, frozen=True, tag="number"):
    value: float


class String(Struct, frozen=True, tag="string"):
    value: str


class Call(Struct, frozen=True, tag="call"):
    """A function or an operator. A sum holds all its parts, with a - b as a + (-b)."""

    function: str
    arguments: tuple[Expr, ...]


Expr = Name | Number | String | Call

# As in R, loosest first. The prefix operators are "!" and "-".
PRECEDENCE = {
    "|": 1,
    "&": 2,
    "!": 3,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 4),
    "+": 5,
    **dict.fromkeys(("*", "/"), 6),
    **dict.fromkeys(("%in%", "%%"), 7),
    ":": 8,
    "-": 9,
    "^": 10,
}
CONSTANTS = {"TRUE": 1.0, "FALSE": 0.0}
PLAIN_NAME = r"(?:[^\W\d]|\.(?=[^\W\d]))[\w.]*"
_TIGHT = ("^", ":", "/")


def call(function: str, *arguments: Expr) -> Call:
    return Call(function, arguments)


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    if isinstance(expr, Call):
        for argument in expr.arguments:
            yield from walk(argument)


def column_names(*exprs: Expr) -> tuple[str, ...]:
    found = (node.name for expr in exprs for node in walk(expr) if isinstance(node, Name))
    return tuple(dict.fromkeys(found))


def quote_name(name: str) -> str:
    plain = re.fullmatch(PLAIN_NAME, name) and name not in CONSTANTS
    return name if plain else _quote(name, "`")


def written(expr: Expr, name: Callable[[str], str] = quote_name) -> str:
    """Text that parses back to the expression."""

    def operand(part: Expr, tightest_bare: int) -> str:
        bare = _precedence(part) >= tightest_bare
        return written(part, name) if bare else f"({written(part, name)})"

    match expr:
        case Name():
            return name(expr.name)
        case Number():
            return repr(expr.value).removesuffix(".0")
        case String():
            return _quote(expr.value, '"')
        case Call(function, arguments) if function not in PRECEDENCE:
            return f"{function}({', '.join(written(part, name) for part in arguments)})"
    own = PRECEDENCE[expr.function]
    first, *rest = expr.arguments
    if not rest:
        return expr.function + operand(first, own)
    if expr.function == "^":
        return f"{operand(first, own + 1)}^{operand(rest[0], own)}"
    text = operand(first, own + (own == PRECEDENCE["=="]))
    for part in rest:
        if expr.function == "+" and isinstance(part, Call) and part.function == "-":
            text += " - " + operand(part.arguments[0], own + 1)
        else:
            gap = "" if expr.function in _TIGHT else " "
            text += f"{gap}{expr.function}{gap}{operand(part, own + 1)}"
    return text


def spoken(expr: Expr) -> str:
    """The expression for people to read: no backticks, no I(), and x² for x^2."""
    match expr:
        case Call("I", (Call("^", (Name(name), Number(2 | 3 as power))),)):
            return name + ("²" if power == 2 else "³")
        case Call("I", (Call("^", (Call(function) as base, Number(2))),)) if function.isalpha():
            return spoken(base) + "²"
        case Call("I", (Call(function) as inner,)) if function in PRECEDENCE:
            return f"({written(inner, str)})"
        case Call("I" | "factor", (inner,)):
            return spoken(inner)
    return written(expr, str)


def _precedence(expr: Expr) -> int:
    if isinstance(expr, Number) and expr.value < 0:
        return PRECEDENCE["-"]
    return PRECEDENCE.get(expr.function, 99) if isinstance(expr, Call) else 99


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
