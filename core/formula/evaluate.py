"""The value of an expression in each row. A condition is 1, 0 or missing."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np

from core.arrays import Floats, Rows
from core.data.dataset import Column, Dataset, Kind
from core.days import DAY, EPOCH, SECONDS_A_DAY
from core.errors import UserError
from core.formula.functions import ARITHMETIC, SUMMARIES, Arithmetic
from core.formula.syntax import (
    Call,
    Expr,
    Name,
    Number,
    String,
    call,
    column_names,
    spoken,
    walk,
    written,
)

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_DATE = re.compile(rf"{_ISO_DAY.pattern}([ T][\d:.]+)?")
_FURTHEST_DAY = 3e6
_KEEPING_UNITS = {"I", "pmin", "pmax", "coalesce", "missing_if", "row_mean", *SUMMARIES} - {"sd"}
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def _decided_by(decisive: bool) -> Arithmetic:
    """One true part decides an "or", and one false part an "and", even if others are missing."""

    def combine(*parts: Floats) -> Floats:
        decided = reduce(np.logical_or, (abs(p) > 0 if decisive else p == 0 for p in parts))
        unknown = reduce(np.logical_or, map(np.isnan, parts))
        return np.where(decided, float(decisive), np.where(unknown, np.nan, float(not decisive)))

    return combine


_OPERATORS: dict[str, Arithmetic] = {
    "+": lambda *parts: reduce(np.add, parts),
    "-": np.negative,
    "*": np.multiply,
    "/": np.divide,
    "%%": np.mod,
    "^": lambda base, power: np.where(np.isnan(base + power), np.nan, base**power),
    "!": lambda x: np.where(np.isnan(x), np.nan, x == 0),
    "&": _decided_by(False),
    "|": _decided_by(True),
    **{name: function for name, (_, function) in ARITHMETIC.items()},
}


def learn(expr: Expr, data: Dataset, rows: Rows) -> Expr:
    """Replaces each mean, SD and the like by its value in these rows, ready to replay on others."""
    if not isinstance(expr, Call):
        return expr
    _refuse_slips(expr, data)
    arguments = tuple(learn(argument, data, rows) for argument in expr.arguments)
    if expr.function in ("center", "scale"):
        centred = call("+", *arguments, call("-", _summary("mean", arguments, data, rows)))
        if expr.function == "center":
            return centred
        if (spread := _summary("sd", arguments, data, rows)).value == 0:
            raise UserError(f"“{spoken(arguments[0])}” never varies, so it cannot be standardised.")
        return call("/", centred, spread)
    if expr.function in SUMMARIES:
        return _summary(expr.function, arguments, data, rows)
    return Call(expr.function, arguments)


def needs_learning(expr: Expr) -> bool:
    learnt = (*SUMMARIES, "center", "scale")
    return any(isinstance(node, Call) and node.function in learnt for node in walk(expr))


def evaluate(expr: Expr, data: Dataset, rows: Rows) -> Column:
    """`expr` has been through `learn`. Where it is undefined, the value is NaN or infinite."""
    with np.errstate(all="ignore"):
        column = _value(expr, data, rows)
    if column.values.ndim:
        return column
    return replace(column, values=np.full(len(data.columns[0].values[rows]), column.values))


def as_numbers(column: Column) -> Floats:
    """Dates count as days since 1970."""
    if column.has_levels:
        raise UserError(
            f"“{column.name}” holds words or categories, and this needs numbers. "
            "If they are numbers, change the column's kind first."
        )
    return (column.values - EPOCH) / DAY if column.kind is Kind.DATE else column.values


def as_dates(column: Column) -> Column:
    """The reverse of `as_numbers`, to the millisecond."""
    days = np.where(abs(column.values) < _FURTHEST_DAY, column.values, np.nan)
    elapsed = np.rint(days * (1000 * SECONDS_A_DAY)).astype("timedelta64[ms]")
    return Column.of_dates(column.name, EPOCH + elapsed)


def gives_dates(expr: Expr, data: Dataset) -> bool:
    """A date plus some days is a date, while one date less another is a number."""

    def dates_in(part: Expr) -> int:
        match part:
            case Name(name):
                return int(data[name].kind is Kind.DATE)
            case Call("+", parts):
                return sum(map(dates_in, parts))
            case Call("-", (inner,)):
                return -dates_in(inner)
            case Call("ifelse", (_, first, _)):
                return dates_in(first)
            case Call(function, (first, *_)) if function in _KEEPING_UNITS:
                return dates_in(first)
        return int(isinstance(part, Call) and part.function == "date")

    return dates_in(expr) == 1


def _refuse_slips(expr: Call, data: Dataset) -> None:
    """These have a value, but never the one that was meant."""
    match expr:
        case Call(
            "<" | "<=" | ">" | ">=", (Call("<" | "<=" | ">" | ">=", (_, middle)) as low, high)
        ):
            both = call("&", low, call(expr.function, middle, high))
            raise UserError(f"Write a range as two comparisons: {written(both)}")
        case Call("&" | "|", parts) if any(isinstance(part, Number | String) for part in parts):
            raise UserError(
                f"Each side of {expr.function} must be a whole condition. "
                "For one of several values, write x %in% c(1, 2)."
            )
        case Call(operator, sides) if operator in _COMPARISONS:
            dates = [side for side in sides if gives_dates(side, data)]
            constants = (side for side in sides if not column_names(side) and side not in dates)
            if dates and any(not isinstance(side, String) for side in constants):
                raise UserError(
                    f"“{spoken(dates[0])}” holds dates. Compare it with one in quotation marks, "
                    'like "2024-01-31", or take its year().'
                )


def _summary(function: str, arguments: tuple[Expr, ...], data: Dataset, rows: Rows) -> Number:
    subject, *options = arguments
    values = as_numbers(evaluate(subject, data, rows))
    values = values[np.isfinite(values)]
    if len(values) < 1 + (function == "sd"):
        raise UserError(f"“{spoken(subject)}” has too few values to find its {function}.")
    shares = [option.value for option in options if isinstance(option, Number)]
    if len(shares) < len(options) or not all(0 <= share <= 1 for share in shares):
        raise UserError(f"The second value in {function}() is a number from 0 to 1.")
    return Number(float(SUMMARIES[function][1](values, *shares)))


def _value(expr: Expr, data: Dataset, rows: Rows) -> Column:
    def value(part: Expr) -> Column:
        return _value(part, data, rows)

    match expr:
        case Name(name):
            column = data[name]
            return Column(name, column.kind, column.values[rows], column.levels, "", column.ordered)
        case Number(number):
            return _numbers(np.asarray(number))
        case String(text):
            return Column.of_codes(text, 0, [text], Kind.TEXT)
        case Call("I", (inner,)):
            return value(inner)
        case Call("is.na", (inner,)):
            return _numbers(value(inner).missing())
        case Call("contains", (subject, String(text))):
            return _numbers(_contains(value(subject), text))
        case Call("date", (String(text),)):
            return _date(text)
        case Call("contains" | "date" as function):
            raise UserError(f'The text in {function}() goes in quotation marks, "like this".')
        case Call("ifelse", (condition, yes, no)):
            return _choose(as_numbers(value(condition)), value(yes), value(no))
        case Call("%in%", (subject, Call("c", members))):
            column = value(subject)
            matches = (_compare("==", column, value(member)) for member in members)
            return _numbers(reduce(_OPERATORS["|"], matches))
        case Call(operator, (left, right)) if operator in _COMPARISONS:
            return _numbers(_compare(operator, value(left), value(right)))
        case Call(function, arguments) if function in _OPERATORS:
            return _numbers(_OPERATORS[function](*(as_numbers(value(part)) for part in arguments)))
    raise UserError(f"{spoken(expr)} has no value for each row, so it cannot be used here.")


def _numbers(values: np.ndarray) -> Column:
    return Column("", Kind.NUMERIC, np.asarray(values, dtype=np.float64))


def _compare(operator: str, left: Column, right: Column) -> Floats:
    if left.values.ndim == 0 and right.values.ndim:
        return _compare(operator.translate(str.maketrans("<>", "><")), right, left)
    right = _spelt_like(left, right)
    if left.kind is Kind.DATE and right.values.ndim == 0 and _ISO_DAY.fullmatch(right.name):
        left = Column.of_dates(left.name, left.values.astype("datetime64[D]"))  # the whole day
    if left.has_levels and right.has_levels:
        if operator not in ("==", "!=") and not left.ordered:
            raise UserError(
                f"The levels of “{left.name}” have no order, so {operator} cannot work."
            )
        positions = left.levels.get_indexer(right.levels)
        if right.values.ndim == 0 and positions[0] < 0 and operator not in ("==", "!="):
            raise UserError(f"“{left.name}” has no level “{right.name}”.")
        first, second = left.values, np.append(positions, -1)[right.values]
    else:
        first, second = as_numbers(left), as_numbers(right)
    return np.where(left.missing() | right.missing(), np.nan, _COMPARISONS[operator](first, second))


def _spelt_like(column: Column, constant: Column) -> Column:
    """4 beside a categorical column means the level "4", and "2024-01-31" beside dates a date."""
    if constant.values.ndim:
        return constant
    if column.has_levels and constant.kind is Kind.NUMERIC:
        level = spoken(Number(float(constant.values)))
        return Column.of_codes(level, 0, [level], Kind.TEXT)
    if column.kind is Kind.DATE and constant.has_levels:
        return _date(constant.name)
    return constant


def _date(text: str) -> Column:
    if _ISO_DATE.fullmatch(text):  # numpy would also take "today", which does not stay the same
        with suppress(ValueError):
            return Column.of_dates(text, text)
    raise UserError(f'Write the date “{text}” like "2024-01-31".')


def _contains(column: Column, text: str) -> Floats:
    if not column.has_levels:
        raise UserError(f"contains() looks in text or categories, and “{column.name}” is neither.")
    found = column.levels.str.contains(text, case=False, regex=False)
    return np.append(found, np.nan).take(column.values)


def _choose(condition: Floats, yes: Column, no: Column) -> Column:
    def pick(first: np.ndarray, second: np.ndarray, missing: float) -> np.ndarray:
        return np.where(np.isnan(condition), missing, np.where(condition != 0, first, second))

    if not (yes.has_levels and no.has_levels):
        return _numbers(pick(as_numbers(yes), as_numbers(no), np.nan))
    levels = yes.levels.append(no.levels).unique()
    codes = pick(yes.values, no.recoded(levels.get_indexer(no.levels), levels).values, -1)
    return Column.of_codes("", codes, levels).with_sorted_levels()
