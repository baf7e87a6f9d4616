"""The functions that an expression may call."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce

import numpy as np

from core.arrays import Floats


@dataclass(frozen=True)
class Signature:
    help: str
    parameters: tuple[str, ...] = ("x",)
    optional: int = 0

    def accepts(self, count: int) -> bool:
        most = count if self.parameters[-1] == "..." else len(self.parameters)
        return len(self.parameters) - self.optional <= count <= most

    def usage(self, name: str) -> str:
        return f"{name}({', '.join(self.parameters)})"


Arithmetic = Callable[..., Floats]
Summary = Callable[..., float | np.floating]


def _log(x: Floats, base: Floats | float = np.e) -> Floats:
    return np.log(x) / np.log(base)


def _round(x: Floats, digits: Floats | float = 0.0) -> Floats:
    return np.round(x * 10.0**digits) / 10.0**digits


def _row_count(*parts: Floats) -> Floats:
    return np.asarray(sum(~np.isnan(part) * 1.0 for part in parts))


def _row_sum(*parts: Floats) -> Floats:
    total = sum(np.where(np.isnan(part), 0.0, part) for part in parts)
    return np.where(_row_count(*parts) > 0, total, np.nan)


def _first_present(*parts: Floats) -> Floats:
    return reduce(lambda first, second: np.where(np.isnan(first), second, first), parts)


def _months(days: Floats) -> Floats:
    """Whole months since January 1970."""
    known = abs(days) < 1e9
    whole = np.where(known, np.floor(days), 0).astype(np.int64).astype("datetime64[D]")
    return np.where(known, whole.astype("datetime64[M]").astype(np.int64), np.nan)


def _of_several(help: str) -> Signature:
    return Signature(help, ("x", "y", "..."), optional=1)


ARITHMETIC: dict[str, tuple[Signature, Arithmetic]] = {
    "log": (Signature("Natural logarithm", ("x", "base"), optional=1), _log),
    "log2": (Signature("Logarithm to base 2"), np.log2),
    "log10": (Signature("Logarithm to base 10"), np.log10),
    "log1p": (Signature("Natural logarithm of 1 + x"), np.log1p),
    "exp": (Signature("e to the power x"), np.exp),
    "sqrt": (Signature("Square root"), np.sqrt),
    "abs": (Signature("Size without the sign"), np.abs),
    "sin": (Signature("Sine, in radians"), np.sin),
    "cos": (Signature("Cosine, in radians"), np.cos),
    "floor": (Signature("Rounded down"), np.floor),
    "ceiling": (Signature("Rounded up"), np.ceil),
    "round": (Signature("Rounded, halves to even", ("x", "digits"), optional=1), _round),
    "sign": (Signature("−1, 0 or 1"), np.sign),
    "logit": (Signature("Log odds of a proportion"), lambda x: np.log(x) - np.log1p(-x)),
    "pmin": (_of_several("The smallest, row by row"), lambda *x: reduce(np.minimum, x)),
    "pmax": (_of_several("The largest, row by row"), lambda *x: reduce(np.maximum, x)),
    "row_mean": (
        _of_several("The mean of those that are not missing, row by row"),
        lambda *x: _row_sum(*x) / _row_count(*x),
    ),
    "row_sum": (_of_several("The sum of those that are not missing, row by row"), _row_sum),
    "row_count": (_of_several("How many are not missing, row by row"), _row_count),
    "coalesce": (_of_several("The first that is not missing"), _first_present),
    "missing_if": (
        Signature("x, but missing where a condition holds", ("x", "condition")),
        lambda x, condition: np.where(abs(condition) > 0, np.nan, x),
    ),
    "year": (Signature("The year of a date"), lambda x: 1970 + _months(x) // 12),
    "month": (Signature("The month of a date, from 1 to 12"), lambda x: 1 + _months(x) % 12),
}
"""Numbers in, numbers out, row by row."""

SUMMARIES: dict[str, tuple[Signature, Summary]] = {
    "mean": (Signature("The column's mean"), np.mean),
    "sd": (Signature("The column's standard deviation"), lambda x: np.std(x, ddof=1)),
    "median": (Signature("The column's median"), np.median),
    "min": (Signature("The column's smallest value"), np.min),
    "max": (Signature("The column's largest value"), np.max),
    "quantile": (Signature("The value with a share p below it", ("x", "p")), np.quantile),
}
"""One number from a whole column, and so something that is learnt."""

SIGNATURES: dict[str, Signature] = {
    **{name: signature for name, (signature, _) in (ARITHMETIC | SUMMARIES).items()},
    "center": Signature("x less its mean"),
    "scale": Signature("x less its mean, in standard deviations"),
    "ifelse": Signature("One of two values, by a condition", ("condition", "yes", "no")),
    "is.na": Signature("1 where x is missing, else 0"),
    "contains": Signature("1 where x contains the text, ignoring case", ("x", "text")),
    "date": Signature('A date, written like "2024-01-31"', ("text",)),
    "c": Signature("A list of values, after %in%", ("value", "..."), optional=1),
    "I": Signature("Arithmetic inside a model formula"),
}


def no_such_function(name: str, known: Iterable[str]) -> str:
    similar = get_close_matches({"ln": "log"}.get(name.lower(), name.lower()), known, 1, 0.75)
    hint = f"Did you mean {similar[0]}()?" if similar else "Formulas are not programs."
    return f"There is no function named “{name}”. {hint}"
