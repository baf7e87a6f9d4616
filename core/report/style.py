"""How the user wants numbers and tables written."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Literal

from msgspec import Meta, Struct

FEWEST_DIGITS, MOST_DIGITS = 2, 8


class Style(Struct, frozen=True, omit_defaults=True):
    digits: Annotated[int, Meta(ge=FEWEST_DIGITS, le=MOST_DIGITS)] = 4
    fixed: bool = False  # `digits` counts decimals, and not significant digits
    p_values: Literal["threshold", "exact"] = "threshold"
    leading_zero: bool = True  # on what cannot exceed 1, such as p and r
    stars: Literal["usual", "all", "none"] = "usual"  # usual: where a table has no column of p
    uncertainty: Literal["both", "errors", "intervals"] = "both"
    labels: bool = False  # the variables' labels in place of their names
    decimal_comma: bool = False


STANDARD = Style()
PRESETS = {"standard": STANDARD, "apa": Style(digits=2, fixed=True, leading_zero=False)}

_style: ContextVar[Style] = ContextVar("style", default=STANDARD)


def current_style() -> Style:
    return _style.get()


@contextmanager
def styling(style: Style) -> Iterator[None]:
    """Numbers written within follow the style, without a parameter on every sentence."""
    token = _style.set(style)
    try:
        yield
    finally:
        _style.reset(token)
