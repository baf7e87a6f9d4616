"""A formula whose zero part follows a bar, as in y ~ a + b | c."""

from collections.abc import Collection

from core.errors import UserError
from core.formula.forms import Form
from core.formula.parser import tokens
from core.formula.syntax import Expr
from core.formula.terms import formula_text, parse_formula
from core.models.spec import ModelSpec, Part


def whole_formula(spec: ModelSpec) -> str:
    if spec.zeros is None:
        return formula_text(spec.outcome, spec.main)
    count = formula_text(spec.outcome, spec.main) or "~ 1"
    return f"{count} | {formula_text(None, spec.zeros.part).removeprefix('~ ') or '1'}"


def parse_parts(text: str, names: Collection[str]) -> tuple[Expr | None, Part, Part | None]:
    """The outcome, the main part and any zero part. A bar within brackets is left alone."""
    depth, tilde = 0, None
    for token in (token for token in tokens(text) if token.kind == "symbol"):
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "~":
            tilde = token
        elif token.text == "|" and tilde and not depth:
            # Blanks keep the place of a mistake as it is in the whole text.
            second = text[: tilde.end].ljust(token.end) + text[token.end :]
            _, zero_part = parse_formula(second, names)
            if zero_part.groupings or any(Form.of(x).shape == "s" for x in zero_part.variables):
                message = "The zero part takes neither random effects nor smooth curves."
                raise UserError(message, span=(token.end, len(text)))
            return *parse_formula(text[: token.start], names), zero_part
    return *parse_formula(text, names), None
