"""The settings under Options, each with its explanation."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from core.data.dataset import Dataset
from core.formula.syntax import Name, column_names, spoken
from core.models import editing
from core.models.kinds import takes
from core.models.spec import Errors, ModelSpec
from core.options.model import Model
from core.report.formatting import counted, number
from gui.panes.builder.dependence_settings import dependence_settings
from gui.panes.builder.family_settings import family_options
from gui.panes.builder.learning_settings import learning_settings
from gui.panes.builder.penalty_settings import penalty_settings
from gui.panes.builder.settings import NUMBERS, Amount, OneColumn, OneOf, Setting, Tick

_AUTOMATIC = -1
_ROBUST = "Valid when the spread is uneven. "
_METHODS: dict[str, tuple[str, str]] = {
    "classical": ("Classical", "For independent rows, spread as the model assumes."),
    "HC3": ("Robust (HC3)", _ROBUST + "The safest robust choice in small samples."),
    "HC2": ("Robust (HC2)", _ROBUST + "Corrects for each row’s leverage."),
    "HC1": ("Robust (HC1)", _ROBUST + "Corrects for the number of coefficients."),
    "HC0": ("Robust (HC0)", _ROBUST + "Tends to be too small in small samples."),
    "cluster": ("Clustered", "For rows that come in groups, such as pupils in schools."),
    "hac": ("Newey-West", "For rows in time order, where neighbours are alike."),
    "bootstrap": ("Bootstrap", "Refits the model to resampled rows. Slow on large data."),
}


def option_settings(model: Model, data: Dataset) -> Iterator[Setting]:
    spec = model.spec
    yield from _error_settings(model)
    yield from learning_settings(spec)
    yield from penalty_settings(spec)
    yield from dependence_settings(spec, data)
    yield Setting(
        "Intercept",
        Tick(),
        spec.main.intercept,
        lambda kept: editing.set_intercept(spec, kept),
        "Leaving it out forces the fit through zero, which is seldom right.",
        "" if spec.main.intercept else "no intercept",
        shown=spec.penalty is None or not spec.main.intercept,
    )
    yield Setting(
        "Confidence",
        Amount(50, 99.99, decimals=2, suffix="%"),
        round(100 * model.level, 2),
        lambda percent: replace(model, level=round(percent / 100, 4)),
        "The level of every interval and band.",
        f"{number(100 * model.level)}% confidence" if model.level != Model().level else "",
        subject="the confidence level",
    )
    yield from family_options(model, data)
    yield Setting(
        "Weights",
        OneColumn("None", NUMBERS),
        spec.weights,
        lambda name: replace(spec, weights=name),
        "A row with twice the weight is taken to have half the variance. Not survey weights.",
        f"weighted by {spec.weights}" if spec.weights else "",
        shown=takes(spec, "weights") or spec.weights is not None,
    )
    offsets = " + ".join(map(spoken, spec.main.offsets))
    yield Setting(
        "Offset",
        OneColumn("None", NUMBERS, wording=offsets),
        next(iter(column_names(*spec.main.offsets)), None),
        lambda name: editing.set_offsets(spec, *([Name(name)] if name else [])),
        "A column added as it is, with its coefficient fixed at 1.",
        offsets and f"offset {offsets}",
    )


def _error_settings(model: Model) -> Iterator[Setting]:
    spec, errors = model.spec, model.spec.errors
    summaries = {
        "classical": "",
        "cluster": f"clustered by {errors.cluster or '…'}",
        "hac": "Newey-West errors",
        "bootstrap": "bootstrap errors",
    }

    def changed(**fields: Any) -> ModelSpec:
        return replace(spec, errors=replace(errors, **fields))

    yield Setting(
        "Std. errors",
        OneOf(_METHODS),
        errors.method,
        lambda method: replace(spec, errors=Errors(method)),
        _METHODS[errors.method][1],
        summaries.get(errors.method, f"{errors.method} errors"),
        shown=(spec.penalty is None and takes(spec, "errors")) or errors.method != "classical",
        subject="the standard errors",
    )
    yield Setting(
        "Clusters",
        OneColumn("None", required=True),
        errors.cluster,
        lambda name: changed(cluster=name) if name else replace(spec, errors=Errors()),
        "The column that names each row’s group. It should have 30 groups or more.",
        shown=errors.method == "cluster",
    )
    yield Setting(
        "Lags",
        Amount(_AUTOMATIC, 10_000, least_means="Automatic"),
        _AUTOMATIC if errors.lags is None else errors.lags,
        lambda lags: changed(lags=None if lags == _AUTOMATIC else int(lags)),
        "How many rows apart the errors may still be related.",
        "" if errors.lags is None else counted(errors.lags, "lag"),
        shown=errors.method == "hac",
    )
    yield Setting(
        "Resamples",
        Amount(100, 100_000, step=500),
        errors.resamples,
        lambda count: changed(resamples=int(count)),
        "More give steadier errors, and take longer.",
        counted(errors.resamples, "resample") if errors.resamples != Errors().resamples else "",
        shown=errors.method == "bootstrap",
    )
    yield Setting(
        "Seed",
        Amount(0, 2**31 - 1),
        errors.seed,
        lambda seed: changed(seed=int(seed)),
        "The same seed draws the same resamples.",
        f"seed {errors.seed}" if errors.seed != Errors().seed else "",
        shown=errors.method == "bootstrap",
    )
