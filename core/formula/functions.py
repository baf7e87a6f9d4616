"""The functions that an expression may call."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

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
    "pmin": (Signature("The smaller of two, row by row", ("x", "y")), np.minimum),
    "pmax": (Signature("The larger of two, row by row", ("x", "y")), np.maximum),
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
    "c": Signature("A list of values, after %in%", ("value", "..."), optional=1),
    "I": Signature("Arithmetic inside a model formula"),
}


def no_such_function(name: str, known: Iterable[str]) -> str:
    similar = get_close_matches({"ln": "log"}.get(name.lower(), name.lower()), known, 1, 0.75)
    hint = f"Did you mean {similar[0]}()?" if similar else "Formulas are not programs."
    return f"There is no function named “{name}”. {hint}"
