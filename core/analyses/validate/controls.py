"""The choices on the Validate tab."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from core.data.dataset import Dataset, Kind
from core.errors import UserError
from core.explain.validation.measures import Measure
from core.explain.validation.subgroups import plotted_measure
from core.models.editing import set_folds
from core.models.family_choice import family_of
from core.models.folds import MOST_FOLDS, MOST_REPEATS, settled
from core.models.spec import Folds
from core.options import Model
from core.report.controls import Choice, Control, Controls, TextInput, Toggle

_METHODS = {
    "random": "At random",
    "stratified": "Stratified by the outcome",
    "grouped": "Keeping groups together",
    "time": "In order of time",
    "column": "From a fold column",
}
_IN_SHORT = {
    "random": "random",
    "stratified": "stratified",
    "grouped": "grouped",
    "time": "in time",
}
_COLUMN_ROLES = {"grouped": "Groups", "time": "Time", "column": "Fold column"}
_MOST_SEED = 999_999


def wanted(model: Model) -> Model:
    """Any choice on the tab starts from this, and so puts the tab into whole reports."""
    return _choosing(model, wanted=True)


def fold_controls(shown: Model, data: Dataset) -> Controls:
    model, spec = wanted(shown), shown.spec
    family = family_of(spec)
    folds, in_classes = spec.folds, family.has_levels or (family.takes_event and not spec.trials)
    usual = settled(replace(spec, folds=Folds()), in_classes).method
    method = settled(spec, in_classes).method

    def changed(**changes: Any) -> Model:
        return replace(model, spec=set_folds(spec, replace(folds, **changes)))

    def count(key: str, label: str, least: int, most: int, help: str) -> TextInput:
        read = _whole_number(least, most)
        return TextInput(label, f"{getattr(folds, key)}", lambda t: changed(**{key: read(t)}), help)

    controls: list[Control] = [
        Choice(
            "Divide rows",
            {"automatic": f"Automatic: {_IN_SHORT[usual]}", **_METHODS},
            folds.method,
            lambda chosen: changed(method=chosen, column=None),
            "Keep together the rows of one patient or site, and test on the future if the model "
            "is to predict it. A penalty is tuned on the same folds.",
        )
    ]
    if folds.method in _COLUMN_ROLES:
        timed = folds.method == "time"
        names = [c.name for c in data.columns if not timed or c.ordered or not c.has_levels]
        nothing = (spec.time or "The order of the rows") if timed else "Choose…"
        controls.append(
            Choice(
                _COLUMN_ROLES[folds.method],
                {"": nothing, **{name: name for name in names}},
                folds.column or "",
                lambda name: changed(column=name or None),
                help="The column that decides which rows are held out together.",
            )
        )
    if method != "column":
        controls.append(count("count", "Folds", 2, MOST_FOLDS, "How many parts are tested."))
    if method not in ("column", "time"):
        help = "Divides the rows afresh so many times, for steadier measures."
        controls.append(count("repeats", "Repeats", 1, MOST_REPEATS, help))
        controls.append(count("seed", "Seed", 0, _MOST_SEED, "The same seed gives the same folds."))
    help = "Whether exported reports include this tab."
    toggle = Toggle(
        "In reports", shown.validation.wanted, lambda on: _choosing(model, wanted=on), help
    )
    return Controls([*controls, toggle], "folds")


def subgroup_controls(model: Model, data: Dataset, measures: Sequence[Measure]) -> Controls:
    options = model.validation
    names = sorted(data.names, key=lambda name: data[name].kind is not Kind.CATEGORICAL)
    controls = [
        Choice(
            "Subgroups by",
            {"": "None", **{name: name for name in names}},
            options.by or "",
            lambda name: _choosing(model, by=name or None),
            "Any column, in the model or not. Numbers and dates are cut into quarters.",
        )
    ]
    if options.by is not None:
        titles = {measure.key: measure.title for measure in measures}
        plotted = plotted_measure(measures, options.measure).key
        controls.append(
            Choice(
                "Plot",
                titles,
                plotted,
                lambda key: _choosing(model, measure=key),
                help="The measure that the figure shows for each subgroup.",
            )
        )
    return Controls(controls, "subgroups")


def _choosing(model: Model, **changes: Any) -> Model:
    return replace(model, validation=replace(model.validation, **changes))


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.strip()
        if not (digits.isdecimal() and len(digits) < 10 and least <= int(digits) <= most):
            raise UserError(f"Type a whole number from {least} to {most:,}.")
        return int(digits)

    return read
