"""Reading a column as an outcome with several levels, and settling their order."""

from typing import Literal

import numpy as np
from msgspec.structs import replace

from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.data.reading.convert import as_categories
from core.data.scales import evident_order
from core.errors import UserError
from core.formula.evaluate import evaluate, learn
from core.formula.syntax import Expr, Name, spoken
from core.models.design.sample import Sample
from core.models.outcome import MOST_LEVELS, Outcome
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.report.formatting import listed, quoted

_GLANCE = 2000  # rows that are enough to tell most measurements from levels

Grounds = Literal["numbers", "ranked", "names", "none"]
"""What an order rests on. A file's codes are no grounds: they need not be a ranking."""


@remembered
def default_levels(column: Column) -> tuple[str, ...]:
    """Those that occur, lowest first as far as can be told; none if they are too many."""
    return order_of(column, _occurring(column))[0]


@remembered
def has_natural_order(column: Column) -> bool:
    return order_of(column, default_levels(column))[1] in ("numbers", "ranked", "names")


def order_of(column: Column, levels: tuple[str, ...]) -> tuple[tuple[str, ...], Grounds]:
    if not column.has_levels:
        return levels, "numbers"
    evident = evident_order(levels)
    if column.ordered and not (evident and _is_alphabetical(levels)):
        return levels, "ranked"
    if evident:
        return evident, "names"
    return levels, "none"


def _is_alphabetical(levels: tuple[str, ...]) -> bool:
    return list(levels) in (sorted(levels), sorted(levels, key=str.lower))


def order_in_words(levels: tuple[str, ...]) -> str:
    """Names such as "<18" would run into the signs."""
    signs = any(sign in level for level in levels for sign in "<>")
    return " < ".join(f"“{level}”" if signs else level for level in levels)


def whole_column(learnt: Expr, data: Dataset) -> Column:
    return data[learnt.name] if isinstance(learnt, Name) else evaluate(learnt, data, slice(None))


def _occurring(column: Column) -> tuple[str, ...]:
    if column.kind is Kind.DATE or len(np.unique(column.values[:_GLANCE])) > MOST_LEVELS + 1:
        return ()
    coded = as_categories(column)
    levels = tuple(coded.levels[coded.level_counts() > 0])
    return levels if len(levels) <= MOST_LEVELS else ()


def ordered_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    learnt, column, levels = _in_use(expr, spec, data, sample)
    order, grounds = order_of(column, levels)
    if spec.order or grounds == "none":
        _require_every_level(spoken(expr), spec, levels)
    return _coded(learnt, column, sample, spec.order or order)


def unordered_outcome(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Outcome:
    """The spec's order may name the baseline alone."""
    learnt, column, levels = _in_use(expr, spec, data, sample)
    order = tuple(dict.fromkeys([*spec.order, *order_of(column, levels)[0]]))
    return _coded(learnt, column, sample, order)


def _coded(learnt: Expr, column: Column, sample: Sample, order: tuple[str, ...]) -> Outcome:
    coded = as_categories(column)
    positions = np.zeros(len(coded.levels))
    positions[[coded.level_names.index(level) for level in order]] = np.arange(len(order))
    return Outcome(positions[coded.values[sample.index]], learnt, levels=order)


def _in_use(
    expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample
) -> tuple[Expr, Column, tuple[str, ...]]:
    learnt, name = learn(expr, data, sample.index), spoken(expr)
    column = whole_column(learnt, data)
    sample.refuse(column.missing()[sample.index], f"{name} has no value in <rows>.")
    if (count := len(np.unique_values(column.values[sample.index]))) > MOST_LEVELS:
        linear = Button("Use a linear model", _as_family(spec, ModelSpec().family))
        raise UserError(
            f"“{name}” has {count:,} different values, and this model takes at most {MOST_LEVELS} "
            f"levels. {'Merge some' if column.has_levels else 'Cut it into groups'}.",
            remedies=(linear,) * (column.kind is Kind.NUMERIC),
        )
    coded = as_categories(column)
    levels = tuple(coded.levels[coded.level_counts(sample.index) > 0])
    _require_three(name, spec, levels)
    _require_known(name, spec, levels, coded.level_names)
    return learnt, column, levels


def _as_family(spec: ModelSpec, family: str) -> ModelSpec:
    return replace(spec, family=family, link=None, order=())


def _require_three(name: str, spec: ModelSpec, levels: tuple[str, ...]) -> None:
    if len(levels) == 1:
        raise UserError(
            f"“{name}” is “{levels[0]}” in every row in use, so there is nothing to explain."
        )
    if len(levels) == 2:
        raise UserError(
            f"“{name}” has only two levels in the rows in use, {quoted(levels)}. This model is for "
            "three or more; with two it is logistic regression.",
            remedies=(Button("Use logistic regression", _as_family(spec, "binomial")),),
        )


def _require_known(
    name: str, spec: ModelSpec, levels: tuple[str, ...], known: tuple[str, ...]
) -> None:
    kept = tuple(dict.fromkeys(level for level in spec.order if level in levels))
    if kept == spec.order:
        return
    if not (absent := [level for level in spec.order if level not in levels]):
        twice = dict.fromkeys(level for level in spec.order if spec.order.count(level) > 1)
        raise UserError(f"The order of “{name}” names {quoted(twice)} more than once.")
    cause = (
        f"No row in use has {quoted(absent)} as its “{name}”, and an empty level cannot be modelled"
        if set(absent) <= set(known)
        else f"“{name}” has no level {quoted(x for x in absent if x not in known)}"
    )
    raise UserError(
        f"{cause}. The levels in use are {quoted(levels)}.",
        remedies=(Button(f"Go on without {quoted(absent)}", replace(spec, order=kept)),),
    )


def _require_every_level(name: str, spec: ModelSpec, levels: tuple[str, ...]) -> None:
    """Asks for the order a level at a time, with a button for each answer."""
    given, left = spec.order, [level for level in levels if level not in spec.order]
    if not left:
        return
    if len(left) == 1:
        question = "Where does it go?"
        places = {f"Below “{level}”": place for place, level in enumerate(given)}
        places[f"Above “{given[-1]}”"] = len(given)
        orders = {label: (*given[:at], *left, *given[at:]) for label, at in places.items()}
    else:
        question = "Which comes next?" if given else "Which is the lowest?"
        last = {level: [x for x in left if x != level and len(left) == 2] for level in left}
        orders = {level: (*given, level, *last[level]) for level in left}
    finding = (
        f"The order of “{name}” ({order_in_words(given)}) does not place {quoted(left)}."
        if given
        else f"An ordinal model needs the order of the levels of “{name}”, and nothing in the "
        f"table says what it is: {listed((f'“{level}”' for level in levels), MOST_LEVELS)}."
    )
    buttons = [Button(label, replace(spec, order=order)) for label, order in orders.items()]
    if not given:
        buttons += [
            Button("They are in order as listed", replace(spec, order=levels)),
            Button("They have no order", _as_family(spec, "multinomial")),
        ]
    raise UserError(f"{finding} {question}", remedies=tuple(buttons), severity="info")
