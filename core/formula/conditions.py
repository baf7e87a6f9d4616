"""A filter as a list of simple conditions, which can be built by pointing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from core.formula.syntax import Call, Expr, Name, Number, String, call, spoken

Value = Number | String
MISSING_TESTS = ("is.na", "!is.na")
_WORDS = {
    "==": "is",
    "!=": "is not",
    ">=": "≥",
    "<=": "≤",
    "is.na": "is missing",
    "!is.na": "is not missing",
}


@dataclass(frozen=True)
class Condition:
    column: str
    test: str  # a comparison, "contains", or one of MISSING_TESTS
    values: tuple[Value, ...] = ()  # "==" and "!=" may have several

    @property
    def texts(self) -> list[str]:
        return [v.value if isinstance(v, String) else spoken(v) for v in self.values]

    @property
    def words(self) -> str:
        values = ", ".join(self.texts)
        if len(self.values) > 1:
            values = f"one of {values}"
        return f"{self.column} {_WORDS.get(self.test, self.test)} {values}".rstrip()

    @property
    def expression(self) -> Expr:
        column = Name(self.column)
        if self.test in MISSING_TESTS:
            found = call("is.na", column)
        elif len(self.values) > 1:
            found = call("%in%", column, call("c", *self.values))
        else:
            return call(self.test, column, *self.values)
        return call("!", found) if self.test.startswith("!") else found


def combined(conditions: Sequence[Condition], joiner: str) -> Expr:
    parts = [condition.expression for condition in conditions]
    return parts[0] if len(parts) == 1 else call(joiner, *parts)


def separated(expr: Expr) -> tuple[list[Condition], str] | None:
    """The reverse of `combined`, or None if the expression is more than such a list."""
    parts, joiner = (expr,), "&"
    if isinstance(expr, Call) and expr.function in ("&", "|"):
        parts, joiner = expr.arguments, expr.function  # type: ignore[assignment]
    conditions = [condition for part in parts if (condition := _condition(part))]
    return (conditions, joiner) if len(conditions) == len(parts) else None


def in_words(expr: Expr) -> str:
    """As in "age ≥ 18 and region is not North"."""
    if (parts := separated(expr)) is None:
        return spoken(expr)
    conditions, joiner = parts
    return (" and " if joiner == "&" else " or ").join(each.words for each in conditions)


def _condition(expr: Expr) -> Condition | None:
    match expr:
        case Call("is.na", (Name(name),)):
            return Condition(name, "is.na")
        case Call("!", (inner,)) if (found := _condition(inner)) and found.test in ("is.na", "=="):
            return Condition(found.column, "!=" if found.values else "!is.na", found.values)
        case Call("%in%", (Name(name), Call("c", members))):
            values = tuple(member for member in members if isinstance(member, Value))
            return Condition(name, "==", values) if len(values) == len(members) else None
        case Call(
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "contains" as test,
            (Name(name), Number() | String() as value),
        ):
            return Condition(name, test, (value,))
        case Call(test, (Name() as column, Call("-", (Number(size),)))):
            return _condition(call(test, column, Number(-size)))
    return None
