"""The settings of a penalty, and of the folds that tune it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from core.data.dataset import Kind
from core.models import editing
from core.models.family_choice import family_of, set_penalty
from core.models.folds import MOST_FOLDS, MOST_REPEATS, settled
from core.models.spec import Folds, ModelSpec, Penalty
from core.models.suiting import obstacle
from core.report.formatting import counted, number
from gui.panes.builder.settings import Amount, OneColumn, OneOf, Setting

_NONE, _BY_HAND = "none", "by_hand"
_KINDS = {
    _NONE: ("None", "A penalty steadies a model that has many predictors, or correlated ones."),
    "lasso": ("Lasso", "Shrinks the coefficients, and sets the weakest to zero."),
    "ridge": ("Ridge", "Shrinks the coefficients, and keeps them all."),
    "elasticnet": ("Elastic net", "Selects like the lasso, but keeps correlated terms together."),
}
_RULES = {
    "best": ("Lowest error", "The strength that predicts held-out rows best."),
    "one_se": ("One standard error", "The strongest penalty that predicts about as well."),
}
_METHODS = {
    "automatic": ("Automatic", "Stratified for two values; by cluster or time if the errors are."),
    "random": ("At random", "For rows that are independent."),
    "stratified": ("Stratified", "Each fold gets its share of every kind of outcome."),
    "grouped": ("By group", "Rows of one group, such as one patient, stay together."),
    "time": ("In time order", "Each fold learns from the past only."),
    "column": ("From a column", "A column of yours names each row’s fold."),
}


def penalty_settings(spec: ModelSpec) -> Iterator[Setting]:
    penalty = spec.penalty or Penalty()
    kind = penalty.kind if spec.penalty else _NONE

    def changed(**fields: Any) -> ModelSpec:
        return replace(spec, penalty=replace(penalty, **fields))

    yield Setting(
        "Penalty",
        OneOf(_KINDS),
        kind,
        lambda chosen: set_penalty(spec, None if chosen == _NONE else chosen),
        _KINDS[kind][1],
        _KINDS[kind][0].lower() if spec.penalty else "",
        shown=family_of(spec).penalised is not None or spec.penalty is not None,
        obstacle="" if spec.penalty else obstacle(set_penalty(spec, penalty.kind)),
    )
    yield Setting(
        "L1 ratio",
        Amount(0, 1, step=0.1, decimals=3),
        penalty.l1_ratio,
        lambda ratio: changed(l1_ratio=ratio),
        "The lasso’s share of the penalty: 0 is ridge, and 1 is the lasso.",
        shown=kind == "elasticnet",
        subject="the L1 ratio",
    )
    rules, rule, summary = dict(_RULES), str(penalty.rule), "1 SE" * (penalty.rule != "best")
    if penalty.strength is not None:
        rule, summary = _BY_HAND, f"lambda {number(penalty.strength)}"
        rules[rule] = (number(penalty.strength), "Set by hand.")
    yield Setting(
        "Lambda",
        OneOf(rules),
        rule,
        lambda chosen: changed(strength=None, rule=chosen),
        f"{rules[rule][1]} Drag or type it on the Penalty tab.",
        summary,
        shown=spec.penalty is not None,
        subject="lambda",
    )
    yield from fold_settings(spec, shown=spec.penalty is not None or spec.folds != Folds())


def fold_settings(spec: ModelSpec, *, shown: bool) -> Iterator[Setting]:
    folds, usual = spec.folds, Folds()
    random = shown and settled(spec).method not in ("time", "column")

    def changed(**fields: Any) -> ModelSpec:
        return editing.set_folds(spec, replace(folds, **fields))

    yield Setting(
        "Folds",
        OneOf(_METHODS),
        folds.method,
        lambda method: changed(method=method, column=None),
        _METHODS[folds.method][1],
        f"folds {_METHODS[folds.method][0].lower()}" * (folds.method != usual.method),
        shown,
    )
    for method, label, control, about in (
        ("grouped", "Groups", OneColumn("None", required=True), "Names each row’s group."),
        ("column", "Fold column", OneColumn("None", required=True), "It is no predictor."),
        ("time", "Time", OneColumn("The model’s order", (Kind.NUMERIC, Kind.DATE)), "Of each row."),
    ):
        yield Setting(
            label,
            control,
            folds.column,
            lambda name: changed(column=name),
            about,
            shown=shown and folds.method == method,
        )
    yield Setting(
        "How many",
        Amount(2, MOST_FOLDS, suffix=" folds"),
        folds.count,
        lambda count: changed(count=int(count)),
        "Each is held out in turn.",
        counted(folds.count, "fold") * (folds.count != usual.count),
        shown and folds.method != "column",
        "the number of folds",
    )
    yield Setting(
        "Repeats",
        Amount(1, MOST_REPEATS),
        folds.repeats,
        lambda count: changed(repeats=int(count)),
        "Dividing the rows afresh steadies the result, and takes longer.",
        counted(folds.repeats, "repeat") * (folds.repeats != usual.repeats),
        random,
    )
    yield Setting(
        "Fold seed",
        Amount(0, 2**31 - 1),
        folds.seed,
        lambda seed: changed(seed=int(seed)),
        "The same seed gives the same folds.",
        f"fold seed {folds.seed}" * (folds.seed != usual.seed),
        random,
    )
