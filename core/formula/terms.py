"""R's model notation: from an expression such as (a + b) * c to a list of terms, and back."""

from collections.abc import Collection, Iterable

from core.errors import UserError
from core.formula.functions import SIGNATURES, Signature
from core.formula.parser import ALL_OTHERS, Parser
from core.formula.syntax import (
    PRECEDENCE,
    Call,
    Expr,
    Name,
    Number,
    call,
    column_names,
    spoken,
    walk,
    written,
)
from core.models.spec import Grouping, Part, Term

MOST_TERMS = 5_000
MOST_BASIS_COLUMNS = 50
LEAST_BASIS_COLUMNS = {"poly": 1, "ns": 1, "bs": 3, "s": 4}
_WHOLE_TERMS = {
    "factor": Signature("x as categories"),
    "offset": Signature("A term whose coefficient is fixed at 1"),
    "poly": Signature("Orthogonal polynomial", ("x", "degree")),
    "ns": Signature("Natural cubic spline", ("x", "df")),
    "bs": Signature("Cubic B-spline", ("x", "df")),
    "s": Signature("Smooth curve, as flexible as the data support", ("x", "k"), optional=1),
    ALL_OTHERS: Signature("All other columns"),
}


def parse_formula(text: str, names: Collection[str]) -> tuple[Expr | None, Part]:
    """Either side may be empty, as it is while a model is being built."""
    parser = Parser(text, names, SIGNATURES | _WHOLE_TERMS)
    if parser.at_end:
        return None, Part()
    outcome = None
    if not parser.take("~"):
        outcome = parser.expression()
        if not parser.take("~") and (not parser.at_end or not isinstance(outcome, Name)):
            parser.finish()
            raise parser.mistake("Put ~ between the outcome and the predictors: y ~ a + b", outcome)
        _check_variable(parser, outcome)
    right = Number(1) if parser.at_end else parser.expression()
    parser.finish()
    taken = () if outcome is None else column_names(outcome)
    expansion = _Expansion(parser, [Name(name) for name in names if name not in taken])
    terms = sorted((term for term in expansion.terms(right) if term != (outcome,)), key=len)
    offsets, groupings = tuple(expansion.offsets), tuple(dict.fromkeys(expansion.groupings))
    return outcome, Part(tuple(terms), expansion.intercept, offsets, groupings)


def formula_text(outcome: Expr | None, part: Part) -> str:
    if outcome is None and part == Part():
        return ""
    pieces = [] if part.intercept else ["0"]
    pieces += map(term_name, part.terms)
    pieces += (written(call("offset", offset)) for offset in part.offsets)
    pieces += map(grouping_name, part.groupings)
    left = "" if outcome is None else written(outcome) + " "
    return f"{left}~ {' + '.join(pieces) or '1'}"


def term_name(term: Term) -> str:
    """As in a formula, and in JSON."""
    return ":".join(map(written, term))


def grouping_name(grouping: Grouping) -> str:
    effects = " + ".join([str(int(grouping.intercept)), *map(written, grouping.slopes)])
    return f"({effects} {'|' if grouping.correlated else '||'} {term_name(grouping.by)})"


def term_label(term: Term) -> str:
    """For people to read."""
    return " × ".join(map(spoken, term))


def _check_variable(parser: Parser, variable: Expr) -> None:
    for node in list(walk(variable))[1:]:
        if isinstance(node, Call) and node.function in _WHOLE_TERMS:
            raise parser.mistake(f"{node.function} cannot stand inside another function.", node)
    if not column_names(variable):
        raise parser.mistake("This names no column. Names with spaces need `backticks`.", variable)
    if isinstance(variable, Call) and (least := LEAST_BASIS_COLUMNS.get(variable.function)):
        size = (*variable.arguments, Number(least))[1]  # s(x) may leave it out
        if not isinstance(size, Number) or size.value not in range(least, MOST_BASIS_COLUMNS + 1):
            takes = "takes one column, and " * bool(column_names(size))
            message = f"{variable.function}() {takes}needs a whole number from {least} to "
            raise parser.mistake(f"{message}{MOST_BASIS_COLUMNS} here.", size)


class _Expansion:
    def __init__(self, parser: Parser, others: list[Name]) -> None:
        self._parser, self._others = parser, others
        self.intercept = True
        self.offsets: list[Expr] = []
        self.groupings: list[Grouping] = []

    def terms(self, expr: Expr) -> list[Term]:
        """The whole right side: only here do 0, 1 and offsets make sense."""
        parts = expr.arguments if isinstance(expr, Call) and expr.function == "+" else (expr,)
        others: list[Expr] = []
        for part in parts:
            match part:
                case Number(0 | 1 as value):
                    self.intercept = bool(value)
                case Call("-", (Number(0 | 1 as value),)):
                    self.intercept = not value
                case Call("offset", (offset,)):
                    _check_variable(self._parser, part)
                    self.offsets.append(offset)
                case Call("|", (effects, groups)):
                    self._add_groupings(effects, groups)
                case _:
                    others.append(part)
        return self._sum(others)

    def _add_groupings(self, effects: Expr, groups: Expr) -> None:
        inner = _Expansion(self._parser, [])
        terms = inner.terms(effects)
        stray = inner.offsets or inner.groupings or call(ALL_OTHERS) in walk(effects)
        if stray or any(len(term) > 1 for term in terms):
            raise self._parser.mistake("Before | stand 1 and single predictors.", effects)
        slopes = tuple(variable for (variable,) in terms)
        if not (slopes or inner.intercept):
            raise self._parser.mistake("Nothing is left to vary between the groups.", effects)
        if not (nested := self._expand(groups)):
            raise self._parser.mistake("After | stands the column that names the groups.", groups)
        for variable in (*slopes, *(variable for by in nested for variable in by)):
            function = variable.function if isinstance(variable, Call) else ""
            if function == "s" or (function in LEAST_BASIS_COLUMNS and variable not in slopes):
                raise self._parser.mistake(f"{function}() cannot stand here.", variable)
        correlated = "||" not in self._parser.between(effects, groups)
        self.groupings += (Grouping(by, slopes, inner.intercept, correlated) for by in nested)

    def _sum(self, parts: Iterable[Expr]) -> list[Term]:
        found: dict[frozenset[Expr], Term] = {}
        for part in parts:
            if isinstance(part, Call) and part.function == "-":
                for term in self._expand(part.arguments[0]):
                    found.pop(frozenset(term), None)
            else:
                for term in self._expand(part):
                    found.setdefault(frozenset(term), term)
        return _distinct(found.values())

    def _expand(self, expr: Expr) -> list[Term]:
        match expr:
            case Call("+", parts):
                return self._sum(parts)
            case Call(":", (left, right)):
                return _products(self._expand(left), self._expand(right))
            case Call("*", (left, right)):
                return _crossed(self._expand(left), self._expand(right))
            case Call("/", (left, right)):
                outer = self._expand(left)
                within = tuple(variable for term in outer for variable in term)
                return _distinct([*outer, *_products([within], self._expand(right))])
            case Call("^", (base, Number(power))) if power in range(1, MOST_TERMS):
                return self._power(expr, self._expand(base), int(power))
            case Call(function) if function == ALL_OTHERS:
                return [(name,) for name in self._others]
            case Call("|"):
                raise self._parser.mistake("Random effects can only be added: + (1 | group).", expr)
            case Call("offset"):
                raise self._parser.mistake("An offset can only be added: + offset(x).", expr)
            case Call(function) if function in PRECEDENCE:
                raise self._parser.mistake(f"Wrap arithmetic in I(): I({written(expr)})", expr)
        _check_variable(self._parser, expr)
        return [(expr,)]

    def _power(self, expr: Expr, base: list[Term], power: int) -> list[Term]:
        if len(base) == 1 and power > 1:  # R quietly reads x^2 as x, which nobody means
            raise self._parser.mistake(f"For a power, write I({written(expr)}).", expr)
        terms = base
        for _ in range(min(power, len(base)) - 1):
            terms = _crossed(terms, base)
        return terms


def _products(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(tuple(dict.fromkeys(first + second)) for first in left for second in right)


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct([*left, *right, *_products(left, right)])


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[frozenset[Expr], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
        if len(found) > MOST_TERMS:
            raise UserError(f"This formula has more than {MOST_TERMS:,} terms, which is the limit.")
    return list(found.values())
