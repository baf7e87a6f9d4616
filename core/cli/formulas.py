"""A typed formula and its reference levels, with any mistake pointed at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.errors import UserError

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.formula.syntax import Expr
    from core.models.spec import Part

_CONTEXT = 45  # characters of a faulty formula that are shown on either side of the mistake


def typed_formula(formula: str, data: Dataset) -> tuple[Expr, Part]:
    from core.formula.two_parts import parse_parts

    try:
        outcome, main, zero_part = parse_parts(formula, data.names)
    except UserError as error:
        if error.span is None:
            raise
        raise UserError(f"{error.message}\n{_pointing_at(formula, *error.span)}") from error
    if outcome is None:
        raise UserError("The formula needs an outcome before the ~, as in y ~ a + b.")
    if zero_part is not None:  # or all that stands before the bar would become random slopes
        raise UserError(
            "Put random effects in brackets, as in y ~ x + (1 | group), and give a part for "
            "zeros with --zero-inflated or --hurdle."
        )
    return outcome, main


def _pointing_at(text: str, start: int, end: int) -> str:
    from core.export.lines import display_width, one_line

    end = min(end, start + _CONTEXT)
    before = ("…" if start > _CONTEXT else "") + one_line(text[max(0, start - _CONTEXT) : start])
    after = one_line(text[end : end + _CONTEXT]) + ("…" if len(text) > end + _CONTEXT else "")
    fault = one_line(text[start:end])
    carets = " " * display_width(before) + "^" * max(1, display_width(fault))
    return f"  {before}{fault}{after}\n  {carets}"


def typed_reference(text: str, data: Dataset, parts: Sequence[Part]) -> tuple[str, str]:
    """The window passes over a reference that does not apply; a typed one is a mistake."""
    from core.formula.syntax import Name
    from core.report.formatting import quoted

    # Both the column's name and the level may hold an equals sign.
    splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    name, level = next((split for split in splits if split[0] in data), splits[0])
    column = data[name]
    if not any(name in part.predictors for part in parts):
        raise UserError(f"--reference names “{name}”, which is not a predictor in the formula.")
    if column.has_levels and level not in column.levels:
        raise UserError(f"“{name}” has no level “{level}”. It has {quoted(column.level_names)}.")
    if not column.has_levels and any(Name(name) in part.variables for part in parts):
        raise UserError(f"“{name}” has no levels to compare. Add --categorical for it.")
    return name, level
