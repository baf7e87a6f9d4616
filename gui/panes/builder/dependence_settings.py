"""The settings for rows that are not independent: those in groups, and those in time."""

from collections.abc import Iterator

from msgspec.structs import replace

from core.data.dataset import Dataset, Kind
from core.models import editing
from core.models.group_editing import add_groups
from core.models.spec import ModelSpec
from core.models.suiting import obstacle
from gui.panes.builder.settings import OneColumn, OneOf, Setting, Tick

_FITTED_BY = {
    "reml": ("REML", "Gives unbiased variances. Compare refits the other way where it must."),
    "ml": ("Maximum likelihood", "Makes the variances a little too small when groups are few."),
}


def dependence_settings(spec: ModelSpec, data: Dataset) -> Iterator[Setting]:
    grouped, method = bool(spec.main.groupings), "reml" if spec.reml else "ml"
    yield Setting(
        "Grouped by",
        OneColumn("None"),
        None,
        lambda name: add_groups(spec, name),
        "For pupils in schools, or repeated measures: a mixed model, with random effects.",
        shown=not grouped,
        subject="the groups",
        obstacle=obstacle(add_groups(spec, "")),
    )
    yield Setting(
        "Fitted by",
        OneOf(_FITTED_BY),
        method,
        lambda chosen: replace(spec, reml=chosen == "reml"),
        _FITTED_BY[method][1],
        "" if spec.reml else "maximum likelihood",
        shown=grouped,
        subject="how the model is fitted",
    )
    dates = [column.name for column in data.columns if column.kind is Kind.DATE]
    time = spec.time or (dates[0] if len(dates) == 1 else None)
    in_time = replace(editing.set_ar1(spec, True), time=time)
    yield Setting(
        "AR(1) errors",
        Tick(),
        spec.ar1,
        lambda on: in_time if on else editing.set_ar1(spec, False),
        "For a time series: each error carries over a share of the one before it.",
        "AR(1) errors" * spec.ar1,
        subject="AR(1) errors",
        obstacle="" if spec.ar1 else obstacle(in_time),
    )
    yield Setting(
        "Time order",
        OneColumn("As in the file", (Kind.NUMERIC, Kind.DATE)),
        spec.time,
        lambda name: replace(spec, time=name),
        "The order of the rows, for AR(1) or Newey-West errors and the check of independence.",
        f"in order of {spec.time}" if spec.time else "",
    )
    yield Setting(
        "Series",
        OneColumn("Only one"),
        spec.series,
        lambda name: replace(spec, series=name),
        "Tells several series apart, such as shops. No error carries from one to another.",
        f"within {spec.series}" if spec.series else "",
        shown=spec.ar1,
    )
