"""From text to an expression. Nothing here, or anywhere, runs the text as code."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from core.data.dataset import no_such_column
from core.errors import UserError
from core.formula.functions import SIGNATURES, Signature, no_such_function
from core.formula.syntax import (
    CONSTANTS,
    PLAIN_NAME,
    PRECEDENCE,
    Call,
    Expr,
    Name,
    Number,
    String,
    call,
    quote_name,
)

MOST_CHARACTERS = 500_000
MOST_NESTING = 60
ALL_OTHERS = "."

_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>{PLAIN_NAME})
    | (?P<quoted>`(?:[^`\\]|\\.)*`)
    | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)
    | (?P<symbol>%in%|%%|[=!<>]=|\*\*|&&|\|\||\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {"**": "^", "&&": "&", "||": "|", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_ASSOCIATIVE = ("+", "&", "|")


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def parse_expression(text: str, names: Collection[str]) -> Expr:
    """A computed column or a filter, over the columns with these names."""
    parser = Parser(text, names)
    expr = parser.expression()
    parser.finish()
    return expr


class Parser:
    def __init__(
        self, text: str, names: Collection[str], functions: Mapping[str, Signature] = SIGNATURES
    ) -> None:
        if len(text) > MOST_CHARACTERS:
            raise UserError(f"A formula can have at most {MOST_CHARACTERS:,} characters.")
        self._text, self._names, self._functions = text, set(names), functions
        self._tokens = [*tokens(text), Token("end", "", len(text), len(text))]
        self._position = 0
        self._level = 0
        self._spans: dict[int, tuple[int, int]] = {}
        self._depths: dict[int, int] = {}
        self._nodes: list[Expr] = []  # kept alive, since both tables go by identity

    @property
    def at_end(self) -> bool:
        return self._next.kind == "end"

    def take(self, symbol: str) -> bool:
        found = self._next.kind == "symbol" and self._next.text == symbol
        self._position += found
        return found

    def finish(self) -> None:
        if not self.at_end:
            raise self._unexpected()

    def mistake(self, message: str, place: Expr | Token) -> UserError:
        span = place[2:] if isinstance(place, Token) else self._spans.get(id(place))
        return UserError(message, span=span)

    def between(self, left: Expr, right: Expr) -> str:
        """As it was typed, where two spellings of an operator differ in meaning."""
        return self._text[self._spans[id(left)][1] : self._spans[id(right)][0]]

    def expression(self, loosest: int = 0) -> Expr:
        start = self._next.start
        self._level += 1
        self._check_nesting(self._level)
        left = self._operand()
        while (operator := self._infix()) and PRECEDENCE[operator] > loosest:
            parts = [left]
            while len(parts) == 1 or (operator in _ASSOCIATIVE and self._infix() == operator):
                negated = self._advance().text == "-"
                # Powers group from the right, all else from the left.
                right = self.expression(PRECEDENCE[operator] - (operator == "^"))
                parts.append(self._placed(call("-", right), start) if negated else right)
            if operator in _ASSOCIATIVE and isinstance(left, Call) and left.function == operator:
                parts[:1] = left.arguments
            left = self._placed(call(operator, *parts), start)
        self._level -= 1
        return left

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _advance(self) -> Token:
        self._position += 1
        return self._tokens[self._position - 1]

    def _infix(self) -> str | None:
        text = self._next.text if self._next.kind == "symbol" else ""
        operator = {"-": "+", "=": "==", "!": ""}.get(text, text)
        return operator if operator in PRECEDENCE else None

    def _operand(self) -> Expr:
        token = self._next
        if token.kind not in ("symbol", "end"):
            return self._placed(self._atom(self._advance()), token.start)
        if self.take("("):
            inner = self.expression()
            self._close(token)
            return inner
        if self.take("+"):
            return self.expression(PRECEDENCE["-"])
        if self.take("-") or self.take("!"):
            inner = self.expression(PRECEDENCE[token.text])
            return self._placed(call(token.text, inner), token.start)
        if ALL_OTHERS in self._functions and self.take(ALL_OTHERS):
            return self._placed(call(ALL_OTHERS), token.start)
        raise self._unexpected()

    def _atom(self, token: Token) -> Expr:
        if token.kind == "number":
            if not math.isfinite(float(token.text)):
                raise self.mistake(f"The number {token.text} is too large.", token)
            return Number(float(token.text))
        if token.kind == "string":
            return String(_unquoted(token.text))
        if token.kind == "name" and token.text in CONSTANTS:
            return Number(CONSTANTS[token.text])
        name = token.text if token.kind == "name" else _unquoted(token.text)
        is_call = token.kind == "name" and self._next.text == "("
        if is_call and (name in self._functions or not self._unquoted_name_at(token)):
            return self._function(token)
        if name not in self._names or is_call:
            raise self._needs_backticks(token) or self.mistake(
                no_such_column(name, self._names), token
            )
        return Name(name)

    def _function(self, token: Token) -> Call:
        if (signature := self._functions.get(token.text)) is None:
            raise self.mistake(no_such_function(token.text, self._functions), token)
        opening = self._advance()
        arguments: list[Expr] = []
        while self._next.text != ")" and (not arguments or self.take(",")):
            if self._next.kind == "name" and self._tokens[self._position + 1].text == "=":
                self._skip_keyword(signature, len(arguments))
            arguments.append(self.expression())
        self._close(opening)
        if not signature.accepts(len(arguments)):
            place = token._replace(end=self._tokens[self._position - 1].end)
            raise self.mistake(f"Write {token.text}() as {signature.usage(token.text)}.", place)
        return call(token.text, *arguments)

    def _skip_keyword(self, signature: Signature, position: int) -> None:
        """R users write ns(x, df = 3). After a column's name, = is a comparison."""
        if position and signature.parameters[position:][:1] == (self._next.text,):
            self._position += 2
        elif self._next.text not in self._names:
            raise self.mistake(f"“{self._next.text}” is not an option here.", self._next)

    def _close(self, opening: Token) -> None:
        if self.at_end:
            raise self.mistake("This bracket is never closed.", opening)
        if not self.take(")"):
            raise self._unexpected()

    def _placed(self, expr: Expr, start: int) -> Expr:
        parts = expr.arguments if isinstance(expr, Call) else ()
        depth = 1 + max((self._depths[id(part)] for part in parts), default=0)
        self._check_nesting(depth)
        self._nodes.append(expr)
        self._depths[id(expr)] = depth
        self._spans[id(expr)] = (start, self._tokens[self._position - 1].end)
        return expr

    def _check_nesting(self, depth: int) -> None:
        if depth > MOST_NESTING:
            raise self.mistake(f"This is nested more than {MOST_NESTING} deep.", self._next)

    def _unquoted_name_at(self, token: Token) -> str:
        found = (n for n in self._names if self._text.startswith(n, token.start))
        return max((n for n in found if len(n) > len(token.text)), key=len, default="")

    def _needs_backticks(self, *tokens: Token) -> UserError | None:
        for token in tokens:
            if name := self._unquoted_name_at(token):
                message = f"Put backticks around “{name}”, like this: {quote_name(name)}"
                return self.mistake(message, token._replace(end=token.start + len(name)))
        return None

    def _unexpected(self) -> UserError:
        token, before = self._next, self._tokens[max(self._position - 1, 0)]
        if self.at_end and not self._position:
            return self.mistake("Nothing has been entered yet.", token)
        if self.at_end:
            return self.mistake(f"Something is missing after “{before.text}”.", before)
        if token.text in ("`", '"', "'", "“"):
            return self.mistake(f"This {token.text} is never closed.", token)
        if odd_name := self._needs_backticks(before, token):
            return odd_name
        if token.kind != "symbol":
            return self.mistake(f"An operator such as + is missing before “{token.text}”.", token)
        return self.mistake(f"“{token.text}” does not belong here.", token)


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        yield Token(kind, _SPELLINGS.get(match[kind], match[kind]), *match.span(kind))


def _unquoted(text: str) -> str:
    return re.sub(r"\\([\\`\"'])", r"\1", text[1:-1])
