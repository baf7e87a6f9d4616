"""A formula's expressions in R or Python. Whatever is not listed here has no equivalent."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from core.data.dataset import Dataset, Kind
from core.export.scripts.draft import NoEquivalent, enclosed, literal
from core.formula.evaluate import as_numbers, evaluate, gives_dates
from core.formula.syntax import Call, Expr, Name, Number, String, call, column_names, spoken

R, PYTHON = 0, 1
_SAME_NAME = ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos", "floor", "sign")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_AS_DATE = ('as.POSIXlt(86400 * {}, "UTC", origin = "1970-01-01")', 'pd.to_datetime({}, unit="D")')
_FORMS: dict[tuple[str, int], tuple[str, str]] = {
    **{(name, 1): (f"{name}({{}})", f"np.{name}({{}})") for name in (*_SAME_NAME, "log", "round")},
    **{(sign, 2): (f"({{}} {sign} {{}})",) * 2 for sign in "+-*/"},
    **{(s, 2): (f"as.numeric({{}} {s} {{}})", f"(1.0 * ({{}} {s} {{}}))") for s in _COMPARISONS},
    **{
        (s, 2): (f"as.numeric({{}} {s} {{}})", f"(1.0 * (({{}} != 0) {s} ({{}} != 0)))")
        for s in "&|"
    },
    ("!", 1): ("as.numeric(!{})", "(1.0 * ({} == 0))"),
    ("-", 1): ("(-{})", "(-{})"),
    ("^", 2): ("({}^{})", "({} ** {})"),
    ("%%", 2): ("({} %% {})", "({} % {})"),
    ("log", 2): ("(log({}) / log({}))", "(np.log({}) / np.log({}))"),
    ("round", 2): ("(round({0} * 10^{1}) / 10^{1})", "(np.round({0} * 10**{1}) / 10**{1})"),
    ("ceiling", 1): ("ceiling({})", "np.ceil({})"),
    ("logit", 1): ("qlogis({})", "special.logit({})"),
    ("pmin", 2): ("pmin({}, {})", "np.minimum({}, {})"),
    ("pmax", 2): ("pmax({}, {})", "np.maximum({}, {})"),
    ("ifelse", 3): ("ifelse({} != 0, {}, {})", "np.where({} != 0, {}, {})"),
    ("year", 1): (
        f"({_AS_DATE[R]}$year + 1900)",
        f"pd.DatetimeIndex({_AS_DATE[PYTHON]}).year.values",
    ),
    ("month", 1): (
        f"({_AS_DATE[R]}$mon + 1)",
        f"pd.DatetimeIndex({_AS_DATE[PYTHON]}).month.values",
    ),
}
_OF_SEVERAL = ("+", "&", "|", "pmin", "pmax")


@dataclass(frozen=True)
class Translator:
    """For expressions that have been through `learn`, on complete rows. Dates are days."""

    language: int
    data: Dataset
    column: Callable[[str], str]  # how the script refers to one

    def __call__(self, expr: Expr) -> str:
        match expr:
            case Name(name):
                as_text = ("as.character({})", "{}.astype(str)")[self.language]
                return (as_text if self.data[name].has_levels else "{}").format(self.column(name))
            case Number(value) if math.isfinite(value):
                return f"({value!r})" if value < 0 else repr(value).removesuffix(".0")
            case String(text):
                return literal(text)
            case Call("I", (inner,)) | Call("pmin" | "pmax", (inner,)):
                return self(inner)
            case Call("date"):
                return self(Number(float(as_numbers(evaluate(expr, self.data, slice(0, 1)))[0])))
            case Call(function) if function in (*_COMPARISONS, "%in%", "contains"):
                return self._condition(expr)
            case Call(function, parts) if function in _OF_SEVERAL:
                return reduce(
                    lambda left, right: self._joined(function, left, right),
                    parts[1:],
                    self(parts[0]),
                )
            case Call(function, parts) if (function, len(parts)) in _FORMS:
                return self._form(function, *map(self, parts))
        raise _none_for(expr)

    def _form(self, function: str, *parts: str) -> str:
        return _FORMS[function, len(parts)][self.language].format(*parts)

    def _joined(self, function: str, left: str, right: Expr) -> str:
        if function == "+" and isinstance(right, Call) and right.function == "-":
            return self._form("-", left, self(right.arguments[0]))
        return self._form(function, left, self(right))

    def _condition(self, expr: Call) -> str:
        names = column_names(expr)
        if len(names) == 1 and self.data[names[0]].has_levels:
            return self._among_levels(expr, names[0])
        match expr:
            case Call("%in%", (subject, Call("c", members))):
                return self(call("|", *(call("==", subject, member) for member in members)))
            case Call(sign, (left, right)) if sign in _COMPARISONS:
                left, right = self._beside(left, right), self._beside(right, left)
                worded = [evaluate(e, self.data, slice(0, 1)).has_levels for e in (left, right)]
                if not any(worded) or (all(worded) and sign in ("==", "!=")):
                    return self._form(sign, self(left), self(right))
        raise _none_for(expr)

    def _beside(self, expr: Expr, other: Expr) -> Expr:
        """Text beside a date is a date, and one without a time stands for its whole day."""
        if isinstance(expr, String):
            return call("date", expr) if gives_dates(other, self.data) else expr
        match other:
            case String(text) | Call("date", (String(text),)) if len(text) == len("2024-01-31"):
                if evaluate(expr, self.data, slice(0, 1)).kind is Kind.DATE:
                    return call("floor", expr)
        return expr

    def _among_levels(self, expr: Expr, name: str) -> str:
        """Any condition on one column of categories comes to the levels that meet it."""
        column = self.data[name]
        each = replace(column, values=np.arange(len(column.levels), dtype=np.int32))
        met = column.levels[evaluate(expr, Dataset((each,)), slice(None)).values == 1]
        start, end = [("as.numeric({} %in% c(", "))"), ("(1.0 * {}.isin([", "]))")][self.language]
        return enclosed(start.format(self.column(name)), map(literal, met), end)


def _none_for(expr: Expr) -> NoEquivalent:
    return NoEquivalent(
        f"There is no equivalent for {spoken(expr)}. Compute it as a new column, and use that."
    )
