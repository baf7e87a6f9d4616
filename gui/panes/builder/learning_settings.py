"""The settings for missing predictors and for term selection."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.models.kinds import takes
from core.models.selection.choosing import MOST_GENERALISED_SUBSETS, MOST_LINEAR_SUBSETS
from core.models.spec import ModelSpec, Selection
from gui.panes.builder.settings import OneOf, Setting

_NONE = "none"
_MISSING = {
    "drop": ("Leave rows out", "A row that lacks any predictor is not used."),
    "median": ("Fill in", "A missing predictor gets its median, or its commonest level."),
    "indicators": ("Fill in and mark", "Also adds a yes/no term for each predictor with gaps."),
}
_CRITERIA = {
    _NONE: ("None", "Selection keeps only the terms that earn their place."),
    "aic": ("By AIC", "Aims at good predictions, and lets some weak terms in."),
    "bic": ("By BIC", "Stricter than AIC, and so keeps fewer terms."),
}
_SEARCHES = {
    "stepwise": ("Stepwise", "Drops or adds one term at a time, from all of them if they fit."),
    "forward": ("Forward", "Starts with no terms, and only adds."),
    "backward": ("Backward", "Starts with all terms, and only drops."),
    "subsets": (
        "All subsets",
        f"Finds the very best, for up to {MOST_LINEAR_SUBSETS} terms in a linear model and "
        f"{MOST_GENERALISED_SUBSETS} in others.",
    ),
}


def learning_settings(spec: ModelSpec) -> Iterator[Setting]:
    yield Setting(
        "Missing",
        OneOf(_MISSING),
        spec.missing,
        lambda method: replace(spec, missing=method),
        _MISSING[spec.missing][1],
        {"median": "gaps filled", "indicators": "gaps filled and marked"}.get(spec.missing, ""),
        subject="how missing values are treated",
    )
    selection = spec.selection or Selection()
    criterion = selection.criterion if spec.selection else _NONE
    yield Setting(
        "Selection",
        OneOf(_CRITERIA),
        criterion,
        lambda by: replace(
            spec, selection=None if by == _NONE else Selection(by, selection.search)
        ),
        _CRITERIA[criterion][1],
        f"{_SEARCHES[selection.search][0].lower()} by {criterion.upper()}"
        if spec.selection
        else "",
        shown=takes(spec, "selection") or spec.selection is not None,
    )
    yield Setting(
        "Search",
        OneOf(_SEARCHES),
        selection.search,
        lambda search: replace(spec, selection=replace(selection, search=search)),
        _SEARCHES[selection.search][1],
        shown=spec.selection is not None,
    )
